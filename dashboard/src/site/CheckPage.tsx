// The faults in the records, their fixes, and the test of the search.
import { useState } from "react";
import { answer, api, inSession, type Schemas } from "../api/client";
import { crawled, finished, useCheck, useCrawl, useWork } from "../api/queries";
import { m } from "../messages";
import { asText, Banner, Failure, Lines, Link, Loaded, Table, Tiles } from "../ui/parts";
import { Progress } from "./Crawls";
import { FindingList } from "./Findings";
import type { SiteProps } from "./Site";

const words = m.site.check;

export function CheckPage({ blueprint }: SiteProps) {
  const { session } = blueprint;
  const work = useWork(session);
  const crawl = useCrawl(blueprint, work.isPending).data;
  const report = useCheck(session);
  const [mends, setMends] = useState<Schemas["Mend"][]>();
  const crawlAll = () => crawled(session, { kind: "crawl", limit: null });
  const examine = (fix: boolean) =>
    finished(
      session,
      answer(
        api.POST("/api/sessions/{session}/checks", { ...inSession(session), body: { kind: "check", fix } }),
      ),
    );
  async function check(fix: boolean) {
    if (!crawl?.is_current) await crawlAll();
    await examine(fix);
    const mended = fix ? (await report.refetch()).data?.mends : undefined;
    setMends(mended);
    if (mended?.length) await crawlAll().then(() => examine(false));
  }
  return (
    <Loaded query={report}>
      {(report) => (
        <>
          <div className="row">
            <p className="grow">
              {report?.crawl
                ? words.checked(report.pages, report.blueprint_version !== blueprint.version)
                : words.intro}
            </p>
            {report?.findings.some(({ command }) => command?.startsWith("check")) && (
              <button disabled={work.isPending} onClick={() => work.mutate(() => check(true))}>
                {words.fix}
              </button>
            )}
            <button
              className="primary"
              disabled={work.isPending || !crawl}
              onClick={() => work.mutate(() => check(false))}
            >
              {work.isPending ? m.drift.working : words.start}
            </button>
          </div>
          {crawl && <Progress crawl={crawl} />}
          <Failure error={work.error} />
          {mends && (
            <Banner tone={mends.length ? "good" : "warn"}>
              {mends.length ? (
                <Link to={{ site: session, page: "history" }}>{words.mended}</Link>
              ) : (
                words.unmended
              )}
            </Banner>
          )}
          {mends?.map((mend) => (
            <Lines key={mend.group} lines={beforeAndAfter(mend)} />
          ))}
          {report && (report.crawl || report.findings.length > 0) && (
            <FindingList session={session} findings={report.findings} />
          )}
          {report?.search && <SearchTest session={session} test={report.search} />}
        </>
      )}
    </Loaded>
  );
}

function beforeAndAfter({ category, change, url, before, after }: Schemas["Mend"]) {
  const changed = Object.keys({ ...before, ...after }).filter(
    (name) => asText(before[name]) !== asText(after[name]),
  );
  return [
    `${category}. ${change}`,
    url,
    ...changed.flatMap((name) => [`- ${name}: ${asText(before[name])}`, `+ ${name}: ${asText(after[name])}`]),
  ];
}

function SearchTest({ session, test }: { session: string; test: Schemas["SearchTest"] }) {
  const kinds: Record<string, string> = words.kinds;
  return (
    <>
      <h3>{words.test(test.first ?? 0, test.queries)}</h3>
      <Tiles
        values={Object.entries(test.kinds).map(([kind, { first }]) => [
          kinds[kind] ?? kind,
          m.common.percent(first ?? 0),
        ])}
      />
      {test.misses.length > 0 && (
        <Table columns={Object.values(words.misses)}>
          {test.misses.map(({ query, expected, cause }, place) => (
            <tr key={place}>
              <td>{query}</td>
              <td>
                <Link to={{ site: session, page: "pages", url: expected }}>{new URL(expected).pathname}</Link>
              </td>
              <td>{cause}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
