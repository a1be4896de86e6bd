// A whole producer, with no dependency: node produce.mjs <scenario.json> <out.evidence>
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [scenarioPath, pack] = process.argv.slice(2);
if (!pack) {
  console.error("usage: node produce.mjs <scenario.json> <out.evidence>");
  process.exit(2);
}
const { run_id, title, started, ended, tests } = JSON.parse(readFileSync(scenarioPath, "utf8"));

// JSON is YAML, and quotes every string: a test named 007 stays "007".
function write(path, fields) {
  mkdirSync(dirname(join(pack, path)), { recursive: true });
  writeFileSync(join(pack, path), `${JSON.stringify({ evidence: "0.1", ...fields }, null, 2)}\n`, { flag: "wx" });
}

const totals = { tests: tests.length, passed: 0, failed: 0, broken: 0, skipped: 0 };
for (const { id, status, steps, attempts, tags, duration_ms } of tests) {
  const flaky = attempts?.some((attempt) => attempt.status !== attempts[0].status);
  write(`tests/${id}/result.yaml`, { test: id, status, steps, attempts, flaky, tags, duration_ms });
  totals[status]++;
}

// Written last, so that a producer that dies half-way leaves nothing that claims to be finalized.
write("run.yaml", { run_id, title, status: "finalized", started, ended, totals });
