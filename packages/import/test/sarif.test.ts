import { expect, test } from "vitest";
import { readReport, refusal, sarif } from "./support";

const GUID = "0a0a0a0a-0000-4000-8000-000000000001";
const level = (level) => ({ defaultConfiguration: { level } });
const tool = {
  driver: {
    name: "lint",
    rules: [{ id: "a", guid: GUID, ...level("note") }],
    notifications: [{ id: "crash", ...level("error") }],
  },
  extensions: [{ name: "more", guid: "0b", rules: [{ id: "a", ...level("error") }] }],
};
const read = (results, run) => readReport("r.sarif", sarif(results, { tool, ...run }));
const override = (descriptor) => ({ ruleConfigurationOverrides: [{ descriptor, configuration: { level: "error" } }] });

test.each([
  ["its rule's, found by guid", { rule: { guid: GUID.toUpperCase() } }, [], "note"],
  [
    "that of a rule in the extension with that guid",
    { rule: { index: 0, toolComponent: { guid: "0b" } } },
    [],
    "error",
  ],
  ["or with that name", { rule: { id: "a", toolComponent: { name: "more" } } }, [], "error"],
  ["an override's", { ruleId: "a" }, [override({ index: 0 })], "error"],
  ["an override's, of a rule that is not described", { ruleId: "z" }, [override({ id: "z" })], "error"],
  ["its own invocation's", { ruleId: "a", provenance: { invocationIndex: 1 } }, [{}, override({ id: "a" })], "error"],
  [
    "not another invocation's",
    { ruleId: "a", provenance: { invocationIndex: 0 } },
    [{}, override({ id: "a" })],
    "note",
  ],
  ["its own before any other", { ruleId: "a", level: "warning" }, [override({ id: "a" })], "warning"],
])("a result's level is %s", async (_what, result, invocations, expected) => {
  expect((await read([result], { invocations })).findings).toMatchObject([
    { rule: expect.stringMatching(/^[az]$/), level: expected },
  ]);
});

const notified = (key, notification) => ({ invocations: [{ executionSuccessful: true, [key]: [notification] }] });

test.each([
  [notified("toolExecutionNotifications", { level: "error", message: { text: "no parse" } }), "no parse"],
  [notified("toolConfigurationNotifications", { level: "error", message: { text: "no rule" } }), "no rule"],
  [notified("toolExecutionNotifications", { descriptor: { id: "crash" } }), "an error of its own"],
  [{ results: null, invocations: [{ executionSuccessful: true }] }, "no list of results"],
  [{ externalPropertyFileReferences: { results: [{ location: { uri: "more.json" } }] } }, "results in another file"],
])("a scan with %j is incomplete", async (run, why) => {
  expect((await read([], run)).tools).toEqual([{ name: "lint", incomplete: expect.stringContaining(why) }]);
});

test("a tool that found nothing, and only warned, has run", async () => {
  expect((await read([], notified("toolExecutionNotifications", { level: "warning" }))).tools).toEqual([
    { name: "lint" },
  ]);
});

test.each([
  [{ fingerprints: { v1: "x" }, partialFingerprints: { line: "y" } }, "v1=x"],
  [{ partialFingerprints: { line: "y", column: "4" } }, "column=4 line=y"],
  [{ fingerprints: { "matchBasedId/v1": "requires login" } }, undefined],
  [{}, undefined],
])("the fingerprint of %j is %s", async (result, fingerprint) => {
  expect((await read([result])).findings[0].fingerprint).toBe(fingerprint);
});

test("an older version is refused under any name", async () => {
  expect(await refusal({ "cc.json": { version: "1.0.0", runs: [{ tool: {} }] } })).toContain("only 2.1 is read");
});

test("ast-grep's report is read, though it gives its own version for SARIF's", async () => {
  const written = (name) =>
    JSON.stringify({ version: "0.41.0", runs: [{ tool: { driver: { name } }, results: [{ ruleId: "a" }] }] });
  expect((await readReport("r.sarif", written("ast-grep"))).findings).toHaveLength(1);
  expect(await refusal({ "r.sarif": written("other") })).toMatch(/only 2\.1 is read/);
});
