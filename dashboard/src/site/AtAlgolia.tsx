// The site's crawlers, and the two ways of filling its indices.
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, api, inSession, orNothing, type Schemas } from "../api/client";
import { type Blueprint, finished, useAccount, useWork } from "../api/queries";
import { Connect } from "../crawlers/Connect";
import { Standing } from "../crawlers/Standing";
import { m } from "../messages";
import { download } from "../ui/download";
import { Ask } from "../ui/Modal";
import { Banner, Check, Failure, Lines, Link } from "../ui/parts";
import { Checks, Findings, useChecks } from "../wizard/Checks";
import { FilesButton } from "./Downloads";
import type { SiteProps } from "./Site";

const words = m.site.atAlgolia;

/** The blockers of a push that a person may overrule. */
const LIFTS = [
  { option: "allow_loss", blocker: "loss", label: words.allowLoss },
  { option: "publish_private", blocker: "private", label: words.publishPrivate },
] as const;

export function AtAlgolia({ blueprint }: SiteProps) {
  const { session, version } = blueprint;
  const isConnected = Boolean(useAccount().data?.app_id);
  const checks = useChecks(blueprint, isConnected);
  const built = useQuery({
    queryKey: ["site", session, "build"],
    queryFn: () => orNothing(answer(api.GET("/api/sessions/{session}/build", inSession(session)))),
  }).data;
  return (
    <>
      <Standing session={session} version={version} />
      {built && (
        <ul className="card plain-list">
          {built.crawlers.map(({ id, name, url_count }) => (
            <li key={id}>
              <Link to={{ crawler: id }}>{name}</Link>{" "}
              <span className="quiet">{m.common.urls(url_count)}</span>
            </li>
          ))}
        </ul>
      )}
      {!isConnected && (
        <Banner>
          <span>{m.connect.body}</span>
          <Connect />
        </Banner>
      )}
      <Checks session={session} checks={checks} />
      <div className="row wrap">
        {isConnected ? (
          <>
            <Build blueprint={blueprint} />
            <Push session={session} />
            <FilesButton session={session} kind="search-box" />
          </>
        ) : (
          checks.data?.crawlers.map(({ name, editor_source }) => (
            <button key={name} onClick={() => download(`${name}.js`, editor_source, "text/javascript")}>
              {m.built.download(name)}
            </button>
          ))
        )}
      </div>
    </>
  );
}

function Build({ blueprint: { session } }: { blueprint: Blueprint }) {
  const where = inSession(session);
  const work = useWork(session);
  const plan = useMutation({
    mutationFn: (overwrite: boolean) =>
      answer(api.POST("/api/sessions/{session}/build-plan", { ...where, body: { overwrite } })),
  });
  const blockers = plan.data?.findings.filter(({ level }) => level === "blocker") ?? [];
  const build = () => {
    const body = {
      kind: "build" as const,
      blueprint_version: plan.data?.blueprint_version ?? 0,
      overwrite: plan.variables,
    };
    return finished(session, answer(api.POST("/api/sessions/{session}/builds", { ...where, body }))).then(
      plan.reset,
    );
  };
  return (
    <>
      <button className="primary" disabled={plan.isPending} onClick={() => plan.mutate(false)}>
        {words.build}
      </button>
      <span role="status">{work.isSuccess && words.built}</span>
      <Failure error={plan.error} />
      {plan.data && (
        <Ask
          title={words.build}
          yes={m.configure.build}
          work={work}
          isAllowed={!blockers.length}
          submit={() => work.mutate(build)}
          onClose={plan.reset}
        >
          <Findings findings={blockers} />
          {(plan.variables || blockers.some(({ kind }) => kind === "edited")) && (
            <Check
              label={words.overwrite}
              checked={plan.variables}
              onChange={({ target }) => plan.mutate(target.checked)}
            />
          )}
          <Lines
            lines={plan.data.steps.flatMap(({ action, name, diff = [] }) => [`${action} ${name}`, ...diff])}
          />
        </Ask>
      )}
    </>
  );
}

function Push({ session }: { session: string }) {
  const where = inSession(session);
  const work = useWork(session);
  const plan = useMutation({
    mutationFn: (body: Schemas["PushChoices"]) =>
      answer(api.POST("/api/sessions/{session}/push-plan", { ...where, body })),
  });
  const findings = plan.data?.findings ?? [];
  const push = () => {
    const body = { kind: "push" as const, crawl: plan.data?.crawl ?? 0, ...plan.variables };
    return finished(session, answer(api.POST("/api/sessions/{session}/pushes", { ...where, body }))).then(
      plan.reset,
    );
  };
  return (
    <>
      <button disabled={plan.isPending} onClick={() => plan.mutate({})}>
        {words.push}
      </button>
      <span role="status">{work.isSuccess && words.pushed}</span>
      <Failure error={plan.error} />
      {plan.data && (
        <Ask
          title={words.push}
          yes={words.send}
          work={work}
          isAllowed={findings.every(({ level }) => level !== "blocker")}
          submit={() => work.mutate(push)}
          onClose={plan.reset}
        >
          <Findings findings={findings} />
          {LIFTS.filter(
            ({ option, blocker }) => plan.variables[option] || findings.some(({ kind }) => kind === blocker),
          ).map(({ option, label }) => (
            <Check
              key={option}
              label={label}
              checked={plan.variables[option] ?? false}
              onChange={({ target }) => plan.mutate({ ...plan.variables, [option]: target.checked })}
            />
          ))}
          <Lines lines={plan.data.changes.map(words.change)} />
        </Ask>
      )}
    </>
  );
}
