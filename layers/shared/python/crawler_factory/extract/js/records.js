// Records within Algolia's limits. See ../rendering.py for how these functions reach an extractor.
/* global siteNames */

// One record, or several in order if the text is long.
function pageRecords(fields, text) {
  const page = Object.assign({ url: url.href }, filled(Object.assign({ headings: headingsIn(text, fields.title) }, fields)));
  page.title_length = (page.title || "").length;
  // Quotes in replies, and copies for small screens, say a long paragraph twice.
  const seen = new Set();
  const isNew = (line) => line.length < 40 || (!seen.has(line) && seen.add(line));
  const content = text.map((it) => it.text).filter(isNew).join("\n") || page.description;
  if (!content) return page.title ? [Object.assign(page, { part: 0 })] : [];
  return pieces(content, page).map((piece, part) => Object.assign({}, page, { content: piece, part }));
}

// The page's main heading if it is not its title, and the first of those in its text.
function headingsIn(text, title) {
  const main = $("h1").toArray().filter((node) => !ancestor(node, (it) => it.name === "nav")).map((node) => textOf(node));
  const inText = text.filter((it) => /^h[1-3]$/.test(it.node.name)).map((it) => it.text);
  const isOwn = (it) => it && it !== title && it.length < 150 && !(siteNames || []).includes(it);
  const found = [...new Set((main.length === 1 ? main : []).concat(inText))].filter(isOwn);
  return found.length ? found.slice(0, 12) : undefined;
}

