// How each type of value is read. See ../rendering.py for how these functions reach an extractor.
/* global local, siteNames */

function asText(value) {
  return clip(tidy(String(value)), 500);
}

// The conventions of a language. Those of another country lend only their names of months.
function conventionsOf(language, conventions) {
  const tag = language.toLowerCase();
  const tags = Object.keys(conventions);
  if (tags.includes(tag)) return conventions[tag];
  const { months, decimal } = conventions[tags.find((it) => it.split("-")[0] === tag.split("-")[0])] || {};
  return { months, decimal: tag.startsWith("en") ? decimal : undefined };
}

// A text with its digits as 0 to 9.
function plainDigits(value) {
  const text = asText(value).replace(/º/g, "°").replace(/[\uff01-\uff5e]/g, (it) => it.normalize("NFKC"));
  const zero = local.zero ? local.zero.charCodeAt(0) : 48;
  const plain = (it) => (it.charCodeAt(0) >= zero && it.charCodeAt(0) < zero + 10 ? it.charCodeAt(0) - zero : it);
  return text.replace(/٫/g, ".").replace(/٬/g, ",").replace(/[^ -~]/g, plain);
}

// The first title that is the page's own. Only a home page may have none but the site's.
function pageTitle(...sources) {
  const isOwn = (title) => title && !(siteNames || []).includes(title);
  const own = (...some) => first((value) => [asTitle(value)].find(isOwn), ...some);
  const title = own(...sources) || first(asTitle, ...sources);
  // Where each numbered section has an <h1>, the first of them is not the page's title.
  const isSection = /^1\.?\s/.test(title) && css("h1").some((it) => /^2\.?\s/.test(asText(it)));
  return (isSection && own(css("title"))) || title;
}

// A title, without the site's name before or after it.
function asTitle(value) {
  const title = asText(value).replace(/ #$/, "");
  if (title.startsWith("| ")) return "";
  if (!css("title").concat(meta("og:title")).map(asText).includes(title)) return title;
  if (!title.includes(" | ") && css("h1, h2").map(asText).includes(title)) return title;
  const names = [...(siteNames || []), ...meta("og:site_name"), url.hostname.replace(/^www\.|\.\w+$/g, "")].map(folded);
  const parts = title.split(/( [|·»•~–—-] | :: | ?｜ ?)/);
  const count = parts.length;
  while (parts.length > 1 && names.includes(folded(parts[parts.length - 1]))) parts.splice(-2);
  const isNameFirst = parts.length > 1 && names.includes(folded(parts[0]));
  if (isNameFirst) parts.splice(0, 2);
  // Beyond a bar there is only the name of a section. A dash may be part of the title.
  const sections = parts.join("").split(/ [|·»] | ?｜ ?/);
  const own = isNameFirst ? sections.pop() : sections[0];
  return siteNames || parts.length < count ? own : own.replace(/^(.{4,}) [-–—] .{1,40}$/, "$1");
}

// A person's name, without the words of the byline around it.
function asName(value) {
  const name = asText(value)
    .replace(/^(.{0,40}\bby\b:?|(authors?|contributors?|par|von|por|door)[: ]) */i, "")
    .replace(/( [|•·/–—-] | (on|in|updated|published|posted|last updated)\b|,? [A-Z][a-z]+\.? \d|, .*(Editor|Writer|Expert|Manager|Director)).*/, "")
    .replace(/[ ,|•·]+$/, "");
  return /^https?:|^\/|^\d+$/.test(name) || name.length > 80 ? "" : name;
}

// The authors in the first source that names any.
function byline(...sources) {
  return (distinct(asName, ...sources) || []).join(", ");
}

// An article number, without its label.
function asCode(value) {
  const code = asText(value).replace(/^[^\d:：#]{2,30}[:：#][ :#]*|^(sku|item|ref|art)\b[a-z. -]* /i, "");
  return code.length <= 40 && !/^(n\/a|none|null|-+)$/i.test(code) && (/\d/.test(code) || !code.includes(" ")) ? code : "";
}

// "InStock", from "https://schema.org/InStock", "in stock" or the classes "product instock".
function asTerm(value) {
  const stock = /\b(in|out)[ _-]?(?:of[ _-]?)?stock\b/i.exec(value);
  if (stock) return /in/i.test(stock[1]) ? "InStock" : "OutOfStock";
  const words = asText(value).split("/").pop().split(/[ _-]+/);
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function asLink(value) {
  const link = String(value).trim() && resolved(value);
  return link && /^https?:$/.test(link.protocol) && link.href.length <= 1000 ? link.href : "";
}

// The first source with any labels and values, as an object.
function table(...sources) {
  const clean = ([label, value]) => [asText(label).replace(/ ?[:：]$/, ""), asText(value)];
  const isRow = ([label, value]) => label && value && label.length <= 60 && value.length <= 200;
  const rows = sources.map((source) => source.map(clean).filter(isRow)).find((found) => found.length);
  return rows && Object.assign(...rows.slice(0, 30).map(([label, value]) => ({ [label]: value })));
}
