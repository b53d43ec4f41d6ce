// The pages that show a crawler's config.
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, api, ofCrawler } from "../api/client";
import type { Crawler } from "../crawlers/runControl";
import { m } from "../messages";
import { ALGOLIA_CRAWLERS } from "../route";
import { Code } from "../ui/Code";
import { asText, Facts, Failure, Field, Form, Link, Loaded, Outside } from "../ui/parts";

export type PageProps = { crawler: Crawler };

const useConfig = ({ id }: Crawler) =>
  useQuery({
    queryKey: ["config", id],
    queryFn: () => answer(api.GET("/api/crawlers/{crawler}/config", ofCrawler(id))),
  });

function shown(value: unknown) {
  if (typeof value === "boolean") return value ? m.workspace.yes : m.workspace.no;
  return Array.isArray(value) && value.length ? (
    <code>{value.join("\n")}</code>
  ) : (
    asText(value) || m.common.none
  );
}

export function Configuration({ crawler }: PageProps) {
  const words = m.workspace;
  return (
    <Loaded query={useConfig(crawler)}>
      {({ config }) => (
        <Facts
          className="facts card"
          values={[
            [
              words.paths,
              shown(
                (config.actions as { pathsToMatch?: string[] }[]).flatMap(
                  (action) => action.pathsToMatch ?? [],
                ),
              ),
            ],
            ...Object.entries(words.settingsShown).map(([key, label]): [string, React.ReactNode] => [
              label,
              shown(config[key]),
            ]),
          ]}
        />
      )}
    </Loaded>
  );
}

export function Schedule({ crawler }: PageProps) {
  const config = useConfig(crawler);
  const save = useMutation({
    mutationFn: (schedule: string) =>
      answer(api.PUT("/api/crawlers/{crawler}/schedule", { ...ofCrawler(crawler.id), body: { schedule } })),
    onSuccess: () => config.refetch(),
  });
  return (
    <Loaded query={config}>
      {({ config }) => (
        <Form className="card stack" submit={(value) => save.mutate(value("schedule"))}>
          <Field
            name="schedule"
            label={m.configure.schedule}
            defaultValue={asText(config.schedule)}
            required
          />
          <p className="hint">{m.workspace.scheduleHint}</p>
          <Failure error={save.error} />
          <div className="row">
            <button>{m.common.save}</button>
            <span role="status">{save.isSuccess && m.common.saved}</span>
          </div>
        </Form>
      )}
    </Loaded>
  );
}

export function Editor({ crawler }: PageProps) {
  const words = m.workspace;
  return (
    <>
      <div className="row">
        <p className="grow quiet">{words.liveConfig}</p>
        {crawler.session && (
          <Link className="button" to={{ session: crawler.session, step: "configure", tab: "test" }}>
            {words.editInBlueprint}
          </Link>
        )}
        <Outside className="button" href={ALGOLIA_CRAWLERS}>
          {words.editAtAlgolia}
        </Outside>
      </div>
      <Loaded query={useConfig(crawler)}>
        {({ editor_source }) => <Code label={words.liveConfig} value={editor_source} />}
      </Loaded>
    </>
  );
}
