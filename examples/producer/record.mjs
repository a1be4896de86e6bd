// A tiny test runner that records what it does. Usage: node record.mjs <shard: 1 or 2> [--live]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRun } from "@evidence/pack";

const total = (prices, discount = 0) => prices.reduce((sum, price) => sum + price, 0) * (1 - discount);

const SHARDS = {
  1: {
    "empty-cart": () => assert.equal(total([]), 0),
    "two-items": () => assert.equal(total([20, 30]), 50),
  },
  2: {
    "half-price": () => assert.equal(total([20, 30], 0.5), 25),
  },
};

function attempt(check) {
  try {
    check();
    return { status: "passed" };
  } catch ({ name, message, stack }) {
    return { status: name === "AssertionError" ? "failed" : "broken", failure: { type: name, message, stack } };
  }
}

const shard = process.argv[2] ?? "1";
const run = await startRun(`shard-${shard}.evidence`, {
  run_id: `shard-${shard}`,
  title: "Cart",
  environment: { producer: { name: "tiny-runner", version: "1.0.0" }, shard },
  catalog: { content: readFileSync(new URL("../shop.catalog.yaml", import.meta.url)) },
});

for (const [id, check] of Object.entries(SHARDS[shard])) {
  const started = performance.now();
  const outcome = attempt(check);
  await run.addTest({
    id,
    duration_ms: performance.now() - started,
    definition: { path: "check.js", content: String(check) },
    steps: [{ id: "check", ...outcome }],
    logs: [{ name: "runner", content: `${id}: ${outcome.status}\n` }],
  });
}
await run.setMetric("cloud_cost", { value: 0.25, type: "currency", unit: "USD" });

if (!process.argv.includes("--live")) console.log(await run.seal());
