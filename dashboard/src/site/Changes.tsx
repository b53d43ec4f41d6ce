// What has changed on the site since the blueprint was made, and the repair to approve.
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, asking, inSession, orNothing } from "../api/client";
import { discovered, finished, useWork } from "../api/queries";
import { Standing } from "../crawlers/Standing";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Banner, Failure, Lines } from "../ui/parts";
import type { SiteProps } from "./Site";

const words = m.drift;

export function Changes({ blueprint: { session, version } }: SiteProps) {
  const where = inSession(session);
  const work = useWork(session);
  const [outcome, setOutcome] = useState<string>();
  const {
    data: report,
    error,
    refetch,
  } = useQuery({
    queryKey: ["site", session, "drift"],
    queryFn: () => orNothing(answer(api.GET("/api/sessions/{session}/drift", where))),
  });
  const effects = useMutation({
    mutationFn: (rollback: boolean) =>
      answer(api.GET("/api/sessions/{session}/drift/effects", asking(session, { rollback }))),
  });
  const patched = effects.data?.outdated?.map(({ name }) => name) ?? [];
  const leftOver = effects.data?.left_over?.map(({ name }) => name) ?? [];

  async function check() {
    const { fresh_session } = await answer(api.POST("/api/sessions/{session}/rediscoveries", where));
    await discovered(fresh_session);
    const body = { kind: "compare", fresh_session } as const;
    await finished(session, answer(api.POST("/api/sessions/{session}/comparisons", { ...where, body })));
  }
  async function act(rollback: boolean) {
    effects.reset();
    setOutcome(undefined);
    const { blueprint_version, operation } = await answer(
      rollback
        ? api.POST("/api/sessions/{session}/drift/rollback", { ...where, body: {} })
        : api.POST("/api/sessions/{session}/drift/approve", {
            ...where,
            body: { fresh_session: report?.fresh_session ?? "" },
          }),
    );
    if (operation) await finished(session, Promise.resolve(operation));
    setOutcome(words.outcome(blueprint_version, patched));
  }

  const repair = report?.repair ?? [];
  const title = effects.variables ? words.rollBack : words.approve;
  return (
    <>
      <Standing session={session} version={version} />
      <Failure error={work.error ?? effects.error} />
      <Failure error={error} retry={() => refetch()} />
      {outcome && <Banner tone="good">{outcome}</Banner>}
      <p className="quiet">
        {report ? words.found(report.changes.length, m.common.when(report.at)) : words.intro}
      </p>
      {report && !report.complete && <Banner tone="warn">{words.partial}</Banner>}
      <ul className="plain-list">
        {report?.changes.map(({ message }, place) => (
          <li key={place}>{message}</li>
        ))}
      </ul>
      {repair.length > 0 && <Lines lines={repair} />}
      <div className="row wrap">
        <button disabled={work.isPending} onClick={() => work.mutate(check)}>
          {work.isPending ? words.working : words.check}
        </button>
        {repair.length > 0 && report?.blueprint_version === version && (
          <button className="primary" disabled={work.isPending} onClick={() => effects.mutate(false)}>
            {words.approve}
          </button>
        )}
        {repair.length > 0 && report?.blueprint_version === version - 1 && (
          <button disabled={work.isPending} onClick={() => effects.mutate(true)}>
            {words.rollBack}
          </button>
        )}
      </div>
      {effects.data && (
        <Ask
          title={title}
          yes={title}
          work={effects}
          submit={() => work.mutate(() => act(effects.variables))}
          onClose={effects.reset}
        >
          <p>{words.effects(patched, leftOver)}</p>
        </Ask>
      )}
    </>
  );
}
