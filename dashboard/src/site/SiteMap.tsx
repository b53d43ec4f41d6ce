// The sections under one path, by size, and coloured by category.
import { useQuery } from "@tanstack/react-query";
import { answer, api, asking } from "../api/client";
import { m, number } from "../messages";
import { Link, Loaded } from "../ui/parts";
import type { SiteProps } from "./Site";

const COLOURS = [
  "#3b63e6",
  "#12a06b",
  "#e08a00",
  "#c2439b",
  "#0f9fb5",
  "#8458d8",
  "#d1503a",
  "#7c9a12",
  "#9c6b45",
  "#4d7f99",
];

export function SiteMap({ blueprint, route }: SiteProps) {
  const { session, version, categories } = blueprint;
  const words = m.site.map;
  const query = { path: route.path ?? new URL(blueprint.site).pathname };
  const map = useQuery({
    queryKey: ["site", session, "sections", version, query],
    queryFn: () => answer(api.GET("/api/sessions/{session}/sections", asking(session, query))),
  });
  const selected = categories.filter((each) => each.selected).map(({ key }) => key);
  const paint = (key: string) =>
    selected.includes(key) ? { background: COLOURS[selected.indexOf(key) % COLOURS.length] } : undefined;
  const nameOf = (key: string) => {
    const category = categories.find((each) => each.key === key);
    if (!category) return key === "(copies)" ? words.copies : words.nobody;
    return category.selected ? category.name : words.leftOut(category.name, category.content_type);
  };
  return (
    <Loaded query={map}>
      {({ path, sections, is_estimated }) => {
        const largest = Math.max(...sections.map(({ count }) => count));
        const steps = path.split("/").slice(0, -1);
        return (
          <div className="card stack">
            <nav className="row wrap" aria-label={words.title}>
              {steps.map((step, place) => (
                <Link key={place} to={{ site: session, path: `${steps.slice(0, place + 1).join("/")}/` }}>
                  {place ? `${step}/` : words.title}
                </Link>
              ))}
              <span className="grow" />
              <Link to={{ site: session, page: "pages", path }}>{words.seePages}</Link>
            </nav>
            {sections.map(({ path: inner, count, categories: parts }) => (
              <div key={inner} className="section-bar">
                <Link
                  className="cut"
                  to={inner ? { site: session, path: inner } : { site: session, page: "pages", path }}
                >
                  {inner?.slice(path.length) ?? words.single}
                </Link>
                <span className="bar" role="img" aria-label={Object.keys(parts).map(nameOf).join(", ")}>
                  {Object.entries(parts).map(([key, size]) => (
                    <i
                      key={key}
                      title={`${nameOf(key)}: ${number(size)}`}
                      style={{ width: `${(100 * size) / largest}%`, ...paint(key) }}
                    />
                  ))}
                </span>
                <span className="count">{is_estimated ? words.about(count) : number(count)}</span>
              </div>
            ))}
            <ul className="legend">
              {[...new Set(sections.flatMap((each) => Object.keys(each.categories)))].map((key) => (
                <li key={key}>
                  <i style={paint(key)} /> {nameOf(key)}
                </li>
              ))}
            </ul>
          </div>
        );
      }}
    </Loaded>
  );
}
