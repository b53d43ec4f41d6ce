import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { CrawlerList } from "./crawlers/CrawlerList";
import { m } from "./messages";
import { useRoute } from "./route";
import { canSignOut, signIn, signOut } from "./signIn";
import { Site } from "./site/Site";
import "./styles.css";
import "./site/site.css";
import { Banner, Link } from "./ui/parts";
import { Wizard } from "./wizard/Wizard";
import { Workspace } from "./workspace/Workspace";

// The API is often on this very machine, so it is asked even when the browser thinks that it is offline.
const always = { retry: false, networkMode: "always" } as const;
const client = new QueryClient({ defaultOptions: { queries: always, mutations: always } });

function App() {
  const route = useRoute();
  return (
    <QueryClientProvider client={client}>
      <header className="top">
        <Link to={{}}>
          <img src="/icon.svg" alt="" width="20" /> {m.product}
        </Link>
        {canSignOut() && (
          <button className="ghost" onClick={signOut}>
            {m.signOut}
          </button>
        )}
      </header>
      {route.site ? (
        <Site session={route.site} route={route} />
      ) : route.crawler ? (
        <Workspace id={route.crawler} page={route.page} />
      ) : (
        <CrawlerList />
      )}
      {(route.new || route.session) && <Wizard route={route} />}
    </QueryClientProvider>
  );
}

const root = createRoot(document.getElementById("root") as HTMLElement);
signIn().then(
  (isIn) => isIn && root.render(<App />),
  (error: Error) => root.render(<Banner tone="bad">{error.message}</Banner>),
);
