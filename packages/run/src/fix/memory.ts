// What a loop that needed an operator, or was killed, leaves for later runs, so that running again does not turn it into a pass.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import {
  type CheckRecord,
  canonicalHash,
  firstFew,
  hasRun,
  type Identity,
  identify,
  identitiesInLoop,
  isRunError,
  plural,
  type TestFacts,
  tryJson,
  UsageError,
} from "@evidence/core/internal";
import { writeFileAtomic } from "@evidence/core/node/internal";
import {
  CommitFiles,
  idsOnDisk,
  ignoredFiles,
  pathFrom,
  type Repository,
  selector,
  storeTree,
  type Tree,
} from "@evidence/host";
import { type Check, reportsOf } from "../check";
import {
  type BeforeFixer,
  isLoopRecord,
  type LoopRecord,
  type TouchedFile,
  type TurnStart,
  type UnreviewedWork,
} from "../generated/loop";
import { isRunning } from "../lock";
import { commitsSince, fixersCommits, sinceTurnStart } from "./killed";
import { lostSince } from "./lost-tests";
import { forbiddenChanges, withoutByProducts } from "./protected";
import { changesBetween, type Snapshot, snapshotOf } from "./snapshot";

const TO_CLEAR = "Restore the fixer's files, or commit them if you accept its work.";

/** Only an imported test names its report. */
const identitiesIn = (tests: readonly TestFacts[]): Identity[] =>
  tests
    .filter((test) => !isRunError(test))
    .map((test) => identify(test, test.report !== undefined))
    .map(({ test, ...identity }) => identity);

/** All that fixers have done in this directory and nobody has yet undone or accepted. */
export class FixersWork {
  /** The commit that the work started from. */
  startedOn: string | null;
  private oldTests: BeforeFixer | undefined;
  private readonly files = new Map<string, TouchedFile>();
  private readonly commits = new Set<string>();
  /** The tests that have run, because going green by deleting or skipping one is not a fix. */
  private tests: Identity[] = [];
  private readonly head: string | null;
  /** Other checks would not run the same tests. */
  private readonly checks: string;
  /** In git's own folder, which `-o` does not move and `git clean` does not empty. Undefined outside a repository. */
  private readonly path: string | undefined;
  /** The record of an earlier loop whose work still stands. */
  private earlier: (LoopRecord & { unreviewed: UnreviewedWork }) | undefined;
  /** That loop is still running, and this is its fixer's trial. The record is then not ours to change. */
  private isTrial = false;

  private constructor(
    private readonly repository: Repository,
    checks: readonly Check[],
  ) {
    const [folder, prefix = ""] =
      repository.text(["rev-parse", "--absolute-git-dir", "--show-prefix"])?.split("\n") ?? [];
    this.path = folder && resolve(folder, "evidence", `loop-${canonicalHash(prefix).slice(0, 12)}.json`);
    this.head = folder ? repository.head() : null;
    this.startedOn = this.head;
    const reporting = checks.filter((check) => reportsOf(check).length > 0);
    this.checks = canonicalHash(reporting.map((check) => [check.command ?? null, reportsOf(check)]));
  }

  /** Takes up what an earlier loop left, as far as it still stands. */
  static async recall(repository: Repository, tree: Tree, checks: readonly Check[]): Promise<FixersWork> {
    const work = new FixersWork(repository, checks);
    if (work.path && existsSync(work.path)) await work.takeUp(work.path, tree);
    return work;
  }

