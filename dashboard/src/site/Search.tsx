// Searches our own crawl, by the indices' settings.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, asking } from "../api/client";
import { type Blueprint, crawled, useCrawl, useWork } from "../api/queries";
import { m, number } from "../messages";
import { Check, Failure, Field, Outside, Pill } from "../ui/parts";
import { useSettled } from "../ui/useSettled";

const words = m.configure;

export function Search({ blueprint }: { blueprint: Blueprint }) {
  const { session, version } = blueprint;
  const work = useWork(session);
  const crawl = useCrawl(blueprint).data;
  const [typed, setTyped] = useState("");
  const [filters, setFilters] = useState<string[]>([]);
  const query = { q: useSettled(typed.trim()), filters: filters.join("\n"), facets: true };
  const found = useQuery({
    enabled: Boolean(query.q || query.filters),
    queryKey: ["site", session, "search", version, query],
    queryFn: () => answer(api.GET("/api/sessions/{session}/search", asking(session, query))),
    placeholderData: keepPreviousData,
  });
  const { hits, facets = {} } = (found.isEnabled && found.data) || {};
  const toggle = (filter: string) =>
    setFilters(filters.includes(filter) ? filters.filter((each) => each !== filter) : [...filters, filter]);
  return (
    <div className="stack">
      {crawl && !crawl.is_current && (
        <div className="row">
          <p className="grow quiet">{words.searchIntro}</p>
          <button
            disabled={work.isPending}
            onClick={() => work.mutate(() => crawled(session, { kind: "crawl" }))}
          >
            {work.isPending ? words.crawling : words.crawlSample}
          </button>
        </div>
      )}
      {Boolean(crawl?.number) && (
        <Field type="search" label={words.query} onChange={({ target }) => setTyped(target.value)} />
      )}
      <Failure error={work.error ?? found.error} />
      {filters.length > 0 && (
        <div>
          <button onClick={() => setFilters([])}>{words.clearFilters}</button>
        </div>
      )}
      {Object.entries(facets).map(([name, values]) => {
        const isUseful =
          Object.keys(values).length > 1 || filters.some((each) => each.startsWith(`${name}:`));
        return (
          isUseful && (
            <fieldset key={name}>
              <legend>{m.site.facets[name] ?? name}</legend>
              {Object.entries(values).map(([value, count]) => (
                <Check
                  key={value}
                  label={`${value} (${number(count)})`}
                  checked={filters.includes(`${name}:${value}`)}
                  onChange={() => toggle(`${name}:${value}`)}
                />
              ))}
            </fieldset>
          )
        );
      })}
      {hits?.length === 0 && <p>{words.noHits}</p>}
      <ul className="plain-list">
        {hits?.map(({ url, title, category, snippet, matched = [] }) => (
          <li key={url}>
            <Outside href={url}>{marked(title || url, matched)}</Outside> <Pill>{category}</Pill>
            <p className="quiet">{marked(snippet, matched)}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** What matched is only letters and digits, so it needs no escaping. */
function marked(text: string, matched: string[]) {
  if (!matched.length) return text;
  const pattern = new RegExp(
    `(?<![A-Za-z])(${[...matched].sort((a, b) => b.length - a.length).join("|")})(?![A-Za-z])`,
  );
  return text.split(pattern).map((piece, place) => (place % 2 ? <mark key={place}>{piece}</mark> : piece));
}
