// What a release wrote, every later one must open and verify. See fixtures/released/README.md.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { materialize } from "@evidence/core";
import { FAILED, HistoryIndex, PASSED } from "@evidence/core/internal";
import { allRuns, factsOfRun, folderStore, recordRun } from "@evidence/history";
import { describe, expect, test } from "vitest";
import { evidence, ROOT, scratch } from "./support/cli";
import { reportFacts } from "./support/history";
import { linesOf } from "./support/proof";
import { junit } from "./support/reports";

describe("0.1.0", () => {
  const cwd = join(ROOT, "test/fixtures/released/0.1.0");
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const run = (line, ...more) => evidence([...line.split(" "), ...more], { cwd });
  const RELEASE = "--policy release.policy.yaml --baseline main.evidence";
  const HEAD = "--head 4edfdbdfd0f94bffbf2f69ac75606acb39b40ae1";
  const BASE = "--base db51887bfd954a7c4015716db79910b87615afef";

  describe.each([
    ["release", `--pack run.evidence ${RELEASE}`, `${HEAD} ${BASE}`, 0],
    ["pass-1/default", "--pack pass-1/run.evidence", HEAD, 1],
    ["pass-2/default", "--pack pass-2/run.evidence", "--any-commit --previous pass-1/default.receipt.json", 0],
  ])("%s", (stem, inputs, claims, exit) => {
    test.each(["verdict.json", "trace.jsonl", `receipt.json --key signer.pub ${claims}`])(
      "%s replays",
      async (file) => {
        const { code, stdout, stderr } = await run(`verify ${stem}.${file} ${inputs}`);
        expect(stdout, stderr).toMatch(/^ok +replay/m);
        expect(code).toBe(exit);
      },
    );

    test("the trace gives the verdict", () => {
      expect(materialize(linesOf(read(`${stem}.trace.jsonl`)))).toEqual(JSON.parse(read(`${stem}.verdict.json`)));
    });
  });

  test.each(["run.evidence", "pass-1/run.evidence"])("%s is valid", async (pack) => {
    expect((await run(`validate ${pack}`)).code).toBe(0);
  });

  test("the policy is sound against the catalog, and still judges the pack", async () => {
    expect((await run("lint release.policy.yaml --catalog shop.catalog.yaml")).code).toBe(0);
    const { stdout } = await run(`verdict run.evidence ${RELEASE} --at 2026-03-01T12:00:00Z --json -o`, scratch());
    const lacksExitCode = {
      result: "errored",
      exit_code: 3,
      error: expect.objectContaining({ code: "verdict.exit_code_missing" }),
    };
    expect(JSON.parse(stdout)).toEqual([
      { ...JSON.parse(read("release.verdict.json")), ...lacksExitCode, evaluator: expect.any(String) },
    ]);
  });

  test("a pass with no exit code verifies, and is said to rest on a rule that was corrected", async () => {
    const { code, stdout } = await run(`verify release.verdict.json --pack run.evidence ${RELEASE}`);
    expect(stdout).toMatch(/^not checked +exit-code +evidence 0\.1\.0 passed .* has corrected/m);
    expect(code).toBe(0);
  });

  test("reports that are now refused are said to be so by a corrected rule", async () => {
    const shards = scratch({ "junit-1.xml": junit({ a: "passed" }), "junit-3.xml": junit({ b: "passed" }) });
    const { code, stderr } = await run(`verify release.verdict.json ${RELEASE} --pack`, shards);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/junit-2\.xml is missing.*0\.1\.0.*has corrected/)]);
  });

  test("so are reports that are now read as another run", async () => {
    const verdict = JSON.parse(read("release.verdict.json"));
    const unsealed = JSON.stringify({ ...verdict, pack: { ...verdict.pack, sha256: null } });
    const dir = scratch({ "v.json": unsealed, "j.xml": junit({ a: "passed" }) });
    const { code, stdout } = await run("verify", join(dir, "v.json"), "--pack", join(dir, "j.xml"));
    expect([code, stdout]).toEqual([3, expect.stringMatching(/0\.1\.0 judged.*has corrected.*pack_mismatch/)]);
  });

  test("a pack of `run` had the exit code, and still passes", async () => {
    expect((await run("verdict pass-2/run.evidence -o", scratch())).code).toBe(0);
  });
});

describe("0.2.0", () => {
  const cwd = join(ROOT, "test/fixtures/released/0.2.0");
  const run = (line) => evidence(line.split(" "), { cwd });
  const CLAIMS = [
    "--key signer.pub --checks evidence.checks.yaml --subject subject.txt",
    "--head 25552d4f0621a202c691c477f1bab8786e531dbd --base 7c06f16772a0e873ac1ecb68d2401a36bdb65ab9",
  ].join(" ");

  test.each(["verdict.json", "trace.jsonl", `receipt.json ${CLAIMS}`])(
    "%s replays, with its history and its change",
    async (file) => {
      const { code, stdout, stderr } = await run(
        `verify merge.${file} --pack run.evidence --policy merge.policy.yaml --history history`,
      );
      expect(stdout, stderr).toMatch(/^ok +history.*\nok +change.*\nok +replay/m);
      expect(code).toBe(0);
    },
  );

  test("the pack is valid, and the history knows its flaky test", async () => {
    expect((await run("validate run.evidence")).code).toBe(0);
    expect((await run("history history")).stdout).toContain("cart > pays");
  });
});

