// A generated project with a change of three functions: our `mutate` check, and Stryker on the same lines.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { BIN, commit, write } from "./project";
import type { Contender } from "./race";

const MODULES = 20;

const RUNNERS = {
  vitest: {
    packages: ["vitest@4", "@vitest/coverage-v8@4"],
    type: "module",
    exported: () => "export ",
    head: (path: string) => `import { expect, test } from "vitest";\nimport * as part from "${path}";`,
    run: "npx vitest run --coverage.enabled --coverage.reporter=lcovonly --coverage.reportsDirectory=.evidence/c",
  },
  jest: {
    packages: ["jest@30"],
    type: "commonjs",
    exported: (name: string) => `exports.${name} = `,
    head: (path: string) => `const part = require("${path}");`,
    run: "npx jest --coverage --coverageReporters=lcovonly --coverageDirectory=.evidence/c",
  },
};

/** Each is a function and its tests, which miss its boundaries as most do. */
const PARTS = [
  (name: string) => [
    `function ${name}(order) {
  if (order.items.length === 0) return { cost: 0, carrier: "none" };
  const weight = order.items.reduce((sum, item) => sum + item.grams * item.count, 0);
  if (order.total >= 50 && weight < 20000) return { cost: 0, carrier: "post" };
  const carrier = weight > 5000 ? "freight" : "post";
  return { cost: 4 + Math.ceil(weight / 1000), carrier };
}`,
    `test("${name}", () => {
  const of = (total, grams) => part.${name}({ total, items: grams ? [{ grams, count: 2 }] : [] });
  expect(of(9, 0)).toEqual({ cost: 0, carrier: "none" });
  expect(of(80, 100)).toEqual({ cost: 0, carrier: "post" });
  expect(of(9, 4000)).toEqual({ cost: 12, carrier: "freight" });
});`,
  ],
  (name: string) => [
    `function ${name}(text) {
  const fields = {};
  for (const pair of text.split("&")) {
    const [key, value = ""] = pair.split("=");
    if (!/^[a-z]+$/.test(key)) throw new Error(\`bad key \${key}\`);
    fields[key] = value.trim().toLowerCase();
  }
  return fields;
}`,
    `test("${name}", () => {
  expect(part.${name}("a=X&b")).toEqual({ a: "x", b: "" });
  expect(() => part.${name}("1=x")).toThrow("bad key");
});`,
  ],
  (name: string) => [
    `function ${name}(users, { active = true, limit = 10 } = {}) {
  const wanted = users.filter((user) => user.active === active);
  wanted.sort((a, b) => b.score - a.score);
  const names = wanted.map((user) => user.nick || user.name);
  return names.slice(0, limit);
}`,
    `test("${name}", () => {
  const users = [1, 3, 2].map((score) => ({ name: "u" + score, score, active: score > 1 }));
  expect(part.${name}(users)).toEqual(["u3", "u2"]);
});`,
  ],
];

/** `reused` runs the tests and tries no mutant, so that `ours` less `reused` is the time of the mutants alone. */
export function mutatedProject(
  cwd: string,
  node: string,
  runner: keyof typeof RUNNERS,
): [ours: Contender, reused: Contender, stryker: Contender] {
  const { packages, type, exported, head, run } = RUNNERS[runner];
  const env = { ...process.env, CI: undefined, PATH: dirname(node) + delimiter + process.env.PATH };
  /** Gives the lines that it wrote, as Stryker takes them. */
  function add(module: number, part: number, name: string): string {
    const [code, tests] = PARTS[part]?.(name) ?? [];
    const path = `src/part${module}.js`;
    const length = () => readFileSync(join(cwd, path), "utf8").split("\n").length;
    const first = length();
    appendFileSync(join(cwd, path), `${exported(name)}${code};\n`);
    appendFileSync(join(cwd, `test/part${module}.test.js`), `${tests}\n`);
    return `${path}:${first}-${length() - 1}`;
  }

  write(cwd, ".gitignore", "node_modules\n.stryker-tmp");
  write(cwd, "package.json", JSON.stringify({ type, jest: {} }));
  const stryker = ["@stryker-mutator/core@10", `@stryker-mutator/${runner}-runner@10`];
  execFileSync("npm", ["install", "--save-dev", "--ignore-scripts", ...packages, ...stryker], {
    cwd,
    env,
    stdio: "pipe",
  });
  for (let module = 0; module < MODULES; module++) {
    write(cwd, `src/part${module}.js`, `// Part ${module}.\n`);
    write(cwd, `test/part${module}.test.js`, `${head(`../src/part${module}.js`)}\n`);
    for (const part of PARTS.keys()) add(module, part, `old${part}`);
  }
  const checks = [
    { id: "test", run, reports: ".evidence/c/lcov.info" },
    { id: "mutants", mutate: { check: "test", budget: "10m" } },
  ];
  write(cwd, "evidence.checks.yaml", JSON.stringify({ checks }));
  commit(cwd, ".");
  const lines = [add(0, 0, "ship"), add(0, 1, "parse"), add(1, 2, "best")];

  const args = [BIN, "run", "--base", "main"];
  return [
    {
      args,
      before: () => rmSync(join(cwd, ".git/evidence/mutants.json"), { force: true }),
      check: (output) => assert.match(output, /^mutants: pass in .*: [1-9]\d* killed, [1-9] survived$/m),
    },
    { args, check: (output) => assert.match(output, /results reused/) },
    {
      program: node,
      env: { PATH: env.PATH },
      args: [
        "node_modules/.bin/stryker",
        "run",
        `--testRunner=${runner}`,
        "--reporters=clear-text",
        `--mutate=${lines}`,
      ],
      check: (output) => assert.match(output, /\[Survived\].*All files/s),
    },
  ];
}
