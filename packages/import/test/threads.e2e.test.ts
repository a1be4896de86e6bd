import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtEvidence } from "../../../test/support/cli";
import { leaksIn, PASSWORD, SECRET_ENV } from "../../../test/support/secrets";
import { SAMPLES } from "./samples";
import { junit, project } from "./support";

const importing = (cwd, threads) =>
  builtEvidence(["import", "r", "-o", `out/${threads}.evidence`], {
    cwd,
    env: { ...SECRET_ENV, SOURCE_DATE_EPOCH: "1772355600", EVIDENCE_THREADS: `${threads}`, NODE_DEBUG: "evidence" },
  });

test("the pack has the same bytes, and no secret, on any number of threads", async () => {
  const cwd = project({
    "r/0.xml": junit(`<testcase name="logs in with ${PASSWORD}"><system-out>${PASSWORD}</system-out></testcase>`),
    ...Object.fromEntries(
      Object.entries(SAMPLES)
        .filter(([name]) => !name.endsWith("-result.json"))
        .map(([name, text]) => [`r/${name}`, text]),
    ),
    "r/allure/1-result.json": { uuid: "1", name: PASSWORD, status: "passed", attachments: [{ source: "page.xml" }] },
    "r/allure/page.xml": "<cut",
  });
  const [alone, shared] = [await importing(cwd, 1), await importing(cwd, 3)];
  expect([alone.code, shared.code]).toEqual([0, 0]);
  expect(alone.stderr).not.toContain("a thread");
  expect(shared.stderr).toContain("a thread read batch 0");
  expect(readFileSync(join(cwd, "out/3.evidence"))).toEqual(readFileSync(join(cwd, "out/1.evidence")));
  expect(leaksIn(join(cwd, "out"))).toEqual([]);
});

test("of several cut files the first is named, and the threads that are still at work end quietly", async () => {
  const many = '<testcase name="a"/>'.repeat(20_000);
  const cwd = project({ "r/a.xml": "<testsuite>\n<", "r/b.xml": "<testsuite>", "r/c.xml": junit(many) });
  const { code, stderr } = await importing(cwd, 3);
  const said = stderr.replace(/^EVIDENCE .*\n/gm, "");
  expect([code, said]).toEqual([2, expect.stringMatching(/^error: r\/a.xml:2: it is cut.*\n +hint: .*\n$/)]);
});
