// What has changed on the site since the blueprint was made, and the repair to approve.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { answer, api, inSession, Problem, type Schemas } from "../api/client";
import { type Blueprint, discovered, finished } from "../api/queries";
import { m } from "../messages";
import { Code } from "../ui/Code";
import { Banner, Failure } from "../ui/parts";

export function Drift({ blueprint: { session, version } }: { blueprint: Blueprint }) {
  const client = useQueryClient();
  const panel = useRef<HTMLDetailsElement>(null);
  const where = inSession(session);
  const { data: report, error } = useQuery({
    queryKey: ["drift", session],
    queryFn: () =>
      answer(api.GET("/api/sessions/{session}/drift", where)).catch((problem: unknown) => {
        if (problem instanceof Problem && problem.kind === "not_found") return null;
        throw problem;
      }),
  });
  const work = useMutation({
    mutationFn: (task: () => Promise<void>) => task(),
    onSettled: () =>
      Promise.all(
        [["drift", session], ["blueprint", session], ["crawlers"]].map((queryKey) =>
          client.invalidateQueries({ queryKey }),
        ),
      ),
  });

  async function check() {
    const { fresh_session } = await answer(api.POST("/api/sessions/{session}/rediscoveries", where));
    await discovered(fresh_session);
    const body = { kind: "compare", fresh_session } as const;
    await finished(session, answer(api.POST("/api/sessions/{session}/comparisons", { ...where, body })));
  }
  async function patched({ operation, left_over }: Schemas["Patched"]) {
    if (operation) await finished(session, Promise.resolve(operation));
    // The offer to pause or delete them is at the top of the step.
    if (left_over?.length) panel.current?.parentElement?.scrollTo({ top: 0 });
  }
  const approve = (fresh_session: string) => () =>
    answer(api.POST("/api/sessions/{session}/drift/approve", { ...where, body: { fresh_session } })).then(
      patched,
    );
  const rollBack = () =>
    answer(api.POST("/api/sessions/{session}/drift/rollback", { ...where, body: {} })).then(patched);

  const words = m.drift;
  const repair = report?.repair ?? [];
  return (
    <details ref={panel} open={Boolean(report?.changes.length)}>
      <summary>{words.title}</summary>
      <Failure error={work.error ?? error} />
      {report && (
        <>
          <p className="quiet">{words.found(report.changes.length, m.common.when(report.at))}</p>
          {!report.complete && <Banner tone="warn">{words.partial}</Banner>}
          <ul className="plain-list">
            {report.changes.map(({ message }, place) => (
              <li key={place}>{message}</li>
            ))}
          </ul>
          {repair.length > 0 && <Code label={words.repair} value={repair.join("\n")} />}
        </>
      )}
      <div className="row wrap">
        <button disabled={work.isPending} onClick={() => work.mutate(check)}>
          {work.isPending ? words.working : words.check}
        </button>
        {report && repair.length > 0 && report.blueprint_version === version && (
          <button disabled={work.isPending} onClick={() => work.mutate(approve(report.fresh_session))}>
            {words.approve}
          </button>
        )}
        {report && repair.length > 0 && report.blueprint_version === version - 1 && (
          <button disabled={work.isPending} onClick={() => work.mutate(rollBack)}>
            {words.rollBack}
          </button>
        )}
      </div>
    </details>
  );
}
