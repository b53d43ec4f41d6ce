// One index's part of the page: its facets and its hits.
import type { Hit } from "instantsearch.js";
import { connectHits } from "instantsearch.js/es/connectors";
import { configure, index, panel, refinementList } from "instantsearch.js/es/widgets";
import { hitOf, MARKS, titleOf } from "./hits";
import { inVisitorsLanguageFirst } from "./languages";
import { words } from "./words";

export type IndexView = {
  name: string;
  label: string;
  content_type: string;
  layout: string;
  facets: string[];
};

const HITS = 5;
const SECTIONS_A_PAGE = 2;
// Every section of a page matches the page's title, so a manual is asked for more hits than it shows.
const SPARE_FOR_SECTIONS = 10;
const MOST_HITS = 1000;
const MOST_FACETS = 4;
const NOT_FOR_PEOPLE = /^(price|currency|type|language|category|docusaurus_tag|hierarchicalCategories\..*)$/;

export function element(tag: string, name: string, ...children: (Node | string)[]) {
  const node = document.createElement(tag);
  node.className = name;
  node.append(...children);
  return node;
}

export function sectionOf(view: IndexView, changed: () => void) {
  const [facets, list, more] = [
    element("div", "facets"),
    element("ol", "hits"),
    element("button", "more", words.more),
  ];
  const node = element("section", view.content_type, element("h2", "", view.label), facets, list, more);
  const widget = index({ indexName: view.name });
  const section = { node, widget, count: 0, best: undefined as number[] | undefined };
  let shown = HITS;
  const asked = () => Math.min(MOST_HITS, shown * (view.layout === "docsearch" ? SPARE_FOR_SECTIONS : 1));
  more.onclick = () => {
    shown += 2 * HITS;
    widget.getHelper()?.setQueryParameter("hitsPerPage", asked()).search();
  };
  const hits = connectHits(({ items, results }) => {
    if (!results) return;
    const varied = fewOfEachPage(inVisitorsLanguageFirst(items));
    list.replaceChildren(...varied.slice(0, shown).map((hit) => hitOf(hit, view)));
    more.hidden = varied.length <= shown && items.length >= Math.min(MOST_HITS, results.nbHits);
    Object.assign(section, { count: results.nbHits, best: items[0] && rankOf(items[0]) });
    changed();
  });
  const settings = {
    hitsPerPage: asked(),
    getRankingInfo: true,
    // A manual's index does not send `lang` unless it is asked.
    ...(view.layout === "docsearch" && { attributesToRetrieve: ["hierarchy", "url", "lang"] }),
    attributesToSnippet: ["content:30", "description:30"],
    highlightPreTag: MARKS[0],
    highlightPostTag: MARKS[1],
  };
  widget.addWidgets([
    configure(settings),
    hits({ escapeHTML: false }), // A hit is only ever added as text.
    ...view.facets
      .filter((name) => !NOT_FOR_PEOPLE.test(name))
      .slice(0, MOST_FACETS)
      .map((attribute) =>
        panel<typeof refinementList>({
          hidden: ({ items = [] }) => items.length < 2 && !items.some((item) => item.isRefined),
          templates: { header: () => words.facet(attribute) },
        })(refinementList)({ container: facets.appendChild(element("div", "")), attribute, limit: 6 }),
      ),
  ]);
  return section;
}

function fewOfEachPage(hits: Hit[]) {
  const counts = new Map<string, number>();
  return hits.filter((hit) => {
    const page = String(hit.url).replace(/#.*/, "");
    const count = (counts.get(page) ?? 0) + 1;
    counts.set(page, count);
    return count <= SECTIONS_A_PAGE;
  });
}

/** Lower is better. The same order as in search/engine.py. */
function rankOf(hit: Hit) {
  const {
    words = 0,
    nbTypos = 0,
    proximityDistance = 0,
    firstMatchedWord = 0,
    nbExactWords = 0,
  } = hit._rankingInfo ?? {};
  const attribute = Math.floor(firstMatchedWord / 1000);
  const length = attribute || !words ? 0 : titleOf(hit).length;
  return [
    -words,
    nbTypos,
    proximityDistance,
    Math.min(attribute, 2),
    firstMatchedWord % 1000,
    -nbExactWords,
    length,
  ];
}
