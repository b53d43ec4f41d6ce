// Where we are is all in the address, so that a reload brings back any screen.
import { useSyncExternalStore } from "react";

export type Route = Partial<
  Record<
    "new" | "url" | "site" | "path" | "session" | "step" | "category" | "tab" | "crawler" | "page",
    string
  >
>;

export const ALGOLIA_CRAWLERS = "https://dashboard.algolia.com/crawler";

export const linkTo = (route: Route) => `/?${new URLSearchParams(route)}`.replace(/\?$/, "");

export function go(route: Route) {
  history.pushState(null, "", linkTo(route));
  dispatchEvent(new PopStateEvent("popstate"));
}

function subscribe(notify: () => void) {
  addEventListener("popstate", notify);
  return () => removeEventListener("popstate", notify);
}

export function useRoute(): Route {
  return Object.fromEntries(new URLSearchParams(useSyncExternalStore(subscribe, () => location.search)));
}
