import { DEFAULT_SEEDS } from "./corpus/seeded";
import { DEFAULT_TIMEOUT_SECONDS } from "./limits";

export const HELP = `Checks that an implementation or a producer agrees with the evidence format.

  evidence-conformance --command "<cli>"                 drive validate, finalize, merge and verdict
  evidence-conformance producer --command "<producer>"   call it as: <producer> scenario.json run.evidence
  evidence-conformance pack <pack>...                    check packs that are already written
  evidence-conformance export <dir>                      lay the cases out as files

Choosing cases
  --level base|all               base is what every implementation shares (default: all)
  --tier core|edge|adversarial   repeatable (default: all three)
  --seed <n>                     of the generated cases; repeatable (default: ${DEFAULT_SEEDS.join(", ")})
  --case <id>                    repeatable
  --corpus <dir>                 cases of your own, in place of the written ones

Running them
  --expected-failures <file>     one case id a line; one that passes fails the run
  --out <dir>                    write run_manifest.json, events.jsonl, commands.txt and matrix_summary.json
  --profile L0|L1                for producer and pack (default: L0)
  --timeout <seconds>            of one call (default: ${DEFAULT_TIMEOUT_SECONDS})
  --jobs <n>                     cases at a time (default: one a core)

Exit 0 when every case passed, 1 on any failure or when no case ran, 2 on a usage error.`;
