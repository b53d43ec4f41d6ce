// Step 1: the address, then the pre-flight report.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, type Schemas } from "../api/client";
import { type Session, useStart, useSteer } from "../api/queries";
import { m } from "../messages";
import { go } from "../route";
import { Banner, Check, Facts, Failure, Field, Form } from "../ui/parts";
import { useSettled } from "../ui/useSettled";
import { siteOf, Step } from "./Step";

export const Seeds = ({ required }: { required?: boolean }) => (
  <label className="field">
    {m.discover.seeds}
    <textarea name="seeds" rows={4} required={required} />
  </label>
);

/** With a `url`, it is a second try, so all the options show. */
export function Discover({ url }: { url?: string }) {
  const [typed, setTyped] = useState(url ?? "");
  const text = useSettled(typed.trim());
  const address = useQuery({
    enabled: Boolean(text),
    queryKey: ["address", text],
    queryFn: () => answer(api.GET("/api/address", { params: { query: { text } } })),
  });
  const start = useStart();
  const foot = (
    <>
      <button type="button" className="ghost" onClick={() => go({})}>
        {m.common.cancel}
      </button>
      <button className="primary" disabled={!typed.trim() || address.isError || start.isPending}>
        {m.discover.go}
      </button>
    </>
  );
  return (
    <Form
      submit={(value, all) =>
        start.mutate({
          url: typed,
          confirm_first: true,
          seeds: value("seeds") || null,
          rate: Number(value("rate")),
          basic_auth: value("user") ? `${value("user")}:${all.get("password")}` : null,
          headers: [value("header")].filter(Boolean),
        })
      }
    >
      <Step title={m.discover.title} foot={foot}>
        <p className="quiet">{m.discover.intro}</p>
        <Field
          label={m.discover.domain}
          placeholder={m.discover.placeholder}
          defaultValue={url}
          aria-describedby="address"
          aria-invalid={address.isError}
          onChange={(event) => setTyped(event.target.value)}
        />
        <p id="address" role="status" className={address.isError ? "hint wrong" : "hint"}>
          {address.error?.message ?? (address.data && m.discover.willStart(address.data.url))}
        </p>
        <details open={Boolean(url)}>
          <summary>{m.discover.more}</summary>
          <div className="row">
            <Field name="user" label={m.discover.user} />
            <Field name="password" type="password" label={m.discover.password} />
          </div>
          <Field name="header" type="password" label={m.discover.header} />
          <p className="hint">{m.discover.secrets}</p>
          <Seeds />
          <Field
            label={m.discover.rate}
            name="rate"
            type="number"
            min={0.1}
            max={1000}
            step="any"
            defaultValue={8}
            required
          />
        </details>
        <Banner>{m.discover.publicOnly}</Banner>
        <Failure error={start.error} />
      </Step>
    </Form>
  );
}

export function Preflight({ session, report }: { session: Session; report: Schemas["Preflight"] }) {
  const steer = useSteer(session.session);
  const words = m.preflight;
  const foot = (
    <>
      <button
        type="button"
        className="ghost"
        onClick={() => steer.mutate({ verb: "cancel" }, { onSuccess: () => go({}) })}
      >
        {m.common.cancel}
      </button>
      <button className="primary" disabled={steer.isPending} autoFocus>
        {words.go}
      </button>
    </>
  );
  return (
    <Form
      submit={(value, all) =>
        steer.mutate({
          verb: "confirm",
          body: { subtree: value("subtree") || null, subdomains: all.getAll("subdomain").map(String) },
        })
      }
    >
      <Step title={words.title(siteOf(session.url))} foot={foot}>
        <Facts
          values={[
            [words.type, words.typeBecause(report.site_type.name, report.site_type.because)],
            [words.sitemaps, words.sitemapCount(report.sitemap_count, report.sitemap_depth)],
            [words.urls, words.urlRange(report.estimated_urls)],
            [words.languages, report.languages.join(", ") || m.common.none],
            [words.time, words.timeRange(report.estimated_seconds)],
          ]}
        />
        <Field label={words.subtree} name="subtree" placeholder={report.sections.slice(0, 4).join("   ")} />
        {report.subdomains.length > 0 && (
          <fieldset>
            <legend>{words.subdomains}</legend>
            {report.subdomains.map((origin) => (
              <Check key={origin} name="subdomain" value={origin} label={siteOf(origin)} />
            ))}
          </fieldset>
        )}
        <Failure error={steer.error} />
      </Step>
    </Form>
  );
}
