// A discovery that is under way, or that stopped short.
import { useEffect } from "react";
import { inWords, track } from "../api/client";
import { type Session, useStart, useSteer } from "../api/queries";
import { m, number } from "../messages";
import { ALGOLIA_CRAWLERS, go } from "../route";
import { Empty, Facts, Failure, Form, Outside, Tiles } from "../ui/parts";
import { Seeds } from "./Discover";
import { siteOf, Step } from "./Step";

const STAGE_WORDS: Record<string, string> = m.review.stages;
const STAGES = Object.keys(STAGE_WORDS);

export function Figures({ session, categories }: { session: Session; categories?: number }) {
  const { sitemaps = 0, urls = 0, pages = 0 } = session.progress;
  const { tiles } = m.review;
  const ended =
    session.stage === "done" && session.finished_at ? Date.parse(session.finished_at) : Date.now();
  return (
    <Tiles
      values={[
        [tiles.sitemaps, number(sitemaps)],
        [
          session.url_count === null ? m.review.seenSoFar : tiles.urls,
          number(session.url_count ?? urls + pages),
        ],
        [tiles.categories, categories ?? "–"],
        [tiles.elapsed, m.common.duration((ended - Date.parse(session.created_at)) / 1000)],
      ]}
    />
  );
}

export function Live({ session }: { session: Session }) {
  const steer = useSteer(session.session);
  const found = Object.entries(session.categories ?? {});
  const stop = (
    <button className="ghost" onClick={() => steer.mutate({ verb: "cancel" })}>
      {m.review.stop}
    </button>
  );
  return (
    <Step title={m.review.live(siteOf(session.url))} foot={stop}>
      <p role="status" id="stage" className="live">
        {STAGE_WORDS[session.stage] ?? session.stage}
      </p>
      <progress aria-labelledby="stage" value={STAGES.indexOf(session.stage) + 0.5} max={STAGES.length} />
      <Figures session={session} categories={found.length || undefined} />
      <Facts values={found.map(([name, count]) => [name, m.common.urls(count)])} />
      <Failure error={steer.error} />
    </Step>
  );
}

export function Stopped({ session }: { session: Session }) {
  const steer = useSteer(session.session);
  const start = useStart();
  const words = m.wizard;
  const cause = session.status === "failed" ? (session.failure ?? "other") : "stopped";
  const titles = {
    wall: words.wallTitle,
    empty: words.emptyTitle,
    other: words.failedTitle,
    stopped: words.stoppedTitle,
  };
  useEffect(() => track("wizard", `error_${cause}`), [cause]);
  const foot = (
    <>
      <Outside href={ALGOLIA_CRAWLERS} className="button">
        {m.list.manually}
      </Outside>
      <span className="grow" />
      {cause !== "empty" && (
        <button
          className={cause === "stopped" ? "primary" : undefined}
          onClick={() => steer.mutate({ verb: "resume" })}
        >
          {cause === "stopped" ? words.resume : m.common.retry}
        </button>
      )}
      <button
        className={cause === "stopped" ? undefined : "primary"}
        onClick={() => go({ new: "site", url: session.url })}
      >
        {cause === "empty" ? words.otherPart : words.otherDetails}
      </button>
    </>
  );
  const reason = inWords(session.explanation) ?? session.error;
  return (
    <Step foot={foot}>
      <Empty title={titles[cause]} body={reason ?? words.saved} />
      {(cause === "wall" || cause === "empty") && (
        <Form className="stack" submit={(value) => start.mutate({ url: session.url, seeds: value("seeds") })}>
          <Seeds required />
          <div>
            <button className="primary">{words.useSeeds}</button>
          </div>
        </Form>
      )}
      <Failure error={steer.error ?? start.error} />
    </Step>
  );
}
