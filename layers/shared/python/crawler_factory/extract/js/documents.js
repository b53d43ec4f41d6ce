// PDFs and Office files, which reach an extractor as plain XHTML. See ../rendering.py.
/* global linkTexts, commonWords */

// A title, unless a program made it up from the file's name.
function asDocumentTitle(value) {
  const title = asText(value);
  const madeUp = /^(microsoft |untitled|(document|presentation|slides?)$|\D{1,12} ?\d$)|powerpoint|プレゼンテーション|\.[a-z][a-z\d]{1,3}$|^\S*(_|\d{4})\S*$|^[a-z]:\\|\ufffd/i;
  return madeUp.test(title) || folded(title).replace(/\d/g, "").length < 3 || title.length > 250 ? "" : title;
}

// What the site's links call this file.
function textOfLinks() {
  return [linkTexts[url.pathname + url.search]].filter(Boolean);
}

// Its first lines, of which one may be a heading. A file's name of several words is a surer one.
function firstLines() {
  if ((fileName()[0].match(/[^\s\d]{4,}/g) || []).length > 2) return [];
  const lines = $("body p").toArray().slice(0, 5).map((node) => $(node).text().split("\n", 5));
  return [].concat(...lines).map(tidy).filter((line) => line.replace(/[\d\s./:年月日-]/g, "").length > 4 && line.length < 150);
}

function fileName() {
  const name = url.pathname.split("/").pop().replace(/\.\w+$/, "");
  return [new url.searchParams.constructor(`name=${name.replace(/&/g, "%26")}`).get("name").replace(/[_-]+/g, " ")];
}

// The language whose commonest words the text has most of. A file's own claim is often only its editor's default.
function languageOfText() {
  const text = ` ${$("body").text().slice(0, 5000).toLowerCase().replace(/\s+/g, " ")} `;
  const count = (words) => text.split(new RegExp(words)).length - 1;
  const ranked = Object.keys(commonWords).map((code) => [count(commonWords[code]), code]).sort((a, b) => b[0] - a[0]);
  const [[most, code], [next] = [0]] = ranked;
  return most >= 3 && most >= 2 * next ? code : "";
}
