// Algolia could prefer a language itself, with optional filters, but not every plan has those.
import type { Hit } from "instantsearch.js";

const bare = (tag: unknown) =>
  String(tag)
    .toLowerCase()
    .replace(/[-_].*/, "");

/** Only among neighbours that match the query equally well, so that a query in any language finds its page. */
export function inVisitorsLanguageFirst(hits: Hit[]) {
  const wanted = [...navigator.languages, document.documentElement.lang].map(bare);
  const place = (hit: Hit) =>
    wanted.includes(bare(hit.lang)) ? wanted.indexOf(bare(hit.lang)) : wanted.length;
  const ties: Hit[][] = [];
  for (const hit of hits) {
    const last = ties.at(-1);
    if (last?.[0] && matchOf(last[0]) === matchOf(hit)) last.push(hit);
    else ties.push([hit]);
  }
  return ties.flatMap((tied) => tied.sort((a, b) => place(a) - place(b)));
}

function matchOf({ _rankingInfo: info }: Hit) {
  return [
    info?.words,
    info?.nbTypos,
    info?.proximityDistance,
    info?.firstMatchedWord,
    info?.nbExactWords,
  ].join();
}
