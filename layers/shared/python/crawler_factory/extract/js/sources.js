// Where the value of a field may be. See ../rendering.py for how these functions reach an extractor.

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
  // Microdata marks up a page's teasers just as it does the page.
  const isOwn = (node) => !selector.startsWith("[itemprop") || !isElsewhere(node);
  return $(selector).toArray().slice(0, 100).filter(isOwn).map(read).filter(Boolean);
}

function meta(name) {
  const keys = ["name", "property", "itemprop"];
  const named = (tag) => keys.some((key) => (tag[key] || "").toLowerCase() === name.toLowerCase());
  meta.tags = meta.tags || $("meta[content]").toArray().map((node) => node.attribs);
  return meta.tags.filter(named).map((tag) => tag.content);
}

// Whether a node is in a menu, or among other items that the page recommends.
function isElsewhere(node) {
  const others = /related|up-?sells?\b|cross-?sell|recommend|similar|recently|mini-?cart/i;
  const box = ancestor(node, (it) => /^(nav|aside|footer)$/.test(it.name) || others.test(`${it.attribs.class} ${it.attribs.id}`));
  return Boolean(box) && !$(box).find("h1").length;
}

// What follows one of these labels, if the page has it for itself alone.
function labelled(labels) {
  const opening = new RegExp(`^[\\s【■●]*(?:${labels})[\\s】]*([:：#]|$)`, "i");
  const found = textNodes().filter((node) => opening.test(node.data) && !isElsewhere(node));
  const values = found.slice(0, 10).map((node) => valueAfter(node, opening)).filter((it) => it.length);
  return new Set(values.map(String)).size === 1 ? values[0] : [];
}

// The rest of a label's line, or else the next cell. Each link in it is a value of its own.
function valueAfter(node, opening) {
  const [label, colon] = opening.exec(node.data);
  const words = (it) => (it.type === "text" ? it.data : it.type === "tag" ? textOf(it) : "");
  const rest = node.data.slice(label.length);
  let box = node;
  while (!rest.trim() && box.parent.name !== "body" && $(box.parent).text().trim() === node.data.trim()) box = box.parent;
  const after = [];
  for (let it = box.next; it && it.name !== "br" && !/^(b|strong|dt|th|label)$/.test(after.length && it.name); it = it.next) {
    if (words(it).trim() || after.length) after.push(it);
    if (after.length && /^(td|dd|div|p|ul)$/.test(it.name)) break;
  }
  const text = tidy(rest + after.map(words).join(""));
  const isLabel = colon || /^[:：]/.test(text) || /^(td|th|dt)$/.test(box.name) || /label/.test(box.attribs && box.attribs.class);
  const value = text.replace(/^[:：] ?/, "");
  if (!isLabel || !value || value.length > 200) return [];
  const links = $(after).find("a").addBack("a").toArray().map((it) => textOf(it));
  return folded(links.join("")) === folded(value) ? links : [value];
}

function textNodes() {
  const waiting = textNodes.known ? [] : $("body").toArray();
  textNodes.known = textNodes.known || [];
  while (waiting.length) {
    const node = waiting.pop();
    if (node.type === "text") textNodes.known.push(node);
    if (node.type === "tag" && !/^(a|select|svg|template)$/.test(node.name)) {
      for (let i = node.children.length - 1; i >= 0; i--) waiting.push(node.children[i]);
    }
  }
  return textNodes.known;
}

// The label and value of each row that matches: two cells, a <dt> and its <dd>, or "Label: value".
function rows(selector) {
  const cellsOf = (node) => {
    const cells = (node.name === "dt" ? [node, ...$(node).next("dd").toArray()] : $(node).children().toArray()).map((it) => textOf(it));
    return cells.length === 2 || node.name === "tr" ? cells : (/^(.+?)[:：](.+)/.exec(textOf(node)) || []).slice(1);
  };
  const own = $(selector).toArray().slice(0, 100).filter((node) => !isElsewhere(node) && node.parent.name !== "thead");
  return own.map(cellsOf).filter((cells) => cells.length === 2);
}

// The language that the page declares, or "".
function declaredLanguage() {
  const root = $("html").attr() || {};
  const declared = root.lang || root["xml:lang"] || meta("og:locale")[0] || "";
  return declared.trim().replace("_", "-").slice(0, 20);
}

// The language in one of the path's first two segments, as in /pt-br/ or /docs/fr/.
function languageInPath() {
  const codes = (
    "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it " +
    "ja ka kk km kn ko lt lv mk mn mr ms mt nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th " +
    "tl tr uk ur uz vi zh fil"
  ).split(" ");
  const countries = { cn: "zh", jp: "ja", kr: "ko", tw: "zh-TW", br: "pt-BR" };
  for (const segment of url.pathname.toLowerCase().split("/").slice(1, 3)) {
    const [, code, region] = /^([a-z]{2,3})(?:[-_]([a-z]{2}|han[st]|latn|419))?$/.exec(segment) || [];
    if (region === "en") return "en";
    if (countries[code]) return countries[code];
    if (!codes.includes(code)) continue;
    return region ? `${code}-${region.replace(/^..$|^./, (it) => it.toUpperCase())}` : code;
  }
}

// The first language of a Content-Language <meta>.
function contentLanguage() {
  const [languages = ""] = css("meta[http-equiv='content-language' i]");
  return languages.split(",")[0].trim().slice(0, 20);
}

// The version in the path, as in /docs/v2.1/, /3.11/ or /latest/.
function versionInPath() {
  const version = /^(v\d+(\.(\d+|x))*|\d+(\.(\d+|x))+|latest|stable|next|nightly|current)$/;
  return url.pathname.split("/").find((segment) => version.test(segment));
}

// The day in the path, as in /2024/03/05/ or /2024-03-05-title.
function dateInPath() {
  return (/\/(19|20)\d\d(\/\d\d\/\d\d(?=\/|$)|-\d\d-\d\d\b)/.exec(url.pathname) || [])[0];
}
