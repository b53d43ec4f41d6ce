// One site, for as long as it is worked on.
import { type Blueprint, useBlueprint, useSession } from "../api/queries";
import { m } from "../messages";
import type { Route } from "../route";
import { Banner, Link, Loaded } from "../ui/parts";
import { Refused } from "../ui/Refused";
import { Categories } from "../wizard/Categories";
import { siteOf } from "../wizard/Step";
import { AtAlgolia } from "./AtAlgolia";
import { Changes } from "./Changes";
import { CheckPage } from "./CheckPage";
import { Compare } from "./Compare";
import { Crawls } from "./Crawls";
import { History } from "./History";
import { Overview } from "./Overview";
import { Pages } from "./Pages";
import { Records } from "./Records";
import { Search } from "./Search";

export type SiteProps = { blueprint: Blueprint; route: Route };

const PAGES = {
  overview: Overview,
  categories: Categories,
  pages: Pages,
  records: Records,
  crawls: Crawls,
  check: CheckPage,
  search: Search,
  algolia: AtAlgolia,
  compare: Compare,
  changes: Changes,
  history: History,
};
const NAMES = Object.keys(PAGES) as (keyof typeof PAGES)[];

export function Site({ session, route }: { session: string; route: Route }) {
  const words = m.site;
  const shown = NAMES.find((name) => name === route.page) ?? "overview";
  const Page = PAGES[shown];
  const stage = useSession(session).data?.stage ?? "done";
  return (
    <main className="page site">
      <Link to={{}}>← {words.all}</Link>
      {stage !== "done" && (
        <Banner tone="warn">
          <Link to={{ session }}>{words.unfinished}</Link>
        </Banner>
      )}
      <Loaded query={useBlueprint(session)}>
        {(blueprint) => (
          <>
            <div className="row">
              <h1>{siteOf(blueprint.site)}</h1>
              <span className="quiet">{words.size(blueprint.url_count, blueprint.version)}</span>
            </div>
            <div className="two-columns">
              <nav className="rail" aria-label={words.navigation}>
                {NAMES.map((page) => (
                  <Link
                    key={page}
                    to={{ site: session, page }}
                    aria-current={page === shown ? "page" : undefined}
                  >
                    {words.pages[page]}
                  </Link>
                ))}
              </nav>
              <section>
                <h2>{words.pages[shown]}</h2>
                <Refused session={session} />
                <Page blueprint={blueprint} route={route} />
              </section>
            </div>
          </>
        )}
      </Loaded>
    </main>
  );
}
