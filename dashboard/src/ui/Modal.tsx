import * as Dialog from "@radix-ui/react-dialog";
import { type ReactNode, useState } from "react";
import { m } from "../messages";
import { Failure, Form, type Values } from "./parts";

type Props = { title: string; onClose: () => void; children?: ReactNode };

export function Modal({ title, onClose, aside, children }: Props & { aside?: ReactNode }) {
  // There is no trigger element for Radix to give the focus back to.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className={aside ? "modal wide" : "modal"}
          aria-describedby={undefined}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
        >
          <div className="modal-head">
            <Dialog.Title>{title}</Dialog.Title>
            {aside}
          </div>
          {children}
          <Dialog.Close className="ghost close" aria-label={m.common.close}>
            ×
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

type AskProps = Props & {
  yes: string;
  submit: (value: Values) => void;
  work: { isPending: boolean; error: Error | null };
  isAllowed?: boolean;
  isDangerous?: boolean;
};

/** A question with one way forward. */
export function Ask({
  title,
  yes,
  submit,
  work,
  isAllowed = true,
  isDangerous,
  onClose,
  children,
}: AskProps) {
  return (
    <Modal title={title} onClose={onClose}>
      <Form submit={submit}>
        <div className="modal-body">
          {children}
          <Failure error={work.error} />
        </div>
        <div className="modal-foot">
          <button type="button" className="ghost" onClick={onClose}>
            {m.common.cancel}
          </button>
          <button className={isDangerous ? "danger" : "primary"} disabled={!isAllowed || work.isPending}>
            {yes}
          </button>
        </div>
      </Form>
    </Modal>
  );
}
