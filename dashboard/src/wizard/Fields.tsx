import { useState } from "react";
import type { Schemas } from "../api/client";
import { type Category, useEdit } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { asText, Banner, Check, Failure, Field, Select, Table } from "../ui/parts";

const ALWAYS_ON = ["title", "content", "lang"];

export function Fields({ session, category }: { session: string; category: Category }) {
  const edit = useEdit(session);
  const [isForAll, setForAll] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const [typedName, setTypedName] = useState("");
  const words = m.configure;
  const target = isForAll ? "all" : category.key;
  // The largest group comes first, and speaks for a field that several have.
  const reports = category.groups.flatMap((group) => group.fields);
  const names = [
    ...new Set([...reports.map(({ name }) => name), ...category.groups.flatMap((group) => group.fields_off)]),
  ];
  return (
    <div className="stack">
      <div className="row">
        <Check label={words.applyToAll} checked={isForAll} onChange={() => setForAll(!isForAll)} />
        <span className="grow" />
        <button
          onClick={() => {
            setTypedName("");
            setAdding(true);
          }}
        >
          {words.addField}
        </button>
      </div>
      {!isAdding && <Failure error={edit.error} />}
      {edit.data && <Banner>{edit.data.change}.</Banner>}
      <Table columns={Object.values(words.columns)}>
        {names.sort().map((name) => {
          const report = reports.find((each) => each.name === name);
          return (
            <tr key={name}>
              <td>
                <Check
                  label={name}
                  checked={Boolean(report)}
                  disabled={ALWAYS_ON.includes(name)}
                  onChange={() => edit.mutate({ kind: "field", category: target, name, on: !report })}
                />
              </td>
              <td className="quiet">{report?.type}</td>
              <td className="cut">{asText(report?.sample)}</td>
              <td>{report && m.common.percent(report.fill_rate)}</td>
              <td className="cut quiet" title={report?.source}>
                {report?.source}
              </td>
            </tr>
          );
        })}
      </Table>
      {isAdding && (
        <Ask
          title={words.addField}
          yes={m.common.save}
          work={edit}
          onClose={() => setAdding(false)}
          submit={(value) =>
            edit.mutate(
              {
                kind: "field",
                category: target,
                name: value("name"),
                selector: value("selector") || null,
                constant: value("constant") || null,
                type: (value("type") || null) as Schemas["SetField"]["type"],
                attribute: value("attribute") || null,
              },
              { onSuccess: () => setAdding(false) },
            )
          }
        >
          <Field
            name="name"
            label={words.fieldName}
            required
            onChange={({ target }) => setTypedName(target.value.trim())}
          />
          {names.includes(typedName) && <Banner tone="warn">{words.replacesField(typedName)}</Banner>}
          <Field name="selector" label={words.selector} />
          <Field name="attribute" label={words.attribute} />
          <Field name="constant" label={words.constant} />
          <Select name="type" label={words.columns.type} options={words.fieldTypes} />
        </Ask>
      )}
    </div>
  );
}
