// The functions that extractors are made of. An extractor gets a copy of those that it calls,
// each with the comment above it. A blank line ends a function, so there is none inside one.

// The first candidate that `read` can make a value of.
function first(read, ...sources) {
  for (const candidate of [].concat(...sources)) {
    const value = read(candidate);
    if (value) return value;
  }
}

// All the values of the first source that has any.
function all(read, ...sources) {
  return sources.map((source) => source.map(read).filter(Boolean)).find((list) => list.length);
}

// The same, without repeats.
function distinct(read, ...sources) {
  const values = all(read, ...sources);
  return values && [...new Set(values)];
}

// What the elements that match say, or one of their attributes.
function css(selector, attribute) {
  const read = (node) =>
    attribute ? node.attribs[attribute] : node.attribs.content || textOf(node);
  return $(selector).toArray().slice(0, 100).map(read).filter(Boolean);
}

function meta(name) {
  const keys = ["name", "property", "itemprop"];
  const named = (tag) => keys.some((key) => (tag[key] || "").toLowerCase() === name.toLowerCase());
  meta.tags = meta.tags || $("meta[content]").toArray().map((node) => node.attribs);
  return meta.tags.filter(named).map((tag) => tag.content);
}

// The values at a path such as "Product.offers.price". An object stands for its name or address.
function jsonLd(path) {
  const [types, ...keys] = path.split(".");
  const wanted = new RegExp(types === "*" ? "" : `(${types})(,|$)`, "i");
  const things = (jsonLd.things = jsonLd.things || jsonLdThings());
  const resolve = (value) =>
    (value["@id"] && !value.name && things.find((it) => it["@id"] === value["@id"] && it.name)) || value;
  let values = things.filter((thing) => wanted.test([].concat(thing["@type"]).filter(isPlain)));
  for (const key of keys) {
    // A step with a capital, as in "Article.author.Person", keeps the values of that type.
    const step = (value) => (/^[A-Z]/.test(key) ? value["@type"] === key && value : value[key]);
    values = [].concat(...values.map(step)).filter(Boolean).map(resolve);
  }
  const plain = values.map((value) => value.name || value.url || value["@value"] || value).filter(isPlain);
  // Sites often leave HTML in these strings.
  const unescaped = (value) => (/[<&]/.test(value) ? textOf($("<div>").html(value)[0]) : value);
  return plain.map(unescaped);
}

