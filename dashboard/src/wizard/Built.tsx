// Step 4: what was built or, with no account, the configs to take away.
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { answer, api, inSession, Problem, type Schemas } from "../api/client";
import type { Blueprint } from "../api/queries";
import { Connect } from "../crawlers/Connect";
import { useRunControl } from "../crawlers/runControl";
import { Standing } from "../crawlers/Standing";
import { m, number } from "../messages";
import { go } from "../route";
import { Code } from "../ui/Code";
import { download } from "../ui/download";
import { Empty, Link, Loaded, Pill, Table } from "../ui/parts";
import { Findings, useChecks } from "./Checks";
import { Step } from "./Step";

export function Built({ blueprint }: { blueprint: Blueprint }) {
  const { session } = blueprint;
  const built = useQuery({
    gcTime: 0,
    queryKey: ["built", session],
    queryFn: () => answer(api.GET("/api/sessions/{session}/build", inSession(session))),
  });
  if (built.error instanceof Problem && built.error.kind === "not_found")
    return <Downloads blueprint={blueprint} />;
  return <Loaded query={built}>{(result) => <Summary blueprint={blueprint} result={result} />}</Loaded>;
}

type SummaryProps = { blueprint: Blueprint; result: Schemas["BuildResult"] };

function Summary({ blueprint, result: { crawlers, findings, snippet } }: SummaryProps) {
  const client = useQueryClient();
  const toList = () => client.invalidateQueries({ queryKey: ["crawlers"] }).then(() => go({}));
  const control = useRunControl("built", toList);
  const words = m.built;
  const foot = (
    <>
      <button className="ghost" onClick={toList}>
        {words.later}
      </button>
      <button className="primary" disabled={control.isBusy} onClick={() => control.run("crawl", crawlers)}>
        {words.crawlAll}
      </button>
    </>
  );
  return (
    <Step foot={foot}>
      <Empty title={words.title(crawlers.length)} body={words.intro} />
      <Standing session={blueprint.session} version={blueprint.version} />
      {control.view}
      <Table columns={Object.values(words.columns)}>
        {crawlers.map(({ id, name, url_count, proofs }) => {
          const isProved = proofs.some(({ algolia }) => algolia.record_count);
          return (
            <tr key={id}>
              <td>
                <Link to={{ crawler: id }}>{name}</Link>
              </td>
              <td>{number(url_count)}</td>
              <td>
                <Pill tone={isProved ? "good" : "bad"}>{isProved ? words.proved : words.unproved}</Pill>{" "}
                <span className="quiet">{!isProved && proofs[0]?.algolia.problem}</span>
              </td>
            </tr>
          );
        })}
      </Table>
      <Findings findings={findings.filter(({ level }) => level === "warning")} />
      <Link to={{ site: blueprint.session }}>{m.site.open}</Link>
      <details>
        <summary>{words.snippet}</summary>
        <Code label={words.snippet} value={snippet} />
      </details>
    </Step>
  );
}

function Downloads({ blueprint }: { blueprint: Blueprint }) {
  const preview = useChecks(blueprint, false);
  const toConfigure = () => go({ session: blueprint.session, step: "configure" });
  const foot = (
    <>
      <button className="ghost" onClick={toConfigure}>
        {m.common.back}
      </button>
      <Connect onConnected={toConfigure} />
    </>
  );
  return (
    <Step foot={foot}>
      <Empty title={m.built.downloadTitle} body={m.built.downloadBody} />
      <Loaded query={preview}>
        {({ crawlers }) => (
          <div className="row wrap centred">
            {crawlers.map(({ name, editor_source }) => (
              <button key={name} onClick={() => download(`${name}.js`, editor_source, "text/javascript")}>
                {m.built.download(name)}
              </button>
            ))}
          </div>
        )}
      </Loaded>
    </Step>
  );
}
