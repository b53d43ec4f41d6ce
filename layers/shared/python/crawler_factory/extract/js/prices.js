// Prices. See ../rendering.py for how these functions reach an extractor.
/* global local */

// A number, from a price that is declared as 1299.50 or shown as "1.299,50 €".
function asPrice(value) {
  if (typeof value === "number") return value;
  const text = String(value).trim();
  if (!/^\d+(\.\d+)?$/.test(text)) return amountIn(text);
  // Some sites declare a price as they show it, with a dot between the thousands.
  const mayBeThousands = /^[1-9]\d{0,2}\.\d{3}$/.test(text) && local.decimals !== 3;
  if (mayBeThousands && local.decimals === 0) return Number(text.replace(".", ""));
  return mayBeThousands && local.decimal === "," && !text.endsWith("0") ? undefined : Number(text);
}

// The prices in the elements that match, but not one that is struck out or is another product's.
function prices(selector) {
  const former = /(^|[\s_-])(old|was|compare|strike\w*|crossed|rrp|msrp|saving|screen-reader|sr-only|visually-hidden)/i;
  const isCrossedOut = ({ name, attribs }) => /^(del|s|strike)$/.test(name) || /line-through/.test(`${attribs.class} ${attribs.style}`);
  const isFormer = (node) => isCrossedOut(node) || former.test(node.attribs.class);
  const isStruck = (node) => isFormer(node) || isFormer(node.parent) || ancestor(node, isCrossedOut);
  const read = (node) => {
    // A lone price is the price, whatever its class is called.
    const isAlone = textOf(node).split(/\d[\d.,]*/).length === 2;
    const cents = $(node).find("sup, [class*=cents], [class*=fraction]").filter((_, it) => /^\d\d$/.test($(it).text().trim()))[0];
    const text = textOf(node, { has: (inner) => inner === cents || (isAlone ? isCrossedOut(inner) : isFormer(inner)) });
    return node.attribs.content || amountIn(cents ? text.replace(/\d(?:[.,]?\d)*[.,]?/, (whole) => `${whole.replace(/\D/g, "")}.${$(cents).text().trim()}`) : text);
  };
  const own = $(selector).toArray().slice(0, 20).filter((node) => node.parent.attribs && !isStruck(node) && !isElsewhere(node));
  return own.map(read).filter(Boolean);
}

// The one amount that a text asks for. Of a range, that is the lowest.
function amountIn(text) {
  const plain = plainDigits(text)
    .replace(/\d+([.,]\d+)? ?%/g, "")
    .replace(/(\d) ?[€$£](\d\d)\b(?![.,]\d)/, "$1.$2")
    .replace(/(^|[$€£])[.,](?=\d)/, "$10.")
    .replace(/(\d+(?:\.\d+)?)[万萬만] ?(\d[\d,]*[千천]?)?/, (_, high, low = "0") => Math.round(high * 1e4) + low.replace(/\D/g, "") * (/\D$/.test(low) ? 1e3 : 1));
  const written = plain.match(/\d+(?:[.,'’ ]\d{2,3}(?=[.,'’]\d)|[.,'’ ]\d{3}(?!\d))*(?:[.,]\d+)?/g) || [];
  // A count or a size may stand beside the price, which is then the one with a currency.
  const signs = "[$€£¥￥₹₽₩₺₴₫฿₪円元원đ]|[A-Z]{3}|kr|zł|Kč";
  const signed = written.filter((it) => new RegExp(`(${signs}) ?${it}(?!\\d)|(^|\\D)${it} ?(${signs})`).test(plain));
  const [amount, next] = (signed.length ? signed : written).map(numberFrom);
  // A lower amount after it may be the sale price or the price without tax, and we cannot tell which.
  return next < amount && next > 0.3 * amount && !plain.includes("/") ? undefined : amount;
}

// Only the site's conventions can say what 1.299 is.
function numberFrom(written) {
  const [, whole, mark, last] = /^(.*?)(?:([.,])(\d+))?$/.exec(written);
  const digits = whole.replace(/\D/g, "");
  if (!mark || last.length !== 3 || digits === "0") return Number(`${digits}.${last || 0}`);
  if (whole.includes(mark)) return Number(digits + last);
  if (/[.,]/.test(whole) || (local.decimals === 3 && mark === local.decimal)) return Number(`${digits}.${last}`);
  return local.decimal && mark !== local.decimal ? Number(digits + last) : undefined;
}

// An ISO 4217 code. Signs that several currencies share, such as $, give none.
function asCurrency(value) {
  const signs = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", 원: "KRW", 円: "JPY", "₫": "VND", "₺": "TRY",
    "₴": "UAH", "฿": "THB", "₪": "ILS", R$: "BRL", zł: "PLN", Kč: "CZK",
  };
  const code = /^[A-Z]{3}$|\b(USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|SEK|NOK|DKK|VND|MXN|AED|SAR|KWD)\b/.exec(asText(value));
  return code ? code[0] : signs[Object.keys(signs).find((sign) => String(value).includes(sign))];
}
