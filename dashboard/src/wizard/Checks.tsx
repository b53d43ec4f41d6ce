// What was seen before building, and the forecast.
import { useQuery } from "@tanstack/react-query";
import { answer, api, inSession, type Schemas } from "../api/client";
import type { Blueprint } from "../api/queries";
import { m, number } from "../messages";
import { Banner, Loaded, Outside, Pill, Select, Table } from "../ui/parts";

/** What is left out stays as it was at the last build. */
export type BuildOptions = { [Name in "plan" | "schedule"]?: NonNullable<Schemas["BuildChoices"][Name]> };

const TONES = { blocker: "bad", warning: "warn", fixed: "good" } as const;

/** With an account, the findings are also those about the account. */
export const useChecks = ({ session, version }: Blueprint, options: BuildOptions, isConnected: boolean) =>
  useQuery({
    queryKey: ["checks", session, version, options, isConnected],
    refetchOnWindowFocus: (query) =>
      Boolean(query.state.data?.findings.some(({ level }) => level === "blocker")),
    queryFn: async () => {
      const [preview, plan] = await Promise.all([
        answer(api.GET("/api/sessions/{session}/preview", { params: { path: { session }, query: options } })),
        isConnected
          ? answer(api.POST("/api/sessions/{session}/build-plan", { ...inSession(session), body: options }))
          : null,
      ]);
      return { ...preview, findings: (plan ?? preview).findings };
    },
  });

export const Findings = ({ findings }: { findings: Schemas["Finding"][] }) => (
  <ul className="plain-list">
    {findings.map(({ level, category, message, url }, place) => (
      <li key={place}>
        <Pill tone={TONES[level]}>{m.configure.levels[level]}</Pill> <strong>{category}</strong> {message}{" "}
        {url && <Outside href={url} />}
      </li>
    ))}
  </ul>
);

type Props = {
  checks: ReturnType<typeof useChecks>;
  options: BuildOptions;
  setOptions: (options: BuildOptions) => void;
};

export function Checks({ checks, options, setOptions }: Props) {
  const words = m.configure;
  const choice = (name: keyof BuildOptions, labels: Record<string, string>) => (
    <Select
      label={words[name]}
      options={labels}
      value={options[name] ?? checks.data?.forecast[name] ?? ""}
      onChange={({ target }) => setOptions({ ...options, [name]: target.value })}
    />
  );
  return (
    <div className="stack">
      <div className="row">
        {choice("plan", words.plans)}
        {choice("schedule", words.schedules)}
      </div>
      <Loaded query={checks}>
        {({ findings, forecast }) => (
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
          </>
        )}
      </Loaded>
    </div>
  );
}
