import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import config from "../.dependency-cruiser.js";
import { ROOT, scratch, spawned } from "./support/cli";

/** A rule, a file, and an import in that file that breaks the rule. */
const VIOLATIONS = [
  ["imports-of-core", "packages/core/src/node/a.ts", "@evidence/host"],
  ["imports-of-policy", "packages/policy/src/a.ts", "@evidence/host"],
  ["imports-of-pack", "packages/pack/src/a.ts", "@evidence/host"],
  ["imports-of-host", "packages/host/src/a.ts", "@evidence/report"],
  ["imports-of-import", "packages/import/src/a.ts", "@evidence/report"],
  ["imports-of-source", "packages/source/src/a.ts", "@evidence/host"],
  ["imports-of-report", "packages/report/src/a.ts", "@evidence/host"],
  ["imports-of-attest", "packages/attest/src/a.ts", "@evidence/report"],
  ["imports-of-history", "packages/history/src/a.ts", "@evidence/report"],
  ["imports-of-run", "packages/run/src/a.ts", "@evidence/report"],
  ["imports-of-golden", "packages/golden/src/a.ts", "@evidence/report"],
  ["imports-of-cli", "packages/cli/src/a.ts", "../../conformance/src/a"],
  ["imports-of-conformance", "packages/conformance/src/a.ts", "@evidence/host"],
  ["unlisted-package", "packages/new/src/a.ts", "@evidence/host"],
  ["entries-only", "packages/run/src/b.ts", "../../host/src/index"],
  ["entries-only", "packages/run/test/a.test.ts", "../../host/src/a"],
  ["entries-only", "test/a.test.ts", "../packages/host/src/a"],
  ["unresolved", "packages/run/src/c.ts", "@evidence/host/src/a"],
  ["core-layer-base", "packages/core/src/base/a.ts", "../cel/a"],
  ["core-layer-cel", "packages/core/src/cel/a.ts", "../read/a"],
  ["core-layer-read", "packages/core/src/read/a.ts", "../facts/a"],
  ["core-layer-facts", "packages/core/src/facts/a.ts", "../metrics/a"],
  ["core-layer-earlier-releases", "packages/core/src/earlier-releases/a.ts", "../metrics/a"],
  ["core-layer-metrics", "packages/core/src/metrics/a.ts", "../gates/a"],
  ["core-layer-gates", "packages/core/src/gates/a.ts", "../judge/a"],
  ["core-layer-judge", "packages/core/src/judge/a.ts", "../trace/a"],
  ["core-layer-trace", "packages/core/src/trace/a.ts", "../node/a"],
  ["unlisted-core-folder", "packages/core/src/new/a.ts", "../base/a"],
  ["host-layer-files", "packages/host/src/files/a.ts", "../secrets/a"],
  ["host-layer-secrets", "packages/host/src/secrets/a.ts", "../process/a"],
  ["host-layer-process", "packages/host/src/process/a.ts", "../forge/a"],
  ["host-layer-forge", "packages/host/src/forge/a.ts", "../git/a"],
  ["unlisted-host-folder", "packages/host/src/new/a.ts", "../git/a"],
  ["cli-layer-options", "packages/cli/src/options/a.ts", "../pipeline/a"],
  ["cli-layer-pipeline", "packages/cli/src/pipeline/a.ts", "../api/a"],
  ["cli-layer-agents", "packages/cli/src/agents/a.ts", "../api/a"],
  ["cli-layer-api", "packages/cli/src/api/a.ts", "../commands/a"],
  ["unlisted-cli-folder", "packages/cli/src/new/a.ts", "../api/a"],
  ["assurance-apart", "packages/run/src/d.ts", "./assurance/a"],
  ["browser-without-barrels", "packages/report/src/html/browser/a.ts", "@evidence/host"],
  ["no-cycles", "packages/host/src/b.ts", "./c"],
];

test("each rule of the structure catches an import that breaks it", async () => {
  const cwd = scratch({
    "tsconfig.base.json": readFileSync(join(ROOT, "tsconfig.base.json")),
    "packages/host/src/index.ts": "",
    "packages/host/src/c.ts": 'import "./b";',
    "packages/report/src/index.ts": "",
    "packages/cli/src/commands/a.ts": "",
    "packages/host/src/git/a.ts": "",
    "packages/run/src/assurance/a.ts": "",
    ...Object.fromEntries(VIOLATIONS.map(([, file, from]) => [file, `import type { A } from "${from}";`])),
    "packages/report/src/html/browser/a.ts": 'import { a } from "@evidence/host";',
  });
  const cruiser = join(ROOT, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const args = ["packages", "test", "--config", join(ROOT, ".dependency-cruiser.js"), "--output-type", "json"];
  const { stdout } = await spawned(process.execPath, [cruiser, ...args], { cwd });

  const { violations } = JSON.parse(stdout).summary;
  const found = violations.map(({ rule, from }) => `${rule.severity} ${rule.name} ${from}`);
  expect(found).toEqual(expect.arrayContaining(VIOLATIONS.map(([rule, file]) => `error ${rule} ${file}`)));
  expect(new Set(VIOLATIONS.map(([rule]) => rule))).toEqual(new Set(config.forbidden.map(({ name }) => name)));
});
