import type { CodeTable } from "./entry";

export const VERDICT_CODES = {
  "verdict.unfinalized": {
    meaning: "The run is still going, or was aborted.",
    remedy: "Run `evidence finalize` on the pack once the run has ended.",
  },
  "verdict.pack_invalid": {
    meaning: "The pack fails L0 validation.",
    remedy: "`evidence validate` lists every problem.",
  },
  "verdict.catalog_missing": {
    meaning: "A gate uses `metrics.*`, and the pack has no catalog.",
    remedy: "Have the producer snapshot its catalog, or pass `--catalog` with reports.",
  },
  "verdict.metric_missing": {
    meaning: "The evidence for a value is absent or unreadable.",
    remedy: "Supply the missing evidence, or narrow the gate with `where`.",
  },
  "verdict.stored_type": {
    meaning: "A stored metric's type or unit is not the catalog's.",
    remedy: "Make the producer and its catalog agree.",
  },
  "verdict.stored_mismatch": {
    meaning: "A stored value differs from the one derived from the evidence.",
    remedy: "Produce the pack again; it was edited, or its producer counts in another way.",
  },
  "verdict.value_type": {
    meaning: "A value is not of its metric's type.",
    remedy: "Correct the value, or the metric's type in the catalog.",
  },
  "verdict.out_of_range": {
    meaning: "A value is outside its metric's range or enum values.",
    remedy: "Correct the value, or the metric's range in the catalog.",
  },
  "verdict.expr_error": {
    meaning: "An expression failed, spent its budget, or gave an unusable result.",
    remedy: "Guard optional fields with `has(test.field)`, and avoid nested loops over the tests.",
  },
  "verdict.merge_none": {
    meaning: "The pack is merged, and the metric has no merge rule.",
    remedy: "Set `merge` on the metric in the catalog, or judge each source.",
  },
  "verdict.merge_unsupported": {
    meaning: "`where` is on a metric that is folded from merged sources.",
    remedy: "Remove `where`, or set `merge: recompute` in the catalog.",
  },
  "verdict.producer_version": {
    meaning: "The producer's version is unreadable, or below the metric's `min_producer`.",
    remedy: "Upgrade the producer, and have it write `environment.producer.version`.",
  },
  "verdict.empty_scope": {
    meaning: "The gate would pass, but nothing in its scope was checked.",
    remedy: "Check the gate's `where` and that the tests ran, or set `allow_empty: true`.",
  },
  "verdict.baseline_missing": {
    meaning: "The gate compares with a baseline, and none was given, recorded or could be made.",
    remedy:
      "Pass an earlier run with `--baseline`, or run this job once on the base branch with `--record`. `evidence run` makes one, given a base.",
  },
  "verdict.history_missing": {
    meaning: "A gate or a waiver uses the history of earlier runs, and none was given.",
    remedy: "Pass `--history git`, or a folder. One that does not exist yet is an empty history.",
  },
  "verdict.change_missing": {
    meaning: "The gate is about the change, and there is none, or it is not the one that the run was recorded for.",
    remedy: "Pass `--base <commit>` or `--diff <file>`. In a shallow clone, `git fetch --unshallow` brings the base.",
  },
  "verdict.exit_code_missing": {
    meaning:
      "The run would pass, but on test reports that no exit code covers, so a crash of the runner could go unseen.",
    remedy:
      "Run the tests with `evidence run -- npm test`, or give the runner's code with `--exit-code` when the reports are read.",
  },
  "verdict.component_missing": {
    meaning: "A component lacks reports, and the change affects it or the base's run lacks it.",
    remedy:
      "Run its tests, and give their reports or pack at a path that its `reports` match. If a report was dropped on purpose, edit `reports`.",
  },
  "verdict.inconclusive": {
    meaning: "A required check could not be made.",
    remedy: "Remove the cause, and run the checks again.",
  },
} satisfies CodeTable;
