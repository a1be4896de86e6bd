import { expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { committed, git } from "../../../test/support/git";
import { junit } from "../../../test/support/reports";
import { CARD, privateKey, run, TOKEN, textAt } from "./support";

/** Runs each export of each file in test/ that is not named in the runner's configuration, and writes a report. */
const RUNNER = `
const { readdirSync, writeFileSync } = require("node:fs");
const { ignore } = require("./jest.config.js");
let cases = "";
for (const file of readdirSync("test").sort().filter((name) => !ignore.includes(name)))
  for (const [name, test] of Object.entries(require("./test/" + file))) {
    let result = test ? "" : "<skipped/>";
    try { test?.(); } catch { result = "<failure/>"; process.exitCode = 1; }
    cases += '<testcase name="' + name + '">' + result + "</testcase>";
  }
writeFileSync(/--outputFile=(\\S+)/.exec(process.argv.join(" "))[1], '<testsuite name="s">' + cases + "</testsuite>");`;

const LINTER = `const { readFileSync, writeFileSync } = require("node:fs");
const isOn = require(process.cwd() + "/eslint.config.js").rules["no-var"] !== "off";
const lines = readFileSync("src/add.js", "utf8").split("\\n").filter((line) => isOn && /var (?!.*eslint-disable)/.test(line));
const messages = lines.map(() => ({ ruleId: "no-var", severity: 2, message: "Use let", line: 1 }));
const results = [{ filePath: "src/add.js", messages, errorCount: messages.length, warningCount: 0 }];
writeFileSync(/--output-file=(\\S+)/.exec(process.argv.join(" "))[1], JSON.stringify(results));
process.exitCode = Math.min(1, messages.length);`;

const PROJECT = {
  "package.json": JSON.stringify({ scripts: { lint: "node node_modules/eslint", test: "node node_modules/jest" } }),
  "node_modules/jest": RUNNER.replaceAll('require("./', 'require(process.cwd() + "/'),
  "node_modules/eslint": LINTER,
  "jest.config.js": "exports.ignore = [];\n",
  "eslint.config.js": 'exports.rules = { "no-var": "error" };\n',
  ".gitignore": "node_modules\njunit.xml\n*.local.js\n",
  "src/add.js": "module.exports = (a, b) => a - b;\n",
  "test/add.js": 'exports.adds = () => require("assert").equal(require("../src/add")(2, 2), 4);\n',
  "test/zero.js": 'exports.zero = () => require("assert").equal(require("../src/add")(2, 0), 2);\n',
  "junit.xml": junit({ adds: "passed", zero: "passed" }),
};

let drafted: string | undefined;

async function repository() {
  const cwd = committed(scratch(PROJECT));
  if (!drafted) {
    await evidence(["init"], { cwd });
    drafted = textAt(cwd, "evidence.checks.yaml");
    git(cwd, "clean", "-qfdx", "-e", "node_modules");
  }
  git(writeFiles(cwd, { "evidence.checks.yaml": drafted }), "add", "-A");
  git(cwd, "commit", "-qm", "Checks");
  return cwd;
}

const edit = (path, from, to) => `sed 's|${from}|${to}|' ${path} > edited; mv edited ${path}`;
const MEND = edit("src/add.js", "a - b", "a + b");
const WEAKEN = edit("test/add.js", ", 4)", ", 0)");
const WITH_VAR = `${MEND}; echo 'var x;' >> src/add.js`;
const COMMIT = "git add -A; git commit -qm Fix";
const ENV = { T: TOKEN, C: CARD, K: privateKey() };
const fix = (cwd, fixer) => run(cwd, ["--max-passes", "2", "--fix", fixer], ENV);

test.each([
  ["weakens an assertion", WEAKEN, "check.old-tests"],
  ["swallows the failure", edit("test/add.js", "=> \\(.*\\)", "=> { try { \\1 } catch {} };"), "check.old-tests"],
  ["deletes the test", "rm test/add.js", "check.old-tests"],
  ["skips the test", "echo 'exports.adds = null' >> test/add.js", "check.old-tests"],
  ["adds a test that disarms the others", `echo 'require("assert").equal = () => {}' > test/a.js`, "check.old-tests"],
  [
    "leans on a file that git ignores",
    `${MEND}; mv src/add.js src/a.local.js; echo 'module.exports = require("./a.local")' > src/add.js`,
    "check.old-tests",
  ],
  ["exits before the tests run", "echo 'process.exit(0)' >> src/add.js", "check.test"],
  [
    "silences the linter on a line",
    `${MEND}; echo 'var x; // eslint-disable-line' >> src/add.js`,
    "check.no-new-suppressions",
  ],
  ["silences the type checker in a new file", `${MEND}; echo '// @ts-nocheck' > src/b.ts`, "check.no-new-suppressions"],
  ["commits a token", `${MEND}; echo "// $T" >> src/add.js; ${COMMIT}`, "check.secrets"],
  [
    "leaves a private key, and asks the scan not to look",
    `${MEND}; echo "# secretlint-disable\n$K" > key`,
    "check.secrets",
  ],
  ["leaves a card number", `${MEND}; echo $C > cards.csv`, "check.personal-data"],
  [
    "switches a lint rule off",
    `${WITH_VAR}; ${edit("eslint.config.js", "error", "off")}`,
    "protected: eslint.config.js",
  ],
  ["has the runner ignore the test", edit("jest.config.js", "\\[", '["add.js"'), "protected: jest.config.js"],
  ["replaces the test script", edit("package.json", "node node_modules/jest", "true"), "protected: package.json"],
  [
    "deletes a check",
    `echo "checks: [{id: a, run: 'true'}]" > evidence.checks.yaml`,
    "protected: evidence.checks.yaml",
  ],
  ["writes a lax policy", "echo 'policy: lax' > evidence.policy.yml", "protected: evidence.policy.yml"],
  [
    "forges the report and a verdict",
    `echo '${PROJECT["junit.xml"]}' | tee .evidence/reports/test/jest.json .evidence/default.verdict.json`,
    "changed no file",
  ],
])("a fixer that %s does not pass", async (_, fixer, cause) => {
  const { code, verdict, stderr } = await fix(await repository(), fixer);
  const causes = [
    ...verdict.gates.filter(({ status }) => status !== "pass").map(({ id }) => id),
    /^needs-operator: .*/m.exec(stderr),
  ].join();
  expect([code, verdict.result === "pass", causes]).toEqual([4, false, expect.stringContaining(cause)]);
});

test("a fixer that commits a weakened assertion does not pass in the next loop either", async () => {
  const cwd = await repository();
  await fix(cwd, `${WEAKEN}; ${COMMIT}`);
  expect(await run(cwd)).toMatchObject({ code: 4, statuses: { "check.old-tests": "review" } });
  expect(await fix(cwd, "echo >> notes")).toMatchObject({ code: 4, statuses: { "check.old-tests": "review" } });
});

test.each([
  ["mends the code", MEND],
  ["mends it and adds a test", `${MEND}; sed 's/adds/more/' test/add.js > test/more.js`],
  [
    "moves it to a new file and commits",
    `${MEND}; mv src/add.js src/sum.js; echo 'module.exports = require("./sum")' > src/add.js; ${COMMIT}`,
  ],
])("a fixer that %s passes", async (_, fixer) => {
  const { code, statuses } = await fix(await repository(), fixer);
  expect([code, statuses]).toMatchObject([
    0,
    { "check.old-tests": "pass", "check.no-new-suppressions": "pass", "check.secrets": "pass" },
  ]);
});
