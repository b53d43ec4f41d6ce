import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { m, number } from "../messages";
import { Link, Pill, Table, type Tone } from "../ui/parts";
import { Behind } from "./Standing";

const TONES: Partial<Record<keyof typeof m.sessions.status, Tone>> = {
  discovering: "info",
  waiting: "warn",
  paused: "warn",
  interrupted: "warn",
  failed: "bad",
  ready: "good",
};

export function Sessions() {
  const { data } = useQuery({
    queryKey: ["sessions"],
    queryFn: () => answer(api.GET("/api/sessions", { params: { query: { limit: 10 } } })),
    refetchInterval: 3000,
  });
  const sessions = data?.sessions.filter(({ status }) => status !== "mapped") ?? [];
  return (
    sessions.length > 0 && (
      <section>
        <h2>{m.sessions.title}</h2>
        <Table columns={Object.values(m.sessions.columns)}>
          {sessions.map(({ session, url, status, url_count, created_at, blueprint_version }) => (
            <tr key={session}>
              <td>
                <Link to={{ session }}>{url}</Link>
              </td>
              <td>
                <Pill tone={TONES[status]}>{m.sessions.status[status]}</Pill>{" "}
                <Behind session={session} version={blueprint_version} />
              </td>
              <td>{url_count !== null && number(url_count)}</td>
              <td>{m.common.when(created_at)}</td>
            </tr>
          ))}
        </Table>
      </section>
    )
  );
}
