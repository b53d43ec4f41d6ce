// The pages that show what a crawler's indices hold, and what we would mend in them.
import { useQuery } from "@tanstack/react-query";
import { answer, api, ofCrawler } from "../api/client";
import { useCheck } from "../api/queries";
import type { Crawler } from "../crawlers/runControl";
import { m, number } from "../messages";
import { FindingList } from "../site/Findings";
import { Banner, Link, Loaded, Table } from "../ui/parts";
import type { PageProps } from "./setupPages";

const words = m.workspace;

const useIndices = ({ id, last_ended }: Crawler) =>
  useQuery({
    queryKey: ["indices", id, last_ended],
    queryFn: () => answer(api.GET("/api/crawlers/{crawler}/indices", ofCrawler(id))),
  });

export function Indices({ crawler }: PageProps) {
  return (
    <Loaded query={useIndices(crawler)}>
      {({ indices }) => (
        <Table columns={Object.values(words.indices)}>
          {indices.map(({ name, records, updated_at }) => (
            <tr key={name}>
              <td>{name}</td>
              <td>{number(records)}</td>
              <td>{updated_at && m.common.when(updated_at)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Loaded>
  );
}

export function DataAnalysis({ crawler }: PageProps) {
  return (
    <Loaded query={useIndices(crawler)}>
      {({ indices }) =>
        indices.some(({ records }) => records) ? (
          <Table columns={Object.values(words.analysis)}>
            {indices.flatMap(({ name, fields }) =>
              Object.entries(fields).map(([field, share]) => (
                <tr key={name + field}>
                  <td>{name}</td>
                  <td>{field}</td>
                  <td>{m.common.percent(share)}</td>
                </tr>
              )),
            )}
          </Table>
        ) : (
          <Banner>{words.noCrawl}</Banner>
        )
      }
    </Loaded>
  );
}

export const Suggestions = ({ crawler: { session, category } }: PageProps) =>
  session ? (
    <OfCategory session={session} category={category ?? ""} />
  ) : (
    <Banner>{words.noSuggestions}</Banner>
  );

function OfCategory({ session, category }: { session: string; category: string }) {
  return (
    <Loaded query={useCheck(session)}>
      {(report) => (
        <>
          <FindingList
            session={session}
            findings={report?.findings.filter((each) => category.includes(each.category)) ?? []}
          />
          <Link to={{ site: session, page: "check" }}>{words.checkTheSite}</Link>
        </>
      )}
    </Loaded>
  );
}
