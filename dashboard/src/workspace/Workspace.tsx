// One crawler: its run controls, and its pages.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, ofCrawler } from "../api/client";
import { useSession } from "../api/queries";
import { actionsFor, StatePill, useRunControl } from "../crawlers/runControl";
import { Standing } from "../crawlers/Standing";
import { m } from "../messages";
import { ALGOLIA_CRAWLERS, go } from "../route";
import { Menu } from "../ui/Menu";
import { Banner, Link, Loaded, Outside } from "../ui/parts";
import { DataAnalysis, Indices, Suggestions } from "./dataPages";
import { Settings } from "./Settings";
import { Configuration, Editor } from "./setupPages";
import { Inspector, Logs, Monitoring, Overview, Paths } from "./statusPages";

const SECTIONS = {
  setup: { overview: Overview, configuration: Configuration, editor: Editor, suggestions: Suggestions },
  status: {
    inspector: Inspector,
    monitoring: Monitoring,
    analysis: DataAnalysis,
    paths: Paths,
    logs: Logs,
    indices: Indices,
  },
  configuration: { settings: Settings },
};
const PAGES = { ...SECTIONS.setup, ...SECTIONS.status, ...SECTIONS.configuration };
const keysOf = <T extends object>(record: T) => Object.keys(record) as (keyof T)[];

function StandingOf({ session }: { session: string }) {
  const version = useSession(session).data?.blueprint_version ?? 0;
  return <Standing session={session} version={version} />;
}

/** It asks for the others only when it is opened, as each costs a call to Algolia. */
function Switcher({ id, page }: { id: string; page: string }) {
  const [enabled, setEnabled] = useState(false);
  const { data } = useQuery({
    enabled,
    queryKey: ["crawlers", "all"],
    queryFn: () => answer(api.GET("/api/crawlers", { params: { query: { per_page: 100 } } })),
  });
  return (
    <select
      aria-label={m.workspace.switcher}
      value=""
      onFocus={() => setEnabled(true)}
      onMouseEnter={() => setEnabled(true)}
      onChange={({ target }) => go({ crawler: target.value, page })}
    >
      <option value="">{m.workspace.switcher}</option>
      {data?.crawlers.map(
        (each) =>
          each.id !== id && (
            <option key={each.id} value={each.id}>
              {each.name}
            </option>
          ),
      )}
    </select>
  );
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
                <Switcher id={id} page={shown} />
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
                  <Page key={id} crawler={crawler} remove={() => control.run("delete", [crawler])} />
                </section>
              </div>
            </>
          );
        }}
      </Loaded>
    </main>
  );
}
