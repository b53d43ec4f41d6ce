import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, asking, inSession } from "../api/client";
import { useWork } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Lines, Loaded, Table } from "../ui/parts";
import type { SiteProps } from "./Site";

const words = m.site.history;

export function History({ blueprint: { session, version: latest } }: SiteProps) {
  const work = useWork(session);
  const [shown, setShown] = useState<number>();
  const [wanted, setWanted] = useState<number>();
  const history = useQuery({
    queryKey: ["site", session, "versions", latest],
    queryFn: () => answer(api.GET("/api/sessions/{session}/versions", inSession(session))),
  });
  const goBack = (version: number) => () =>
    answer(
      api.POST("/api/sessions/{session}/go-back", {
        ...inSession(session),
        body: { version, made_on: latest },
      }),
    ).then(() => setWanted(undefined));
  return (
    <>
      {shown && <Difference session={session} version={shown} />}
      <Loaded query={history}>
        {({ versions }) => (
          <Table columns={Object.values(words.columns)}>
            {[...versions].reverse().map(({ version, at, change }) => (
              <tr key={version}>
                <td>{version}</td>
                <td>{m.common.when(at)}</td>
                <td>{change}</td>
                <td className="narrow">
                  <div className="row">
                    {version > 1 && (
                      <button aria-label={words.diffOf(version)} onClick={() => setShown(version)}>
                        {words.diff}
                      </button>
                    )}
                    {version < latest && (
                      <button aria-label={words.backTo(version)} onClick={() => setWanted(version)}>
                        {words.back}
                      </button>
                    )}
                  </div>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
      {wanted && (
        <Ask
          title={words.backTo(wanted)}
          yes={words.back}
          work={work}
          submit={() => work.mutate(goBack(wanted))}
          onClose={() => setWanted(undefined)}
        >
          <p>{words.backBody}</p>
          <Difference session={session} version={wanted} since={latest} />
        </Ask>
      )}
    </>
  );
}

function Difference({ session, ...query }: { session: string; version: number; since?: number }) {
  const diff = useQuery({
    queryKey: ["diff", session, query],
    queryFn: () => answer(api.GET("/api/sessions/{session}/diff", asking(session, query))),
  });
  return <Loaded query={diff}>{({ lines }) => <Lines lines={lines.length ? lines : [words.same]} />}</Loaded>;
}
