// The selector for the element that was pointed at, what it gives elsewhere, and what to do with it.
import { useQuery } from "@tanstack/react-query";
import { answer, api, asking, type Schemas } from "../api/client";
import { type Edit, useEdit } from "../api/queries";
import { m } from "../messages";
import { Failure, Field, Form, Loaded, Select } from "../ui/parts";

type Props = {
  session: string;
  category: string;
  url: string;
  element: number;
  point: (element?: number) => void;
};

export function Pointed({ session, category, url, element, point }: Props) {
  const words = m.site.page;
  const edit = useEdit(session);
  const save = (change: Edit) => edit.mutate(change, { onSuccess: () => point(undefined) });
  const proposal = useQuery({
    queryKey: ["selector", session, url, element],
    queryFn: () => answer(api.GET("/api/sessions/{session}/selector", asking(session, { url, element }))),
  });
  return (
    <Loaded query={proposal}>
      {({ selector, attribute, values, fill_rate, parent }) => (
        <Form
          className="card stack"
          submit={(value) =>
            save({
              kind: "field",
              category,
              name: value("name"),
              selector,
              attribute,
              type: (value("type") || (attribute && "link")) as Schemas["SetField"]["type"],
            })
          }
        >
          <div className="row">
            <p className="grow" role="status">
              <code>{selector}</code> {words.filled(fill_rate, values.length)}
            </p>
            {parent !== null && (
              <button type="button" onClick={() => point(parent)}>
                {words.wider}
              </button>
            )}
          </div>
          <ul className="plain-list quiet">
            {values.map(({ url, value }) => (
              <li key={url} className="cut" title={url}>
                {value ?? "–"}
              </li>
            ))}
          </ul>
          <div className="row bottom">
            <Field name="name" label={m.configure.fieldName} required />
            <Select name="type" label={m.configure.columns.type} options={m.configure.fieldTypes} />
          </div>
          <div className="row wrap">
            <button className="primary" disabled={edit.isPending}>
              {words.makeField}
            </button>
            <button type="button" onClick={() => save({ kind: "text", category, drop: [selector] })}>
              {words.drop}
            </button>
            <button type="button" onClick={() => save({ kind: "text", category, root: selector })}>
              {words.root}
            </button>
          </div>
          <Failure error={edit.error} />
        </Form>
      )}
    </Loaded>
  );
}