  private async takeUp(path: string, tree: Tree): Promise<void> {
    const record = tryJson(readFileSync(path, "utf8"));
    if (!isLoopRecord(record) || !record.unreviewed)
      throw new UsageError(
        `${path}, the record of a loop that needed an operator, is damaged`,
        "Look over the fixer's work, and delete it.",
      );
    const { turn, ...ended } = record.unreviewed;
    this.isTrial = turn !== undefined && turn.pid !== process.pid && isRunning(turn.pid);
    const earlier = turn ? await this.withTurn(ended, turn, tree) : ended;
    const standing = await this.stillStanding(earlier, record.started_on);
    this.earlier = standing.length > 0 ? { ...record, unreviewed: { ...earlier, files: standing } } : undefined;
    // What is settled stays so, whatever is done to the file later.
    if (turn || standing.length < earlier.files.length) await this.keep(this.earlier);
    this.files.clear();
    if (!this.earlier) return;
    this.startedOn = record.started_on;
    // git drops a tree that nothing names after some weeks.
    this.oldTests = earlier.old_tests && this.repository.treeOf(earlier.old_tests.tree) ? earlier.old_tests : undefined;
    for (const file of standing) this.files.set(file.path, file);
    for (const commit of earlier.commits) this.commits.add(commit);
    if (earlier.checks === this.checks) this.tests = identitiesInLoop(earlier.tests);
  }

  /** All that has changed since a turn started counts as the fixer's, as nothing saw the turn end. */
  private async withTurn(work: UnreviewedWork, turn: TurnStart, tree: Tree): Promise<UnreviewedWork> {
    const { repository } = this;
    for (const file of work.files) this.files.set(file.path, file);
    const { protectedBefore, protectedNow, filesBefore, filesNow } = await sinceTurnStart(turn, tree, repository);
    const forbidden = await forbiddenChanges(turn, [protectedBefore, protectedNow], tree.cwd, (path) =>
      this.hasAdded(path),
    );
    this.addFiles(withoutByProducts(forbidden, turn, repository), protectedBefore.all, protectedNow.all, true);
    this.addFiles(changesBetween(filesBefore, filesNow), filesBefore, filesNow, false);
    const made = fixersCommits(repository, work.ended_on);
    const files = [...this.files.values()];
    return { ...work, files, ended_on: made[0] ?? work.ended_on, commits: [...work.commits, ...made] };
  }

  private async keep(record: LoopRecord | undefined): Promise<void> {
    if (!this.path || this.isTrial) return;
    if (record) await writeFileAtomic(this.path, JSON.stringify(record));
    else rmSync(this.path, { force: true });
  }

  /** A file is settled once it is as it was, or has gone into a commit that is not the fixer's. */
  private async stillStanding(
    { files, commits, ended_on }: UnreviewedWork,
    startedOn: string | null,
  ): Promise<TouchedFile[]> {
    const { head, repository } = this;
    const paths = files.map(({ path }) => path);
    const now = await snapshotOf(paths.map((path) => resolve(repository.cwd, path)));
    const stateOf = (path: string) => now.get(resolve(repository.cwd, path)) ?? null;
    const unrestored = files.filter(({ path, before }) => stateOf(path) !== before);
    if (!head || commits.includes(head)) return unrestored;

    const filesAt = (commit: string) => new CommitFiles(repository, commit).ids();
    const [atHead, ids] = [filesAt(head), idsOnDisk(repository, paths)];
    const atStart = startedOn && repository.commit(startedOn) ? filesAt(startedOn) : undefined;
    return unrestored.filter(({ path, after }) => {
      const isAsCommitted = atHead.get(path) === ids.get(path);
      // A fixer that throws away uncommitted work also leaves the file as it is in a commit.
      if (stateOf(path) === after) return !isAsCommitted || head === ended_on;
      const wasCommittedSince = atHead.get(path) !== atStart?.get(path);
      return !isAsCommitted && !wasCommittedSince;
    });
  }

  /** Keeps the files that `with_base` names as they are now, unless an earlier loop's work stands. */
  async holdOldTests(tree: Tree, checks: readonly Check[]): Promise<void> {
    const selectors = checks.flatMap(({ oldFiles }) => (oldFiles ? selector(oldFiles) : []));
    if (this.oldTests || selectors.length === 0) return;
    const isNamed = (path: string) => !tree.isOurs(path) && selectors.some((has) => has(pathFrom(tree.cwd, path)));
    this.oldTests = { tree: await storeTree(this.repository, isNamed), ignored: ignoredFiles(this.repository).wanted };
  }

  /** Set once a fixer has changed something. */
  get beforeFixer(): BeforeFixer | undefined {
    return this.files.size > 0 ? this.oldTests : undefined;
  }

