import { useOverview } from "../api/queries";
import { Standing } from "../crawlers/Standing";
import { m, number } from "../messages";
import { Banner, Link, Loaded, Tiles } from "../ui/parts";
import { FilesButton, ReportButton } from "./Downloads";
import type { SiteProps } from "./Site";
import { SiteMap } from "./SiteMap";

const PAGE_FOR = {
  repair: "changes",
  review: "records",
  crawl: "check",
  check: "check",
  fix: "check",
  build: "algolia",
  update: "algolia",
  nothing: "changes",
};

export function Overview({ blueprint, route }: SiteProps) {
  const { session, categories } = blueprint;
  const words = m.site;
  const taken = categories.reduce((sum, each) => sum + (each.selected ? each.url_count : 0), 0);
  return (
    <>
      <Loaded query={useOverview(blueprint)}>
        {({ next_step, findings, serious, first, algolia }) => (
          <>
            <Banner tone={next_step === "nothing" ? "good" : "info"}>
              <span>{words.next[next_step]}</span>
              <Link className="button" to={{ site: session, page: PAGE_FOR[next_step] }}>
                {words.go}
              </Link>
            </Banner>
            <Tiles
              values={[
                [words.tiles.taken, number(taken)],
                [words.tiles.findings, findings === null ? "–" : words.findings(findings, serious)],
                [words.tiles.first, first === null ? "–" : m.common.percent(first)],
                [words.tiles.algolia, words.algolia[algolia]],
              ]}
            />
          </>
        )}
      </Loaded>
      <Standing session={session} version={blueprint.version} />
      <SiteMap blueprint={blueprint} route={route} />
      <div className="row">
        <ReportButton session={session} />
        <FilesButton session={session} kind="site" />
      </div>
    </>
  );
}
