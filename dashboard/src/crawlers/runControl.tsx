// What can be done to crawlers, with the questions that come first. The list and the workspace share it.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas, track } from "../api/client";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Banner, Check, Failure, Field, Pill, type Tone } from "../ui/parts";

export type Crawler = Schemas["CrawlerStatus"];
export type Action = keyof typeof m.actions;
type State = keyof typeof m.states;
type Request = {
  action: Action;
  crawlers: Pick<Crawler, "id" | "name" | "source">[];
  typed?: string;
  withIndices?: boolean;
};

const TONES: Record<State, Tone> = {
  idle: "plain",
  running: "info",
  paused: "warn",
  failed: "bad",
  done: "good",
  unknown: "plain",
};

export const StatePill = ({ state = "unknown" }: { state?: State }) => (
  <Pill tone={TONES[state]}>{m.states[state]}</Pill>
);

/** The main one first. */
export function actionsFor({ state }: Crawler): [Action, ...Action[]] {
  if (state === "running") return ["pause", "stop", "delete"];
  if (state === "paused") return ["resume", "recrawl", "delete"];
  return state === "failed" ? ["recrawl", "delete"] : ["crawl", "recrawl", "retry-failed", "delete"];
}

export function useRunControl(screen: string, onDone?: (action: Action) => void) {
  const client = useQueryClient();
  const [asking, setAsking] = useState<Request>();
  const [typed, setTyped] = useState("");
  const work = useMutation({
    mutationFn: ({ action, crawlers: chosen, typed = "", withIndices }: Request) => {
      const crawlers = chosen.map(({ id }) => id);
      track(screen, action);
      return action === "delete"
        ? answer(api.POST("/api/crawler-deletions", { body: { crawlers, typed, with_indices: withIndices } }))
        : answer(api.POST("/api/crawler-actions", { body: { action, crawlers } }));
    },
    onSuccess: ({ outcomes }, { action }) => {
      setAsking(undefined);
      if (outcomes.every(({ ok }) => ok)) onDone?.(action);
      return client.invalidateQueries({ queryKey: ["crawlers"] });
    },
  });

  function run(action: Action, crawlers: Request["crawlers"]) {
    const isHarmless = action === "crawl" || (crawlers.length === 1 && ["pause", "resume"].includes(action));
    work.reset();
    setTyped("");
    (isHarmless ? work.mutate : setAsking)({ action, crawlers });
  }

  const names = asking?.crawlers.map(({ name }) => name) ?? [];
  const expected = names.length === 1 ? `${names[0]}` : `delete ${names.length} crawlers`;
  const nameOf = (id: string) => work.variables?.crawlers.find((crawler) => crawler.id === id)?.name;
  const outcomes = work.data?.outcomes ?? [];
  const view = (
    <>
      {outcomes.length > 0 && (
        <Banner tone={outcomes.every(({ ok }) => ok) ? "plain" : "bad"}>
          <span>{outcomes.map(({ crawler, message }) => `${nameOf(crawler)}: ${message}`).join("\n")}</span>
          <button onClick={work.reset}>{m.common.close}</button>
        </Banner>
      )}
      {!asking && <Failure error={work.error} />}
      {asking && asking.action !== "crawl" && (
        <Ask
          title={m.confirm.title(m.actions[asking.action], names)}
          yes={m.actions[asking.action]}
          work={work}
          isDangerous={asking.action === "delete"}
          isAllowed={asking.action !== "delete" || typed.trim() === expected}
          submit={(value) => work.mutate({ ...asking, typed, withIndices: Boolean(value("indices")) })}
          onClose={() => setAsking(undefined)}
        >
          <p>{m.confirm[asking.action]}</p>
          {asking.action === "delete" && (
            <Field
              label={m.confirm.typeToConfirm(expected)}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
          {asking.action === "delete" && asking.crawlers.some(({ source }) => source !== "manual") && (
            <Check name="indices" label={m.confirm.withIndices} />
          )}
        </Ask>
      )}
    </>
  );
  return { run, view, isBusy: work.isPending };
}
