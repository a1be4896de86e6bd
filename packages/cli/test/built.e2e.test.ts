// The built command, in a process of its own. The other tests call its source in process.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, builtEvidence, evidence, ROOT, scratch, spawned, writeFiles } from "../../../test/support/cli";
import { packFiles } from "../../../test/support/packs";
import { sealed } from "../../../test/support/proof";
import { lcov } from "../../../test/support/reports";

/** For each command: its arguments in a copy of examples/, its exit code, and a part of what it prints. */
const CALLS = {
  verdict: ["failing-reports --report html=a.html", 1, "FAIL"],
  run: ["-- node --version", 0, "PASS"],
  init: ["", 0, "evidence.policy.yaml"],
  hook: ["claude", 0, "not a JSON object"],
  history: ["history", 0, "runs"],
  comment: ["--help", 0, "--comment-file"],
  ci: ["--help", 0, "prepare"],
  metrics: ["reports", 0, "coverage.lines"],
  lint: ["release.policy.yaml --catalog shop.catalog.yaml", 0, "no problems"],
  import: ["reports -o new.evidence", 0, "new.evidence"],
  validate: ["a.evidence --json", 0, '"valid": true'],
  finalize: ["live.evidence", 0, "live.evidence"],
  merge: ["a.evidence checkout.evidence --run-id all -o all.evidence", 0, "all.evidence"],
  index: ["live.evidence", 0, "2 pages written"],
  test: ["golden/release.golden.yaml", 0, "as expected"],
  backtest: ["failing-reports -p golden/stricter.yaml --against golden/release.yaml", 0, "0 flips"],
  compare: ["golden/release.yaml golden/stricter.yaml --smt", 0, "(check-sat)"],
  verify: ["default.verdict.json --pack a.evidence", 0, "AUTHENTIC"],
  keygen: ["-o ci", 0, "ci.pub"],
};

test("every command that the help lists is called here", async () => {
  const { stdout } = await builtEvidence(["--help"]);
  const names = [.../Commands:\n(.*?)\n\n/s.exec(stdout)[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(Object.keys(CALLS).sort()).toEqual(names.sort());
});

test.each(Object.entries(CALLS))("evidence %s", async (name, [line, code, printed]) => {
  const cwd = scratch({ "a.evidence": sealed() });
  cpSync(join(ROOT, "examples"), cwd, { recursive: true });
  writeFiles(join(cwd, "live.evidence"), packFiles({ run: { status: "running" } }));
  await evidence(["verdict", "a.evidence"], { cwd });
  const ended = await builtEvidence(`${name} ${line}`.trim().split(" "), { cwd });
  expect(ended, ended.stderr).toMatchObject({ code, stdout: expect.stringContaining(printed) });
});

test("a patch is read from standard input", async () => {
  const cwd = scratch({ "lcov.info": lcov({ "a.js": { 1: 0, 2: 0 } }), "a.js": "b();\nc();\n" });
  const input = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-a();\n+b();\n";
  const { stdout } = await builtEvidence(["metrics", "lcov.info", "--diff", "-"], { cwd, input });
  expect(stdout).toMatch(/diff\.uncovered_lines +count +source +1\b/);
});

test("long JSON survives a slow pipe, and a closed one does not change the exit code", async () => {
  const gates = Array.from({ length: 2000 }, (_, index) => ({ id: `g${index}`, metric: "totals.tests", min: 2 }));
  const cwd = scratch({ "a.evidence": sealed(), "p.yaml": JSON.stringify({ policy: "p", gates }) });
  const piped = (reader) =>
    spawned("bash", ["-o", "pipefail", "-c", `node "${BIN}" verdict a.evidence -p p.yaml --json | ${reader}`], {
      cwd,
    });
  expect(JSON.parse((await piped("(sleep 1; cat)")).stdout)[0].gates).toHaveLength(2000);
  expect(await piped("head -c 1")).toMatchObject({ code: 1, stderr: "" });
});

test("a bug of ours exits 70", async () => {
  const cwd = scratch({
    "a.evidence": sealed(),
    "bug.cjs": "Date.prototype.toISOString = () => { throw new TypeError('planted'); };",
  });
  const { code, stderr } = await spawned(process.execPath, ["--require", "./bug.cjs", BIN, "verdict", "a.evidence"], {
    cwd,
  });
  expect([code, stderr]).toEqual([70, expect.stringContaining("internal error: planted")]);
});