describe("0.2.0, with labels and tests of one name", () => {
  const cwd = join(ROOT, "test/fixtures/released/0.2.0/legs");
  const run = (line, ...more) => evidence([...line.split(" "), ...more], { cwd });

  test.each(["verdict.json", "trace.jsonl", "receipt.json --key signer.pub --any-commit"])(
    "%s replays",
    async (file) => {
      const { code, stdout, stderr } = await run(
        `verify legs.${file} --pack run.evidence --policy legs.policy.yaml --history history`,
      );
      expect(stdout, stderr).toMatch(/^ok +replay/m);
      expect(code).toBe(0);
    },
  );

  test("its history pairs with reports of today, and takes a run of today", async () => {
    const folder = scratch();
    cpSync(join(cwd, "history"), folder, { recursive: true });
    const [{ commit }] = allRuns(folderStore(folder));
    const cases = [
      ["adds up", "passed", 'classname="shop" file="test/till.test.js"'],
      ["adds up", "failed", 'classname="shop" file="test/cart.test.js"'],
    ];
    const now = await reportFacts({ "linux/junit.xml": junit(cases) }, { label: "{os}" });
    const { runs } = await recordRun(folderStore(folder), now, { job: "legs", commit });
    const index = new HistoryIndex({ runs }, now);
    expect(now.tests.map((one) => [one.file, [...index.resultsOf(one)]]).sort()).toEqual([
      ["test/cart.test.js", [FAILED, PASSED, FAILED]],
      ["test/till.test.js", [FAILED, FAILED, PASSED]],
    ]);
    expect((await recordRun(folderStore(folder), factsOfRun(runs[0]), { job: "legs", commit })).isNew).toBe(false);
  });

  test("a receipt whose policy has a lookahead is authentic, and says why it is not judged again", async () => {
    const inputs = "--pack run.evidence --policy lookahead.policy.yaml";
    const receipt = await run(`verify lookahead.receipt.json --key signer.pub --any-commit ${inputs}`);
    expect(receipt.stdout, receipt.stderr).toMatch(
      /^ok +policy.*^not checked +replay +evidence 0\.2\.0 took this policy/ms,
    );
    expect(receipt.code).toBe(0);
    const verdict = await run(`verify lookahead.verdict.json ${inputs}`);
    expect(verdict.stderr).toMatch(/cannot be judged again.*\^\(\?!todo\)/s);
    expect(verdict.code).toBe(2);
  });
});

describe("0.2.0, with rules that were edited", () => {
  const cwd = join(ROOT, "test/fixtures/released/0.2.0/rules");

  test.each(["verdict.json", "trace.jsonl", "receipt.json --key signer.pub --any-commit"])(
    "%s replays",
    async (file) => {
      const line = `verify rules.${file} --pack run.evidence --policy rules.policy.yaml`;
      const { code, stdout, stderr } = await evidence(line.split(" "), { cwd });
      expect(stdout, stderr).toMatch(/^ok +replay/m);
      expect(code).toBe(1);
    },
  );
});

describe("0.2.0, with several packs as one", () => {
  const cwd = join(ROOT, "test/fixtures/released/0.2.0/shards");
  const verify = (line) => evidence(`verify ${line}`.split(" "), { cwd });
  const BASELINE = "--policy shards.policy.yaml --baseline cart.evidence --baseline pay.evidence";

  test.each([
    `shards.receipt.json --key signer.pub --any-commit --pack run.evidence ${BASELINE}`,
    `shards.trace.jsonl --pack more.evidence --pack pay.evidence ${BASELINE}`,
    "default.verdict.json --pack cart.evidence --pack pay.evidence --run-id nightly",
    "change.verdict.json --policy change.policy.yaml --pack more.evidence --pack pay.evidence --diff change.diff",
  ])("%s replays", async (line) => {
    const { code, stdout, stderr } = await verify(line);
    expect(stdout, stderr).toMatch(/^ok +replay/m);
    expect(code).toBe(0);
  });

  test("other packs are not its baseline", async () => {
    const { code, stdout } = await verify(
      `shards.verdict.json --pack run.evidence ${BASELINE.replace("cart", "more")}`,
    );
    expect(stdout).toContain("verify.baseline_mismatch");
    expect(code).toBe(3);
  });

  test("today's verdict on them replays from the packs, or from their merge if that was kept", async () => {
    const out = scratch();
    const judge = (...flags) => evidence(["verdict", "cart.evidence", "pay.evidence", "-o", out, ...flags], { cwd });
    const replay = (...packs) =>
      evidence(["verify", join(out, "default.verdict.json"), ...packs.flatMap((pack) => ["--pack", pack])], { cwd });
    await judge();
    expect((await replay("cart.evidence", "pay.evidence")).code).toBe(0);
    expect((await replay("pay.evidence", "cart.evidence")).code).toBe(3);
    await judge("--pack", join(out, "all.evidence"));
    expect((await replay(join(out, "all.evidence"))).code).toBe(0);
    expect((await replay("cart.evidence", "pay.evidence")).stdout).toContain("their merge if `--pack` kept it");
  });
});
