// How each type of value is read. See ../rendering.py for how these functions reach an extractor.
/* global lang */

function asText(value) {
  return clip(tidy(String(value)), 500);
}

// A title, without the site's name after it.
function asTitle(value) {
  const title = asText(value).replace(/ #$/, "");
  if (title.startsWith("| ")) return "";
  if (!css("title").concat(meta("og:title")).map(asText).includes(title)) return title;
  if (!title.includes(" | ") && css("h1, h2").map(asText).includes(title)) return title;
  const site = meta("og:site_name").map(asText).find((name) => name && title.endsWith(name));
  const own = site && /^(.{4,}) [-–—] $/.exec(title.slice(0, -site.length));
  return own ? own[1] : title.replace(/ [|·»] .*$/, "").replace(/^(.{4,}) [-–—] .{1,40}$/, "$1");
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
  if (/^\d+\.\d{3}$/.test(value) && /^(en|$)/.test(lang)) return Number(value);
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
  const monthFirst = (a, b) => b > 12 || (a <= 12 && /^(en|en-us|)$/i.test(lang));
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
