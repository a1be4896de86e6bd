// A project whose results follow from its files, as real ones do: from a component's own, those that it needs, and the lock file.
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { evidence, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { junit, lcov, sarif } from "../../../test/support/reports";

const GATES = [
  { metric: "totals.failed", max: 0 },
  { metric: "totals.tests", min: 6 },
  { metric: "totals.failed", max: 0, per: "component" },
  { metric: "changes.new_failures", max: 0 },
  { metric: "changes.removed", max: 0, per: "component" },
  { metric: "coverage.lines", versus: "baseline", min: 0 },
  { metric: "coverage.lines", versus: "baseline", min: 0, per: "component" },
  { metric: "diff.uncovered_lines", max: 0, allow_empty: true },
  { metric: "findings.count", max: 1 },
  { metric: "findings.new", max: 0, per: "component" },
  { metric: "reports.count", min: 1 },
  { metric: "failures.count", max: 0 },
  { expr: "totals == run.totals" },
].map((gate, index) => ({ id: `g${index}`, ...gate }));

const nameOf = (index) => `c${index}`;
const sourceOf = (index) => `c${index}/main.js`;

/** The component and all that it needs. Each needs only earlier ones, so there is no circle. */
const closureOf = (graph, index) => [...new Set([index, ...graph[index].flatMap((one) => closureOf(graph, one))])];

function reportsOf(graph, files, index) {
  const reached = closureOf(graph, index);
  const dice = createHash("sha256")
    .update([index, files.lock, ...reached.map((one) => files[sourceOf(one)])].join())
    .digest();
  // Every component has tests of the same names, and its tests run the code of those that it needs.
  const tests = ["a", "b", "c"]
    .slice(0, 2 + (dice[0] % 2))
    .map((name, at) => [name, dice[at + 1] < 30 ? "failed" : "passed"]);
  const hits = reached.map((one) => [sourceOf(one), { 1: dice[8 + one] % 2, 2: dice[16 + one] % 2 }]);
  return {
    [`r/${nameOf(index)}/junit.xml`]: junit(tests),
    [`r/${nameOf(index)}/lcov.info`]: lcov(Object.fromEntries(hits)),
    [`r/${nameOf(index)}/lint.sarif`]: sarif({ lint: dice[4] < 80 ? [["rule", sourceOf(index), 2]] : [] }),
    [`r/${nameOf(index)}/exit-code`]: String(Number(tests.some(([, status]) => status === "failed"))),
  };
}

const graphs = fc
  .array(fc.uniqueArray(fc.nat(4), { maxLength: 2 }), { minLength: 2, maxLength: 5 })
  .map((needs) => needs.map((own, index) => own.filter((one) => one < index)));
const changes = fc.record({
  touched: fc.uniqueArray(fc.constantFrom(0, 1, 2, 3, 4, 1, 2, 3, 4, "README.md", "README.md", "lock"), {
    maxLength: 2,
  }),
  /** Those that run although they need not, and perhaps one that should and does not. */
  extra: fc.uniqueArray(fc.nat(4), { maxLength: 1 }),
  lost: fc.option(fc.nat(4), { freq: 2 }),
});

test("carrying gives what the whole run gives, gate by gate, or errors for a component that had to run", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(graphs, fc.array(changes, { minLength: 2, maxLength: 2 }), async (graph, steps) => {
    const all = [...graph.keys()];
    const components = all.map((index) => [
      nameOf(index),
      { paths: nameOf(index), reports: `r/${nameOf(index)}`, depends_on: graph[index].map(nameOf) },
    ]);
    const files = {
      ".gitignore": "r/\n*.json\n*.superseded\n",
      "evidence.policy.yaml": JSON.stringify({ policy: "p", components: Object.fromEntries(components), gates: GATES }),
      "README.md": "",
      lock: "",
      ...Object.fromEntries(all.map((index) => [sourceOf(index), "a();\nb();\n"])),
    };
    const cwd = repository(files);
    async function judged(ran, ...flags) {
      rmSync(join(cwd, "r"), { recursive: true, force: true });
      for (const index of ran) writeFiles(cwd, reportsOf(graph, files, index));
      const { stdout, stderr } = await evidence(["verdict", "r", "--json", ...flags], { cwd });
      return JSON.parse(stdout)[0] ?? expect.fail(stderr);
    }
    await judged(all, "--record");

    for (const [turn, { touched, extra, lost }] of steps.entries()) {
      const base = git(cwd, "rev-parse", "HEAD");
      const paths = touched
        .map((one) => (typeof one === "number" ? sourceOf(one) : one))
        .filter((path) => path in files);
      for (const path of paths) files[path] = `a(${turn});\nb();\n`;
      commit(cwd, files);
      const affected = all.filter(
        (index) => paths.includes("lock") || closureOf(graph, index).some((one) => paths.includes(sourceOf(one))),
      );
      const ran = all.filter((index) => index !== lost && (affected.includes(index) || extra.includes(index)));

      const whole = await judged(all, "--base", base);
      const partial = await judged(ran, "--base", base, "--record");
      if (affected.includes(lost)) {
        seen.add("missing");
        expect(partial.error).toMatchObject({ code: "verdict.component_missing" });
        return;
      }
      const ofPolicy = ({ gates }) => gates.filter(({ id }) => !id.startsWith("check."));
      expect(ofPolicy(partial)).toEqual(ofPolicy(whole));
      expect(partial.result).toBe(whole.result);
      expect(partial.components.carried?.components ?? []).toEqual(all.filter((one) => !ran.includes(one)).map(nameOf));
      if (partial.components.carried) seen.add(`${partial.result} ${turn}`);
    }
  });
  await fc.assert(property, { seed: 26, numRuns: 12, endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining(["missing", "fail 0", "fail 1", expect.stringMatching(/^pass/)]));
});
