// The everyday edits to one category: its fields, its text, its index and its code.
import * as Tabs from "@radix-ui/react-tabs";
import { type Blueprint, type Category, useEdit } from "../api/queries";
import { m } from "../messages";
import { go } from "../route";
import { Banner, Failure, Field, Form, Link, Select } from "../ui/parts";
import { CategoryTabs } from "../wizard/CategoryTabs";
import { ExtractorTest } from "../wizard/ExtractorTest";
import { Fields } from "../wizard/Fields";
import type { SiteProps } from "./Site";

const words = m.site.records;
const listed = (text: string) =>
  text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
type Props = { blueprint: Blueprint; category: Category };

export function Records({ blueprint, route }: SiteProps) {
  const { session } = blueprint;
  const edit = useEdit(session);
  const selected = blueprint.categories.filter((each) => each.selected);
  const category =
    selected.find(({ key }) => key === route.category) ??
    selected.find(({ lacks }) => lacks.length) ??
    selected[0];
  if (!category) return <Link to={{ site: session, page: "categories" }}>{words.noneSelected}</Link>;
  const url = category.groups[0]?.sample_urls[0];
  return (
    <Tabs.Root
      key={category.key}
      className="stack"
      value={route.tab ?? "fields"}
      onValueChange={(tab) => go({ ...route, category: category.key, tab })}
    >
      <div className="row bottom">
        <Select
          label={m.site.list.category}
          value={category.key}
          options={Object.fromEntries(selected.map(({ key, name }) => [key, name]))}
          onChange={({ target }) => go({ ...route, category: target.value })}
        />
        {url && (
          <Link className="button" to={{ site: session, page: "pages", category: category.key, url }}>
            {words.point}
          </Link>
        )}
      </div>
      <CategoryTabs category={category} edit={edit.mutate} tabs={words.tabs} />
      <Tabs.Content value="fields">
        <Fields session={session} category={category} />
      </Tabs.Content>
      <Tabs.Content value="text">
        <Text blueprint={blueprint} category={category} />
      </Tabs.Content>
      <Tabs.Content value="index">
        <Index blueprint={blueprint} category={category} />
      </Tabs.Content>
      <Tabs.Content value="code">
        <ExtractorTest session={session} category={category} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

const Outcome = ({ edit }: { edit: ReturnType<typeof useEdit> }) =>
  edit.data ? <Banner>{edit.data.change}.</Banner> : <Failure error={edit.error} />;

function Removable({ items }: { items: [string, () => void][] }) {
  return items.map(([text, remove]) => (
    <div key={text} className="row">
      <code className="grow">{text}</code>
      <button aria-label={words.remove(text)} onClick={remove}>
        {words.remove("")}
      </button>
    </div>
  ));
}

function Text({ blueprint: { session, left_out }, category: { key: category, groups } }: Props) {
  const edit = useEdit(session);
  const { root, drop = [] } = groups[0]?.text ?? {};
  const keep = (drop: string[]) => edit.mutate({ kind: "text", category, root, drop, restore: true });
  return (
    <div className="stack">
      <Outcome edit={edit} />
      <Form
        className="row bottom"
        submit={(value) =>
          edit.mutate({ kind: "text", category, root: value("root") || null, drop, restore: true })
        }
      >
        <Field name="root" label={words.root} defaultValue={root ?? ""} />
        <button>{m.common.save}</button>
      </Form>
      <Form className="row bottom" submit={(value) => keep([...drop, value("drop")])}>
        <Field name="drop" label={words.drop} required />
        <button>{words.add}</button>
      </Form>
      <Removable
        items={drop.map((selector) => [selector, () => keep(drop.filter((each) => each !== selector))])}
      />
      <Form
        className="row bottom"
        submit={(value) => edit.mutate({ kind: "leave-out", path: value("path") })}
      >
        <Field name="path" label={words.leaveOut} required />
        <button>{words.add}</button>
      </Form>
      <Removable
        items={left_out.map((path) => [path, () => edit.mutate({ kind: "leave-out", path, restore: true })])}
      />
    </div>
  );
}

function Index({ blueprint: { session }, category: { key: category, index_name, search } }: Props) {
  const edit = useEdit(session);
  const names = ["searchable", "facets", "ranking"] as const;
  return (
    <div className="stack">
      <Outcome edit={edit} />
      <Form
        className="row bottom"
        submit={(value) => edit.mutate({ kind: "index", category, name: value("name") })}
      >
        <Field name="name" label={m.configure.tabs.index} defaultValue={index_name} required />
        <button>{m.common.save}</button>
      </Form>
      <Form
        className="stack"
        submit={(value) =>
          edit.mutate({
            kind: "settings",
            category,
            restore: true,
            ...Object.fromEntries(names.map((name) => [name, value(name) ? listed(value(name)) : null])),
          })
        }
      >
        {names.map((name) => (
          <Field key={name} name={name} label={words[name]} defaultValue={search[name]?.join(", ")} />
        ))}
        <div className="row">
          <button>{words.saveSettings}</button>
          <span className="hint">{words.settingsHint}</span>
        </div>
      </Form>
      <Form
        className="row bottom"
        submit={(value) => edit.mutate({ kind: "synonyms", category, words: listed(value("words")) })}
      >
        <Field name="words" label={words.synonyms} required />
        <button>{words.add}</button>
      </Form>
      <Removable
        items={(search.synonyms ?? []).map((same) => [
          same.join(", "),
          () => edit.mutate({ kind: "synonyms", category, words: same, remove: true }),
        ])}
      />
    </div>
  );
}
