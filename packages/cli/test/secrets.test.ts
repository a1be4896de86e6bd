import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { TOKEN as FORGE_TOKEN, forge } from "../../../test/support/forge";
import { git, repository } from "../../../test/support/git";
import { packFiles, sha256 } from "../../../test/support/packs";
import { checkedOut, keyFiles, sealed } from "../../../test/support/proof";
import { junit } from "../../../test/support/reports";
import { BOTH, EVERY_OUTPUT, leaksIn, PASSWORD, SECRET_ENV, TOKEN } from "../../../test/support/secrets";
import { importReports, loadPackFacts, verdict, verify } from "../src/index";

const FORMS = {
  plain: (secret) => secret,
  url: (secret) => `https://shop.test/?next=${encodeURIComponent(`/a?key=${secret}`)}`,
  basic: (secret) => `Authorization: Basic ${btoa(`ci:${secret}`)}`,
  cut: (secret) => `${secret.slice(0, secret === TOKEN ? 20 : 9)}…`,
  long: (secret) => `${"x ".repeat(2040)}${secret}`,
};

const reportOf = (text) => `<testsuite name="s">
<testcase classname="c ${text}" name="n ${text}" file="f ${text}"><failure message="m ${text}">at ${text}</failure>
<system-out>${text}\n[[ATTACHMENT|note.txt]]</system-out></testcase>
<testcase name="later"><skipped message="s ${text}"/></testcase></testsuite>`;

describe.each(["verdict", "run"])("nothing that %s writes holds a secret that is in every place", (command) => {
  test.each(Object.entries(FORMS))("in the form %s", async (_, form) => {
    const pullRequest = await forge("github");
    for (const text of [TOKEN, PASSWORD].map(form)) {
      const files = { "j.xml": reportOf(text), "note.txt": text, "a.log": text, log: text };
      const [cwd, out] = [checkedOut(scratch({ ...files, ...keyFiles("ci") })), scratch()];
      const flags = ["-o", out, "--trace", "--sign", "ci.key", "--history", join(out, "h"), "--record", "--comment"];
      const own = {
        verdict: ["j.xml", "--exit-code", "1", "--attach", "a.log", "--pack", join(out, "run.evidence")],
        run: ["--reports", "r.xml", "--", "sh", "-c", "cp j.xml r.xml; cat log; exit 1"],
      }[command];
      const args = [command, ...flags, "--title", text, ...EVERY_OUTPUT(out), ...own];
      const { code, ...streams } = await evidence(args, { cwd, env: { ...SECRET_ENV, ...pullRequest.env } });
      expect([code, leaksIn(out, { ...streams, comment: pullRequest.comments[0].body })]).toEqual([1, []]);
    }
  });
});

test("masking changes no test's result or identity", async () => {
  const tests = { [`logs in with ${PASSWORD}`]: "failed", [`logs in with ${TOKEN}`]: "passed" };
  const policy =
    "{policy: p, gates: [{id: new, metric: changes.new_failures, max: 0}, {id: gone, metric: changes.removed, max: 0}]}";
  const cwd = scratch({ "j.xml": junit(tests), "p.yaml": policy });
  await evidence(["import", "j.xml", "--exit-code", "1", "-o", "before.evidence"], { cwd });
  const flags = ["--exit-code", "1", "--retries", "merge", "--baseline", "before.evidence", "--pack", "now.evidence"];
  expect((await evidence(["verdict", "j.xml", "-p", "p.yaml", ...flags], { cwd, env: SECRET_ENV })).code).toBe(0);
  const { tests: kept } = await loadPackFacts(join(cwd, "now.evidence"));
  expect(kept.map(({ name, status }) => `${name}: ${status}`).sort()).toEqual([
    "logs in with ***: failed",
    "logs in with ***: passed",
  ]);
});

