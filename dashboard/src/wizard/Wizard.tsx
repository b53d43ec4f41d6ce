// Which step shows follows from the session's state and the address, so nothing is lost with the tab.
import { useEffect } from "react";
import { track } from "../api/client";
import { type Session, useBlueprint, useSession } from "../api/queries";
import { m } from "../messages";
import { go, type Route } from "../route";
import { Modal } from "../ui/Modal";
import { Failure, Link, Skeleton } from "../ui/parts";
import { Built } from "./Built";
import { Configure } from "./Configure";
import { Discover, Preflight } from "./Discover";
import { Live, Stopped } from "./Live";
import { Review } from "./Review";

const STEPS = ["discover", "review", "configure", "build"];

export function Wizard({ route }: { route: Route }) {
  const session = useSession(route.session);
  const stage = session.data?.stage ?? "probe";
  const later = stage === "done" ? Math.max(1, STEPS.indexOf(route.step ?? "")) : 1;
  const step = ["probe", "confirm"].includes(stage) ? 0 : later;
  useEffect(() => track("wizard", `${STEPS[step]}_shown`), [step]);
  const steps = (
    <ol className="steps" aria-label={m.wizard.step(step + 1)}>
      {m.wizard.steps.map((name, place) => (
        <li key={name} aria-current={place === step ? "step" : undefined}>
          {name}
        </li>
      ))}
    </ol>
  );
  return (
    <Modal title={m.wizard.title} aside={steps} onClose={() => go({})}>
      {!route.session ? (
        <Discover url={route.url} />
      ) : session.error || !session.data ? (
        <Waiting error={session.error} retry={session.refetch} />
      ) : (
        <OfSession session={session.data} route={route} />
      )}
    </Modal>
  );
}

const Waiting = ({ error, retry }: { error: Error | null; retry: () => void }) => (
  <div className="modal-body">
    {error ? <Failure error={error} retry={() => retry()} /> : <Skeleton />}
    {error && <Link to={{}}>{m.site.all}</Link>}
  </div>
);

function OfSession({ session, route }: { session: Session; route: Route }) {
  if (session.status === "waiting" && session.preflight)
    return <Preflight session={session} report={session.preflight} />;
  if (session.status === "discovering") return <Live session={session} />;
  return session.stage === "done" ? (
    <OfBlueprint session={session} route={route} />
  ) : (
    <Stopped session={session} />
  );
}

function OfBlueprint({ session, route }: { session: Session; route: Route }) {
  const { data: blueprint, error, refetch } = useBlueprint(session.session);
  if (!blueprint) return <Waiting error={error} retry={refetch} />;
  if (route.step === "configure") return <Configure blueprint={blueprint} route={route} />;
  return route.step === "build" ? (
    <Built blueprint={blueprint} />
  ) : (
    <Review session={session} blueprint={blueprint} />
  );
}
