// Cheerio decodes its table of entities with atob as it loads. With core-js's, the bundle loads half as fast.
const CHUNK = 8192;

globalThis.atob = (base64) => {
  const bytes = Uint8Array.fromBase64(String(base64));
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return text;
};

globalThis.btoa = (text) => {
  if (/[^\0-\xff]/.test(text)) throw new Error("btoa takes only Latin-1 characters");
  return Uint8Array.from(String(text), (character) => character.charCodeAt(0)).toBase64();
};
