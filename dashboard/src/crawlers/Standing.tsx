// Where Algolia differs from a blueprint, and the ways to mend that.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, inSession, type Schemas, track } from "../api/client";
import { finished, useStanding } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Banner, Failure, Link, Pill } from "../ui/parts";
import { LeftOverIndex } from "./LeftOverIndex";
import { useRunControl } from "./runControl";

type Props = { session: string; version: number };

const words = m.standing;

export function Behind({ session, version }: Props) {
  return useStanding(session, version).data?.behind && <Pill tone="warn">{words.pill}</Pill>;
}

export function Standing({ session, version }: Props) {
  const { data: standing, error, refetch } = useStanding(session, version);
  const control = useRunControl("standing");
  return (
    <>
      <Failure error={error} retry={() => refetch()} />
      {standing?.behind && <CatchUp session={session} standing={standing} />}
      {standing?.left_over?.map((crawler) => (
        <Banner key={crawler.id} tone="warn">
          <span className="grow">{words.leftOver(crawler.name, crawler.state !== "unknown")}</span>
          {(["pause", "delete"] as const).map((action) => (
            <button
              key={action}
              aria-label={words.actOn(m.actions[action], crawler.name)}
              disabled={control.isBusy}
              onClick={() => control.run(action, [crawler])}
            >
              {m.actions[action]}
            </button>
          ))}
        </Banner>
      ))}
      {standing?.left_over_indices?.map((index) => (
        <LeftOverIndex key={index} session={session} index={index} />
      ))}
      {control.view}
    </>
  );
}

export function reasons({ outdated = [], problem, unfinished }: Schemas["Standing"]): string[] {
  const lines = [];
  for (const action of ["create", "update"] as const) {
    const names = outdated.filter((each) => each.action === action).map(({ name }) => name);
    if (names.length) lines.push(words.outdated(action, names));
  }
  if (problem) lines.push(words.failed(problem));
  else if (unfinished) lines.push(words.unfinished);
  return lines;
}

function CatchUp({ session, standing }: { session: string; standing: Schemas["Standing"] }) {
  const client = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const build = useMutation({
    mutationFn: () => {
      track("standing", "build");
      const body = { kind: "build" as const, blueprint_version: standing.blueprint_version };
      return finished(
        session,
        answer(api.POST("/api/sessions/{session}/builds", { ...inSession(session), body })),
      );
    },
    onSuccess: () => setAsking(false),
    onSettled: () =>
      Promise.all(
        [["crawlers"], ["built", session], ["site", session]].map((queryKey) =>
          client.invalidateQueries({ queryKey }),
        ),
      ),
  });
  return (
    <>
      <Banner tone="warn">
        <span className="grow">
          <strong>{words.behind}</strong> {reasons(standing).join("\n")}
        </span>
        <Link to={{ site: session, page: "algolia" }}>{words.checks}</Link>
        <button
          onClick={() => {
            build.reset();
            setAsking(true);
          }}
        >
          {words.update}
        </button>
      </Banner>
      {isAsking && (
        <Ask
          title={words.update}
          yes={build.isPending ? words.updating : words.update}
          work={build}
          submit={() => build.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>{words.confirm}</p>
        </Ask>
      )}
    </>
  );
}
