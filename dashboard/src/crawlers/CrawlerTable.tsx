import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { m } from "../messages";
import { go } from "../route";
import { type Item, Menu } from "../ui/Menu";
import { Pager } from "../ui/Pager";
import { Link, Loaded, Pill, Table } from "../ui/parts";
import { useSettled } from "../ui/useSettled";
import { actionsFor, type Crawler, StatePill, useRunControl } from "./runControl";

const PER_PAGE = 20;
const FILTERS = ["idle", "running", "paused", "failed", "done"] as const;
const SORTS = ["name", "state", "last_ended", "source"] as const;
const BULK = ["crawl", "pause", "resume", "stop", "recrawl", "delete"] as const;

export function CrawlerTable({ empty }: { empty: ReactNode }) {
  const [filter, setFilter] = useState<{ name: string; state?: Crawler["state"]; page: number }>({
    name: "",
    page: 1,
  });
  const [picked, setPicked] = useState<string[]>([]);
  const control = useRunControl("list", () => setPicked([]));
  const [order, setOrder] = useState<{ sort: (typeof SORTS)[number]; descending: boolean }>({
    sort: "name",
    descending: false,
  });
  const query = { ...filter, ...order, name: useSettled(filter.name), per_page: PER_PAGE };
  const list = useQuery({
    queryKey: ["crawlers", query],
    queryFn: () => answer(api.GET("/api/crawlers", { params: { query } })),
    placeholderData: keepPreviousData,
    // Each row costs a call to Algolia, so the list is watched only while something is moving.
    refetchInterval: ({ state }) =>
      Boolean(state.data?.crawlers.some((each) => each.state === "running")) && 3000,
  });
  const crawlers = list.data?.crawlers ?? [];
  const selected = crawlers.filter(({ id }) => picked.includes(id));
  if (list.data?.total === 0 && !filter.name && !filter.state && !list.isPlaceholderData) return empty;

  const itemsFor = (crawler: Crawler): Item[] => [
    [m.common.open, () => go({ crawler: crawler.id })],
    [m.workspace.pages.settings, () => go({ crawler: crawler.id, page: "settings" })],
    ...actionsFor(crawler).map((action): Item => [m.actions[action], () => control.run(action, [crawler])]),
  ];
  const heading = (sort: typeof order.sort) => (
    <button
      className="ghost sorter"
      aria-pressed={order.sort === sort}
      onClick={() => setOrder({ sort, descending: order.sort === sort && !order.descending })}
    >
      {m.list.columns[sort]} <span aria-hidden>{order.sort === sort && (order.descending ? "▾" : "▴")}</span>
    </button>
  );
  const selectPage = (
    <input
      type="checkbox"
      aria-label={m.list.selectPage}
      checked={selected.length > 0 && selected.length === crawlers.length}
      onChange={(event) => setPicked(event.target.checked ? crawlers.map(({ id }) => id) : [])}
    />
  );
  return (
    <section>
      <div className="row">
        <input
          type="search"
          aria-label={m.list.search}
          placeholder={m.list.search}
          onChange={(event) => setFilter({ ...filter, name: event.target.value, page: 1 })}
        />
        <select
          aria-label={m.list.filter}
          onChange={({ target }) =>
            setFilter({ ...filter, state: FILTERS.find((s) => s === target.value), page: 1 })
          }
        >
          <option value="">{m.list.anyState}</option>
          {FILTERS.map((state) => (
            <option key={state} value={state}>
              {m.states[state]}
            </option>
          ))}
        </select>
        <span className="grow" />
        {selected.length > 0 && <strong>{m.list.selected(selected.length)}</strong>}
        {(selected.length ? BULK : []).map((action) => (
          <button key={action} onClick={() => control.run(action, selected)}>
            {m.actions[action]}
          </button>
        ))}
        <button
          disabled={!crawlers.length}
          onClick={() => control.run("retry-failed", selected.length ? selected : crawlers)}
        >
          {m.actions["retry-failed"]}
        </button>
      </div>
      {control.view}
      <Loaded query={list}>
        {({ total, page }) => (
          <>
            <Table columns={[selectPage, ...SORTS.map(heading), m.list.columns.actions]}>
              {crawlers.map((crawler) => (
                <tr key={crawler.id}>
                  <td className="narrow">
                    <input
                      type="checkbox"
                      aria-label={m.common.select(crawler.name)}
                      checked={picked.includes(crawler.id)}
                      onChange={({ target }) =>
                        setPicked(
                          target.checked ? [...picked, crawler.id] : picked.filter((id) => id !== crawler.id),
                        )
                      }
                    />
                  </td>
                  <td>
                    <Link to={{ crawler: crawler.id }}>{crawler.name}</Link>
                  </td>
                  <td>
                    <StatePill state={crawler.state} /> <span className="quiet">{crawler.problem}</span>
                  </td>
                  <td>{crawler.last_ended ? m.common.when(crawler.last_ended) : m.common.never}</td>
                  <td>
                    <Pill tone={crawler.source === "factory" ? "info" : "plain"}>
                      {m.sources[crawler.source ?? "manual"]}
                    </Pill>
                  </td>
                  <td className="narrow">
                    <Menu label={m.common.menuFor(crawler.name)} items={itemsFor(crawler)} />
                  </td>
                </tr>
              ))}
            </Table>
            <Pager
              page={page}
              size={PER_PAGE}
              total={total}
              none={m.list.noMatch}
              turn={(page) => setFilter({ ...filter, page })}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}
