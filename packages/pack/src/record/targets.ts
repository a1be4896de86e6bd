import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FailureRow, Run, Status } from "@evidence/core/internal";
import { naming, StagedFile, writeFileAtomic } from "@evidence/core/node/internal";
import type { Entry } from "../entry";
import { DirectoryWriter, refuseExisting } from "../output";
import { recoverAt } from "../recover";
import { type FinalizeOptions, finalize, type Sealed } from "../seal/finalize";
import { millisOf } from "../time";
import { yamlText } from "../yaml-text";
import { ZipWriter } from "../zip/writer";
import { yamlEntry } from "./files";
import { failureIndexOf, totalsOf } from "./summary";
import type { PreparedTest } from "./test";

/** Where a recorder writes. */
export interface Target {
  /** @param test the one whose files these are. */
  add(entries: Entry[], test?: PreparedTest): Promise<void>;
  update(run: Run): Promise<void>;
  seal(run: Run, options: FinalizeOptions & { endedAt: string }): Promise<Sealed>;
  abort(run: Run): Promise<void>;
}

const prepareLocation = (path: string) =>
  naming(`cannot write ${path}`, async () => {
    await recoverAt(path);
    refuseExisting(path);
    await mkdir(dirname(path), { recursive: true });
  });

export async function liveTarget(path: string, run: Run): Promise<Target> {
  await prepareLocation(path);
  await naming(`cannot write ${path}`, () => mkdir(path));
  const writer = new DirectoryWriter(path);
  await writer.add([yamlEntry("run.yaml", run)]);
  const update = (latest: Run) => writeFileAtomic(join(path, "run.yaml"), yamlText(latest));
  return {
    add: (entries) => writer.add(entries),
    update,
    seal: (_, options) => finalize(path, options),
    abort: (latest) => update({ ...latest, status: "aborted" }),
  };
}

export async function directTarget(path: string, run: Run): Promise<Target> {
  await prepareLocation(path);
  const file = await StagedFile.create(path);
  const writer = new ZipWriter(file, millisOf(run.started));
  const tests: { status: Status; rows: FailureRow[] }[] = [];
  return {
    add(entries, test) {
      if (test) tests.push({ status: test.result.status, rows: test.rows });
      return writer.add(entries);
    },
    update: async () => {},
    async seal(latest, { endedAt: ended }) {
      const totals = totalsOf(tests);
      const failures = tests.flatMap(({ rows }) => rows);
      await writer.add([yamlEntry("failure.yaml", failureIndexOf(failures, ended))]);
      await writer.add([yamlEntry("run.yaml", { ...latest, status: "finalized", ended, totals })]);
      await writer.close();
      refuseExisting(path);
      await file.publish();
      return { totals, sealedPath: path };
    },
    abort: () => file.discard(),
  };
}