// Every object in the page's JSON-LD, outermost first.
function jsonLdThings() {
  const things = [];
  for (const script of $('script[type*="ld+json"]').toArray()) {
    try {
      things.push(JSON.parse($(script).html().replace(/\s+/g, " ").replace(/^[^[{]+|[^\]}]+$/g, "")));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  const isObject = (value) => value && typeof value === "object";
  for (const thing of things) {
    if (isObject(thing)) Object.values(thing).filter(isObject).forEach((inner) => things.push(inner));
  }
  return things.filter(isObject);
}

function isPlain(value) {
  return typeof value === "string" || typeof value === "number";
}

function asText(value) {
  return clip(String(value).replace(/[\u200b\u00ad¶]/g, "").replace(/\s+/g, " ").trim(), 500);
}

// A title, without the site's name after it.
function asTitle(value) {
  const title = asText(value).replace(/ #$/, "");
  if (!css("title").concat(meta("og:title")).map(asText).includes(title)) return title;
  if (css("h1").map(asText).includes(title)) return title;
  return title.replace(/ [|·»] .*$/, "").replace(/^(.{8,}) [-–—] .{1,40}$/, "$1");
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
  const code = asText(value).replace(/^[^\d:#]{2,30}[:#][ :#]*|^(sku|item|ref|art)\b[a-z. -]* /i, "");
  return code.length <= 40 && !/^n\/a$/i.test(code) ? code : "";
}

// "InStock", from "https://schema.org/InStock" or "in stock".
function asTerm(value) {
  const words = asText(value).split("/").pop().replace(/^instock$/i, "in stock").split(/[ _-]+/);
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function asLink(value) {
  const link = String(value).trim();
  if (!link || link.length > 1000) return "";
  if (/^[a-z]+:/i.test(link)) return /^https?:/i.test(link) ? link : "";
  if (link.startsWith("//")) return url.protocol + link;
  return url.origin + (link.startsWith("/") ? "" : url.pathname.replace(/[^/]*$/, "")) + link;
}

// 1299.5, from "$1,299.50", "1.299,50 €" or "1 299,50 kr".
function asPrice(value) {
  if (typeof value === "number") return value;
  if (/^\d+\.\d{3}$/.test(value) && /^(en|$)/.test(language())) return Number(value);
  const amount = /\d+(?:[.,'’ ]\d{2,3}(?=[.,'’]\d)|[.,'’ ]\d{3}(?!\d))*(?:[.,]\d+)?/.exec(asText(value));
  if (!amount) return undefined;
  const [, whole, fraction] = /^(.*?)(?:[.,](\d{1,2}|\d{4,}))?$/.exec(amount[0]);
  return Number(`${whole.replace(/\D/g, "")}.${fraction || 0}`);
}

// An ISO 4217 code. Signs that several currencies share, such as $, give none.
function asCurrency(value) {
  const signs = { "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", R$: "BRL", zł: "PLN" };
  const code = /^[A-Z]{3}$|\b(USD|EUR|GBP|CAD|AUD|CHF|JPY|SEK|NOK|DKK)\b/.exec(asText(value));
  return code ? code[0] : signs[Object.keys(signs).find((sign) => String(value).includes(sign))];
}

// ISO 8601, from "2024-03-05T09:00Z", "March 5, 2024", "5. März 2024", "5/3/2024" or "2024年3月5日".
function asDate(value) {
  const text = asText(value).toLowerCase();
  if (/^[12]\d{3}-\d\d-\d\dt[\d:.]+(z|[+-]\d\d:\d\d)?$/.test(text) && Date.parse(text.toUpperCase())) {
    return text.toUpperCase();
  }
  if (/^1\d{9}(\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, "0"))).toISOString();
  const months = (
    "jan|jän|ene|gen|sty|янв f[eé][bv]|lut|фев m[aä]r|maa|мар a[pbv]r|kwi|апр ma[yijg]|mei|ма[йя] " +
    "jun|juin|giu|cze|июн jul|juil|lug|lip|июл aug|ao[uû]|ago|sie|авг se[pt]|wrz|сен " +
    "o[ckut]t|paź|окт nov|lis|ноя d[eé][cz]|dic|gru|дек"
  ).split(" ");
  const name = `((?:${months.join("|")})[^\\s\\d.,]*)`;
  const month = (word) => months.findIndex((start) => new RegExp(`^(${start})`).test(word)) + 1;
  const monthFirst = (a, b) => b > 12 || (a <= 12 && /^(en|en-us|)$/i.test(language()));
  const forms = [
    [/(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)/, (y, m, d) => [y, m, d]],
    [`\\b(\\d\\d?)[a-zº.]{0,2}[ -](?:de |of )?${name}[ .,-]+(?:de )?(\\d{4})`, (d, m, y) => [y, month(m), d]],
    [`${name}\\.? (\\d\\d?)[a-z]{0,2},? (\\d{4})`, (m, d, y) => [y, month(m), d]],
    [/\b(\d\d?)\. ?(\d\d?)\. ?(\d{4})/, (d, m, y) => [y, m, d]],
    [/\b(\d\d?)[/-](\d\d?)[/-](\d{4})/, (a, b, y) => (monthFirst(a, b) ? [y, a, b] : [y, b, a])],
  ];
  for (const [form, order] of forms) {
    const found = text.match(form);
    const [y, m, d] = found ? order(...found.slice(1)).map(Number) : [];
    const date = new Date(Date.UTC(y, m - 1, d));
    if (y > 1000 && date.getUTCMonth() === m - 1) return date.toISOString().slice(0, 10);
  }
}

// Seconds since 1970, which Algolia can rank by. A time without a zone counts as UTC.
function timestamp(date) {
  return date && Math.floor(Date.parse(/T[\d:.]+$/.test(date) ? `${date}Z` : date) / 1000);
}

// The language that the page declares, or "".
function language() {
  const root = $("html").attr() || {};
  const declared = root.lang || root["xml:lang"] || meta("og:locale")[0] || "";
  return declared.trim().replace("_", "-").slice(0, 20);
}

// This site sends its text to crawlers inside <noscript>.
function unwrapNoscript() {
  for (const node of $("body noscript").toArray()) {
    const html = $(node).html();
    if (html.length > 2000 && /<p[ >]/.test(html)) $(node).replaceWith(`<div>${html}</div>`);
  }
}

// The text under a node, a paragraph at a time, leaving out the `skipped` nodes.
function paragraphs(root, skipped) {
  const unseen = /^(script|style|noscript|template|svg|iframe|select|textarea|title|rt)$/;
  const inline = /^(a|abbr|b|bdi|cite|code|em|font|i|ins|kbd|mark|q|ruby|s|samp|small|span|strong|sub|sup|time|tt|u|var|wbr)$/;
  const found = [{ text: "", node: root }];
  const waiting = [...root.children].reverse();
  while (waiting.length) {
    const node = waiting.pop();
    const last = found[found.length - 1];
    if (node.type === "text") last.text += (touches(node) ? " " : "") + node.data;
    if (node.type === "end") found.push({ text: "", node: node.outer });
    if (node.type !== "tag" || unseen.test(node.name) || skipped.has(node)) continue;
    if (!inline.test(node.name)) {
      waiting.push({ type: "end", outer: last.node });
      found.push({ text: "", node });
    }
    for (let i = node.children.length - 1; i >= 0; i--) waiting.push(node.children[i]);
  }
  found.forEach((it) => (it.text = it.text.replace(/[\u200b\u00ad¶]/g, "").replace(/\s+/g, " ").trim()));
  return found.filter((it) => it.text);
}

// Whether only a style sheet keeps this word from the last, as in <span>2</span><span>eggs</span>.
function touches({ data, prev, parent }) {
  const before = !prev && parent.prev && parent.prev.name === parent.name && parent.prev.children;
  const last = before && before[before.length - 1];
  return last && /^(a|span)$/.test(parent.name) && /[a-z\d]$/.test(last.data || "") && /^[a-z]/i.test(data);
}

// The text under a node, without the labels of its buttons.
function textOf(node) {
  const buttons = { has: (inner) => inner.name === "button" };
  return paragraphs(node, buttons).map((it) => it.text).join(" ");
}

// The paragraphs of the first root that has text besides the title.
function mainText(roots, drop, { title, description }) {
  const skipped = new Set(drop.length ? $(drop.join(", ")).toArray() : []);
  let titleOnly = [];
  for (const root of roots) {
    if (root === "body" && titleOnly.length) break;
    const found = [].concat(...outermost(root).map((node) => paragraphs(node, skipped)));
    const text = found.filter((it) => !(it.text === title && /^h[1-3]$/.test(it.node.name)));
    if (text.length) return text;
    if (found.length) titleOnly = [{ text: title, node: { name: "p" } }];
  }
  // A page that is all links, such as a table of contents, is still worth finding.
  if (drop.length) return mainText(roots.filter((root) => root !== "body"), [], { title, description });
  return description ? [] : titleOnly;
}

// The elements that match, except those inside another that does.
function outermost(selector) {
  const matches = new Set($(selector).toArray());
  return [...matches].filter((node) => {
    do node = node.parent;
    while (node && !matches.has(node));
    return !node;
  });
}

// The start of a text, never ending on half a character.
function clip(text, length) {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

// The size of a value as JSON in UTF-8.
function bytes(value) {
  const json = JSON.stringify(value);
  return json.length + json.replace(/[ -\x7f]/g, "").length + json.replace(/[ -\u07ff]/g, "").length;
}

// The fields that have a value, the longest being halved until there is room for text.
function filled(fields) {
  const kept = {};
  for (const [name, value] of Object.entries(fields)) if (value) kept[name] = value;
  while (bytes(kept) > 5000) {
    const [name, value] = Object.entries(kept).sort((a, b) => bytes(b[1]) - bytes(a[1]))[0];
    if (value.length < 2 || !value.slice) delete kept[name];
    else kept[name] = Array.isArray(value) ? value.slice(0, value.length / 2) : clip(value, value.length / 2);
  }
  return kept;
}

// A text in pieces that each fit beside `record` in 10,000 bytes, cut between lines or words.
function pieces(text, record) {
  const room = Math.max(9700 - bytes(record), 200);
  const found = [];
  while (text && found.length < 750) {
    let piece = clip(text, room);
    while (bytes(piece) > room) piece = clip(piece, (piece.length * room) / bytes(piece) - 1);
    const cut = ["\n", "。", " "].map((gap) => piece.lastIndexOf(gap)).find((at) => at > piece.length / 2);
    if (cut && piece.length < text.length) piece = piece.slice(0, cut + 1);
    found.push(piece.trim());
    text = text.slice(piece.length).trim();
  }
  return found;
}

// One record, or several in order if the text is long.
function pageRecords(fields, text) {
  const page = Object.assign({ url: url.href }, filled(fields));
  const content = text.map((it) => it.text).join("\n") || page.description;
  if (!content) return page.title ? [Object.assign(page, { part: 0 })] : [];
  return pieces(content, page).map((piece, part) => Object.assign({}, page, { content: piece, part }));
}

// The text under each heading. API entries (a <dt> with an id) count as headings.
function sections(text, lvl0, lvl1) {
  const found = [{ level: 1, anchor: null, trail: [lvl0, lvl1], lines: [] }];
  let headingLevel = 1;
  for (const { node, text: line } of text) {
    const last = found[found.length - 1];
    const isEntry = node.name === "dt" && node.attribs.id;
    if (last.node === node || !(isEntry || /^h[1-6]$/.test(node.name))) {
      last.lines.push(line);
      continue;
    }
    if (!isEntry) headingLevel = Math.max(Number(node.name[1]), 2);
    const level = isEntry ? Math.min(headingLevel + $(node).parents("dl").length, 6) : headingLevel;
    const trail = Array.from({ length: level }, (_, above) => last.trail[above]).concat(clip(line, 150));
    found.push({ node, level, anchor: anchorOf(node), trail, lines: line.length > 150 ? [line] : [] });
  }
  return found;
}

// The id that leads to a heading: its own, one inside it, that of the section it opens, or one just before.
function anchorOf(heading) {
  const opensParent = (node) => {
    do node = node.prev;
    while (node && !(node.type === "tag" ? textOf(node) : node.type === "text" && node.data.trim()));
    return !node;
  };
  const marks = [heading, ...$(heading).find("[id], a[name]").toArray()];
  for (let node = heading; node.parent && marks.length < 9 && opensParent(node); node = node.parent) {
    marks.push(node.parent);
  }
  marks.push(...$(heading).prev("a:empty, span:empty").toArray());
  const ids = marks.map((node) => node.attribs && (node.attribs.id || node.attribs.name));
  return ids.find((id) => id && id.length < 200) || null;
}

// DocSearch records: one for each heading, and one for the text under it.
function docSearchRecords(fields, text) {
  const { title, section, description } = fields;
  const shared = filled(Object.assign({}, fields, { title: "", section: "", description: "" }));
  if (Array.isArray(shared.version)) shared.version = shared.version.join().split(/ *, */);
  if (!title && !text.length) return [];
  let parts = sections(text, clip(section || "Documentation", 150), title && clip(title, 250));
  if (!text.length && description) parts[0].lines.push(description);
  const recordsOf = ({ level, anchor, trail, lines }, withHeading) => {
    const hierarchy = {};
    for (let n = 0; n <= 6; n++) hierarchy[`lvl${n}`] = trail[n] || null;
    const place = { url: url.href + (anchor ? `#${anchor}` : ""), url_without_anchor: url.href, anchor };
    const record = (type, content, weight) =>
      Object.assign({ type, hierarchy, content, weight: { pageRank: 0, level: weight } }, place, shared);
    const heading = record(`lvl${level}`, null, 100 - 10 * level);
    const texts = pieces(lines.join("\n"), heading).map((piece) => record("content", piece, 0));
    return withHeading || level === 1 || !texts.length ? [heading, ...texts] : texts;
  };
  const build = (withHeadings) => [].concat(...parts.map((part) => recordsOf(part, withHeadings)));
  // Algolia takes 750 records a page: first do without heading records, then fold the deepest sections.
  let records = build(true);
  if (records.length > 750) records = build(false);
  while (records.length > 750 && parts.length > 1) {
    const deepest = parts.reduce((level, part) => Math.max(level, part.level), 0);
    let seen = 0;
    const kept = [];
    for (const part of parts) {
      if (part.level < deepest || seen++ % 2) kept.push(part);
      else kept[kept.length - 1].lines = kept[kept.length - 1].lines.concat(part.trail[deepest], part.lines);
    }
    parts = kept;
    records = build(false);
  }
  records.forEach((record, position) => (record.weight.position = position));
  return records.slice(0, 750);
}
