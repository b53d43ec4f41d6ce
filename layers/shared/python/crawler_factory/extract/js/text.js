// The text of a page. See ../rendering.py for how these functions reach an extractor.

// The paragraphs of the first root that has text besides the title.
function mainText(roots, drop, repeated, { title, description }, neverWanted = []) {
  const skipped = new Set(drop.length ? $(drop.join(", ")).toArray() : []);
  const isTitle = (it, place) => it.text === title && (place < 3 || /^h[1-3]$/.test(it.node.name));
  const isOwn = (it, place) => !isTitle(it, place) && !repeated.includes(it.text.slice(0, 80));
  let titleOnly = [];
  for (const root of roots) {
    if (root === "body" && titleOnly.length) break;
    const found = [].concat(...outermost(root).map((node) => paragraphs(node, skipped)));
    const text = found.filter(isOwn);
    if (text.length) return text;
    if (found.length && title) titleOnly = [{ text: title, node: { name: "p" } }];
  }
  // A page that is all links, such as a table of contents, is still worth finding.
  const inner = roots.filter((root) => root !== "body");
  const undropped = drop.length > neverWanted.length ? mainText(inner, neverWanted, repeated, { title, description }, neverWanted) : [];
  return undropped.length || description ? undropped : titleOnly;
}

// The elements that match, except those inside another that does. A heading "Content" often has that id.
function outermost(selector) {
  const isItsHeading = (node) => selector === "#content" && /^h[1-6]$/.test(node.name);
  const matches = new Set($(selector).toArray().filter((node) => !isItsHeading(node)));
  return [...matches].filter((node) => !ancestor(node, (it) => matches.has(it)));
}

// The nearest element around a node that passes a test.
function ancestor(node, test) {
  do node = node.parent;
  while (node && !(node.attribs && test(node)));
  return node;
}

// This site sends its text to crawlers inside <noscript>.
function unwrapNoscript() {
  for (const node of $("body noscript").toArray()) {
    const html = $(node).html();
    if (html.length > 2000 && /<p[ >]/.test(html)) $(node).replaceWith(`<div>${html}</div>`);
  }
}

// The text under a node, a paragraph at a time, leaving out the `skipped` nodes. `read` gets the others.
function paragraphs(root, skipped, read) {
  const inline = /^(a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|math|m[ino]|mrow|msu[bp]|nobr|q|rb|ruby|s|samp|semantics|small|span|strong|sub|sup|time|tt|u|var|wbr)$/;
  const searchOff = /^\s*(googleoff: *(index|all)|noindex|(htdig|sphider)_noindex|zoomstop|udmcomment)\s*$/i;
  const searchOn = /^\s*(googleon: *(index|all)|\/noindex|\/(htdig|sphider)_noindex|zoomrestart|\/udmcomment)\s*$/i;
  const found = [{ text: "", node: root }];
  const waiting = [...root.children].reverse();
  let isOff = false;
  while (waiting.length) {
    const node = waiting.pop();
    const last = found[found.length - 1];
    if (node.type === "comment") isOff = isOff ? !searchOn.test(node.data) : searchOff.test(node.data);
    if (node.type === "text" && !isOff) {
      last.text += (touches(node) ? " " : "") + shownText(node);
      if (read) read.add(node);
    }
    if (node.type === "end") found.push({ text: "", node: node.outer });
    if (node.type !== "tag" || skipped.has(node) || isUnread(node)) continue;
    if (read) read.add(node);
    // A style sheet draws the mark between the parts of a name.
    if (!node.children.length && /\bsep(arator)?\b/.test(node.attribs.class)) last.text += " ";
    if (!inline.test(node.name)) {
      waiting.push({ type: "end", outer: last.node });
      found.push({ text: "", node });
    }
    for (let i = node.children.length - 1; i >= 0; i--) waiting.push(node.children[i]);
  }
  found.forEach((it) => (it.text = tidy(it.text)));
  return found.filter((it) => it.text);
}

