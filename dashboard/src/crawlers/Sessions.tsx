// Every discovery, to search, open and delete.
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, inSession, type Schemas } from "../api/client";
import { m, number } from "../messages";
import { Ask } from "../ui/Modal";
import { Pager } from "../ui/Pager";
import { Failure, Link, Pill, Table, type Tone } from "../ui/parts";
import { useSettled } from "../ui/useSettled";
import { Behind } from "./Standing";

const PER_PAGE = 10;
const TONES: Partial<Record<keyof typeof m.sessions.status, Tone>> = {
  discovering: "info",
  waiting: "warn",
  paused: "warn",
  interrupted: "warn",
  failed: "bad",
  ready: "good",
};

export function Sessions() {
  const words = m.sessions;
  const [{ typed, page }, setFilter] = useState({ typed: "", page: 1 });
  const [doomed, setDoomed] = useState<Schemas["SessionView"]>();
  const query = { q: useSettled(typed.trim()), limit: PER_PAGE, offset: (page - 1) * PER_PAGE };
  const { data, error, refetch } = useQuery({
    queryKey: ["sessions", query],
    queryFn: () => answer(api.GET("/api/sessions", { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
  });
  const remove = useMutation({
    mutationFn: (session: string) => answer(api.DELETE("/api/sessions/{session}", inSession(session))),
    onSuccess: () => refetch().then(() => setDoomed(undefined)),
  });
  if (!data || (!data.total && !typed && !query.q)) return <Failure error={error} retry={() => refetch()} />;
  return (
    <section>
      <div className="row">
        <h2 className="grow">{words.title}</h2>
        <input
          type="search"
          aria-label={words.search}
          placeholder={words.search}
          onChange={({ target }) => setFilter({ typed: target.value, page: 1 })}
        />
      </div>
      <Table columns={Object.values(words.columns)}>
        {data.sessions.map((each) => (
          <tr key={each.session}>
            <td>
              {each.status === "mapped" ? (
                each.url
              ) : (
                <Link to={each.stage === "done" ? { site: each.session } : { session: each.session }}>
                  {each.url}
                </Link>
              )}
            </td>
            <td>
              <Pill tone={TONES[each.status]}>{words.status[each.status]}</Pill>{" "}
              <Behind session={each.session} version={each.blueprint_version} />
            </td>
            <td>{each.url_count !== null && number(each.url_count)}</td>
            <td>{m.common.when(each.created_at)}</td>
            <td className="narrow">
              <button
                className="ghost"
                aria-label={words.remove(each.url)}
                onClick={() => {
                  remove.reset();
                  setDoomed(each);
                }}
              >
                {m.actions.delete}
              </button>
            </td>
          </tr>
        ))}
      </Table>
      <Pager
        page={page}
        size={PER_PAGE}
        total={data.total}
        none={words.noMatch}
        turn={(page) => setFilter({ typed, page })}
      />
      {doomed && (
        <Ask
          title={words.remove(doomed.url)}
          yes={m.actions.delete}
          isDangerous
          work={remove}
          submit={() => remove.mutate(doomed.session)}
          onClose={() => setDoomed(undefined)}
        >
          <p>{words.removeBody}</p>
        </Ask>
      )}
    </section>
  );
}
