// Takes real tools through `init`, and through `run` with a good and a bad change.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { builtEvidence, ONLINE_ENV, scratch, spawned, writeFiles } from "../../../test/support/cli";
import { commit, committed, git } from "../../../test/support/git";

/**
 * - `needs`: a shell line that fails if the tool is missing. `install`: one that is run in the new project.
 * - `project` and `files` make it up. `broken` is a change that must fail, and whose output has `says`.
 * - Of a runner: `command` is its usual one, whose own output has `prints`; `rewritten` changes what a test expects;
 *   `coverage: false` if none can be had.
 *   `known` adds a test that fails first, which must hide nothing; `crashing` adds one that ends its process.
 * - Of a linter: `silenced` is a change to its settings that hides the finding in `broken`.
 */
export function testEach(tools) {
  describe.each(Object.entries(tools))("%s", (_, tool) => {
    const isMissing = tool.needs !== undefined && spawnSync(tool.needs, { shell: true }).status !== 0;

    test.skipIf(isMissing)("goes through init and run", { timeout: 900_000 }, async () => {
      const cwd = scratch({ ...tool.project, ...tool.files });
      const env = { ...ONLINE_ENV, ...tool.env };
      if (tool.install) expect(await spawned("sh", ["-c", tool.install], { cwd, env })).toMatchObject({ code: 0 });
      committed(cwd);
      const evidence = (line) => builtEvidence(line.split(" "), { cwd, env });
      const ends = (code, text) => ({ code, stdout: expect.stringContaining(text), stderr: expect.any(String) });
      async function judged(change, line = "run --base main") {
        writeFiles(cwd, change);
        const result = await evidence(line);
        git(cwd, "checkout", "-q", ".");
        git(cwd, "clean", "-qfd");
        return result;
      }

      const { stdout } = await evidence("init --pull-request");
      expect(stdout).not.toMatch(/Left out|changes|fails today|Waived/);
      expect(git(cwd, "status", "--porcelain")).toBe("?? evidence.checks.yaml\n?? evidence.policy.yaml");
      commit(cwd);
      const hasCoverage = tool.command && tool.coverage !== false;
      const gate = hasCoverage ? "changed-lines-covered" : tool.command ? "no-new-failures" : "no-new-findings";
      expect(await evidence("run --base main --json")).toEqual(ends(0, gate));
      expect(git(cwd, "status", "--porcelain")).toBe("");
      expect(await judged({ "NOTES.txt": "Hello\n" })).toEqual(ends(0, "PASS"));
      expect(await judged(tool.broken)).toEqual(ends(1, tool.says));

      if (tool.rewritten) expect(await judged(tool.rewritten)).toEqual(ends(4, tool.says));
      if (tool.known) {
        const without = git(cwd, "rev-parse", "HEAD");
        commit(cwd, tool.known);
        expect(await judged({ "NOTES.txt": "Hello\n" })).toEqual(ends(0, "PASS"));
        expect(await judged(tool.crashing ?? tool.broken)).toEqual(ends(1, tool.crashing ? "FAIL" : tool.says));
        git(cwd, "reset", "-q", "--hard", without);
      }
      if (tool.silenced) {
        commit(cwd, tool.broken);
        expect(await judged(tool.files)).toEqual(ends(0, "PASS"));
        expect(await judged(tool.silenced)).toEqual(ends(4, tool.says));
      }
      if (!tool.command) return;
      git(cwd, "rm", "-q", "evidence.checks.yaml", "evidence.policy.yaml");
      commit(cwd);
      expect(await judged({}, `run -- ${tool.command}`)).toEqual(ends(0, hasCoverage ? "Coverage: " : " passed"));
      const failed = await judged(tool.broken, `run -- ${tool.command}`);
      expect(failed).toEqual({ ...ends(1, tool.says), stderr: expect.stringContaining(tool.prints) });
    });
  });
}
