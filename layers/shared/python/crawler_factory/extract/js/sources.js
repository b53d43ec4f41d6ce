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
  const named = (jsonLd.named = jsonLd.named || namedById(things));
  const resolve = (value) => (!value.name && named.get(value["@id"])) || value;
  let values = things.filter((thing) => wanted.test([].concat(thing["@type"]).filter(isPlain)));
  for (const key of keys) {
    // A step with a capital, as in "Article.author.Person", keeps the values of that type.
    const step = (value) => (/^[A-Z]/.test(key) ? value["@type"] === key && value : value[key]);
    const found = [];
    for (const value of values) for (const inner of [].concat(step(value))) found.push(inner);
    values = found.filter(Boolean).map(resolve);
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
      // Some sites wrap it in a comment, or end it with a semicolon.
      const text = $(script).html().replace(/\s+/g, " ");
      const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
      things.push(JSON.parse(text.slice(0, end).replace(/^[^[{]+/, "")));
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

// For each @id, the first thing that has it and a name.
function namedById(things) {
  const named = things.filter((thing) => thing["@id"] && thing.name);
  return new Map(named.reverse().map((thing) => [thing["@id"], thing]));
}

function isPlain(value) {
  return typeof value === "string" || typeof value === "number";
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