describe("someone else's pack", () => {
  const source = `sign in with ${BOTH}\n`;
  const pack = (run_id) => ({
    run: { run_id, title: BOTH },
    tests: {
      [run_id]: {
        status: "failed",
        name: BOTH,
        definition: { path: "test.md", sha256: `sha256:${sha256(source)}` },
        steps: [{ id: "go", ordinal: 1, status: "failed", actual: BOTH }],
      },
    },
    files: { [`tests/${run_id}/test.md`]: source, [`tests/${run_id}/logs/out.log`]: BOTH },
  });
  const project = () =>
    checkedOut(scratch({ "a.evidence": sealed(pack("a")), "b.evidence": sealed(pack("b")), ...keyFiles("ci") }));

  test("is not rewritten, nothing repeats its secrets, and its verdict replays where they are not known", async () => {
    const [cwd, out] = [project(), scratch()];
    const before = readFileSync(join(cwd, "a.evidence"));
    const flags = [
      "-o",
      out,
      "--trace",
      "--sign",
      "ci.key",
      "--history",
      join(out, "h"),
      "--record",
      ...EVERY_OUTPUT(out),
    ];
    const { code, ...streams } = await evidence(["verdict", "a.evidence", ...flags], { cwd, env: SECRET_ENV });
    expect([code, leaksIn(out, streams), readFileSync(join(cwd, "a.evidence"))]).toEqual([1, [], before]);
    for (const [file, ...key] of [["verdict.json"], ["trace.jsonl"], ["receipt.json", "--key", "ci.pub"]]) {
      const { stdout } = await evidence(["verify", join(out, `default.${file}`), "--pack", "a.evidence", ...key], {
        cwd,
      });
      expect(stdout).toMatch(/^ok +replay.*^not checked +wording +secrets were masked/ms);
    }
  });

  test("does not let a masked verdict change its result", async () => {
    const cwd = project();
    await evidence(["verdict", "a.evidence"], { cwd });
    const verdict = JSON.parse(readFileSync(join(cwd, "default.verdict.json")));
    const gates = verdict.gates.map((gate) => ({ ...gate, status: "pass" }));
    writeFiles(cwd, {
      "v.json": JSON.stringify({ ...verdict, gates, failed_gates: [], result: "pass", exit_code: 0 }),
    });
    expect([verdict.masked, (await evidence(["verify", "v.json", "--pack", "a.evidence"], { cwd })).code]).toEqual([
      true,
      3,
    ]);
  });

  test.each([
    [1, "verdict a.evidence b.evidence -o OUT --pack OUT/all.evidence"],
    [0, "merge a.evidence b.evidence --run-id all -o OUT/all.evidence"],
    [0, "merge a.evidence b.evidence --run-id all --finalize -o OUT/all.evidence"],
  ])("is masked in a merge, which is valid: %s, %s", async (exit, line) => {
    const [cwd, out] = [project(), scratch()];
    const { code, ...streams } = await evidence(line.replaceAll("OUT", out).split(" "), { cwd, env: SECRET_ENV });
    expect([code, leaksIn(out, streams)]).toEqual([exit, []]);
    expect((await evidence(["validate", join(out, "all.evidence")])).code).toBe(0);
  });

  test("is not quoted by `validate`", async () => {
    const cwd = scratch(packFiles({ tests: { a: { status: TOKEN } } }));
    const { code, ...streams } = await evidence(["validate", cwd, "--json"]);
    expect([code, leaksIn(scratch(), streams)]).toEqual([1, []]);
  });
});

test("the forge's token and the signing key reach no check, review or fixer, and a review's diff is masked", async () => {
  const out = scratch();
  const reply = `echo '{"verdict": "accept", "confidence": "high"}'`;
  const checks = [
    { id: "unit", run: `env > ${out}/check && test -e fixed` },
    { id: "review", review: { command: `(env; cat) > ${out}/review; ${reply}` } },
  ];
  const cwd = repository({ "evidence.checks.yaml": JSON.stringify({ checks }) });
  writeFiles(cwd, { "a.js": `login("${TOKEN}");\n` });
  const key = keyFiles("ci")["ci.key"];
  const env = {
    GITHUB_TOKEN: FORGE_TOKEN,
    REMOTE: `https://${FORGE_TOKEN}@forge`,
    KEY: key,
    OWN_TOKEN: "for-the-tests",
  };
  const flags = [
    "--base",
    git(cwd, "rev-parse", "HEAD"),
    "--sign",
    "env:KEY",
    "--fix",
    `env > ${out}/fixer; touch fixed`,
  ];
  expect((await evidence(["run", ...flags], { cwd, env })).code).toBe(0);
  const seen = ["check", "review", "fixer"].map((name) => readFileSync(join(out, name), "utf8"));
  for (const text of seen)
    expect([FORGE_TOKEN, "PRIVATE KEY", "for-the-tests"].map((part) => text.includes(part))).toEqual([
      false,
      false,
      true,
    ]);
  expect(seen[1]).toContain('+login("***");');
});

test("an exit-code file's name is masked in its check's id", async () => {
  const [cwd, out] = [
    scratch({ [`r/${PASSWORD}/j.xml`]: junit({ a: "passed" }), [`r/${PASSWORD}/exit-code`]: "0" }),
    scratch(),
  ];
  const args = ["verdict", "r", "-o", out, "--pack", join(out, "run.evidence"), ...EVERY_OUTPUT(out)];
  const { code, ...streams } = await evidence(args, { cwd, env: SECRET_ENV });
  expect([code, leaksIn(out, streams)]).toEqual([0, []]);
});

test("the library's errors are masked", async () => {
  const cwd = scratch({ "j.xml": junit({ a: "passed" }) });
  const content = `{policy: p, gates: [{id: a, metric: ${TOKEN}, max: 0}]}`;
  const missing = join(cwd, TOKEN);
  const calls = [verdict(join(cwd, "j.xml"), { policy: { content } }), importReports(missing), verify(missing)];
  for (const { reason } of await Promise.allSettled(calls)) {
    expect(reason.message).toContain("***");
    expect(inspect(reason, { depth: null })).not.toContain(TOKEN);
  }
});