// Whether a visitor does not read this element as text, or the site has marked it as not for search.
function isUnread(node) {
  const { name, attribs } = node;
  const unseen = /^(script|style|noscript|noindex|template|svg|iframe|select|textarea|title|r[pt]|annotation(-xml)?)$/;
  const marks = /^data-(pagefind-ignore|no-?index|(search|algolia|elastic|docsearch)-(exclude|ignore))$/;
  const classes = /(^|\s)(robots-nocontent|no-?search|no-?index|dont-index|sr-only|visually-hidden|screen-reader-text|katex-html|MathJax_Preview|material-(icons|symbols)[\w-]*)(\s|$)/;
  if (unseen.test(name) || classes.test(attribs.class) || attribs["data-swiftype-index"] === "false") return true;
  for (const attribute in attribs) if (marks.test(attribute)) return true;
  if (name === "button") return !isQuestion(node);
  // The sign that links a heading to itself, and the number of a footnote.
  if (name === "a" && (attribs.href || "").includes("#")) {
    const sign = node.parent.name === "sup" ? /^\s*\[?\d+]?\s*$/ : /^\s*(#|§|🔗)\s*$/;
    return sign.test($(node).text());
  }
  // An icon's font draws its name as a picture.
  if (attribs["aria-hidden"] === "true" && /icon|symbol/i.test(attribs.class)) return /^\s*[a-z_]+\s*$/.test($(node).text());
  const isGutter = /(^|\s)lnt?(\s|$)|line-?n|gutter|ln-numbers|user-select: *none/i.test(`${attribs.class} ${attribs.style}`);
  return isGutter && /^[\d\s]+$/.test($(node).text());
}

// Whether a button holds a heading or a question, and not a command.
function isQuestion(button) {
  const text = $(button).text().trim();
  if (/^(h[1-6]|dt)$/.test(button.parent.name)) return $(button.parent).text().trim() === text;
  const unfolds = "aria-expanded" in button.attribs && !("aria-haspopup" in button.attribs);
  return /[?？]/.test(text) || (unfolds && text.length > 25) || $(button).find("h2, h3, h4, h5, p").length > 0;
}

// Cloudflare replaces whatever has an @, and a script puts it back.
function shownText({ data, parent }) {
  const hidden = parent.attribs && parent.attribs["data-cfemail"];
  if (!hidden) return data;
  const [key, ...codes] = (hidden.match(/../g) || []).map((hex) => parseInt(hex, 16));
  return String.fromCharCode(...codes.slice(0, 300).map((code) => code ^ key));
}

// A text on one line, without invisible marks or the glyphs of icon fonts.
function tidy(text) {
  return text.replace(/[\u200b\u2060\u00ad\ue000-\uf8ff¶]/g, "").replace(/\s+/g, " ").trim();
}

// Whether only a style sheet keeps this word from the last, as in <span>2</span><span>eggs</span>.
function touches({ data, prev, parent }) {
  const before = !prev && /^(a|span)$/.test(parent.name) && parent.prev;
  const last = before && before.name === parent.name && before.children[before.children.length - 1];
  if (!last || !/[a-z\d]$/.test(last.data || "") || !/^[a-z]/i.test(data)) return false;
  if (ancestor(parent, (it) => /^(pre|code)$/.test(it.name))) return false;
  if (parent.name === "a" || /\d$/.test(last.data) || /^[A-Z]/.test(data)) return true;
  // In a sentence, or letter by letter, spans are only styling.
  return Boolean(before.attribs.class && parent.attribs.class) && last.data.length > 1 && parent.parent.name !== "p";
}

// The text under a node, on one line.
function textOf(node, skipped = new Set()) {
  return paragraphs(node, skipped).map((it) => it.text).join(" ");
}

// The same text as markup, for an export. This changes the page.
function mainMarkup(text, roots, drop, repeated, title) {
  const holdsText = (box) => text.some(({ node }) => node === box || ancestor(node, (it) => it === box));
  const boxes = roots.map(outermost).find((found) => found.some(holdsText)) || [];
  const wanted = new Set(text.map((it) => it.node));
  const dropped = new Set(drop.length ? $(drop.join(", ")).toArray() : []);
  for (const node of $(boxes).find("h1, h2, h3, h4, h5, h6").toArray()) node.attribs["data-anchor"] = tidy(anchorOf(node) || "");
  for (const box of boxes) {
    const read = new Set();
    const lines = paragraphs(box, { has: (node) => dropped.has(node) && !holdsText(node) }, read);
    const isLeftOut = (it) => !wanted.has(it.node) && (it.text === title || repeated.includes(it.text.slice(0, 80)));
    const leftOut = new Set(lines.filter(isLeftOut).map((it) => it.node));
    for (const waiting = [box]; waiting.length; ) {
      const parent = waiting.pop();
      for (const node of [...parent.children]) {
        const isEmptied = leftOut.has(node) && !$(node).find("*").toArray().some((it) => wanted.has(it));
        if (!read.has(node) || isEmptied) $(node).remove();
        else if (node.type === "text") node.data = shownText(node).replace(/[\ue000-\uf8ff¶]/g, "");
        else waiting.push(node);
      }
    }
  }
  for (const { attribs } of $(boxes).find("a, img").toArray()) {
    attribs.href = asLink(attribs.href || "") || (/^mailto:[\w.@+-]+$/.test(attribs.href) ? attribs.href : "");
    attribs.src = asLink(attribs["data-src"] || attribs.src || "");
    for (const name of ["href", "src"]) attribs[name] = attribs[name].replace(/\(/g, "%28").replace(/\)/g, "%29");
    attribs.alt = tidy(attribs.alt || "").replace(/[[\]<>\\]/g, "");
    attribs.title = "";
  }
  $(boxes).find("img[src=''], video, audio").remove();
  return boxes.map((box) => `<div>${$(box).html()}</div>`).join("") || text.map((it) => $.html($("<p>").text(it.text))).join("");
}
