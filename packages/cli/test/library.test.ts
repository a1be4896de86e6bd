import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/cli";
import { packFiles, zipped } from "../../../test/support/packs";
import * as library from "../dist/index.js";

const content = "policy: p\ngates: [{id: green, metric: totals.failed, max: 0}]";
const home = () => scratch({ "a.evidence": zipped(packFiles({ tests: { a: "failed" } })) });

test("`verdict` writes nothing, and equals its steps taken one by one", async () => {
  const dir = home();
  const evaluatedAt = "2026-03-01T09:00:00.000Z";
  const verdicts = await library.verdict(join(dir, "a.evidence"), { policies: [{ content }], evaluatedAt });
  expect(readdirSync(dir)).toEqual(["a.evidence"]);

  const facts = await library.loadPackFacts(join(dir, "a.evidence"));
  const [policy] = library.loadPolicies([{ content }]);
  expect([library.judge(facts, policy, undefined, { evaluatedAt })]).toEqual(verdicts);
  expect(library.combinedExitCode([library.judge(facts, policy)])).toBe(1);

  const [path] = await library.writeVerdicts(verdicts, join(dir, "out"));
  expect([path, JSON.parse(readFileSync(path, "utf8"))]).toEqual([
    join(dir, "out", library.verdictFileName(verdicts[0])),
    verdicts[0],
  ]);
});

test("a policy with an error throws, with its problems", async () => {
  const policies = [{ content: content.replace("failed", "faild"), path: "p.yaml" }];
  const error = await library.verdict(join(home(), "a.evidence"), { policies }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.PolicyUsageError);
  expect(error.problems).toMatchObject([
    { source: "p.yaml", diagnostics: [{ code: "policy.unknown_metric", line: 2 }] },
  ]);
  expect(() => library.loadCatalog("catalog: x")).toThrow("has no `version`");
});
