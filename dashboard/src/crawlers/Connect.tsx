import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Field } from "../ui/parts";

export function Connect({
  label = m.connect.title,
  onConnected,
}: {
  label?: string;
  onConnected?: () => void;
}) {
  const client = useQueryClient();
  const [isOpen, setOpen] = useState(false);
  const save = useMutation({
    mutationFn: (body: Schemas["Keys"]) => answer(api.PUT("/api/account", { body })),
    onSuccess: () => {
      setOpen(false);
      onConnected?.();
      return client.invalidateQueries();
    },
  });
  const fields = Object.entries(m.connect.fields);
  return (
    <>
      <button onClick={() => setOpen(true)}>{label}</button>
      {isOpen && (
        <Ask
          title={m.connect.title}
          yes={m.common.save}
          work={save}
          submit={(value) =>
            save.mutate(Object.fromEntries(fields.map(([key]) => [key, value(key)])) as Schemas["Keys"])
          }
          onClose={() => setOpen(false)}
        >
          <p className="quiet">{m.connect.hint}</p>
          {fields.map(([key, label]) => (
            <Field
              key={key}
              name={key}
              label={label}
              type={key.endsWith("key") ? "password" : "text"}
              required
            />
          ))}
        </Ask>
      )}
    </>
  );
}
