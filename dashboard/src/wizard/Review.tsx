// Step 2.
import type { Blueprint, Session } from "../api/queries";
import { Standing } from "../crawlers/Standing";
import { m } from "../messages";
import { go } from "../route";
import { ReportButton } from "../site/Downloads";
import { Link } from "../ui/parts";
import { Refused } from "../ui/Refused";
import { Categories } from "./Categories";
import { Figures } from "./Live";
import { siteOf, Step } from "./Step";

export function Review({ session, blueprint }: { session: Session; blueprint: Blueprint }) {
  const foot = (
    <>
      <button className="ghost" onClick={() => go({ new: "site" })}>
        {m.common.back}
      </button>
      <span className="grow" />
      <Link to={{ site: blueprint.session }}>{m.site.open}</Link>
      <ReportButton session={blueprint.session} />
      <button
        className="primary"
        disabled={!blueprint.categories.some(({ selected }) => selected)}
        onClick={() => go({ session: blueprint.session, step: "configure" })}
      >
        {m.review.confirm}
      </button>
    </>
  );
  return (
    <Step title={m.review.title(siteOf(blueprint.site))} foot={foot}>
      <Figures session={session} categories={blueprint.categories.length} />
      <Standing session={blueprint.session} version={blueprint.version} />
      <Refused session={blueprint.session} />
      <Categories blueprint={blueprint} />
    </Step>
  );
}
