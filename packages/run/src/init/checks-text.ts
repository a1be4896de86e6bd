// The checks file that `evidence init` writes.

import { posix } from "node:path";
import { pathFrom, type Repository, selector } from "@evidence/host";
import type { Project } from "../toolchains/project";
import type { Protected } from "../toolchains/toolchain";
import type { Component } from "./components";
import type { Draft, Drafted } from "./draft";
import { needsOf } from "./needs";
import { asGlob } from "./packages";
import { protectionOf } from "./protect";
import { EMPTY_LIST, type Value, yamlLines } from "./yaml";

/** For a runner that can run only some tests. */
const [RETRY, REPEAT_NEW] = [2, 5];

/** More reports than this in one folder are shards, which a glob will go on matching. */
const MOST_NAMED = 3;

/** The keys that link a check to the others, and to its component. */
type Links = (check: Drafted) => { component: string | undefined; needs: string[] };

/** @param more what else to protect. @param mutates whether the policy has gates on mutants. */
export function checksText(
  draft: Draft,
  components: readonly Component[],
  project: Project,
  repository: Repository,
  more: Protected[],
  mutates: boolean,
): string {
  const { toolchains, checks } = draft;
  const needs = needsOf(checks);
  const names = new Map<unknown, string>(
    components.flatMap(({ name, packages }) => packages.map((one) => [one, name])),
  );
  const links: Links = (check) => ({ component: names.get(check.package), needs: needs.get(check) ?? [] });
  const hasGit = repository.top() !== undefined;
  const commands = checks.map((check) => {
    const { id, role, run, reports, coverage, tool } = check;
    return {
      id,
      component: links(check).component,
      run,
      reports: globsOf([reports, coverage ?? []].flat()),
      failure_codes: tool?.failureCodes?.length === 0 ? EMPTY_LIST : tool?.failureCodes,
      retry: tool?.only && RETRY,
      repeat_new: hasGit ? tool?.only && REPEAT_NEW : undefined,
      old_failure: role === "check" && reports.length === 0 ? "review" : undefined,
      needs: links(check).needs,
    };
  });
  const onChange = () => [
    ...oldTests(draft, project, links),
    ...changeChecks(draft, project),
    ...(mutates ? mutateChecks(draft, links) : []),
  ];
  const sections: Record<string, Value>[] = [
    {
      "#": "`evidence run` makes these checks, seals what happened and judges it.",
      checks: [...commands, ...(hasGit ? onChange() : [])],
    },
    {
      "#": "A change to one of these needs review, and a fixer may not make it.",
      protect: protectionOf(draft, project, pathFrom(project.cwd, repository.atTop().cwd), more),
    },
  ];
  const install = toolchains.flatMap(({ install }) => install?.(project) ?? []).join(" && ");
  if (install) sections.push({ "#": "For a baseline, if the base has other dependencies.", install });
  return `${sections.map((section) => yamlLines(section).join("\n")).join("\n\n")}\n`;
}

/** A browser's tests are too slow to run for each mutant, and may reach a server that runs the work tree. */
const mutateChecks = ({ checks }: Draft, links: Links): Value[] =>
  checks
    .filter(({ role, tool }) => role === "test" && tool?.id !== "playwright")
    .map((check, index) => ({
      "#":
        index === 0
          ? "Makes the changed lines wrong, to see whether a test notices. If it cannot, it only warns."
          : undefined,
      id: `mutants-${check.id}`.replace(/^mutants-test\b/, "mutants"),
      component: links(check).component,
      mutate: { check: check.id },
      severity: "warning",
    }));

function oldTests({ toolchains, checks }: Draft, project: Project, links: Links): Value[] {
  const written = checks.flatMap((check) => {
    if (check.role !== "test") return [];
    const { package: one } = check;
    const kinds = one ? [one.toolchain] : toolchains;
    const withTests = [...new Set(kinds.flatMap(({ tests, inlineTests = [] }) => [...tests, ...inlineTests]))];
    const used = withTests.filter((glob) => project.at(one?.folder ?? ".").matches(glob));
    const id = `old-${check.id.replace(/^test\b/, "tests")}`;
    const { run, reports } = check.plain?.(id) ?? { run: check.run, reports: [] };
    const globs = (reports.length > 0 ? withTests : used).map((glob) => posix.join(asGlob(one?.folder ?? "."), glob));
    const { component, needs } = links(check);
    const retry = check.tool?.only && RETRY;
    const old = {
      id,
      component,
      run,
      reports,
      retry,
      with_base: globs,
      severity: "review",
      needs: [...needs, check.id],
    };
    return used.length > 0 ? old : [];
  });
  const comment = "The tests as they were, so that none is rewritten unseen.";
  return written.map((check, index) => ({ "#": index === 0 ? comment : undefined, ...check }));
}

/** These search the lines that the change adds. */
function changeChecks({ toolchains }: Draft, project: Project): Value[] {
  const tests = [...new Set(toolchains.flatMap(({ tests }) => tests))];
  const extensions = toolchains.flatMap(({ extensions }) => extensions);
  const sources = `**/*.${extensions.length > 1 ? `{${extensions}}` : extensions}`;
  const suppressions = {
    "#": "What switches off a lint rule, the type checker, coverage or other tests.",
    id: "no-new-suppressions",
    absent: {
      files: sources,
      pattern: toolchains.flatMap(({ suppressions }) => suppressions).join("|"),
      lines: "new",
    },
    severity: "review",
  };
  const code = [sources, ...[...tests, "**/*.{config,conf,setup}.*"].map((glob) => `!${glob}`)];
  const testDetection = {
    "#": "Code that asks whether a test is running it may do something else for users.",
    id: "no-test-detection",
    absent: { files: code, pattern: toolchains.flatMap(({ testDetection }) => testDetection).join("|"), lines: "new" },
    severity: "review",
  };
  return [
    ...(project.matches(sources) ? [suppressions] : []),
    ...(project.files().some(selector(code)) ? [testDetection] : []),
    { "#": "In the lines that the change adds.", id: "secrets", scan: "secrets" },
    { id: "personal-data", scan: "pii", allow: tests, severity: "review" },
  ];
}

function globsOf(paths: readonly string[]): string[] {
  const globs = paths.map((path) => path.replace(/(?<=\/)[^/]*(\.\w+)$/, "*$1"));
  const isShard = (glob: string | undefined) => globs.filter((other) => other === glob).length > MOST_NAMED;
  return [...new Set(paths.map((path, index) => (isShard(globs[index]) && globs[index]) || path))];
}