// DocSearch records: one for each heading, and one for the text under it.
// DocSearch shows `hierarchy` and `content` as HTML, so both are escaped.
function docSearchRecords(fields, text) {
  const { title, section, description } = fields;
  const shared = filled(Object.assign({}, fields, { title: "", section: "", description: "" }));
  if (Array.isArray(shared.version)) shared.version = shared.version.join().split(/ *, */);
  if (!title && !text.length) return [];
  let parts = sections(text, clipHeading(section || "Documentation", 150), title && clipHeading(title, 250));
  const summary = description || text.map((it) => it.text).join("\n");
  if (summary && !parts.some((part) => part.lines.length)) parts[0].lines.push(summary);
  const recordsOf = ({ level, anchor, trail, lines }, withHeading) => {
    const hierarchy = {};
    for (let n = 0; n <= 6; n++) hierarchy[`lvl${n}`] = trail[n] ? escapeHtml(trail[n]) : null;
    const place = { url: url.href + (anchor ? `#${anchor}` : ""), url_without_anchor: url.href, anchor };
    const record = (type, content, weight) =>
      Object.assign({ type, hierarchy, content, weight: { pageRank: 0, level: weight } }, place, shared);
    const heading = record(`lvl${level}`, null, 100 - 10 * level);
    const texts = pieces(lines.join("\n"), heading, escapeHtml).map((piece) => record("content", piece, 0));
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

// The text under each heading. API entries count as headings.
function sections(text, lvl0, lvl1) {
  const found = [{ level: 1, anchor: null, trail: [lvl0, lvl1], lines: [] }];
  // The text after a note goes on with the section that the note is in.
  const notes = ".note, .tip, .warning, .caution, .important, .admonition";
  const marks = entryMarks(text);
  let headingLevel = 1;
  for (const { node, text: line } of text) {
    const last = found[found.length - 1];
    const isEntry = (node.name === "dt" && node.attribs.id) || marks.has(node);
    const isHeading = /^h[1-6]$/.test(node.name) && !$(node).parent().is(notes);
    if (last.node === node || !(isEntry || isHeading)) {
      last.lines.push(line);
      continue;
    }
    if (!isEntry) headingLevel = Math.max(Number(node.name[1]), 2);
    const level = isEntry ? Math.min(headingLevel + ($(node).parents("dl").length || 1), 6) : headingLevel;
    const name = clipHeading(line, 150);
    const trail = Array.from({ length: level }, (_, n) => last.trail[n]).concat(name);
    let above = last;
    while (above.level >= level) above = above.above;
    const anchor = marks.get(node) || anchorOf(node) || above.anchor;
    found.push({ node, level, above, anchor, trail, lines: name === line ? [] : [line] });
  }
  return found;
}

// Older manuals and FAQs open each entry with <a name="…"></a> and a short line. Maps the lines to the names.
function entryMarks(text) {
  const solid = (node, step) => {
    while (node && node.type !== "tag" && !(node.type === "text" && node.data.trim())) node = node[step];
    return node;
  };
  const marks = new Map();
  for (const { node, text: line } of text) {
    if (line.length > 200 || !node.children || /^(h[1-6]|li|td|th|pre|div)$/.test(node.name)) continue;
    const opening = solid(node.children[0], "next");
    const box = node.parent.name === "dt" ? node.parent : node;
    if (box.name === "p" && !(opening && /^(b|strong)$/.test(opening.name))) continue;
    let before = solid(box.prev, "prev");
    // Where </p> is left out, the anchor ends up in the paragraph above.
    while (before && before.children && before.children.length) before = solid(before.children[before.children.length - 1], "prev");
    if (before && before.name === "a" && /^.{1,200}$/.test(before.attribs.name || "")) marks.set(node, before.attribs.name);
  }
  return marks.size >= 3 ? marks : new Map();
}

// The id that leads to a heading: its own, one inside it, that of the box it opens, or one just before either.
function anchorOf(heading) {
  const opensParent = (node) => {
    do node = node.prev;
    while (node && !(node.type === "tag" ? textOf(node) : node.type === "text" && node.data.trim()));
    return !node;
  };
  const inner = $(heading).find("[id], a[name]").toArray();
  // An HTML parser leaves XHTML's <a id="x"/> open, and puts an empty copy of it in the next heading.
  const words = textOf(heading);
  const marks = [heading, ...inner.filter((node) => textOf(node) === words), ...inner];
  let box = heading;
  while (box.parent && marks.length < 9 && opensParent(box)) marks.push((box = box.parent));
  const isBlank = (_, node) => !textOf(node);
  const before = $(heading).prev();
  marks.push(...before.filter("a, span").filter(isBlank).toArray());
  // Where </p> is left out, an anchor before the heading ends up in the paragraph above.
  const last = before.contents().filter((_, node) => node.type !== "text" || node.data.trim()).last();
  marks.push(...last.filter("a[name]:empty").toArray());
  marks.push(...$(box).prev("a").filter(isBlank).toArray());
  const ids = marks.map((node) => node.attribs && (node.attribs.id || node.attribs.name));
  return ids.find((id) => id && id.length < 200) || null;
}

// Whether the page is in one of these folders, and in the language that is paired with it.
function standsIn(language, folders) {
  return folders.some(([folder, code]) => url.pathname.startsWith(folder) && language.toLowerCase().split("-")[0] === code);
}

// Whether the page has the title and the opening words of one of these.
function isOneOf(pages, { title, description }, text) {
  const lines = [description || "", ...text.map((it) => it.text)];
  return pages.some(([name, opening]) => (title || "") === name && lines.some((line) => line.startsWith(opening)));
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
// Each is cut before `write` escapes it, so no entity is cut in half.
function pieces(text, record, write = String) {
  const room = Math.max(9700 - bytes(record), 200);
  const found = [];
  while (text && found.length < 750) {
    let piece = clipToBytes(text, room, write);
    const cut = ["\n", "。", " "].map((gap) => piece.lastIndexOf(gap)).find((at) => at > piece.length / 2);
    if (cut && piece.length < text.length) piece = piece.slice(0, cut + 1);
    found.push(write(piece.trim()));
    text = text.slice(piece.length).trim();
  }
  return found;
}

// The start of a text that takes at most `room` bytes once `write` has escaped it.
function clipToBytes(text, room, write) {
  let start = clip(text, room);
  while (bytes(write(start)) > room) start = clip(start, (start.length * room) / bytes(write(start)) - 1);
  return start;
}

// The start of a heading: `length` characters, or fewer if many of them need escaping.
function clipHeading(text, length) {
  return clipToBytes(clip(String(text), length), 3 * length + 2, escapeHtml);
}

// A text as HTML.
function escapeHtml(text) {
  return text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
}

// The size of a value as JSON in UTF-8.
function bytes(value) {
  const json = JSON.stringify(value);
  return json.length + json.replace(/[ -\x7f]/g, "").length + json.replace(/[ -\u07ff]/g, "").length;
}

// The start of a text, never ending on half a character.
function clip(text, length) {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}
