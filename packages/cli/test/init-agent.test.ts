import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { agentNamed } from "../src/agents/agents";
import { timeoutOf } from "../src/agents/settings";

const SETTINGS = ".claude/settings.json";
const CHECKS = { "evidence.checks.yml": "checks: [{id: a, run: 'true'}]" };

const textAt = (cwd, path) => readFileSync(join(cwd, path), "utf8");
const init = (cwd, agent = "claude", ...more) => evidence(["init", "--agent", agent, "--no-try", ...more], { cwd });
const starts = (words) => expect.stringMatching(new RegExp(`^${words} \\|\\| `));
const grouped = (words) => ({ hooks: [{ type: "command", command: starts(words), timeout: 600 }] });

test.each([
  ["claude", SETTINGS, { hooks: { Stop: [grouped("evidence hook claude")] } }],
  ["codex", ".codex/hooks.json", { hooks: { Stop: [grouped("evidence hook codex")] } }],
  [
    "cursor",
    ".cursor/hooks.json",
    { version: 1, hooks: { stop: [{ command: starts("evidence hook cursor"), timeout: 600, loop_limit: null }] } },
  ],
])("a project that has its checks gets only the hook for %s, and AGENTS.md", async (agent, path, settings) => {
  const cwd = repository(CHECKS);
  expect((await init(cwd, agent)).code).toBe(0);
  expect(JSON.parse(textAt(cwd, path))).toEqual(settings);
  expect(git(cwd, "ls-files", "--others").split("\n")).toEqual([path, "AGENTS.md"]);
});

test("a new project gets the rules for a change too", async () => {
  const cwd = repository({ "package.json": '{"scripts": {"test": "node --test"}}', "a.test.js": "" });
  await init(cwd);
  expect(textAt(cwd, "evidence.policy.yaml")).toContain("policy: pull-request");
  expect(textAt(cwd, "evidence.checks.yaml")).toContain(SETTINGS);
});

test("the hook names a policy that is not the default one", async () => {
  const cwd = repository({ ...CHECKS, "evidence.policy.yaml": "policy: release", "pull-request.policy.yaml": "" });
  await init(cwd);
  expect(textAt(cwd, SETTINGS)).toContain("hook claude --policy pull-request.policy.yaml");
});

const OTHER = { hooks: [{ type: "command", command: "make tidy" }] };
const MINE = { model: "mine é", hooks: { PreToolUse: [OTHER], Stop: [OTHER] } };

