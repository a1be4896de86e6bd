// The results of earlier runs. They are kept in the repository's own folder, where no change can write one.
import { hash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type ChangedFile,
  canonicalHash,
  EVALUATOR,
  fieldsOf,
  getOrAdd,
  isUserFixable,
  tryJson,
} from "@evidence/core/internal";
import { writeFileAtomic } from "@evidence/core/node/internal";
import { isFile, onDisk } from "@evidence/host";
import { type Check, type CheckContext, commandsFor, type FinishedCheck } from "../check";
import { MAX_KEPT_MUTANTS } from "../limits";
import { failuresIn } from "./copy";
import { type Candidate, isSource } from "./find";
import type { Result } from "./trial";

const NO_TEST_READS = /\.(md|rst|adoc)$|(^|\/)evidence\.[^/]*\.ya?ml$/;
/** As a test of an unusual name does, and source with tests or doctests in it. */
const HOLDS_TESTS = /\bassert|\bexpect\(|#\[(cfg\(test\)|test)|node:test|>>> /;

export class EarlierResults {
  /** What is added to it is kept by `save`. */
  readonly results = new Map<Candidate, Result>();

  private constructor(
    private readonly path: string | undefined,
    private readonly keyOf: (mutant: Candidate, result: Result) => string,
  ) {}

  static open(
    candidates: readonly Candidate[],
    files: readonly ChangedFile[],
    tests: Check,
    ran: FinishedCheck,
    context: CheckContext,
  ) {
    const { cwd, repository, checks } = context;
    const folder = candidates.length > 0 && repository.text(["rev-parse", "--absolute-git-dir"]);
    const commands = commandsFor([tests.id], checks).map(({ command }) => command);
    // What the change leaves alone is as at the base.
    const changed = (folder ? files : []).map(({ path, old_path }) => {
      const place = String(onDisk(resolve(cwd, path)));
      const bytes = isFile(place) ? readFileSync(place) : Buffer.of();
      const isCode = isSource(path) && !HOLDS_TESTS.test(bytes.toString("latin1")) && !String(commands).includes(path);
      return { state: [path, old_path ?? "", hash("sha256", bytes)], isCode, isRead: !NO_TEST_READS.test(path) };
    });
    const digestOf = (some: typeof changed) =>
      canonicalHash([
        EVALUATOR,
        cwd,
        context.base(),
        commands,
        failuresIn(ran.written, cwd).sort(),
        some.map(({ state }) => state),
      ]);
    const read = changed.filter(({ isRead }) => isRead);
    const [ofTests, ofAll] = [digestOf(read.filter(({ isCode }) => !isCode)), digestOf(read)];
    const hashes = new Map<string, string>();
    // A caller that starts to use a function's result makes it checked, and must end the review.
    const keyOf = ({ file, within, start, end, text, empties }: Candidate, result: Result) =>
      canonicalHash([
        empties && result === "survived" ? ofAll : ofTests,
        file.path,
        getOrAdd(hashes, within.text, () => hash("sha256", within.text)),
        start - within.start,
        end - start,
        text,
      ]).slice(-32);

    const earlier = new EarlierResults(folder ? resolve(folder, "evidence", "mutants.json") : undefined, keyOf);
    const stored = earlier.stored();
    for (const mutant of candidates)
      for (const result of ["killed", "survived", "not counted"] as const)
        if (stored[keyOf(mutant, result)] === result) earlier.results.set(mutant, result);
    return earlier;
  }

  /** A repository that cannot be written to only loses the time. */
  async save(): Promise<void> {
    if (!this.path || this.results.size === 0) return;
    const added = [...this.results].map(([mutant, result]) => [this.keyOf(mutant, result), result]);
    const entries = [...Object.entries(this.stored()), ...added].slice(-MAX_KEPT_MUTANTS);
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      await writeFileAtomic(this.path, JSON.stringify(Object.fromEntries(entries)));
    } catch (error) {
      if (!isUserFixable(error)) throw error;
    }
  }

  private stored(): Record<string, unknown> {
    return fieldsOf(this.path && isFile(this.path) && tryJson(readFileSync(this.path, "utf8")));
  }
}
