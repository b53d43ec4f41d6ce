import type { Schemas } from "../api/client";
import { m } from "../messages";
import { Banner, Link, Pill } from "../ui/parts";

export const FindingList = ({
  session,
  findings,
}: {
  session: string;
  findings: Schemas["CheckFinding"][];
}) =>
  findings.length ? (
    findings.map(({ serious, category, message, fix, examples }, place) => (
      <div key={place} className="card stack finding">
        <p>
          <Pill tone={serious ? "bad" : "warn"}>{serious ? m.site.check.serious : m.site.check.minor}</Pill>{" "}
          <strong>{category}</strong> {message}
        </p>
        <div>
          {examples.map((url) => (
            <Link key={url} className="line" to={{ site: session, page: "pages", url }}>
              {url}
            </Link>
          ))}
        </div>
        <p className="quiet">{fix}</p>
      </div>
    ))
  ) : (
    <Banner tone="good">{m.site.check.sound}</Banner>
  );
