// The pages that show a crawler's config.
import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, api, ofCrawler, type Schemas } from "../api/client";
import type { Crawler } from "../crawlers/runControl";
import { m } from "../messages";
import { ALGOLIA_CRAWLERS } from "../route";
import { Code } from "../ui/Code";
import { asText, Check, Facts, Failure, Field, Form, Link, Loaded, Outside } from "../ui/parts";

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
        <>
          <Editable crawler={crawler} config={config} />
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
        </>
      )}
    </Loaded>
  );
}

function Editable({ crawler, config }: PageProps & { config: Record<string, unknown> }) {
  const { refetch } = useConfig(crawler);
  const save = useMutation({
    mutationFn: (body: Schemas["CrawlerSettings"]) =>
      answer(api.PUT("/api/crawlers/{crawler}/settings", { ...ofCrawler(crawler.id), body })),
    onSuccess: () => refetch(),
  });
  const labels = m.workspace.editable;
  // Only what was changed is sent, so that the rest goes on following the blueprint.
  const changed = <T,>(key: string, value: T) =>
    value === (typeof value === "boolean" ? Boolean(config[key]) : (config[key] ?? 0)) ? null : value;
  return (
    <Form
      className="card stack"
      submit={(value) =>
        save.mutate({
          rate_limit: changed("rateLimit", Number(value("rate"))),
          max_urls: changed("maxUrls", Number(value("urls"))),
          render_java_script: changed("renderJavaScript", Boolean(value("renders"))),
          ignore_canonical_to: changed("ignoreCanonicalTo", Boolean(value("canonicals"))),
        })
      }
    >
      <div className="row">
        <Field
          name="rate"
          type="number"
          min={1}
          max={100}
          label={labels.rate}
          defaultValue={asText(config.rateLimit)}
          required
        />
        <Field name="urls" type="number" min={1} label={labels.urls} defaultValue={asText(config.maxUrls)} />
      </div>
      <Check name="renders" label={labels.renders} defaultChecked={Boolean(config.renderJavaScript)} />
      <Check name="canonicals" label={labels.canonicals} defaultChecked={Boolean(config.ignoreCanonicalTo)} />
      <Failure error={save.error} />
      <div className="row">
        <button>{m.common.save}</button>
        <span role="status">{save.isSuccess && labels.saved}</span>
      </div>
    </Form>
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
          <Link className="button" to={{ site: crawler.session, page: "records" }}>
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
