// One crawler: its run controls, and its pages.
import { useQuery } from "@tanstack/react-query";
import { answer, api, ofCrawler } from "../api/client";
import { useSession } from "../api/queries";
import { actionsFor, StatePill, useRunControl } from "../crawlers/runControl";
import { Standing } from "../crawlers/Standing";
import { m } from "../messages";
import { ALGOLIA_CRAWLERS, go } from "../route";
import { Menu } from "../ui/Menu";
import { Banner, Link, Loaded, Outside } from "../ui/parts";
import { Settings } from "./Settings";
import { Configuration, Editor } from "./setupPages";
import { Inspector, Logs, Monitoring, Overview, Paths } from "./statusPages";

const SECTIONS = {
  setup: { overview: Overview, configuration: Configuration, editor: Editor },
  status: { inspector: Inspector, monitoring: Monitoring, paths: Paths, logs: Logs },
  configuration: { settings: Settings },
};
const PAGES = { ...SECTIONS.setup, ...SECTIONS.status, ...SECTIONS.configuration };
const keysOf = <T extends object>(record: T) => Object.keys(record) as (keyof T)[];

function StandingOf({ session }: { session: string }) {
  const version = useSession(session).data?.blueprint_version ?? 0;
  return <Standing session={session} version={version} />;
}

export function Workspace({ id, page }: { id: string; page?: string }) {
  const words = m.workspace;
  const status = useQuery({
    queryKey: ["crawlers", id],
    queryFn: () => answer(api.GET("/api/crawlers/{crawler}", ofCrawler(id))),
    refetchInterval: ({ state }) => state.data?.state === "running" && 2000,
  });
  const control = useRunControl("workspace", (action) => action === "delete" && go({}));
  const shown = keysOf(PAGES).find((name) => name === page) ?? "overview";
  const Page = PAGES[shown];
  return (
    <main className="page">
      <Link to={{}}>← {words.all}</Link>
      <Loaded query={status}>
        {(crawler) => {
          const [main, ...others] = actionsFor(crawler);
          return (
            <>
              <div className="row">
                <h1>{crawler.name}</h1>
                <StatePill state={crawler.state} />
                <span className="grow" />
                <button className="primary" onClick={() => control.run(main, [crawler])}>
                  {m.actions[main]}
                </button>
                <Menu
                  label={m.common.menuFor(crawler.name)}
                  items={others.map((action) => [m.actions[action], () => control.run(action, [crawler])])}
                />
              </div>
              {crawler.problem && <Banner tone="bad">{crawler.problem}</Banner>}
              {crawler.session && <StandingOf session={crawler.session} />}
              {control.view}
              <div className="two-columns">
                <nav className="rail" aria-label={words.navigation}>
                  {keysOf(SECTIONS).flatMap((section) => [
                    <small key={`section-${section}`}>{words.sections[section]}</small>,
                    ...keysOf(PAGES)
                      .filter((name) => name in SECTIONS[section])
                      .map((name) => (
                        <Link
                          key={name}
                          to={{ crawler: id, page: name }}
                          aria-current={name === shown ? "page" : undefined}
                        >
                          {words.pages[name]}
                        </Link>
                      )),
                  ])}
                  <small>{words.sections.algolia}</small>
                  {words.atAlgolia.map((name) => (
                    <Outside key={name} href={ALGOLIA_CRAWLERS}>
                      {name} ↗
                    </Outside>
                  ))}
                </nav>
                <section>
                  <h2>{words.pages[shown]}</h2>
                  <Page crawler={crawler} remove={() => control.run("delete", [crawler])} />
                </section>
              </div>
            </>
          );
        }}
      </Loaded>
    </main>
  );
}
