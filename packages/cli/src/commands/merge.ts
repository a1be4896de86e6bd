import { plural, printable } from "@evidence/core/internal";
import { type MergeReport, MergeStopped } from "@evidence/pack/internal";
import { merge } from "../api/merge";
import { defineCommand } from "./command";
import { observer, print, printError, printJson } from "./console";

const EXIT_STOPPED = 1;

export default defineCommand<"merge">({
  args: "<...packs>",
  summary: "Merge packs, such as the shards of one run, into a new one",
  exits: { 0: "The packs were merged", 1: "A rule stopped the merge, or no pack was eligible" },
  examples: ["evidence merge shard-1.evidence shard-2.evidence --run-id nightly-42 -o all.evidence --finalize"],
  async run({ args, options }) {
    const { runId = "", out = "", rulesPath, title, finalize, json } = options;
    try {
      const report = await merge(args, { ...observer, runId, out, rulesPath, title, finalize });
      if (json) printJson(report);
      else print(printable(linesOf(report).join("\n")));
      return 0;
    } catch (error) {
      if (!(error instanceof MergeStopped)) throw error;
      printError(error.message, error.hint, json);
      return EXIT_STOPPED;
    }
  },
});

function outcomeOf({ winner, action, folder }: MergeReport["tests"]["collisions"][number]): string {
  if (action === "split") return `${winner}'s is now ${folder}`;
  return winner ? `${winner}'s counts` : "discarded";
}

function linesOf({ packs, tests, output }: MergeReport): string[] {
  const collisions = tests.collisions.map(
    (collision) => `Collision on ${collision.test}: ${outcomeOf(collision)} (${collision.rule})`,
  );
  return [
    ...packs.skipped.map(({ reason, rule }) => `Skipped ${reason} (${rule})`),
    ...collisions,
    `Merged ${plural(tests.merged, "test")} from ${plural(packs.eligible.length, "pack")} into ${output.path}`,
    output.finalized ? `Sealed; it ended at ${output.endedAt}` : "It is live: seal it with `evidence finalize`",
  ];
}
