// Our own crawl: its progress, what it changed, and its exports.
import { useState } from "react";
import { answer, api, asking, inWords, type Schemas } from "../api/client";
import { crawled, useCrawl, useWork } from "../api/queries";
import { m, number } from "../messages";
import { download } from "../ui/download";
import { Banner, Failure, Field, Loaded, Select, Tiles } from "../ui/parts";
import { DownloadButton } from "./Downloads";
import type { SiteProps } from "./Site";

const words = m.site.crawls;
const COUNTS = ["added", "changed", "gone", "lost"] as const;

export const Progress = ({ crawl: { state, pages, pages_done } }: { crawl: Schemas["CrawlView"] }) =>
  state === "running" && (
    <>
      <p role="status" id="crawling" className="live">
        {words.progress(pages_done, pages)}
      </p>
      <progress aria-labelledby="crawling" value={pages_done} max={pages || 1} />
    </>
  );

export function Crawls({ blueprint }: SiteProps) {
  const { session } = blueprint;
  const work = useWork(session);
  return (
    <Loaded query={useCrawl(blueprint, work.isPending)}>
      {(crawl) => (
        <>
          <div className="row">
            <p className="grow">
              {crawl.state === "done" ? words.done(crawl.number, crawl.pages, crawl.started_at) : words.intro}
            </p>
            <button
              className="primary"
              disabled={work.isPending || crawl.state === "running"}
              onClick={() => work.mutate(() => crawled(session, { kind: "crawl", limit: null }))}
            >
              {words.start}
            </button>
          </div>
          <Progress crawl={crawl} />
          {crawl.state === "stopped" && !work.isPending && (
            <Banner tone="warn">{inWords(crawl.error) ?? words.stopped}</Banner>
          )}
          <Failure error={work.error} />
          {crawl.changes && (
            <Tiles values={COUNTS.map((name) => [words.counts[name], number(crawl.changes?.[name] ?? 0)])} />
          )}
          {crawl.finished && <Exports session={session} latest={crawl.finished} />}
        </>
      )}
    </Loaded>
  );
}

function Exports({ session, latest }: { session: string; latest: number }) {
  const [format, setFormat] = useState<keyof typeof words.formats>("jsonl");
  const [since, setSince] = useState(0);
  async function save() {
    for (let part = 1, parts = 1; part <= parts; part++) {
      const call = api.GET("/api/sessions/{session}/export", {
        ...asking(session, { format, part, since: since || undefined }),
        parseAs: "blob",
      });
      download(`${session}-${format}-${part}.zip`, await answer(call), "application/zip");
      parts = Number((await call).response.headers.get("X-Parts"));
    }
  }
  return (
    <div className="card stack">
      <div className="row bottom">
        <Select
          label={words.format}
          options={words.formats}
          onChange={({ target }) => setFormat(target.value as typeof format)}
        />
        {latest > 1 && (
          <Field
            type="number"
            min={1}
            max={latest - 1}
            label={words.since}
            onChange={({ target }) => setSince(Number(target.value))}
          />
        )}
        <DownloadButton label={words.export} save={save} />
      </div>
      <p className="hint">{words.parts}</p>
    </div>
  );
}
