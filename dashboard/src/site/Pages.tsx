// Every page of the site, or of one category, to search and open.
import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { answer, api, asking } from "../api/client";
import { m } from "../messages";
import { go } from "../route";
import { Failure, Field, Link, Select, Skeleton, Table } from "../ui/parts";
import { useSettled } from "../ui/useSettled";
import { OnePage } from "./OnePage";
import type { SiteProps } from "./Site";

const PER_PAGE = 50;

export const Pages = (props: SiteProps) =>
  props.route.url ? <OnePage key={props.route.url} {...props} url={props.route.url} /> : <List {...props} />;

function List({ blueprint: { session, version, categories, site }, route }: SiteProps) {
  const words = m.site.list;
  const [typed, setTyped] = useState(route.path?.replace(/\/$/, "") ?? "");
  const query = { q: useSettled(typed), category: route.category || undefined, limit: PER_PAGE };
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = useInfiniteQuery({
    queryKey: ["site", session, "urls", version, query],
    initialPageParam: "0-0",
    queryFn: ({ pageParam: cursor }) =>
      answer(api.GET("/api/sessions/{session}/urls", asking(session, { ...query, cursor }))),
    getNextPageParam: (page) => page.next,
  });
  // In a huge site, a stretch of the inventory may have nothing that matches.
  useEffect(() => {
    if (hasNextPage && !isFetching && !error && !data?.pages.at(-1)?.urls.length) void fetchNextPage();
  }, [data, hasNextPage, isFetching, error, fetchNextPage]);
  const rows = data?.pages.flatMap((page) => page.urls) ?? [];
  const origin = new URL(site).origin;
  return (
    <>
      <div className="row">
        <Select
          label={words.category}
          value={route.category ?? ""}
          options={{ "": words.every, ...Object.fromEntries(categories.map(({ key, name }) => [key, name])) }}
          onChange={({ target }) => go({ ...route, category: target.value })}
        />
        <Field
          type="search"
          label={words.search}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </div>
      <Failure error={error} retry={() => refetch()} />
      <Table columns={Object.values(words.columns)}>
        {rows.map(({ url, category, confidence, found_by }) => (
          <tr key={url}>
            <td>
              <Link to={{ ...route, url }}>{readable(url.replace(origin, ""))}</Link>
            </td>
            <td>{category ?? m.common.none}</td>
            <td>{confidence != null && m.common.percent(confidence)}</td>
            <td className="quiet">{found_by.join(", ")}</td>
          </tr>
        ))}
      </Table>
      {!rows.length && (isFetching || hasNextPage ? <Skeleton /> : <p>{m.configure.noHits}</p>)}
      <div>
        {hasNextPage && (
          <button disabled={isFetching} onClick={() => fetchNextPage()}>
            {m.workspace.more}
          </button>
        )}
      </div>
    </>
  );
}

function readable(path: string) {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
