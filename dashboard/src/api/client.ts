import createClient from "openapi-fetch";
import { m } from "../messages";
import { token } from "../signIn";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

export class Problem extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

export const api = createClient<paths>();
api.use({
  async onRequest({ request }) {
    const bearer = await token();
    if (bearer) request.headers.set("Authorization", `Bearer ${bearer}`);
  },
});

/** The body of a good answer. Anything else is thrown as a Problem. */
export async function answer<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call.catch(() => ({ data: undefined, error: undefined }));
  if (data !== undefined) return data;
  const problem = error as Partial<Schemas["Problem"]> | undefined;
  throw new Problem(
    problem?.kind ?? "offline",
    inWords(problem?.explanation) ?? problem?.message ?? m.common.offline,
  );
}

/** An error's cause, with the advice that names no command. */
export function inWords(explanation?: Schemas["Explanation"] | null) {
  if (!explanation) return undefined;
  return explanation.advice ? `${explanation.cause} ${explanation.advice.text}` : explanation.cause;
}

/** For what a session may not have yet. */
export const orNothing = <T>(call: Promise<T>) =>
  call.catch((problem: unknown) => {
    if (problem instanceof Problem && problem.kind === "not_found") return null;
    throw problem;
  });

export const asking = <Query>(session: string, query: Query) => ({ params: { path: { session }, query } });
export const inSession = (session: string) => ({ params: { path: { session } } });
export const ofCrawler = (crawler: string) => ({ params: { path: { crawler } } });

/** Goes to our own API and nowhere else. */
export function track(screen: string, action: string) {
  const event = `crawler_factory.${screen}.${action.replace("-", "_")}`;
  api.POST("/api/telemetry", { body: { event } }).catch(() => undefined);
}
