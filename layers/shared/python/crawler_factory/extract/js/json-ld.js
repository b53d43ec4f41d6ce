// A page's JSON-LD. See ../rendering.py for how these functions reach an extractor.

// The values at a path such as "Product.offers.price". An object stands for its name or address.
function jsonLd(path) {
  const plain = jsonLdAt(path).map((value) => value.name || value.url || value["@value"] || value);
  // Sites often leave HTML in these strings.
  return plain.filter(isPlain).map((value) => (/[<&]/.test(value) ? textOf($("<div>").html(value)[0]) : value));
}

// The names and values of the properties at a path.
function jsonLdPairs(path) {
  return jsonLdAt(path).map(({ name, value }) => [name, value]).filter((pair) => pair.every(isPlain));
}

// What is at a path, in the things that the page is about.
function jsonLdAt(path) {
  const [types, ...keys] = path.split(".");
  const wanted = new RegExp(types === "*" ? "" : `(${types})(,|$)`, "i");
  const { things, outer, byId } = jsonLdGraph();
  let values = things.filter((thing) => wanted.test([].concat(thing["@type"]).filter(isPlain)));
  if (types !== "*") values = ofThisPage(values, outer);
  for (const key of keys) {
    // A step with a capital, as in "Article.author.Person", keeps the values of that type.
    const step = (value) => (/^[A-Z]/.test(key) ? value["@type"] === key && value : value[key]);
    const found = [];
    for (const value of values) for (const inner of [].concat(step(value))) found.push(inner);
    values = found.filter(Boolean).map((value) => (!value.name && byId.get(value["@id"])) || value);
    // Not the price before a sale, nor one for members.
    values = values.filter((it) => !/List|Strike|SRP|Regular/.test(it.priceType) && !it.validForMemberTier);
  }
  return values;
}

// Of several things with different names, those that the page's address or heading names, with their variants.
function ofThisPage(things, outer) {
  const peers = new Set(things);
  const topOf = (thing) => {
    let top = thing;
    for (let it = thing; it; it = outer.get(it)) if (peers.has(it)) top = it;
    return top;
  };
  const nameOf = (thing) => [thing.headline, thing.name].filter(isPlain).map(folded).concat("")[0];
  const tops = [...new Set(things.map(topOf))];
  if (new Set(tops.map(nameOf).filter(Boolean)).size < 2) return things;
  const headings = css("h1").concat(meta("og:title"), css("title")).map(folded);
  const tests = [
    (thing) => headings.includes(nameOf(thing)),
    (thing) => [thing.url, thing["@id"]].some((link) => /^[^#]/.test(isPlain(link) ? link : "") && isThisPage(link)),
    (thing) => nameOf(thing) && headings.some((heading) => heading.includes(nameOf(thing))),
    (thing) => headings[0] && nameOf(thing).includes(headings[0]),
  ];
  const own = new Set(tests.map((test) => tops.filter(test)).find((found) => found.length));
  return things.filter((thing) => own.has(topOf(thing)));
}

// Every object in the page's JSON-LD, outermost first, but for those that it only recommends.
function jsonLdGraph() {
  if (jsonLdGraph.known) return jsonLdGraph.known;
  const isObject = (value) => value && typeof value === "object";
  const things = $('script[type*="ld+json" i]').toArray().map((node) => parsedJson($(node).html())).filter(isObject);
  const outer = new Map();
  const byId = new Map();
  for (const thing of things) {
    const known = byId.get(thing["@id"]) || {};
    if (thing["@id"] && !known.name && Object.keys(thing).length > 2 - ("name" in thing)) byId.set(thing["@id"], thing);
    for (const [key, inner] of Object.entries(thing)) {
      if (!isObject(inner) || /^(is(RelatedTo|SimilarTo|\w+For)|itemListElement)$/.test(key)) continue;
      outer.set(inner, thing);
      things.push(inner);
    }
  }
  return (jsonLdGraph.known = { things, outer, byId });
}

// JSON as sites write it: in CDATA or a comment, escaped as HTML, with stray commas, or several in a row.
function parsedJson(source) {
  const unescaped = /[[{]\s*&(quot|#0*34|#x22);/.test(source) ? $("<div>").html(source.replace(/</g, "&lt;")).text() : source;
  const text = unescaped.replace(/<!\[CDATA\[|]]>/g, "").replace(/\s+/g, " ");
  const json = text.slice(text.search(/[[{]/), Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1);
  const mended = () => json.replace(/("(?:[^"\\]|\\.)*"?)|, ?(?=[\]}])|(})[ ;]*(?={)/g, (_, string, end) => string || (end ? "}," : ""));
  for (const attempt of [() => json, mended]) {
    try {
      return JSON.parse(`[${attempt()}]`);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
}

function isPlain(value) {
  return typeof value === "string" || typeof value === "number";
}

// For comparing: in lower case, and without accents, entities, spaces or punctuation.
function folded(text) {
  const plain = String(text).toLowerCase().replace(/&#?\w+;/g, "").replace(/ı/g, "i").normalize("NFKD");
  return plain.replace(/[\u0300-\u036f]/g, "").replace(/[\s!-/:-@[-`{-~‐-‧]/g, "");
}
