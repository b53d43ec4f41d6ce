import { parse } from "acorn";
import { full } from "acorn-walk";

/**
 * Makes each statement of a function expression store its line in `variable`, moving no line.
 * V8 keeps no stack for a script that it stops, so this is how we know where one was.
 */
export function markLines(source, variable) {
  const code = `(${source.replace(/;\s*$/, "")}\n)`;
  const insertions = [];
  const mark = (node) => `${variable}=${node.loc.start.line};`;

  full(parse(code, { ecmaVersion: "latest", locations: true }), (node) => {
    if (node.type === "BlockStatement") {
      for (const statement of node.body) {
        if (!statement.directive) insertions.push([statement.start, `;${mark(statement)}`]);
      }
    }
  });
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((marked, [at, text]) => marked.slice(0, at) + text + marked.slice(at), code);
}
