// The small pieces that every screen is made of.
import type { UseQueryResult } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useEffect } from "react";
import { track } from "../api/client";
import { m } from "../messages";
import { go, linkTo, type Route } from "../route";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";
type Children = { children?: ReactNode };

export const Pill = ({ tone = "plain", children }: { tone?: Tone } & Children) => (
  <span className={`pill ${tone}`}>{children}</span>
);

export const Banner = ({ tone = "info", children }: { tone?: Tone } & Children) => (
  <div className={`banner ${tone}`} role={tone === "bad" ? "alert" : "status"}>
    {children}
  </div>
);

export function Failure({ error, retry }: { error: Error | null; retry?: () => void }) {
  useEffect(() => void (error && track("error", "shown")), [error]);
  return (
    error && (
      <Banner tone="bad">
        <span>{error.message}</span>
        {retry && <button onClick={retry}>{m.common.retry}</button>}
      </Banner>
    )
  );
}

export const Skeleton = () => (
  <div className="skeleton" role="status" aria-label={m.common.loading}>
    <i /> <i /> <i />
  </div>
);

/** A query's three states. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.error) return <Failure error={query.error} retry={() => query.refetch()} />;
  return query.data === undefined ? <Skeleton /> : children(query.data);
}

export const Empty = ({ title, body, children }: { title: string; body?: string | null } & Children) => (
  <div className="empty">
    <img src="/icon.svg" alt="" width="48" />
    <h2>{title}</h2>
    <p>{body}</p>
    {children}
  </div>
);

export const Tiles = ({ values }: { values: [string, ReactNode][] }) => (
  <Facts values={values} className="tiles" />
);

export const Facts = ({
  values,
  className = "facts",
}: {
  values: [string, ReactNode][];
  className?: string;
}) => (
  <dl className={className}>
    {values.map(([label, value]) => (
      <div key={label}>
        <dt>{label}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

/** On a narrow screen it scrolls sideways, which the keyboard must be able to do too. */
export const Table = ({ columns, children }: { columns: ReactNode[] } & Children) => (
  <div className="scrolls" tabIndex={0}>
    <table>
      <thead>
        <tr>
          {columns.map((column, place) => (
            <th key={place}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);

export const Lines = ({ lines }: { lines: string[] }) => (
  <pre className="card diff" tabIndex={0}>
    {lines.map((line, place) => (
      <span key={place} className={{ "+": "good", "-": "bad" }[line.charAt(0)]}>
        {line}
      </span>
    ))}
  </pre>
);

export const Field = ({ label, ...input }: { label: string } & ComponentProps<"input">) => (
  <label className="field">
    {label}
    <input autoComplete="off" spellCheck={false} {...input} />
  </label>
);

type SelectProps = { label: string; options: Record<string, string> } & ComponentProps<"select">;

export const Select = ({ label, options, ...select }: SelectProps) => (
  <label className="field">
    {label}
    <select {...select}>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  </label>
);

export const Check = ({ label, ...input }: { label: string } & ComponentProps<"input">) => (
  <label className="check">
    <input type="checkbox" {...input} /> {label}
  </label>
);

export type Values = (name: string) => string;
type FormProps = { submit: (value: Values, all: FormData) => void } & ComponentProps<"form">;

export const Form = ({ submit, ...form }: FormProps) => (
  <form
    {...form}
    onSubmit={(event) => {
      event.preventDefault();
      event.stopPropagation();
      const data = new FormData(event.currentTarget);
      submit((name) => String(data.get(name) ?? "").trim(), data);
    }}
  />
);

export const Link = ({ to, ...anchor }: { to: Route } & ComponentProps<"a">) => (
  <a
    {...anchor}
    href={linkTo(to)}
    onClick={(event) => {
      if (event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      go(to);
    }}
  />
);

/** A crawled site chose this address, so it is a link only if it is a web address. */
export const Outside = ({ href, children, className }: { href: string; className?: string } & Children) => (
  <a
    href={/^https?:\/\//.test(href) ? href : undefined}
    target="_blank"
    rel="noreferrer"
    className={className}
  >
    {children ?? href}
  </a>
);

export function asText(value: unknown): string {
  return value && typeof value === "object"
    ? Object.values(value).filter(Boolean).map(asText).join(", ")
    : String(value ?? "");
}

export const RecordView = ({ record }: { record: Record<string, unknown> }) => (
  <Facts
    className="facts record"
    values={Object.entries(record).flatMap(([name, value]) => (asText(value) ? [[name, asText(value)]] : []))}
  />
);
