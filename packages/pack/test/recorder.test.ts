import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { finalize, startRun } from "@evidence/pack";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scratch } from "../../../test/support/cli";
import { sha256 } from "../../../test/support/packs";
import { contentsOf, ENDED, errorsOf, yamlIn } from "./support/packs";

const RUN = { run_id: "007", title: "no", started: new Date("2026-03-01T09:00:00Z") };
const CATALOG = "catalog: shop\nversion: 3\nmetrics:\n  retries: {type: count, verify: stored}\n";

async function started(options, description = RUN) {
  const pack = join(scratch(), "new/a.evidence");
  return { pack, run: await startRun(pack, description, options) };
}

describe.each([{ direct: false }, { direct: true }])("%j", (options) => {
  test("all that is recorded is in a pack that passes L1", async () => {
    const { pack, run } = await started(options, { ...RUN, catalog: { content: CATALOG, source: "shop.yaml" } });
    const failure = {
      message: "Declined",
      type: "PayError",
      stack: "at pay\n",
      title: "Card",
      extra: { page_state: { dom: "page.html" } },
    };
    // Not awaited one by one: the calls take turns.
    const [pay] = await Promise.all([
      run.addTest({
        id: "pay",
        definition: { path: "pay.md", content: "# Pay" },
        steps: [
          { id: "open", status: "passed", screenshot: { extension: "png", content: Uint8Array.of(1) } },
          { id: "submit", failure },
          { id: "total", status: "broken", expected: "1", actual: "2" },
        ],
        logs: [{ name: "console", content: Readable.from([Buffer.from("hel"), "lo"]) }],
        video: { url: "https://example.com/v" },
        attachments: { "page.html": "<p>" },
        extra: { owner: "me", status: "passed" },
      }),
      run.addTest({ id: "cart", attempts: [{ status: "failed" }, { status: "passed" }] }),
      run.attach("coverage/lcov.info", { file: join(scratch({ lcov: "SF:a" }), "lcov") }),
      run.setMetric("retries", { value: 1, type: "count" }),
    ]);
    const totals = { tests: 2, passed: 1, failed: 1, broken: 0, skipped: 0 };
    expect(await run.seal({ endedAt: ENDED })).toEqual({ totals, sealedPath: pack });

    expect(await errorsOf(pack, "L1")).toEqual([]);
    expect(yamlIn(pack, "run.yaml")).toMatchObject({
      run_id: "007",
      metrics: { retries: { value: 1 } },
      metrics_catalog: { id: "shop", version: 3, sha256: sha256(CATALOG), source: "shop.yaml" },
    });
    expect(yamlIn(pack, "tests/pay/result.yaml")).toEqual({ ...pay, status: "failed", owner: "me" });
    expect(yamlIn(pack, "tests/cart/result.yaml")).toMatchObject({ status: "passed", flaky: true });
    expect(yamlIn(pack, "tests/pay/steps/2-submit/failure.yaml").error).toEqual({
      message: "Declined",
      type: "PayError",
      stack: "at pay\n",
    });
    expect(yamlIn(pack, "failure.yaml").failures).toMatchObject([
      { step: "submit", title: "Card" },
      { step: "total", status: "broken" },
    ]);
    expect(contentsOf(pack)).toMatchObject({ "coverage/lcov.info": "SF:a", "tests/pay/logs/console.log": "hello" });
    await expect(run.addTest({ id: "late", status: "passed" })).rejects.toThrow("has ended");
  });

  test("a refused call writes nothing, and the run goes on", async () => {
    const { pack, run } = await started(options);
    await run.addTest({ id: "a", status: "passed" });
    const loop = {};
    loop.self = loop;
    const refused = [
      [{ id: "a" }, "there already"],
      [{ id: "A" }, "letter case"],
      [{ id: "b/c" }, "cannot have that id"],
      [{ status: undefined }, "nothing says how"],
      [{ status: "ok" }, "`status` must be one of"],
      [{ duration_ms: -1 }, "duration_ms"],
      [{ steps: [{ id: "s" }] }, "does not say how"],
      [{ steps: [{ id: "../s", status: "passed" }] }, "cannot have a step"],
      [{ steps: [{ id: "s", failure: { message: "m", extra: { page_state: { dom: "none" } } } }] }, "ref_missing"],
      [{ attachments: { "../../x": "" } }, "cannot be a path"],
      [{ attachments: { "result.yaml": "" } }, "there already"],
      [{ extra: { call() {} } }, "cannot be written as YAML"],
      [{ extra: { loop } }, "cannot be written as YAML"],
    ];
    for (const [fields, message] of refused)
      await expect(run.addTest({ id: "b", status: "passed", ...fields })).rejects.toThrow(message);
    await expect(run.attach("tests/x/result.yaml", "")).rejects.toThrow("the recorder itself");
    await expect(run.setMetric("ok", { value: true, type: "count" })).rejects.toThrow("metrics.ok.value");
    await expect(run.seal({ endedAt: "2020-01-01T00:00:00Z" })).rejects.toThrow("before it started");
    await run.addTest({ id: "b", status: "skipped" });
    expect((await run.seal({ endedAt: ENDED })).totals.tests).toBe(2);
    expect(await errorsOf(pack, "L1")).toEqual([]);
  });

  test("after a failed write the run cannot be sealed", async () => {
    const { pack, run } = await started(options);
    const video = { extension: "mp4", content: { file: join(pack, "../none.mp4") } };
    await expect(run.addTest({ id: "a", status: "failed", video })).rejects.toThrow("none.mp4");
    await expect(run.seal()).rejects.toThrow("an earlier write failed");
    await run.abort();
    if (options.direct) expect(readdirSync(join(pack, ".."))).toEqual([]);
    else await expect(finalize(pack)).rejects.toThrow(/result.missing|aborted/);
  });

  test("an existing pack and a bad catalog are refused", async () => {
    const dir = scratch({ "a.evidence": "PK" });
    await expect(startRun(join(dir, "a.evidence"), RUN, options)).rejects.toThrow("exists already");
    const catalog = { content: CATALOG.replace("retries", "pass_rate") };
    await expect(startRun(join(dir, "b.evidence"), { ...RUN, catalog }, options)).rejects.toThrow(
      "catalog.reserved_name",
    );
    expect(readdirSync(dir)).toEqual(["a.evidence"]);
  });
});

