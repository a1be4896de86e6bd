// The command that `init --agent` wrote, started by a shell as an agent starts it.

import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, evidence, scratch, spawned, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";

const INSTALLED = "node_modules/.bin/evidence";

const AGENTS = {
  claude: [".claude/settings.json", { stop_hook_active: false }, { stop_hook_active: true }],
  codex: [".codex/hooks.json", { stop_hook_active: false }, { stop_hook_active: true }],
  cursor: [".cursor/hooks.json", { loop_count: 0 }, { loop_count: 1 }],
};

async function hooked(agent, run) {
  const top = repository({
    ".gitignore": "node_modules",
    [INSTALLED]: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`,
    "evidence.checks.yaml": JSON.stringify({ checks: [{ id: "unit", run }] }),
  });
  chmodSync(join(top, INSTALLED), 0o755);
  await evidence(["init", "--agent", agent], { cwd: top });
  commit(top);
  git(top, "switch", "-qc", "work");
  writeFiles(top, { "src/a.txt": "" });
  const [entry] = Object.values(JSON.parse(readFileSync(join(top, AGENTS[agent][0]), "utf8")).hooks).flat();
  // Cursor starts a project's hooks at its top, and the others wherever the agent is.
  const where = { cwd: agent === "cursor" ? top : join(top, "src"), env: { CLAUDE_PROJECT_DIR: top } };
  const stop = (event) =>
    spawned("sh", ["-c", (entry.hooks?.[0] ?? entry).command], { ...where, input: JSON.stringify(event) });
  return { top, stop };
}

test.each(Object.entries(AGENTS))("%s is refused, and once if evidence is gone", async (agent, [, first, next]) => {
  const { top, stop } = await hooked(agent, "echo it broke; false");
  const reasonOf = ({ code, stdout }) => code === 0 && Object.values(JSON.parse(stdout)).at(-1);
  expect(reasonOf(await stop(first))).toMatch(/npx evidence run.*it broke/s);
  rmSync(join(top, INSTALLED));
  expect(reasonOf(await stop(first))).toContain("evidence did not start");
  expect(await stop(next)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(INSTALLED) });
});

test("two hooks at once run the checks once, and one that a check starts does not wait", async () => {
  const runs = join(scratch(), "runs");
  const { stop } = await hooked("claude", `echo {} | ${INSTALLED} hook claude >> ${runs}; sleep 1`);
  const replies = await Promise.all([stop({ session_id: "a" }), stop({ session_id: "b" })]);
  expect(replies.map(({ stdout }) => stdout)).toEqual(["{}\n", "{}\n"]);
  expect(readFileSync(runs, "utf8")).toBe("{}\n");
});
