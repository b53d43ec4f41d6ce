// The data that more than one screen needs.
import { useMutation, useMutationState, useQuery, useQueryClient } from "@tanstack/react-query";
import { go } from "../route";
import { answer, api, inSession, inWords, orNothing, Problem, type Schemas, track } from "./client";

export type Blueprint = Schemas["Summary"] & { change?: string };
export type Category = Schemas["CategorySummary"];
export type Session = Schemas["WatchedSession"];
export type Edit = Schemas["EditRequest"]["edit"];

const POLL_MS = 500;

export const useAccount = () =>
  useQuery({ queryKey: ["account"], queryFn: () => answer(api.GET("/api/account")) });

export const useSession = (session = "") =>
  useQuery({
    enabled: Boolean(session),
    queryKey: ["session", session],
    queryFn: () => answer(api.GET("/api/sessions/{session}", inSession(session))),
    refetchInterval: (query) => query.state.data?.status === "discovering" && POLL_MS,
  });

export const useBlueprint = (session: string) =>
  useQuery({
    queryKey: ["blueprint", session],
    queryFn: () => answer(api.GET("/api/sessions/{session}/blueprint", inSession(session))),
  });

/** Asked again whenever the blueprint's version changes. */
export const useStanding = (session: string, version: number) =>
  useQuery({
    enabled: version > 0,
    queryKey: ["crawlers", "standing", session, version],
    queryFn: () => answer(api.GET("/api/sessions/{session}/algolia", inSession(session))),
  });

export const useStart = () =>
  useMutation({
    mutationFn: (body: Schemas["NewSession"]) => answer(api.POST("/api/sessions", { body })),
    onSuccess: ({ session }) => go({ session }),
  });

/** Confirm, cancel, resume or replay. */
export function useSteer(session: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: ({
      verb,
      body,
    }: {
      verb: "confirm" | "cancel" | "resume" | "replay";
      body?: Schemas["Answer"];
    }) => {
      track("wizard", verb);
      return answer(api.POST(`/api/sessions/{session}/${verb}`, { ...inSession(session), body: body ?? {} }));
    },
    onSettled: () => client.invalidateQueries({ queryKey: ["session", session] }),
  });
}

/** Edits wait for each other, and each names the version on the screen. */
export function useEdit(session: string) {
  const client = useQueryClient();
  const queryKey = ["blueprint", session];
  const mutationKey = ["edit", session];
  const latest = useMutationState({ filters: { mutationKey } }).at(-1);
  const mutation = useMutation({
    mutationKey,
    scope: { id: session },
    mutationFn: (edit: Edit) => {
      const body = { made_on: client.getQueryData<Blueprint>(queryKey)?.version ?? 0, edit };
      return answer(api.POST("/api/sessions/{session}/edits", { ...inSession(session), body }));
    },
    onSuccess: (blueprint) => client.setQueryData(queryKey, blueprint),
    onError: () => client.invalidateQueries({ queryKey }),
  });
  // A later edit, from any form, makes this one's error old news.
  return { ...mutation, error: latest?.status === "error" ? mutation.error : null };
}

export const useOverview = ({ session, version }: Blueprint) =>
  useQuery({
    queryKey: ["site", session, "overview", version],
    queryFn: () => answer(api.GET("/api/sessions/{session}/overview", inSession(session))),
  });

export const useCheck = (session: string) =>
  useQuery({
    queryKey: ["site", session, "check"],
    queryFn: () => orNothing(answer(api.GET("/api/sessions/{session}/check", inSession(session)))),
  });

export const useCrawl = ({ session, version }: Blueprint, isWatched = false) =>
  useQuery({
    queryKey: ["site", session, "crawl", version],
    queryFn: () => answer(api.GET("/api/sessions/{session}/crawl", inSession(session))),
    refetchInterval: (query) => (isWatched || query.state.data?.state === "running") && POLL_MS,
  });

/** Long work on a site, after which all that is shown of it is asked for again. */
export function useWork(session: string) {
  const client = useQueryClient();
  const keys = [["site", session], ["blueprint", session], ["crawlers"]];
  return useMutation({
    mutationFn: (task: () => Promise<unknown>) => task(),
    onSettled: () => Promise.all(keys.map((queryKey) => client.invalidateQueries({ queryKey }))),
  });
}

export const crawled = (session: string, body: Schemas["CrawlRequest"]) =>
  finished(session, answer(api.POST("/api/sessions/{session}/crawls", { ...inSession(session), body })));

/** Waits for a build or a crawl to end. */
export async function finished(session: string, started: Promise<Schemas["Operation"]>) {
  let operation = await started;
  const params = { path: { session, operation: operation.id } };
  while (operation.state === "running") {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    operation = await answer(api.GET("/api/sessions/{session}/operations/{operation}", { params }));
  }
  if (operation.error) throw new Problem("refused", inWords(operation.explanation) ?? operation.error);
}

/** Waits for a session that is not on the screen to end, well or badly. */
export async function discovered(session: string) {
  while ((await answer(api.GET("/api/sessions/{session}", inSession(session)))).status === "discovering")
    await new Promise((wake) => setTimeout(wake, POLL_MS));
}
