// A `$` for extractors that never change the page. Cheerio compiles a selector anew and tries it on every
// element; this compiles it once, and tries it only on those with the right tag, class or attribute.
import { load } from "cheerio";
import { compile } from "css-select";
import { isTraversal, parse } from "css-what";

const MOST_KEPT = 2000;
const compiled = new Map();

function alternativesOf(selector) {
  if (!compiled.has(selector)) {
    if (compiled.size > MOST_KEPT) compiled.clear();
    try {
      compiled.set(selector, parse(selector).map(alternative));
    } catch {
      compiled.set(selector, null); // Such as :first, which only Cheerio knows.
    }
  }
  return compiled.get(selector);
}

function alternative(tokens) {
  const last = tokens.slice(tokens.findLastIndex(isTraversal) + 1);
  const attribute = last.find((it) => it.type === "attribute" && it.action !== "not");
  return {
    tag: last.find((it) => it.type === "tag")?.name.toLowerCase(),
    attribute: attribute?.name.toLowerCase(),
    part: attribute?.name === "class" && attribute.ignoreCase !== true ? attribute.value : "",
    matches: compile([tokens], { relativeSelector: false }),
  };
}

export function quickCheerio({ root, elements }) {
  const $ = load(root);
  const byTag = new Map();
  const byAttribute = new Map();
  const found = new Map();
  elements.forEach((element, place) => {
    element.place = place;
    if (!byTag.get(element.name)?.push(element)) byTag.set(element.name, [element]);
  });

  function candidates({ tag, attribute, part }) {
    if (tag) return byTag.get(tag) ?? [];
    if (!attribute) return elements;
    if (!byAttribute.has(attribute)) byAttribute.set(attribute, elements.filter((it) => attribute in it.attribs));
    const having = byAttribute.get(attribute);
    return part ? having.filter((it) => it.attribs.class.includes(part)) : having;
  }

  return (selector) => {
    const alternatives = typeof selector === "string" && !selector.startsWith("<") && alternativesOf(selector);
    if (!alternatives) return $(selector);
    if (!found.has(selector)) {
      const matching = new Set(alternatives.flatMap((it) => candidates(it).filter((node) => it.matches(node))));
      found.set(selector, [...matching].sort((a, b) => a.place - b.place));
    }
    return $(found.get(selector));
  };
}