test("a live run that was never sealed can be sealed by another process", async () => {
  const { pack, run } = await started();
  await run.addTest({ id: "a", status: "failed" });
  expect((await finalize(pack, { endedAt: ENDED })).totals.failed).toBe(1);
});

describe("postconditions", () => {
  const order = z.object({ items: z.array(z.object({ price: z.number("a number") })) });
  const custom = (validate) => ({ "~standard": { version: 1, vendor: "test", validate } });

  test.each([
    ["a match", { schema: order, output: { items: [] } }, "passed"],
    ["no schema", { status: "passed", output: 1 }, "passed"],
    ["a skipped step", { status: "skipped", schema: order }, "skipped"],
    [
      "a mismatch",
      { status: "passed", schema: order, output: { items: [{ price: "1" }] } },
      "failed",
      [{ path: "items.0.price", message: "a number" }],
    ],
    ["an absent output", { schema: z.string("a text") }, "failed", [{ path: "", message: "a text" }]],
    [
      "an async check",
      { schema: z.number().refine(async () => false, "sold out"), output: 1 },
      "failed",
      [{ path: "", message: "sold out" }],
    ],
    [
      "path segments",
      { schema: custom(() => ({ issues: [{ message: "m", path: [{ key: "a" }, 1] }] })) },
      "failed",
      [{ path: "a.1", message: "m" }],
    ],
    [
      "a refusal with no issue",
      { schema: custom(() => ({ issues: [] })) },
      "failed",
      [{ path: "", message: expect.any(String) }],
    ],
    ["a schema that throws", { schema: custom(() => Promise.reject(new Error("down"))) }, "broken"],
  ])("%s", async (_, step, status, issues) => {
    const { pack, run } = await started({ direct: true });
    await run.addTest({ id: "a", steps: [{ id: "call", ...step }] });
    await run.seal();
    const result = yamlIn(pack, "tests/a/result.yaml");
    expect(result).toMatchObject({ status });
    expect(result.steps).toEqual([{ id: "call", ordinal: 1, status, ...(issues && { postcondition: { issues } }) }]);
    expect(await errorsOf(pack, "L1")).toEqual([]);
  });
});
