// What a receipt binds besides its verdict. It is loaded only to sign or to verify.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Bindings, type NamedFile, type Signer, signerFor } from "@evidence/attest";
import {
  changeFor,
  firstFew,
  type Judgement,
  type PackFacts,
  plural,
  sha256Hex,
  shortId,
  UsageError,
  valueAt,
} from "@evidence/core/internal";
import { naming } from "@evidence/core/node/internal";
import { type Base, ciCommits, idOfBase, pathFrom, type Repository, sha256OfFile } from "@evidence/host";
import type { ResolvedChecks } from "../checks/checks";
import type { TreeState } from "../inputs/checkout";
import type { Plan } from "../plan";
import type { Run } from "../seal";

const MOST_NAMED = 10;

export class Receipts {
  private constructor(
    readonly signer: Signer,
    private readonly plan: Plan,
    private readonly project: Repository,
    private readonly named: string | undefined,
  ) {}

  static async open(key: string, plan: Plan, project: Repository): Promise<Receipts> {
    return new Receipts(await signerFor(key), plan, project, project.idOf("--head", plan.options.head));
  }

  async bindings(
    run: Run & { judgements: Judgement[] },
    state: TreeState,
    { base, checks }: { base(): Base; checks?: ResolvedChecks },
  ): Promise<Bindings> {
    const { project } = this;
    const { cwd, env, options, warn } = this.plan;
    if (run.pack === undefined || run.facts.sha256 === null)
      throw new UsageError(
        `a receipt is for a sealed pack, and ${run.name} is not one`,
        "Add --pack run.evidence, or seal a live pack with `evidence finalize`.",
      );
    const checkedOut = project.head();
    const head = this.named ?? ciCommits(env).head ?? checkedOut;
    if (head && !this.named && !checks) requireRecordedFor(head, run.facts);

    const uncommitted = [...state.changed, ...state.untracked].sort();
    const isTheCommit = head !== null && state.id !== null && state.id === project.treeOf(head);
    if (head && !isTheCommit) {
      const files = `${plural(uncommitted.length, "file is", "files are")} not committed: ${firstFew(uncommitted, MOST_NAMED)}`;
      const why = state.whyUnknown ?? (uncommitted.length > 0 ? files : `${checkedOut} is checked out`);
      warn(`the receipt will not admit commit ${shortId(head)}, as ${why}`);
    }

    // A build that failed leaves no file, and its failure is still to be signed.
    const mayBeAbsent = checks && run.judgements.some(({ verdict }) => verdict.result !== "pass");
    const artifacts: NamedFile[] = [];
    for (const path of new Set(options.subject?.map((path) => nameOf(path, cwd)))) {
      if (mayBeAbsent && !existsSync(path)) warn(`there is no ${path}, so the receipt does not name it`);
      else artifacts.push(await readSubject(path, cwd));
    }
    return {
      head,
      base: changeFor(run.facts, run)?.base ?? idOfBase(base()),
      dirty: state.whyUnknown ? null : !isTheCommit,
      // Another commit's checkout says nothing of reports that came from elsewhere.
      tree: checks || head === checkedOut ? state.id : null,
      uncommitted: uncommitted.slice(0, MOST_NAMED),
      checks: checks?.file && { name: nameOf(checks.file.path, cwd), sha256: sha256Hex(checks.file.content) },
      artifacts,
    };
  }
}

/** A pack may say which commit it was recorded for. */
function requireRecordedFor(head: string, { run, change }: PackFacts): void {
  const named = [valueAt(run, "environment.ci.commit"), change?.state === "read" && change.value.head];
  const other = named.find(
    (id) => typeof id === "string" && /^[0-9a-f]{7,64}$/i.test(id) && !head.startsWith(id.toLowerCase()),
  );
  if (!other) return;
  throw new UsageError(
    `the pack was recorded for commit ${other}, and the receipt would be for ${head}`,
    "Sign it with its own commit checked out, or name the receipt's commit with --head.",
  );
}

export const readSubject = (path: string, cwd: string): Promise<NamedFile> =>
  naming(`cannot read the subject ${path}`, async () => {
    // A device may have no end.
    if (!statSync(path).isFile())
      throw new UsageError(`cannot read the subject ${path}: it is not a file`, "Give --subject once for each file.");
    return { name: nameOf(path, cwd), sha256: await sha256OfFile(path) };
  });

const nameOf = (path: string, cwd: string) => pathFrom(cwd, resolve(cwd, path)) || ".";
