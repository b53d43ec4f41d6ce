import { useState } from "react";
import { useStart } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Facts, Link } from "../ui/parts";
import type { PageProps } from "./setupPages";

export function Settings({
  crawler: { site, session, category },
  remove,
}: PageProps & { remove: () => void }) {
  const [isAsking, setAsking] = useState(false);
  const start = useStart();
  const words = m.workspace;
  return (
    <>
      {site && session && (
        <div className="card stack">
          <Facts
            values={[
              [words.site, site],
              [words.blueprint, <Link to={{ site: session }}>{category}</Link>],
              [words.session, <code>{session}</code>],
            ]}
          />
          <div>
            <button onClick={() => setAsking(true)}>{words.rediscover}</button>
          </div>
        </div>
      )}
      <div className="card row">
        <p className="grow quiet">{m.confirm.delete}</p>
        <button className="danger" onClick={remove}>
          {words.danger}
        </button>
      </div>
      {isAsking && site && (
        <Ask
          title={words.rediscover}
          yes={words.rediscover}
          work={start}
          submit={() => start.mutate({ url: site, confirm_first: true })}
          onClose={() => setAsking(false)}
        >
          <p>{words.rediscoverBody}</p>
        </Ask>
      )}
    </>
  );
}
