// The categories, and how much of the site they were drawn from. The wizard and the site's page share it.
import { type Blueprint, type Edit, useEdit, useSteer } from "../api/queries";
import { m } from "../messages";
import { Banner, Check, Failure, Outside, Pill } from "../ui/parts";
import { CategoryRow } from "./CategoryRow";
import { siteOf } from "./Step";

export function Categories({ blueprint }: { blueprint: Blueprint }) {
  const edit = useEdit(blueprint.session);
  const steer = useSteer(blueprint.session);
  const { categories, coverage, gaps } = blueprint;
  return (
    <>
      {blueprint.paused && (
        <Banner tone="warn">
          <span>{m.review.paused}</span>
          <button onClick={() => steer.mutate({ verb: "resume" })}>{m.review.goOn}</button>
        </Banner>
      )}
      <Failure error={edit.error ?? steer.error} />
      {blueprint.change && <Banner>{blueprint.change}.</Banner>}
      <div className="card tree">
        <div className="row">
          <strong>{siteOf(blueprint.site)}</strong>
          <Pill>{blueprint.site_type}</Pill>
          <span className="grow" />
          <span className="count">{m.common.urls(blueprint.url_count)}</span>
        </div>
        <ul>
          {categories.map((category) => (
            <CategoryRow key={category.key} blueprint={blueprint} category={category} edit={edit.mutate} />
          ))}
        </ul>
      </div>
      <Choices blueprint={blueprint} edit={edit.mutate} />
      <div className="row wrap">
        <strong>{m.review.coverage(coverage.level)}</strong>
        {coverage.sources.map(({ source, state }) => (
          <Pill
            key={source}
            tone={state === "worked" ? "good" : ["none", "skipped"].includes(state) ? "plain" : "warn"}
          >
            {source}: {m.review.sourceStates[state]}
          </Pill>
        ))}
        <span className="quiet">
          {coverage.sitemap_share != null && m.review.sitemapShare(coverage.sitemap_share)}
        </span>
      </div>
      <details open={gaps.some(({ incomplete }) => incomplete)}>
        <summary>{m.review.gaps(gaps.length)}</summary>
        <ul className="plain-list">
          {gaps.map(({ reason, url, count = 1 }, place) => (
            <li key={place}>
              {reason} <span className="quiet">{m.review.times(count)}</span> {url && <Outside href={url} />}
            </li>
          ))}
        </ul>
        {gaps.some(({ kind, incomplete }) => incomplete && ["sitemap", "blocked"].includes(kind)) && (
          <button onClick={() => steer.mutate({ verb: "replay" })}>{m.review.replay}</button>
        )}
      </details>
    </>
  );
}

function Choices({ blueprint, edit }: { blueprint: Blueprint; edit: (edit: Edit) => void }) {
  const { choice, path_languages } = blueprint;
  const offered = {
    languages: path_languages.length ? ["default", ...path_languages] : [],
    versions: blueprint.versions.length ? ["default", ...blueprint.versions] : [],
  };
  return (["languages", "versions"] as const).map((what) => {
    const chosen = choice[what]?.length ? choice[what] : offered[what];
    const choose = (names: string[]) =>
      edit({ kind: "choose", [what]: names.length === offered[what].length ? [] : names });
    return (
      offered[what].length > 1 && (
        <fieldset key={what}>
          <legend>{m.review[what]}</legend>
          {offered[what].map((name) => (
            <Check
              key={name}
              label={name}
              checked={chosen.includes(name)}
              disabled={what === "versions" ? name === "default" : chosen.length === 1 && chosen[0] === name}
              onChange={({ target }) =>
                choose(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
              }
            />
          ))}
          {what === "languages" && (
            <Check
              label={m.review.indexEach}
              checked={choice.index_per_language}
              onChange={({ target }) => edit({ kind: "choose", index_per_language: target.checked })}
            />
          )}
        </fieldset>
      )
    );
  });
}
