// Dates. See ../rendering.py for how these functions reach an extractor.
/* global local */

// ISO 8601, from "2024-03-05T09:00Z" or from the first date that is written in the site's way.
function asDate(value) {
  const text = plainDigits(value).toLowerCase();
  if (/^[12]\d{3}-\d\d-\d\dt[\d:.]+(z|[+-]\d\d:\d\d)?$/.test(text) && Date.parse(text.toUpperCase())) {
    return text.toUpperCase();
  }
  if (/^1\d{9}(\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, "0"))).toISOString();
  const day = "\\b(\\d\\d?)(?:[a-z°.]{0,2}|-го)";
  const word = "([^\\s\\d,/–-]{3,})";
  const year = "[ ,/-]+(?:[^\\s\\d]{1,4} )?(\\d{4})";
  const until = " ?(?:[–—~/-]|to|au|al|bis) ?\\d\\d?[a-z.]{0,2}";
  const inOrder = (a, b, dayFirst) => (a > 12 || (b <= 12 && dayFirst) ? [b, a] : b > 12 || a === b || dayFirst === false ? [a, b] : []);
  const forms = [
    ["(\\d{4}) ?[-/.年년] ?(\\d\\d?) ?[-/.月월] ?(\\d\\d?)(?!\\d)", (y, m, d) => [y, m, d]],
    [`${day}(?:${until})?[ /-]+(?:de |of |d['’])?${word}${year}`, (d, m, y) => [y, monthNamed(m), d]],
    [`${word} ${day}(?:${until})?${year}`, (m, d, y) => [y, monthNamed(m), d]],
    [`(\\d{4})(?:\\.| m\\.)? ${word} ${day}\\b(?![:,]? ?\\d{4})`, (y, m, d) => [y, monthNamed(m), d]],
    // A span of two months gives its year only once.
    [`${day} ${word}${until} ${word}${year}`, (d, m, end, y) => [y - (monthNamed(end) < monthNamed(m)), monthNamed(m), d]],
    [`${word} ${day} ?(?:[–—-]|to) ?${word} \\d\\d?[a-z]{0,2}${year}`, (m, d, end, y) => [y - (monthNamed(end) < monthNamed(m)), monthNamed(m), d]],
    [`\\b(\\d\\d?)(?:\\.? ?[–-] ?\\d\\d?)?\\. ?(\\d\\d?)\\. ?(\\d{4})`, (a, b, y) => [y, ...inOrder(a, b, local.dayFirst !== false)]],
    [`\\b(\\d\\d?)(?:[/-]| th[^\\s\\d]* )(\\d\\d?)${year}`, (a, b, y) => [y, ...inOrder(a, b, local.dayFirst)]],
  ];
  const dates = forms.map(([form, order]) => {
    const found = text.match(form);
    const [written, m, d] = found ? order(...found.slice(1)).map(Number) : [];
    const y = written > 2400 ? written - local.era : written;
    const date = new Date(Date.UTC(y, m - 1, d));
    return y > 1700 && y < 2200 && date.getUTCMonth() === m - 1 && { at: found.index, date };
  });
  const [earliest] = dates.filter(Boolean).sort((a, b) => a.at - b.at);
  return earliest && earliest.date.toISOString().slice(0, 10);
}

// 1 to 12, if the word is the name of one of the site's months, or the start of only one.
function monthNamed(word) {
  const months = (local.months || "").split(" ").map((names) => names.split("|").map(folded));
  const start = folded(word);
  const having = (test) => months.filter((names) => names.some(test));
  const exact = having((name) => name === start);
  const found = exact.length ? exact : having((name) => start.length > 2 && name.startsWith(start));
  return start && found.length === 1 ? months.indexOf(found[0]) + 1 : NaN;
}

// Seconds since 1970, which Algolia can rank by. A time without a zone counts as UTC.
function timestamp(date) {
  return date && Math.floor(Date.parse(/T[\d:.]+$/.test(date) ? `${date}Z` : date) / 1000);
}
