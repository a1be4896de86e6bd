// The page of a pull request to the shop in ../fixtures/, for the browser test and for the manual's screenshot.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SHOP = join(import.meta.dirname, "../fixtures/shop");

const POLICY = `policy: merge
gates:
  - { id: no-regressions, metric: changes.new_failures, max: 0 }
  - { id: changes-covered, metric: diff.coverage, min: 0.8 }
  - { id: branches, metric: coverage.branches, min: 0.75, severity: warning }
  - { id: secure, metric: findings.errors, max: 0, severity: warning }
  - { id: few-skips, expr: "totals.skipped * 100 < totals.tests", severity: warning }
  - { id: nothing-deleted, metric: changes.removed, max: 0 }
  - { id: quick, metric: tests.duration_ms.p95, max: 2000 }
waivers:
  - { tests: "*pays by bank*", reason: The bank's sandbox is down, until: 2027-03-31, link: "https://tracker.example/12" }
  - { tests: "*findsAGift*", reason: Gifts move to the new database, until: 2026-12-31 }
`;

/** As PIT words them. These alone were not made by a real tool. */
const mutation = (line: number, status: string, description: string) =>
  `<mutation status="${status}"><sourceFile>Shipping.java</sourceFile><mutatedClass>shop.Shipping</mutatedClass><mutatedMethod>cost</mutatedMethod>
<lineNumber>${line}</lineNumber><description>${description}</description></mutation>`;
const MUTATIONS = [
  mutation(11, "KILLED", "negated conditional"),
  mutation(15, "NO_COVERAGE", "Replaced integer addition with subtraction"),
];

/** Fills the empty folder `cwd`, and gives the path of the page. */
export async function shopPage(cwd: string, evidence: (args: string[]) => Promise<unknown>): Promise<string> {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Tester", "-c", "user.email=tester@example.com", ...args], { cwd, env });
  const copy = (from: string, to = from) => cpSync(join(SHOP, from), join(cwd, to), { recursive: true });
  const judge = (...args: string[]) =>
    evidence(["verdict", ...args, "--history", "out/history", "--label", "{runner}", "--out", "out"]);

  for (const folder of ["project", "base"]) copy(folder, ".");
  for (const folder of ["reports", "base-reports"]) copy(folder);
  writeFileSync(join(cwd, "reports/mutations.xml"), `<mutations>${MUTATIONS.join("")}</mutations>`);
  writeFileSync(join(cwd, ".gitignore"), "*reports\nout\n");
  writeFileSync(join(cwd, "merge.policy.yaml"), POLICY);
  git("init", "-qb", "main");
  git("add", "-A");
  for (const message of ["Open the shop", "Tidy up"]) {
    git("commit", "--allow-empty", "-qm", message);
    await judge("base-reports", "--exit-code", "0", "--record");
  }
  git("switch", "-qc", "remote-shipping");
  copy("project", ".");
  git("commit", "-qam", "Ship to remote countries");
  const title = ["--title", "Ship to remote countries", "--at", "2027-01-04T09:20:00Z"];
  await judge(
    "reports",
    "--exit-code",
    "1",
    "--base",
    "main",
    "-p",
    "merge.policy.yaml",
    ...title,
    "--report",
    "html=out/page.html",
  );
  return join(cwd, "out/page.html");
}
