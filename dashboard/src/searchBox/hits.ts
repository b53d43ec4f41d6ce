// A hit, shown as suits its kind. Records hold a site's text, so it is only ever added as text.
import type { Hit } from "instantsearch.js";
import { element, type IndexView } from "./sections";

export const MARKS = ["\ue000", "\ue001"] as const;
const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#39;": "'",
};

type Marked = { value?: string; matchLevel?: string };
const isWeb = (url: unknown): url is string => typeof url === "string" && /^https?:\/\//.test(url);

function price({ price, currency, lang }: Hit) {
  try {
    return (
      typeof price === "number" && price.toLocaleString(lang, currency && { style: "currency", currency })
    );
  } catch {
    return `${price} ${currency ?? ""}`;
  }
}

const day = ({ date }: Hit) =>
  Date.parse(date) &&
  new Date(date.slice(0, 10)).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });

const DETAILS: Record<string, (hit: Hit) => unknown[]> = {
  product: (hit) => [price(hit), hit.brand, hit.availability?.replace(/(?<=[a-z])(?=[A-Z])/g, " ")],
  recipe: (hit) => [hit.cuisine, hit.total_time?.replace(/^PT/, "").toLowerCase(), hit.servings],
  event: (hit) => [day(hit), hit.location, price(hit)],
  job: (hit) => [hit.location, hit.employment_type, day(hit)],
  person: (hit) => [hit.role],
  document: (hit) => [/\.(\w+)(\?|$)/.exec(hit.url)?.[1]?.toUpperCase()],
};

export const titleOf = (hit: Hit) =>
  String(
    hit.title ??
      Object.values(hit.hierarchy ?? {})
        .slice(1)
        .filter(Boolean)
        .join(" > "),
  );

export function hitOf(hit: Hit, view: IndexView) {
  const isDocs = view.layout === "docsearch";
  const highlights = (hit._highlightResult ?? {}) as Record<string, Marked & Record<string, Marked>>;
  const snippets = (hit._snippetResult ?? {}) as Record<string, Marked>;
  const headings = Object.values(highlights.hierarchy ?? {}).map((each) => (each as Marked).value);
  const title = isDocs ? headings.slice(1).join(" › ") : (highlights.title?.value ?? hit.title);
  const text =
    [snippets.content, snippets.description].find((each) => each?.matchLevel === "full") ??
    snippets.description ??
    snippets.content;
  const link = element("a", "", ...marked(title || hit.url, isDocs)) as HTMLAnchorElement;
  if (isWeb(hit.url)) link.href = hit.url;
  const details = isDocs ? [headings[0]] : (DETAILS[view.content_type]?.(hit) ?? [day(hit), hit.author]);
  const body = element(
    "div",
    "",
    element("h3", "", link),
    element("p", "details", ...marked(details.filter(Boolean).join(" · "), isDocs)),
    element("p", "", ...marked(text?.value ?? "", isDocs)),
  );
  const image = Object.assign(new Image(), { alt: "", loading: "lazy" });
  const hasImage = ["product", "recipe", "person"].includes(view.content_type) && isWeb(hit.image);
  return element("li", "hit", ...(hasImage ? [Object.assign(image, { src: hit.image })] : []), body);
}

/** DocSearch's records hold their text HTML-escaped. InstantSearch's facets bring their own marks. */
function marked(value: string, isEscaped: boolean) {
  const text = isEscaped ? value.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity) : value;
  return text
    .split(/[\ue000\ue001]|__\/?ais-highlight__/)
    .map((piece, place) => (place % 2 ? element("mark", "", piece) : piece));
}
