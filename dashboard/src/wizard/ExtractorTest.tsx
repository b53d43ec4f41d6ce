import { useState } from "react";
import { type Category, useEdit } from "../api/queries";
import { m } from "../messages";
import { Code } from "../ui/Code";
import { Banner, Failure, Outside, Pill, RecordView, Select } from "../ui/parts";

export function ExtractorTest({ session, category }: { session: string; category: Category }) {
  const edit = useEdit(session);
  const [chosen, setChosen] = useState<string>();
  const words = m.configure;
  const group = category.groups.find(({ id }) => id === chosen) ?? category.groups[0];
  // Code that is not saved yet outlives a change of tab, and a reload.
  const draftKey = `draft/${session}/${group?.id}`;
  const [, setTyped] = useState<string | null>();
  if (!group) return null;
  const draft = sessionStorage.getItem(draftKey);
  const setDraft = (code: string | null) => {
    if (code === null) sessionStorage.removeItem(draftKey);
    else sessionStorage.setItem(draftKey, code);
    setTyped(code);
  };
  const save = (source: string | null) =>
    edit.mutate(
      { kind: "extractor", category: category.key, group: group.id, source },
      { onSuccess: () => setDraft(null) },
    );
  const urls = group.tests.map(({ url }) => url);
  const failing = group.tests.filter(({ problem }) => problem).length;
  const templates = category.groups.map(({ id, url_count }) => [id, `${id} (${m.common.urls(url_count)})`]);
  return (
    <div className="stack" aria-busy={edit.isPending}>
      {templates.length > 1 && (
        <Select
          label={words.template}
          options={Object.fromEntries(templates)}
          onChange={({ target }) => setChosen(target.value)}
        />
      )}
      <Code label={words.code} value={draft ?? group.extractor} onChange={setDraft} />
      <div className="row">
        <button disabled={draft === null || edit.isPending} onClick={() => save(draft)}>
          {words.saveAndTest}
        </button>
        {(group.is_edited || draft !== null) && <button onClick={() => save(null)}>{words.restore}</button>}
        <span className="grow" />
        {urls.length > 0 && (
          <Pill tone={failing ? "bad" : "good"}>{failing ? words.failing(failing) : words.passing}</Pill>
        )}
      </div>
      <Failure error={edit.error} />
      {!urls.length && <Banner tone="warn">{words.untested}</Banner>}
      {group.tests.map(({ url, record, record_count, problem }) => (
        <div key={url} className="card side-by-side">
          <div className="stack">
            <Outside href={url} />
            <span className={problem ? "wrong" : "quiet"}>{problem ?? m.common.records(record_count)}</span>
            <div>
              <button
                aria-label={words.rerunFor(url)}
                onClick={() => edit.mutate({ kind: "test", category: category.key, urls })}
              >
                {words.rerun}
              </button>
            </div>
          </div>
          {record && <RecordView record={record} />}
        </div>
      ))}
    </div>
  );
}
