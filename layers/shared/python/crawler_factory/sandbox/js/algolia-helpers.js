// Our own versions of the `helpers` that Algolia gives an extractor. It publishes what they return but
// not their code, so these only approximate them.
const LEVELS = [0, 1, 2, 3, 4, 5, 6];
const tidy = (text) => text.replace(/[\s\u200b]+/g, " ").trim();
const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const bytes = (value) => encodeURIComponent(JSON.stringify(value)).replace(/%../g, "x").length;

export function helpersFor(url, $) {
  const meta = (name) => $(`meta[name="${name}"], meta[property="${name}"]`).attr("content");
  const lang = $("html").attr("lang");
  // A list of selectors is a chain of fallbacks.
  const firstThatMatches = (selectors) => [].concat(selectors ?? []).find((it) => it && $(it).length);

  function valueOf(property) {
    const { selectors, defaultValue } = property?.constructor === Object ? property : { selectors: property };
    const found = firstThatMatches(selectors);
    return (found && tidy($(found).first().text())) || defaultValue;
  }

  function anchorOf(node) {
    const marked = [$(node), $(node).find("[id], a[name]"), $(node).prev("a:empty"), $(node).parent("section")];
    return marked.map((it) => it.attr("id") ?? it.attr("name")).find(Boolean);
  }

  function docsearch({ recordProps, aggregateContent = true, indexHeadings = true }) {
    const { lvl0, content, pageRank, ...rest } = recordProps;
    const selectors = LEVELS.map((level) => level && firstThatMatches(rest[`lvl${level}`]?.selectors ?? rest[`lvl${level}`]));
    const shared = { lang, url_without_anchor: url.href };
    for (const node of $('meta[name^="docsearch:"]').toArray()) {
      const name = node.attribs.name.slice("docsearch:".length);
      shared[name] = name === "version" ? node.attribs.content?.split(",") : node.attribs.content;
    }
    for (const name of Object.keys(rest)) if (!/^lvl\d$/.test(name)) shared[name] = valueOf(rest[name]);
    const { from = 1, to = 6 } = indexHeadings === true ? {} : indexHeadings || { from: 7 };
    const records = [];
    let trail = [escaped(String(valueOf(lvl0) ?? "Documentation"))];
    let anchor;
    const add = (type, text, level) =>
      records.push({
        ...shared,
        url: url.href + (anchor ? `#${anchor}` : ""),
        anchor: anchor ?? "",
        type,
        content: text,
        hierarchy: Object.fromEntries(LEVELS.map((it) => [`lvl${it}`, trail[it] ?? null])),
        weight: { pageRank: Number(pageRank ?? 0), level, position: records.length },
      });
    const all = [...selectors, firstThatMatches(content)].filter(Boolean).join(", ");
    let open;
    for (const node of all ? $(all).toArray() : []) {
      const text = escaped(tidy($(node).text()));
      const level = selectors.findIndex((it) => it && $(node).is(it));
      if (text && level > 0) {
        trail = Object.assign(trail.slice(0, level), { [level]: text });
        anchor = level === 1 ? anchorOf(node) : (anchorOf(node) ?? anchor);
        open = undefined;
        if (level >= from && level <= to) add(`lvl${level}`, null, 100 - 10 * level);
      } else if (text && open) open.content += `\r\n${text}`;
      else if (text) {
        add("content", text, 0);
        if (aggregateContent) open = records.at(-1);
      }
    }
    return records;
  }

  function splitTextIntoRecords({ text, baseRecord = {}, maxRecordBytes = 10000, textAttributeName = "text", orderingAttributeName }) {
    const room = Math.max(100, maxRecordBytes - bytes(baseRecord) - 100);
    const pieces = [""];
    let size = 0;
    for (const word of text.match(/\S{1,30}\s*/gu) ?? []) {
      if ((size += bytes(word) - 2) > room) size = bytes(word) * Boolean(pieces.push(""));
      pieces[pieces.length - 1] += word;
    }
    const order = (place) => orderingAttributeName && { [orderingAttributeName]: place };
    return pieces.filter(Boolean).map((it, place) => ({ ...baseRecord, [textAttributeName]: it.trim(), ...order(place) }));
  }

  function textIn(elements) {
    const copy = elements.clone();
    copy.find("script, style, noscript").remove();
    copy.find("p, li, td, div, br, h1, h2, h3, h4, h5, h6").after(" ");
    return tidy(copy.text());
  }

  function declared(types) {
    const parsed = (node) => {
      try {
        return JSON.parse($(node).html());
      } catch {
        return [];
      }
    };
    const things = $('script[type="application/ld+json"]').toArray().flatMap(parsed).flatMap((it) => it?.["@graph"] ?? it);
    return things.find((it) => types.test(String(it?.["@type"])));
  }

  const named = (value) => [].concat(value ?? []).map((it) => it?.name ?? it?.url ?? it)[0];
  const basics = () => ({ objectID: url.href, url: url.href, lang, description: meta("description"), image: meta("og:image") });
  const mainText = () => textIn($("article, main, body").last());

  return {
    docsearch,
    splitTextIntoRecords,
    splitContentIntoRecords: ({ $elements = $("body"), ...options } = {}) => splitTextIntoRecords({ ...options, text: textIn($elements) }),
    markdown: (selector = "body") => textIn($(selector)),
    page: () => [{ ...basics(), title: tidy($("title").first().text()), content: mainText() }],
    codeSnippets: ({ tag = "pre" } = {}) => $(tag).toArray().map((node) => ({ content: $(node).text(), codeUrl: url.href })),
    product() {
      const product = declared(/Product/);
      const [offer] = [].concat(product?.offers ?? []);
      const { name, sku, category } = product ?? {};
      return product ? [{ ...basics(), name, sku, category, price: offer?.price, currency: offer?.priceCurrency }] : [];
    },
    article() {
      const article = declared(/Article|Posting|Report/) ?? (meta("og:type") === "article" && {});
      const headline = article.headline ?? meta("og:title") ?? tidy($("title").first().text());
      return article ? [{ ...basics(), headline, authors: named(article.author), datePublished: article.datePublished, content: mainText() }] : [];
    },
  };
}
