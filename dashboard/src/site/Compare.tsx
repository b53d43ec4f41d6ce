// A crawler that the site already has, beside ours.
import { useQuery } from "@tanstack/react-query";
import { answer, api, inSession, orNothing, type Schemas } from "../api/client";
import { crawled, finished, useCrawl, useWork } from "../api/queries";
import { m, number } from "../messages";
import { Banner, Failure, Field, Form, Outside, Table } from "../ui/parts";
import type { SiteProps } from "./Site";

const words = m.site.compare;
type Row = [string, (side: Schemas["Side"]) => React.ReactNode];

const ROWS: Row[] = [
  [words.rows.pages, (side) => number(side.pages)],
  [words.rows.records, (side) => number(side.records)],
  [words.rows.junk, (side) => m.common.percent(side.junk)],
  [words.rows.first, (side) => m.common.percent(side.search.first ?? 0)],
  [
    words.rows.only,
    (side) => [
      number(side.only_here),
      side.examples.slice(0, 5).map((url) => <Outside key={url} href={url} className="line" />),
    ],
  ],
];

export function Compare({ blueprint }: SiteProps) {
  const { session } = blueprint;
  const work = useWork(session);
  const crawl = useCrawl(blueprint).data;
  const { data } = useQuery({
    queryKey: ["site", session, "rival"],
    queryFn: () => orNothing(answer(api.GET("/api/sessions/{session}/rival", inSession(session)))),
  });
  async function compare(body: Schemas["RivalRequest"]) {
    if (!crawl?.is_current) await crawled(session, { kind: "crawl", limit: null });
    await finished(
      session,
      answer(api.POST("/api/sessions/{session}/rivals", { ...inSession(session), body })),
    );
  }
  const fields = Object.keys({ ...data?.theirs.fields, ...data?.ours.fields }).map((name): Row => [
    words.field(name),
    (side) => m.common.percent(side.fields[name] ?? 0),
  ]);
  return (
    <>
      <Form
        className="card stack"
        submit={(value) =>
          work.mutate(() =>
            compare({ kind: "rival", config: value("config"), crawler: value("crawler") || null }),
          )
        }
      >
        <label className="field">
          {words.config}
          <textarea name="config" rows={5} spellCheck={false} />
        </label>
        <div className="row bottom">
          <Field name="crawler" label={words.crawler} />
          <button className="primary" disabled={work.isPending}>
            {work.isPending ? m.drift.working : words.start}
          </button>
        </div>
        <Failure error={work.error} />
      </Form>
      {data?.notes.map((note) => (
        <Banner key={note}>{note}</Banner>
      ))}
      {data && (
        <Table columns={[words.measure, data.crawler, words.ours]}>
          {[...ROWS, ...fields].map(([label, show]) => (
            <tr key={label}>
              <td>{label}</td>
              <td>{show(data.theirs)}</td>
              <td>{show(data.ours)}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
