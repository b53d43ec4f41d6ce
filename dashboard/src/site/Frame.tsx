// The page itself. The sandbox allows no script, and its own policy no request; we listen from outside.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { answer, api, asking } from "../api/client";
import { m } from "../messages";

type Props = {
  session: string;
  url: string;
  html: string;
  element?: number;
  point: (element: number) => void;
};

const HOVER =
  "[data-element]:hover:not(:has([data-element]:hover)) { outline: 2px dashed #1f45d8 !important; cursor: crosshair !important }";
// Where the site's style sheets are on another host, an icon would fill the frame.
const SMALL_ICONS = ":where(svg:not([width])) { width: 1.5em; height: 1.5em }";

export function Frame({ session, url, html, element, point }: Props) {
  const [inside, setInside] = useState<Document | null>(null);
  const css = useQuery({
    queryKey: ["styles", session, url],
    queryFn: () => answer(api.GET("/api/sessions/{session}/page-styles", asking(session, { url }))),
  }).data?.css;
  useStyle(inside, SMALL_ICONS + (css ?? ""));
  useStyle(inside, `${HOVER} [data-element="${element}"] { outline: 3px solid #1f45d8 !important }`);
  useEffect(() => {
    const clicked = (event: Event) => {
      event.preventDefault();
      const number = (event.target as Element).closest("[data-element]")?.getAttribute("data-element");
      if (number) point(Number(number));
    };
    inside?.addEventListener("click", clicked);
    return () => inside?.removeEventListener("click", clicked);
  }, [inside, point]);
  return (
    <iframe
      title={m.site.page.frame}
      sandbox="allow-same-origin"
      srcDoc={html}
      onLoad={({ currentTarget }) => setInside(currentTarget.contentDocument)}
    />
  );
}

function useStyle(inside: Document | null, textContent: string) {
  useEffect(() => {
    const style = inside?.head.appendChild(Object.assign(inside.createElement("style"), { textContent }));
    return () => style?.remove();
  }, [inside, textContent]);
}
