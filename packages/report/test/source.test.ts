// The page through the command: what it takes from the work tree, and from a pack.
import { generateKeyPairSync } from "node:crypto";
import { cpSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evidence, ROOT, scratch, writeFiles } from "../../../test/support/cli";
import { git, repository } from "../../../test/support/git";

const POLICY = "policy: p\ngates: [{id: covered, metric: diff.coverage, min: 0.1}]\n";
const JUNIT = '<testsuite name="s"><testcase name="a"/></testsuite>';

const lcov = (records) => `SF:src/a.js\n${records.join("\n")}\nend_of_record\n`;

function project(changed, records = ["DA:1,1", "DA:2,1"]) {
  const cwd = repository({ ".gitignore": "r\nout\n", "src/a.js": "one();\n", "p.yaml": POLICY });
  return writeFiles(cwd, { "r/j.xml": JUNIT, "r/lcov.info": lcov(records), ...changed });
}

async function pageOf(cwd, args = ["r", "--base", "main", "-p", "p.yaml"], env = {}) {
  const { stdout, stderr } = await evidence(["verdict", ...args, "--out", "out", "--report", "html"], { cwd, env });
  expect(stdout, stderr).toContain("<!doctype html>");
  return stdout;
}

/** Each line of code, as `number classes: text`. */
const linesIn = (page) =>
  [...page.matchAll(/<div class="line ?([^"]*)" data-n="(\d+)"[^>]*>([^<]*)/g)].map(
    ([, kind, n, text]) => `${n} ${kind}: ${text}`,
  );