  get isUnreviewed(): boolean {
    return this.earlier !== undefined;
  }

  /** The base of work that an earlier loop left, if any still stands. */
  get rememberedBase(): string | null {
    return this.earlier ? this.startedOn : null;
  }

  /** A failed check, while a protected file holds a loop's work. */
  standingObjection(): CheckRecord | undefined {
    const paths = [...this.files.values()].filter((file) => file.protected).map(({ path }) => path);
    if (paths.length === 0) return undefined;
    const who = this.earlier ? "in an earlier loop the fixer" : "a check";
    const reason = `${who} changed what is protected: ${firstFew(paths)}. ${TO_CLEAR}`;
    return { id: "fix.protected", required: true, outcome: "fail", reason };
  }

  /** A failed check, if a test that has run before does not run now. In the pack, it fails every later verdict too. */
  objectionTo(tests: readonly TestFacts[]): CheckRecord | undefined {
    const notRun = this.lost(this.tests, identitiesIn(tests.filter(hasRun)));
    const gone = new Set(this.lost(notRun, identitiesIn(tests.filter((test) => !hasRun(test)))));
    const lost = notRun.map((test) => `${test.title} (${gone.has(test) ? "gone" : "skipped"})`);
    if (lost.length === 0) return undefined;
    const reason = `it would pass, but without ${plural(lost.length, "test")} that ran before: ${firstFew(lost)}`;
    return {
      id: "fix.tests-kept",
      required: true,
      outcome: "fail",
      reason: this.earlier ? `${reason}. ${TO_CLEAR}` : reason,
    };
  }

  addTests(tests: readonly TestFacts[]): void {
    const ran = identitiesIn(tests.filter(hasRun));
    this.tests = [...ran, ...this.lost(this.tests, ran)];
  }

  private lost(earlier: readonly Identity[], now: readonly Identity[]): Identity[] {
    return lostSince(earlier, now, this.files.values());
  }

  /** Protected files that a check has changed, perhaps by running what a fixer wrote. */
  async addRewritten(changed: readonly string[], before: Snapshot, after: Snapshot): Promise<void> {
    this.addFiles(changed, before, after, true);
    if (!this.earlier) return;
    await this.keep({ ...this.earlier, unreviewed: { ...this.earlier.unreviewed, files: [...this.files.values()] } });
  }

  /** Takes absolute paths. */
  addFiles(changed: readonly string[], before: Snapshot, after: Snapshot, isProtected: boolean): void {
    for (const absolute of changed) {
      const path = pathFrom(this.repository.cwd, absolute);
      const known = this.files.get(path) ?? { path, before: before.get(absolute) ?? null, protected: false };
      this.files.set(path, { ...known, after: after.get(absolute) ?? null, protected: known.protected || isProtected });
    }
  }

  hasAdded(absolute: string): boolean {
    return this.files.get(pathFrom(this.repository.cwd, absolute))?.before === null;
  }

  /** It stands until the next turn, or the loop's end. */
  async startTurn(record: LoopRecord, turn: TurnStart): Promise<void> {
    await this.keep({ ...record, unreviewed: { ...this.unreviewed(), turn } });
  }

  /** Once the loop has ended. */
  async settle(record: LoopRecord): Promise<void> {
    const { earlier, checks, files } = this;
    // A pass clears the work that these checks could have found fault with.
    if (record.result === "pass") await this.keep(earlier?.unreviewed.checks === checks ? undefined : earlier);
    else await this.keep(files.size > 0 ? { ...record, unreviewed: this.unreviewed() } : undefined);
  }

  private unreviewed(): UnreviewedWork {
    const { repository, head, checks, tests } = this;
    const ended_on = repository.head();
    // HEAD counts even if the fixer only moved it back.
    const made = ended_on && ended_on !== head ? [ended_on, ...commitsSince(repository, head)] : [];
    const commits = [...new Set([...this.commits, ...made])];
    return { ended_on, old_tests: this.oldTests, commits, files: [...this.files.values()], checks, tests };
  }
}
