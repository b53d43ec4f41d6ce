import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";

// An extractor's helpers share one scope, whichever file they are kept in.
const folder = new URL("../../extract/js/", import.meta.url);
const helpers = readdirSync(folder).flatMap(
  (file) => readFileSync(new URL(file, folder), "utf8").match(/(?<=^function )\w+/gm) ?? [],
);

export default [
  js.configs.recommended,
  { files: ["sandbox/js/*.js"], languageOptions: { globals: { URL: "readonly" } } },
  {
    // These functions are pasted into extractors, where Algolia may run an old engine.
    files: ["extract/js/*.js"],
    languageOptions: {
      ecmaVersion: 2017,
      sourceType: "script",
      globals: Object.fromEntries(["$", "url", ...helpers].map((name) => [name, "readonly"])),
    },
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
