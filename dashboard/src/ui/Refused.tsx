// An edit that another tab or person came before. It is kept here, whichever form it was typed in.
import { useMutationState } from "@tanstack/react-query";
import { useState } from "react";
import { Problem } from "../api/client";
import { type Edit, useEdit } from "../api/queries";
import { m } from "../messages";
import { asText, Banner, Failure } from "./parts";

export function Refused({ session }: { session: string }) {
  const edit = useEdit(session);
  const last = useMutationState({ filters: { mutationKey: ["edit", session] } }).at(-1);
  const [dismissed, setDismissed] = useState<number>();
  const isRefused = last?.error instanceof Problem && last.error.kind === "conflict";
  if (!isRefused || last.submittedAt === dismissed) return <Failure error={edit.error} />;
  const typed = last.variables as Edit;
  return (
    <Banner tone="bad">
      <span className="grow">{m.common.refused(asText(typed).slice(0, 300))}</span>
      <button onClick={() => edit.mutate(typed)}>{m.common.applyAgain}</button>
      <button onClick={() => setDismissed(last.submittedAt)}>{m.common.discard}</button>
    </Banner>
  );
}
