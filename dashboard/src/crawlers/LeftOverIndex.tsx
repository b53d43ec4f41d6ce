// A pushed index that the blueprint no longer has, and the way to delete it.
import { useState } from "react";
import { answer, api, inSession } from "../api/client";
import { useWork } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Banner, Field } from "../ui/parts";

const words = m.site.atAlgolia;

export function LeftOverIndex({ session, index }: { session: string; index: string }) {
  const work = useWork(session);
  const [isAsking, setAsking] = useState(false);
  const [typed, setTyped] = useState("");
  const title = m.standing.actOn(m.actions.delete, index);
  const remove = () =>
    answer(
      api.POST("/api/sessions/{session}/index-deletions", { ...inSession(session), body: { index, typed } }),
    );
  const ask = () => {
    work.reset();
    setTyped("");
    setAsking(true);
  };
  return (
    <>
      <Banner tone="warn">
        <span className="grow">{words.leftOverIndex(index)}</span>
        <button aria-label={title} onClick={ask}>
          {m.actions.delete}
        </button>
      </Banner>
      {isAsking && (
        <Ask
          title={title}
          yes={m.actions.delete}
          work={work}
          isDangerous
          isAllowed={typed.trim() === index}
          submit={() => work.mutate(remove)}
          onClose={() => setAsking(false)}
        >
          <p>{words.deleteIndex}</p>
          <Field label={m.confirm.typeToConfirm(index)} onChange={({ target }) => setTyped(target.value)} />
        </Ask>
      )}
    </>
  );
}
