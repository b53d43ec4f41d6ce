import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, inSession } from "../api/client";
import { finished } from "../api/queries";
import { m } from "../messages";
import { Failure, Field, Outside, Pill } from "../ui/parts";
import { useSettled } from "../ui/useSettled";

export function SearchPreview({ session }: { session: string }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim());
  const words = m.configure;
  const crawl = useMutation({
    mutationFn: () =>
      finished(
        session,
        answer(
          api.POST("/api/sessions/{session}/crawls", { ...inSession(session), body: { kind: "crawl" } }),
        ),
      ),
  });
  const found = useQuery({
    enabled: Boolean(q) && crawl.isSuccess,
    queryKey: ["search", session, q, crawl.submittedAt],
    queryFn: () =>
      answer(api.GET("/api/sessions/{session}/search", { params: { path: { session }, query: { q } } })),
    placeholderData: keepPreviousData,
  });
  const hits = q ? found.data?.hits : undefined;
  return (
    <div className="stack">
      <div className="row">
        <p className="grow quiet">{words.searchIntro}</p>
        <button disabled={crawl.isPending} onClick={() => crawl.mutate()}>
          {crawl.isPending ? words.crawling : words.crawlSample}
        </button>
      </div>
      {crawl.isSuccess && (
        <Field
          type="search"
          label={words.query}
          autoFocus
          onChange={({ target }) => setTyped(target.value)}
        />
      )}
      <Failure error={crawl.error ?? found.error} />
      {hits?.length === 0 && <p>{words.noHits}</p>}
      <ul className="plain-list">
        {hits?.map(({ url, title, category, snippet }) => (
          <li key={url}>
            <Outside href={url}>{title || url}</Outside> <Pill>{category}</Pill>
            <p className="quiet">{snippet}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
