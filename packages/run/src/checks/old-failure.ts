// A command with no reports may fail for what the base has too. Only its output can say so, and it may hide more: a person decides.
import { shortId, unpaired, withoutDigits } from "@evidence/core/internal";
import { CommitFiles, type Tree, withCopy } from "@evidence/host";
import { type Check, type CheckContext, type CheckKind, commandsFor, type Outcome, type Task } from "../check";
import { differingDependencies } from "../dependencies";
import { command } from "./command";

export const oldFailure: CheckKind = {
  name: "old_failure",
  keys: {},
  load(written) {
    const task = command.load(written);
    return {
      ...task,
      async run(check, context) {
        const outcome = await task.run(check, context);
        const base =
          outcome.outcome === "fail" && check.required && (await baseThatFailsAlike(outcome, task, check, context));
        if (!base) return outcome;
        return { ...outcome, severity: "review", reason: `${outcome.reason}, as it does on the base ${shortId(base)}` };
      },
    };
  },
};

/** Undefined too if that cannot be told, and the failure then stands. */
async function baseThatFailsAlike(now: Outcome, task: Task, check: Check, context: CheckContext) {
  const said = linesOf(now, context);
  const change = said.length > 0 && (await context.change().catch(() => undefined));
  if (!change) return undefined;
  const [commit, differing] = [context.base(), change.files.map(({ path }) => path)];
  const dependencies = await differingDependencies(new CommitFiles(context.repository, commit), differing, context.cwd);
  if (dependencies.length > 0) return undefined;
  context.say(`${check.id}: trying it on the base`);
  return withCopy(context, { commit, differing }, async (copy) => {
    const onBase = { ...context, ...copy, newTests: undefined, say() {} };
    for (const build of commandsFor(check.needs, context.checks)) await build.run(build, onBase);
    const before = await task.run(check, onBase);
    const isAlike = unpaired(said, linesOf(before, onBase)).length === 0;
    return before.outcome === "fail" && isAlike ? commit : undefined;
  });
}

/** Numbers are left out, as times differ and code moves. */
function linesOf({ output = Buffer.alloc(0) }: Outcome, { cwd }: Tree): string[] {
  const lines = withoutDigits(String(output).replaceAll(cwd, "")).split("\n");
  return lines.filter((line) => /\w/.test(line));
}