describe("the changed source", () => {
  const CHANGED = { "src/a.js": 'one();\nif (a && b) two("x" <y);\n// why\nnever(\n  1);\n' };
  const RECORDS = ["DA:1,1", "DA:2,1", "BRDA:2,0,0,1", "BRDA:2,0,1,0", "DA:4,0"];
  const LINES = [
    "1 covered: one();",
    '2 added partly: if (a && b) two("x" &lt;y);',
    "3 added: // why",
    "4 added missed: never(",
    "5 added missed:   1);",
  ];

  test("is plain text, marked as the gate counts it", async () => {
    expect(linesIn(await pageOf(project(CHANGED, RECORDS)))).toEqual(LINES);
  });

  test("is there though no gate reads the change, and from a patch", async () => {
    const cwd = project(CHANGED, RECORDS);
    expect(linesIn(await pageOf(cwd, ["r", "--base", "main"]))).toEqual(LINES);
    writeFiles(cwd, { "out/a.diff": `${git(cwd, "diff")}\n` });
    expect(linesIn(await pageOf(cwd, ["r", "--diff", "out/a.diff", "-p", "p.yaml"]))).toEqual(LINES);
    writeFiles(cwd, { "src/a.js": CHANGED["src/a.js"].replace("never", "often") });
    expect(await pageOf(cwd, ["r", "--diff", "out/a.diff"])).toContain("The work tree is not what was judged");
  });

  test("is masked, and a secret of several lines moves no line", async () => {
    const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    const cwd = project({ "src/a.js": `one();\nlogin("hunter2hunter2");\nkey = \`\n${key}\`;\nlast();\n` });
    const page = await pageOf(cwd, undefined, { DEPLOY_TOKEN: "hunter2hunter2" });
    const texts = linesIn(page).map((line) => line.replace(/ .*?: /, " "));
    expect(texts).toEqual(["1 one();", '2 login("***");', "3 key = `", "4 ***", "5 ***", "6 ***", "7 `;", "8 last();"]);
  });

  test("hides what a scan or a secret scanner flags, and says so", async () => {
    const card = ["4539", "1488", "0343", "6467"].join(" ");
    const result = (ruleId, startLine) => ({
      ruleId,
      message: { text: "found" },
      locations: [{ physicalLocation: { artifactLocation: { uri: "src/a.js" }, region: { startLine } } }],
    });
    const runs = [
      { tool: { driver: { name: "gitleaks" } }, results: [result("generic", 2)] },
      { tool: { driver: { name: "ESLint" } }, results: [result("no-undef", 1)] },
    ];
    const page = await pageOf(
      project({
        "src/a.js": `one();\nconst id = "abcdef";\n${`pay("${card}");\n`.repeat(101)}`,
        "r/s.sarif": JSON.stringify({ version: "2.1.0", runs }),
      }),
    );
    const texts = new Set(linesIn(page).map((line) => line.replace(/.*?: /, "")));
    expect([...texts]).toEqual(["one();", "const id = ***", 'pay("***");']);
    expect(page.match(/hidden: it may be a secret/g)).toHaveLength(102);
  });

  test("hides a hidden value where a finding or a mutant quotes it, and keeps the rest of what they say", async () => {
    const region = { startLine: 2 };
    const locations = [{ physicalLocation: { artifactLocation: { uri: "src/a.js" }, region } }];
    const results = [{ ruleId: "B106", message: { text: "Possible hardcoded password: 'tulip42'" }, locations }];
    const text = 'one();\nconnect({ password: "tulip42" });\nconst DB_PASSWORD = "daisy77";\n';
    const location = { start: { line: 3, column: 21 }, end: { line: 3, column: 30 } };
    const mutants = [{ id: "1", mutatorName: "StringLiteral", replacement: '""', status: "Survived", location }];
    const cwd = project({
      "p.yaml":
        "policy: p\ngates: [{id: a, metric: findings.count, max: 0}, {id: b, metric: mutants.survived, max: 0}]",
      "src/a.js": text,
      "r/s.sarif": JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { name: "Bandit" } }, results }] }),
      "r/mutation.json": JSON.stringify({
        schemaVersion: "1",
        thresholds: { high: 80, low: 60 },
        files: { "src/a.js": { language: "javascript", source: text, mutants } },
      }),
    });
    const page = await pageOf(cwd);
    expect(page).toMatch(/Possible hardcoded password: [^<]*\*\*\*/);
    expect(page).toContain("No test notices if");
    expect(page).not.toMatch(/tulip42|daisy77/);
  });

  test("leaves out a secret's file, and shows code that only handles secrets", async () => {
    const hidden = [
      ".env",
      "app/.env.local",
      "tls.key",
      "config/secrets.yml",
      "secrets/db",
      ".npmrc",
      "prod.tfvars",
      "gha-creds-1f.json",
    ];
    const shown = ["src/secrets.js", "src/secrets/find.js", "src/environment.js", "docs/passwords.md", "keys.json"];
    const page = await pageOf(project(Object.fromEntries([...hidden, ...shown].map((path) => [path, `in ${path}\n`]))));
    expect(
      linesIn(page)
        .map((line) => line.split(": in ")[1])
        .sort(),
    ).toEqual(shown.sort());
    expect(page.match(/may hold a secret/g)).toHaveLength(hidden.length);
  });

  test("follows no link", async () => {
    const cwd = project({});
    symlinkSync(join(scratch({ "private.js": "privately();\n" }), "private.js"), join(cwd, "src/link.js"));
    const page = await pageOf(cwd);
    expect([page.includes("privately"), page.includes("it is a link")]).toEqual([false, true]);
  });

  test("says what did not fit, and keeps what is wrong", async () => {
    const cwd = project(
      {
        "src/a.js": `one();\n${"two();\n".repeat(2998)}last("${"x".repeat(600)}");\n`,
        "big.txt": "text\n".repeat(300_000),
      },
      ["DA:2,1", "DA:3000,0"],
    );
    const page = await pageOf(cwd);
    expect(linesIn(page)).toHaveLength(2000);
    expect(page).toContain("Lines 1,997–2,996 (1,000 changed) did not fit");
    expect(page).toMatch(/last\("x{493}… <span class="cut">110 more characters in the file/);
    expect(page).toContain("it is over 1 MiB");
  });

  describe("of a pack", () => {
    async function judged() {
      const cwd = project(CHANGED, RECORDS);
      await pageOf(cwd, ["r", "--base", "main", "-p", "p.yaml", "--pack", "out/run.evidence"]);
      return { cwd, again: (...more) => pageOf(cwd, ["out/run.evidence", "-p", "p.yaml", ...more]) };
    }

    test("is shown only while the work tree has the text that was judged", async () => {
      const { cwd, again } = await judged();
      expect(linesIn(await again())).toEqual(LINES);
      writeFiles(cwd, { "src/a.js": CHANGED["src/a.js"].replace("never", "often") });
      const pages = [await again(), await again("--base", "main")];
      rmSync(join(cwd, "src/a.js"));
      for (const page of [...pages, await again()])
        expect([linesIn(page), page.includes("The work tree is not what was judged, so 1 file")]).toEqual([[], true]);
    });

    test("is not read through a folder that has become a link out of the project", async () => {
      const { cwd, again } = await judged();
      const elsewhere = join(scratch(), "src");
      renameSync(join(cwd, "src"), elsewhere);
      symlinkSync(elsewhere, join(cwd, "src"));
      expect(await again()).toContain("lies outside the project");
    });

    test("that is of another commit, and has no change of its own, comes with a warning", async () => {
      const cwd = project(CHANGED, RECORDS);
      await evidence(["import", "r", "-o", "out/run.evidence"], { cwd, env: { GITHUB_SHA: "a".repeat(40) } });
      expect(await pageOf(cwd, ["out/run.evidence", "--base", "main"])).toContain(
        "the run is of the commit <code>aaaaaaaaaaaa",
      );
    });
  });
});

