// The text of a page. See ../rendering.py for how these functions reach an extractor.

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
  const undropped = drop.length ? mainText(roots.filter((it) => it !== "body"), [], { title, description }) : [];
  return undropped.length || description ? undropped : titleOnly;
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
  const inline = /^(a|abbr|acronym|b|bdi|big|cite|code|dfn|em|font|i|ins|kbd|mark|nobr|q|ruby|s|samp|small|span|strong|sub|sup|time|tt|u|var|wbr)$/;
  const found = [{ text: "", node: root }];
  const waiting = [...root.children].reverse();
  while (waiting.length) {
    const node = waiting.pop();
    const last = found[found.length - 1];
    if (node.type === "text") last.text += (touches(node) ? " " : "") + node.data;
    if (node.type === "end") found.push({ text: "", node: node.outer });
    if (node.type !== "tag" || unseen.test(node.name) || skipped.has(node) || isPermalink(node)) continue;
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

// Whether this is the sign that links a heading to itself.
function isPermalink({ name, attribs, children }) {
  const isSign = children.length === 1 && /^\s*(#|§|🔗)\s*$/.test(children[0].data || "");
  return name === "a" && isSign && (attribs.href || "").includes("#");
}

// A text on one line, without invisible marks or the glyphs of icon fonts.
function tidy(text) {
  return text.replace(/[\u200b\u00ad\ue000-\uf8ff¶]/g, "").replace(/\s+/g, " ").trim();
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
