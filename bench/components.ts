// A monorepo with a recorded base and one changed component, judged with components and with none.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import type { Verdict } from "@evidence/core";
import { BIN, commit, write } from "./project";
import type { Contender } from "./race";
import { casesOf, suiteXml } from "./workloads";

const [COMPONENTS, TESTS_EACH, FILES_EACH, LINES] = [500, 200, 10, 40];

const GATES = [
  { metric: "totals.tests", min: 1 },
  { metric: "changes.new_failures", max: 0 },
  { metric: "changes.lost", max: 0 },
  { metric: "coverage.lines", versus: "baseline", min: 0 },
  { metric: "diff.uncovered_lines", max: 0 },
].map((gate, index) => ({ id: `gate-${index}`, ...gate }));

/** With every component's reports, with those of the changed one alone, and with no components. */
export function monorepo(cwd: string, node: string): [whole: Contender, partial: Contender, none: Contender] {
  const cases = casesOf(COMPONENTS * TESTS_EACH);
  const names = Array.from({ length: COMPONENTS }, (_, index) => `p${index}`);
  const hits = Array.from({ length: LINES }, (_, line) => `DA:${line + 1},${line % 5 === 4 ? 0 : 1}\n`).join("");
  for (const [index, name] of names.entries()) {
    const files = Array.from({ length: FILES_EACH }, (_, file) => `packages/${name}/src/f${file}.js`);
    for (const file of files) write(cwd, file, "work();\n".repeat(LINES));
    write(cwd, `r/${name}/junit.xml`, suiteXml(cases.slice(index * TESTS_EACH, (index + 1) * TESTS_EACH)));
    write(cwd, `r/${name}/lcov.info`, files.map((file) => `SF:${file}\n${hits}end_of_record\n`).join(""));
  }
  const components = names.map((name, index) => [
    name,
    { paths: `packages/${name}/**`, reports: `r/${name}/**`, depends_on: index > 0 ? [names[index >> 1]] : [] },
  ]);
  const forEach = GATES.map((gate) => ({ ...gate, id: `${gate.id}-each`, per: "component" }));
  write(
    cwd,
    "with.yaml",
    JSON.stringify({ policy: "with", components: Object.fromEntries(components), gates: [...GATES, ...forEach] }),
  );
  write(cwd, "none.yaml", JSON.stringify({ policy: "none", gates: GATES }));
  write(cwd, ".gitignore", "r/\n*.json\n*.superseded\n");
  commit(cwd, ".");

  const argsFor = (policy: string, input: string) => [
    BIN,
    "verdict",
    input,
    "--exit-code",
    "1",
    "-p",
    `${policy}.yaml`,
    "--history",
    "git",
    "--job",
    policy,
    "--json",
  ];
  for (const policy of ["with", "none"])
    spawnSync(node, [...argsFor(policy, "r"), "--record"], { cwd, stdio: "ignore" });
  const changed = names.at(-1);
  write(cwd, `packages/${changed}/src/f0.js`, `other();\n${"work();\n".repeat(LINES - 1)}`);
  commit(cwd, "packages");

  const contender = (policy: string, input: string, carried: number): Contender => ({
    args: [...argsFor(policy, input), "--base", "HEAD~1"],
    check(output) {
      const [verdict]: Verdict[] = JSON.parse(output);
      const found = [verdict?.result, verdict?.gates[0]?.actual, verdict?.components?.carried?.components.length ?? 0];
      assert.deepEqual(found, ["pass", cases.length, carried]);
    },
  });
  return [contender("with", "r", 0), contender("with", `r/${changed}`, COMPONENTS - 1), contender("none", "r", 0)];
}
