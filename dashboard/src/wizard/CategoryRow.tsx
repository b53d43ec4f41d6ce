import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { type Blueprint, type Category, type Edit, useEdit } from "../api/queries";
import { m } from "../messages";
import { type Item, Menu } from "../ui/Menu";
import { Ask } from "../ui/Modal";
import { Facts, Field, Outside, Select, type Values } from "../ui/parts";

type Question = "rename" | "merge" | "split" | "retype";
type Props = { blueprint: Blueprint; category: Category };

const OTHER_PAGES = "other"; // It is for doubtful pages, so it has no type to approve.
const TONES = { green: "good", yellow: "warn", amber: "bad" };
const NEGLIGIBLE = 0.05;

/** Without the origin and the glob's fine print. */
export const short = (glob: string) =>
  glob.replace(/^https?:\/\/[^/{]+|\{,\/\}$|\\/g, "").replaceAll("+([0-9])", "<n>") || "/";

const inAnyLanguage = (path: string) => path.replace(/\{,\/[^}]*\}/, "") || "/";

export function CategoryRow({ blueprint, category, edit }: Props & { edit: (edit: Edit) => void }) {
  const [isOpen, setOpen] = useState(false);
  const [question, setQuestion] = useState<Question>();
  const { key, name, selected, patterns } = category;
  const words = m.review;
  const select = (selected: boolean) => edit({ kind: "select", category: key, selected });
  const questions: Question[] = [
    "rename",
    ...(blueprint.categories.length > 1 ? ["merge" as const] : []),
    "split",
    "retype",
  ];
  const items: Item[] = [
    ...questions.map((each): Item => [words[each], () => setQuestion(each)]),
    [selected ? words.exclude : words.include, () => select(!selected)],
  ];
  return (
    <li>
      <div className="row category">
        <input
          type="checkbox"
          aria-label={m.common.select(name)}
          checked={selected}
          onChange={() => select(!selected)}
        />
        <strong className={selected ? "name" : "name quiet"}>{name}</strong>
        <span className="type quiet">{category.content_type}</span>
        <button
          className={`pill ${TONES[category.light]}`}
          aria-expanded={isOpen}
          title={words.why(name)}
          onClick={() => setOpen(!isOpen)}
        >
          {words.confidence(words.lights[category.light], category.confidence)}
        </button>
        <code className="grow cut">
          {patterns.slice(0, 2).map(short).map(inAnyLanguage).join("   ")}{" "}
          {patterns.length > 2 && words.morePatterns(patterns.length - 2)}
        </code>
        {selected && <Approval category={category} edit={edit} />}
        <span className="count">{m.common.urls(category.url_count)}</span>
        <Menu label={m.common.menuFor(name)} items={items} />
      </div>
      {isOpen && <Evidence category={category} />}
      {question && (
        <Asking
          blueprint={blueprint}
          category={category}
          question={question}
          onClose={() => setQuestion(undefined)}
        />
      )}
    </li>
  );
}

export const Approval = ({ category, edit }: { category: Category; edit: (edit: Edit) => void }) =>
  category.light === "amber" &&
  category.key !== OTHER_PAGES &&
  (category.decided ? (
    <span className="quiet">{m.review.approved}</span>
  ) : (
    <button onClick={() => edit({ kind: "approve", category: category.key })}>{m.review.approve}</button>
  ));

function Evidence({ category }: { category: Category }) {
  const votes = category.votes.filter(({ confidence }) => confidence >= NEGLIGIBLE);
  const samples = category.groups.flatMap((group) => group.sample_urls).slice(0, 5);
  return (
    <Facts
      className="facts evidence"
      values={[
        ...votes.map((vote): [string, string] => [
          `${vote.name} · ${m.common.percent(vote.confidence)}`,
          m.review.says(vote.content_type, vote.because),
        ]),
        [m.review.patterns, <code>{category.patterns.map(short).join("\n")}</code>],
        [m.review.samples, samples.map((url) => <Outside key={url} href={url} className="line" />)],
      ]}
    />
  );
}

function Asking({
  blueprint,
  category,
  question,
  onClose,
}: Props & { question: Question; onClose: () => void }) {
  const edit = useEdit(blueprint.session);
  const types = useQuery({ queryKey: ["types"], queryFn: () => answer(api.GET("/api/content-types")) });
  const { key } = category;
  const labels = m.review.fields;
  const others = blueprint.categories
    .filter((other) => other.key !== key)
    .map((other) => [other.key, other.name]);
  const editFrom = (value: Values): Edit =>
    ({
      rename: { kind: "rename", category: key, name: value("name") },
      merge: { kind: "merge", category: key, into: value("into") },
      split: { kind: "split", category: key, path: value("path"), name: value("name") },
      retype: { kind: "type", category: key, content_type: value("type") },
    })[question] as Edit;
  return (
    <Ask
      title={`${category.name} · ${m.review[question]}`}
      yes={m.common.save}
      work={edit}
      submit={(value) => edit.mutate(editFrom(value), { onSuccess: onClose })}
      onClose={onClose}
    >
      {question === "split" && <Field name="path" label={labels.path} required />}
      {question === "split" && <Field name="name" label={labels.name} required />}
      {question === "rename" && (
        <Field name="name" label={labels.name} defaultValue={category.name} required />
      )}
      {question === "merge" && (
        <Select name="into" label={labels.into} options={Object.fromEntries(others)} />
      )}
      {question === "retype" && types.data && (
        <Select
          name="type"
          label={labels.type}
          options={types.data.labels}
          defaultValue={category.content_type}
        />
      )}
    </Ask>
  );
}
