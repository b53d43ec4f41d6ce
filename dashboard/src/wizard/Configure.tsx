// Step 3: each category's index, fields and test, then what a build would do.
import * as Tabs from "@radix-ui/react-tabs";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { answer, api, inSession, track } from "../api/client";
import { type Blueprint, finished, useAccount, useEdit } from "../api/queries";
import { m } from "../messages";
import { go, type Route } from "../route";
import { Search } from "../site/Search";
import { Failure, Field, Form, Link, Pill } from "../ui/parts";
import { Refused } from "../ui/Refused";
import { CategoryTabs } from "./CategoryTabs";
import { Checks, useChecks } from "./Checks";
import { ExtractorTest } from "./ExtractorTest";
import { Fields } from "./Fields";
import { Step } from "./Step";

export function Configure({ blueprint, route }: { blueprint: Blueprint; route: Route }) {
  const { session, version } = blueprint;
  const words = m.configure;
  const selected = blueprint.categories.filter((each) => each.selected);
  const category = selected.find(({ key }) => key === route.category) ?? selected[0];
  const unready = selected.find(({ lacks }) => lacks.length);
  const ready = selected.filter(({ lacks }) => !lacks.length).length;
  const isConnected = Boolean(useAccount().data?.app_id);
  const checks = useChecks(blueprint, isConnected);
  const isBlocked = checks.data?.findings.some(({ level }) => level === "blocker");
  const edit = useEdit(session);
  const client = useQueryClient();
  const toLastStep = () => go({ session, step: "build" });
  const build = useMutation({
    mutationFn: () => {
      track("configure", "build");
      const body = { kind: "build" as const, blueprint_version: version };
      return finished(
        session,
        answer(api.POST("/api/sessions/{session}/builds", { ...inSession(session), body })),
      );
    },
    onSuccess: toLastStep,
    onSettled: () => client.invalidateQueries({ queryKey: ["crawlers"] }),
  });
  const foot = (
    <>
      <button className="ghost" onClick={() => go({ session })}>
        {m.common.back}
      </button>
      <span className="grow" />
      {unready && unready !== category && (
        <Link to={{ ...route, category: unready.key }}>{words.finish(unready.name)}</Link>
      )}
      {isConnected && checks.isPending && <span className="quiet">{words.checking}</span>}
      {isConnected && isBlocked && ready === selected.length && (
        <Link to={{ ...route, tab: "checks" }}>{words.blocked}</Link>
      )}
      <button
        className="primary"
        disabled={
          !category ||
          ready < selected.length ||
          build.isPending ||
          (isConnected && (isBlocked || checks.isPending))
        }
        onClick={isConnected ? () => build.mutate() : toLastStep}
      >
        {build.isPending ? words.building : isConnected ? words.build : words.withoutAccount}
      </button>
    </>
  );
  return (
    <Step title={words.title(selected.length)} foot={foot}>
      <p role="status" className="quiet">
        {words.readiness(ready, selected.length)}
      </p>
      <Failure error={build.error ?? edit.error} />
      <Refused session={session} />
      <div className="two-columns">
        <nav className="rail" aria-label={words.categories}>
          {selected.map(({ key, name, lacks, url_count }) => (
            <Link
              key={key}
              to={{ ...route, category: key }}
              aria-current={key === category?.key ? "page" : undefined}
            >
              <span className="grow">
                {name} <small className="line quiet">{m.common.urls(url_count)}</small>
              </span>
              <Pill tone={lacks.length ? "warn" : "good"}>
                {lacks.length ? words.incomplete : words.ready}
              </Pill>
            </Link>
          ))}
        </nav>
        {category && (
          <Tabs.Root
            className="stack"
            value={route.tab ?? "index"}
            onValueChange={(tab) => go({ ...route, tab })}
          >
            <CategoryTabs category={category} edit={edit.mutate} tabs={words.tabs} />
            <Tabs.Content value="index">
              <Form
                key={category.key}
                className="stack"
                submit={(value) =>
                  edit.mutate({ kind: "index", category: category.key, name: value("name") })
                }
              >
                <Field
                  name="name"
                  label={words.tabs.index}
                  defaultValue={category.index_name}
                  pattern="[a-z0-9_\-]{1,64}"
                  required
                />
                <p className="hint">{words.indexHint}</p>
                <div>
                  <button>{m.common.save}</button>
                </div>
              </Form>
            </Tabs.Content>
            <Tabs.Content value="fields">
              <Fields session={session} category={category} />
            </Tabs.Content>
            <Tabs.Content value="test">
              <ExtractorTest key={category.key} session={session} category={category} />
            </Tabs.Content>
            <Tabs.Content value="checks">
              <Checks session={session} checks={checks} />
            </Tabs.Content>
            <Tabs.Content value="search">
              <Search blueprint={blueprint} />
            </Tabs.Content>
          </Tabs.Root>
        )}
      </div>
    </Step>
  );
}