test.each([
  ["on one line", JSON.stringify(MINE), /^\{/],
  ["with a BOM and CRLF", `\ufeff${JSON.stringify(MINE, null, 2)}\n`.replaceAll("\n", "\r\n"), /^\ufeff(.*\r\n)+$/],
  ["with tabs", JSON.stringify(MINE, null, "\t"), /^(\t*\S.*\n)+\}$/],
  ["with four spaces", JSON.stringify(MINE, null, 4), /^(( {4})*\S.*\n)+\}$/],
  ["with comments", `// Ours\n${JSON.stringify(MINE, null, 2).replace(/\n {4}\]\n/, ", // Last$&")}`, /Ours.*Last/s],
])("settings %s lose nothing, and a second time change nothing", async (_, text, shape) => {
  const cwd = scratch({ ...CHECKS, [SETTINGS]: text, "AGENTS.md": "# Ours\r\nBe brief." });
  await init(cwd);
  const once = [textAt(cwd, SETTINGS), textAt(cwd, "AGENTS.md")];
  expect(parse(once[0])).toEqual({ ...MINE, hooks: { ...MINE.hooks, Stop: [OTHER, grouped("evidence hook claude")] } });
  expect(once).toEqual([
    expect.stringMatching(shape),
    expect.stringMatching(/^# Ours\r\nBe brief\.\r\n\r\n(.*\r\n)+$/),
  ]);
  await init(cwd);
  await init(cwd, "codex");
  expect([textAt(cwd, SETTINGS), textAt(cwd, "AGENTS.md")]).toEqual(once);
});

test.each(["", "{}", '{"hooks": null}', '{"hooks": {}}', '{"hooks": {"Stop": []}}'])(
  "%j gets the hook",
  async (text) => {
    const cwd = scratch({ ...CHECKS, [SETTINGS]: text });
    await init(cwd);
    expect(JSON.parse(textAt(cwd, SETTINGS))).toEqual({ hooks: { Stop: [grouped("evidence hook claude")] } });
  },
);

test.each([
  ['{\n"a": 1\n"b": 2}', "CommaExpected on line 3"],
  ["[]", "JSON object"],
  ['{"hooks": []}', "not an object"],
  ['{"hooks": {"Stop": {}}}', "not a list"],
  ['{"hooks": {}, "hooks": {}}', "twice"],
  [Buffer.from("\ufeff{}", "utf16le"), "UTF-8"],
])("%s is refused before anything is written", async (text, words) => {
  const cwd = scratch({ [SETTINGS]: text });
  expect(await init(cwd)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect(readFileSync(join(cwd, SETTINGS))).toEqual(Buffer.from(text));
  expect(["AGENTS.md", "evidence.policy.yaml"].filter((path) => existsSync(join(cwd, path)))).toEqual([]);
});

test("settings under which the hook would not run get a warning, and a link stays one", async () => {
  const cwd = scratch({ ...CHECKS, "common.json": '{"disableAllHooks": true,}', ".claude/": "" });
  symlinkSync("../common.json", join(cwd, SETTINGS));
  expect((await init(cwd)).stderr).toMatch(/trailing comma.*disableAllHooks/s);
  expect(lstatSync(join(cwd, SETTINGS)).isSymbolicLink()).toBe(true);
});

test("a project in a subfolder is named, in the settings that the agent has already", async () => {
  const top = repository({ [SETTINGS]: "{}", "my web/evidence.checks.yaml": "" });
  await init(join(top, "my web"));
  expect(textAt(top, SETTINGS)).toContain("evidence hook claude --project 'my web' ||");
  expect((await init(join(top, "my web"), "cursor")).stdout).toContain("Start Cursor in my web");
});

test("each project of a repository gets one hook, with its own timeout", async () => {
  const folders = ["web", ".", "web-admin", "it's mine"];
  const checks = folders.map((folder) => [join(folder, "evidence.checks.yaml"), ""]);
  const top = repository({ [SETTINGS]: "{}", ...Object.fromEntries(checks) });
  for (const folder of [...folders, ...folders]) await init(join(top, folder));
  const settings = JSON.parse(textAt(top, SETTINGS));
  expect(settings.hooks.Stop).toHaveLength(4);
  for (const [index, { hooks }] of settings.hooks.Stop.entries()) hooks[0].timeout = 100 + index;
  writeFiles(top, { [SETTINGS]: JSON.stringify(settings) });
  const timeouts = folders.map((folder) => timeoutOf(agentNamed("claude"), join(top, folder)));
  expect(await Promise.all(timeouts)).toEqual([100, 101, 102, 103]);
});

test("taking out one project's hook needs review", async () => {
  const rules = {
    "evidence.checks.yaml": "checks: [{id: a, run: 'true'}]",
    "evidence.policy.yaml": "{policy: p, gates: [{id: g, metric: totals.failed, max: 0, allow_empty: true}]}",
  };
  const top = repository({ [SETTINGS]: "{}", "api/": "", "web/": "" });
  for (const folder of ["api", "web"]) await init(writeFiles(join(top, folder), rules));
  commit(top);
  const settings = JSON.parse(textAt(top, SETTINGS));
  settings.hooks.Stop.pop();
  writeFiles(top, { [SETTINGS]: JSON.stringify(settings) });
  expect((await evidence(["hook", "claude", "--project", "api"], { cwd: top, input: "{}" })).stdout).toMatch(
    /"block".*settings\.json/,
  );
});
