// Hands text or bytes to the browser as a file to save.
export function download(name: string, text: string | Blob, type: string) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
