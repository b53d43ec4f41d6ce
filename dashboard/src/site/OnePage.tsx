// A saved page beside its records.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, asking } from "../api/client";
import { type Category, useEdit } from "../api/queries";
import { m } from "../messages";
import { Ask } from "../ui/Modal";
import { Banner, Field, Link, Loaded, Outside, RecordView, Select } from "../ui/parts";
import { Frame } from "./Frame";
import { Pointed } from "./Pointed";
import type { SiteProps } from "./Site";

export function OnePage({ blueprint, route, url }: SiteProps & { url: string }) {
  const { session, version, categories } = blueprint;
  const words = m.site.page;
  const [element, setElement] = useState<number>();
  const [isMoving, setMoving] = useState(false);
  const page = useQuery({
    queryKey: ["site", session, "page", version, url],
    queryFn: () => answer(api.GET("/api/sessions/{session}/page", asking(session, { url }))),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="row">
        <Link to={{ ...route, url: "" }}>← {words.back}</Link> <Outside href={url} />
      </div>
      {blueprint.change && <Banner>{blueprint.change}.</Banner>}
      <Loaded query={page}>
        {({
          category: key,
          pattern,
          votes = [],
          records = [],
          record_count = 0,
          problem,
          html,
          parts = [],
        }) => {
          const category = categories.find((each) => each.key === key);
          const because = [...votes]
            .sort((a, b) => b.confidence - a.confidence)
            .filter((vote) => vote.content_type === category?.content_type);
          return (
            <>
              <div className="row">
                <p className="grow">
                  {category
                    ? words.reason(
                        category.name,
                        category.selected,
                        pattern ?? "",
                        because.slice(0, 2).map((vote) => vote.because),
                      )
                    : words.noCategory}
                </p>
                <button onClick={() => setMoving(true)}>{words.move}</button>
              </div>
              {problem && <Banner tone="warn">{problem}</Banner>}
              <div className="halves">
                {html && (
                  <div className="stack">
                    <Frame session={session} url={url} html={html} element={element} point={setElement} />
                    <Select
                      label={words.choose}
                      value={element ?? ""}
                      options={{
                        "": "",
                        ...Object.fromEntries(parts.map((part) => [part.element, part.text])),
                      }}
                      onChange={({ target }) => setElement(target.value ? Number(target.value) : undefined)}
                    />
                  </div>
                )}
                <div className="stack">
                  {category && element !== undefined ? (
                    <Pointed
                      session={session}
                      category={category.key}
                      url={url}
                      element={element}
                      point={setElement}
                    />
                  ) : (
                    <p className="quiet">{words.point}</p>
                  )}
                  <h3>{m.common.records(record_count)}</h3>
                  {records.map((record, place) => (
                    <div key={place} className="card record-card" tabIndex={0}>
                      <RecordView record={record} />
                    </div>
                  ))}
                </div>
              </div>
              {isMoving && (
                <Moving
                  session={session}
                  from={category}
                  categories={categories}
                  url={url}
                  onClose={() => setMoving(false)}
                />
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

type MovingProps = {
  session: string;
  from?: Category;
  categories: Category[];
  url: string;
  onClose: () => void;
};

function Moving({ session, from, categories, url, onClose }: MovingProps) {
  const edit = useEdit(session);
  const words = m.site.page;
  const others = from ? categories.filter((each) => each !== from).map(({ key, name }) => [key, name]) : [];
  const move = (path: string, into: string) =>
    edit.mutate(
      from && into ? { kind: "move", category: from.key, path, into } : { kind: "leave-out", path },
      { onSuccess: onClose },
    );
  return (
    <Ask
      title={words.move}
      yes={m.common.save}
      work={edit}
      submit={(value) => move(value("path"), value("into"))}
      onClose={onClose}
    >
      <Field name="path" label={words.path} defaultValue={new URL(url).pathname} required />
      <Select name="into" label={words.into} options={{ ...Object.fromEntries(others), "": words.nowhere }} />
    </Ask>
  );
}
