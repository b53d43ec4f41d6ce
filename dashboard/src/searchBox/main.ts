// A site's search page: InstantSearch over all its indices, and DocSearch for its docs.
import "@docsearch/css";
import docsearch from "@docsearch/js/docsearch";
import { liteClient } from "algoliasearch/lite";
import instantsearch from "instantsearch.js";
import { searchBox } from "instantsearch.js/es/widgets";
import { moveWithArrows } from "./keyboard";
import "./searchBox.css";
import { element, type IndexView, sectionOf } from "./sections";
import { words } from "./words";

type Options = { appId: string; searchKey: string; indices: IndexView[]; standIn?: string };

function clientOf({ appId, searchKey, standIn }: Options) {
  if (!standIn) return liteClient(appId, searchKey);
  return liteClient(appId, searchKey, {
    hosts: [{ url: new URL(standIn).host, protocol: "http", accept: "readWrite" }],
  });
}

function start(root: HTMLElement, options: Options) {
  const searchClient = clientOf(options);
  const [box, docs, status, results] = ["box", "docs", "status", "results"].map((name) =>
    element("div", name),
  ) as [HTMLElement, HTMLElement, HTMLElement, HTMLElement];
  status.role = "status";
  root.append(element("div", "bar", box, docs), status, results);

  const sections = options.indices.map((view) => sectionOf(view, arrange));
  // Algolia ranks within one index, so the sections are put in the order of their best hits.
  function arrange() {
    const order = sections.filter((each) => each.best).sort((a, b) => compare(a.best ?? [], b.best ?? []));
    const complete = order.filter((each) => each.best?.[0] === order[0]?.best?.[0]);
    const shown = complete.map((each) => each.node);
    // Moving a node would take the focus from a facet that has just been ticked.
    if (!shown.length || !results.contains(document.activeElement)) results.replaceChildren(...shown);
    status.textContent = words.found(complete.reduce((sum, each) => sum + each.count, 0));
  }

  const search = instantsearch({
    searchClient,
    insights: false,
    future: { preserveSharedStateOnUnmount: true },
    // The root, which holds the query for every section, is of no index and so has no name.
    initialUiState: { "": { query: new URLSearchParams(location.search).get("q") ?? "" } },
  });
  search.addWidgets([
    searchBox({ container: box, placeholder: words.placeholder, showSubmit: false, showReset: false }),
    ...sections.map((each) => each.widget),
  ]);
  search.on("error", () => (status.textContent = words.unavailable));
  search.start();
  moveWithArrows(root);

  const manual = options.indices.find((view) => view.layout === "docsearch");
  if (manual) {
    docsearch({
      container: docs,
      appId: options.appId,
      apiKey: options.searchKey,
      indices: [manual.name],
      translations: { button: { buttonText: manual.label, buttonAriaLabel: manual.label } },
      transformSearchClient: (own) => ({ ...own, search: searchClient.search }),
    });
  }
}

function compare(one: number[], other: number[]) {
  return one.map((value, place) => value - (other[place] ?? 0)).find(Boolean) ?? 0;
}

const root = document.getElementById("site-search");
if (root) start(root, JSON.parse(root.dataset.options ?? "") as Options);
