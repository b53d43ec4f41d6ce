// What was seen before building, and the forecast.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { answer, api, inSession, type Schemas } from "../api/client";
import type { Blueprint } from "../api/queries";
import { m, number } from "../messages";
import { Banner, Check, Failure, Loaded, Outside, Pill, Select, Table } from "../ui/parts";

const TONES = { blocker: "bad", warning: "warn", fixed: "good" } as const;

/** With an account, the findings are also those about the account. */
export const useChecks = ({ session, version }: Blueprint, isConnected: boolean) =>
  useQuery({
    queryKey: ["checks", session, version, isConnected],
    refetchOnWindowFocus: (query) =>
      Boolean(query.state.data?.findings.some(({ level }) => level === "blocker")),
    queryFn: async () => {
      const [preview, plan] = await Promise.all([
        answer(api.GET("/api/sessions/{session}/preview", inSession(session))),
        isConnected
          ? answer(api.POST("/api/sessions/{session}/build-plan", { ...inSession(session), body: {} }))
          : null,
      ]);
      return { ...preview, findings: (plan ?? preview).findings };
    },
  });

export const Findings = ({ findings }: { findings: Schemas["BuildFinding"][] }) => (
  <ul className="plain-list">
    {findings.map(({ level, category, message, url }, place) => (
      <li key={place}>
        <Pill tone={TONES[level]}>{m.configure.levels[level]}</Pill> <strong>{category}</strong> {message}{" "}
        {url && <Outside href={url} />}
      </li>
    ))}
  </ul>
);

/** A choice is kept with the session, so that downloads and later builds have it. */
export function Checks({ session, checks }: { session: string; checks: ReturnType<typeof useChecks> }) {
  const words = m.configure;
  const client = useQueryClient();
  const save = useMutation({
    mutationFn: (body: Schemas["BuildChoices"]) =>
      answer(api.PUT("/api/sessions/{session}/build-settings", { ...inSession(session), body })),
    onSuccess: () =>
      Promise.all(
        [
          ["checks", session],
          ["crawlers", "standing"],
        ].map((queryKey) => client.invalidateQueries({ queryKey })),
      ),
  });
  const settings = checks.data && { ...checks.data.forecast, ...(save.isPending && save.variables) };
  const choice = (name: "plan" | "schedule", labels: Record<string, string>) => (
    <Select
      label={words[name]}
      options={labels}
      value={settings?.[name] ?? ""}
      onChange={({ target }) => save.mutate({ [name]: target.value })}
    />
  );
  return (
    <div className="stack">
      <div className="row">
        {choice("plan", words.plans)}
        {choice("schedule", words.schedules)}
      </div>
      <Check
        label={words.oneCrawler}
        checked={settings?.one_crawler ?? false}
        onChange={({ target }) => save.mutate({ one_crawler: target.checked })}
      />
      <Failure error={save.error} />
      <Loaded query={checks}>
        {({ findings, forecast, forecast_in_words }) => (
          <>
            {findings.length ? (
              <Findings findings={findings} />
            ) : (
              <Banner tone="good">{words.noFindings}</Banner>
            )}
            <Table columns={Object.values(words.forecast)}>
              {forecast.crawls.map(({ crawler, urls, records, bytes, hours }) => (
                <tr key={crawler}>
                  <td>{crawler}</td>
                  <td>{number(urls)}</td>
                  <td>{number(records)}</td>
                  <td>{words.size(bytes)}</td>
                  <td>{m.common.duration(hours * 3600)}</td>
                </tr>
              ))}
            </Table>
            <p className="quiet lines">{forecast_in_words.slice(forecast.crawls.length).join("\n")}</p>
          </>
        )}
      </Loaded>
    </div>
  );
}