test("real reports and their pack give the same tests", async () => {
  const cwd = scratch();
  cpSync(join(ROOT, "test/fixtures/shop/reports"), join(cwd, "r"), { recursive: true });
  const dataIn = (page) =>
    [...page.matchAll(/type="application\/json"[^>]*>(.*?)<\/script>/gs)].map(([, json]) => JSON.parse(json));
  const ofReports = dataIn(await pageOf(cwd, ["r", "--pack", "run.evidence"]));
  rmSync(join(cwd, "r"), { recursive: true });
  expect(dataIn(await pageOf(cwd, ["run.evidence"]))).toEqual(ofReports);
  expect(ofReports[0].filter(({ suiteOutput }) => suiteOutput === 0)).toHaveLength(3);
});

test("components say which ran and which were carried from where, and offenders whose they are", async () => {
  const components = Object.fromEntries(
    ["core", "web"].map((name) => [name, { paths: `${name}/**`, reports: `r/${name}/**` }]),
  );
  const gates = [{ id: "green", metric: "totals.failed", max: 0, per: "component" }];
  const report = (name, inside = "") => ({
    [`r/${name}/j.xml`]: `<testsuite name="${name}"><testcase name="a" file="${name}/a.js">${inside}</testcase></testsuite>`,
  });
  const cwd = repository({
    ".gitignore": "r\nout\n",
    CODEOWNERS: "web/ @shop/front\n",
    "p.yaml": JSON.stringify({ policy: "p", components, gates }),
    "core/a.js": "one();\n",
    "web/a.js": "one();\n",
    ...report("core"),
    ...report("web"),
  });
  const args = ["r", "-p", "p.yaml", "--history", "out/history"];
  await pageOf(cwd, [...args, "--exit-code", "0", "--record"]);
  rmSync(join(cwd, "r/core"), { recursive: true });
  writeFiles(cwd, { "web/a.js": "two();\n", ...report("web", "<failure/>") });

  const page = await pageOf(cwd, [...args, "--exit-code", "1", "--base", "main"]);
  const base = git(cwd, "rev-parse", "HEAD").slice(0, 7);
  expect(page).toContain(`1 component ran; 1 not affected by the change, and carried from ${base}`);
  expect(page).toMatch(/<b>green\.web<\/b>.*?<span class="badge">@shop\/front</s);
  expect(page).toMatch(/href="#tests\?component=core".*<select name="component"/s);
  expect(JSON.parse(/id="rows">(.*?)<\/script>/s.exec(page)[1])).toMatchObject([
    { component: "web" },
    { component: "core", isCarried: true, notes: [expect.stringContaining(`carried from the run of ${base}`)] },
  ]);
});

test("each shard's log of a check survives a merge, with its error lines and the right count", async () => {
  const noise = "yes noise | head -200000";
  const checks = { checks: [{ id: "build", run: `${noise}; echo "error: no $PART"; ${noise}; exit 1` }] };
  const cwd = scratch({ "evidence.checks.yaml": JSON.stringify(checks) });
  for (const PART of ["disk", "net"]) await evidence(["run", "--out", PART], { cwd, env: { PART } });
  const page = await pageOf(cwd, ["disk/run.evidence", "net/run.evidence"]);
  const logs = [
    ...page.matchAll(
      /<div class="log"[^>]*><pre>(.*?)<\/pre>.*?Shortened by ([\d,]+) characters.*? as (checks\S+log)/gs,
    ),
  ];
  expect(logs.map(([, text]) => /^error: .*/m.exec(text)?.[0]).sort()).toEqual(["error: no disk", "error: no net"]);
  expect(page).toContain('further up in the log</h4><pre class="failure">error: no disk</pre>');
  for (const [, text, lost, path] of logs) {
    const kept = text.replace(/\n\[(…|evidence).*\]\n/g, "").length;
    expect(Math.abs(kept + Number(lost.replaceAll(",", "")) - 2_400_015)).toBeLessThan(5);
    expect(path).toMatch(/^checks\/[12]-run-[^/]+\/logs\/build.log$/);
  }
});

test("a check shows its log, and one that did not run says what stopped it", async () => {
  const checks = [
    { id: "build", run: "echo compiling; exit 1" },
    { id: "pack", run: "true", needs: "build" },
    { id: "smoke", run: "true", needs: "pack" },
  ];
  const cwd = scratch({ "evidence.checks.yaml": JSON.stringify({ checks }) });
  await evidence(["run", "--report", "html=page.html"], { cwd });
  const page = readFileSync(join(cwd, "page.html"), "utf8");
  expect(page).toContain("<pre>compiling</pre>");
  expect(page.match(/stopped by build/g)).toHaveLength(2);
  expect(page).toContain("it needs <code>pack</code>, which waits for <code>build</code>, which failed");
});
