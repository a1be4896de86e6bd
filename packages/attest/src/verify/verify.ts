import type { KeyObject } from "node:crypto";
import { EVALUATOR, overriddenIn, UsageError, type Verdict, VerifyError } from "@evidence/core/internal";
import type { Verification } from "../generated/verification";
import { checkBindings, type GivenBindings } from "./bindings";
import { Checklist } from "./checklist";
import { type Document, openDocument } from "./document";
import { checkInputs, type GivenInputs } from "./inputs";
import { checkCommits, checkPrevious, type GivenCommits } from "./receipt";

export interface Given extends GivenInputs, GivenCommits, GivenBindings {
  /** Any one of them may have signed it. */
  key?: readonly KeyObject[];
  /** Whether a pass may rest on an override. */
  allowOverride?: boolean;
  /** The text of the receipt before. */
  previous?: string;
  /** The inputs whose reading depends on the release that wrote the verdict. */
  inputsOf?(verdict: Verdict): GivenInputs;
  /** The inputs with each of the project's policies of the verdict's id. Without `policy`, a receipt must be under one, if there are any. */
  underProjectPolicies?(verdict: Verdict): Promise<(GivenInputs & { path: string })[]>;
}

const FOR_RECEIPTS = ["key", "head", "base", "previous", "checks", "rulesFrom", "subject", "maxAge"] as const;

/** Throws a `UsageError` if nothing is wrong with `text`, but too little was given to call it authentic. */
export async function verify(text: string, path: string, given: Given): Promise<Verification> {
  const list = new Checklist();
  try {
    const document = openDocument(text, path, given.key ?? []);
    const { verdict } = document;
    await authenticate(document, { ...given, ...given.inputsOf?.(verdict) }, list);
    const isPass = verdict.result === "pass" && (given.allowOverride || overriddenIn(verdict).length === 0);
    return {
      authentic: true,
      result: verdict.result,
      error: null,
      ...list,
      verdict,
      exit_code: isPass ? 0 : 1,
    };
  } catch (error) {
    if (!(error instanceof VerifyError)) throw error;
    const { code, message, hint = "", seq = null } = error;
    return {
      authentic: false,
      result: null,
      error: { code, message, hint, seq },
      ...list,
      verdict: null,
      exit_code: 3,
    };
  }
}

async function authenticate(document: Document, given: Given, list: Checklist): Promise<void> {
  if (document.kind === "receipt") checkReceipt(document, given, list);
  else noteUnsigned(document, given, list);

  const held = document.kind === "receipt" && !given.policy ? await underProjectPolicy(document, given) : given;
  const inputs = await checkInputs(document.verdict, held, list).catch((error) => {
    throw withCorrectedRule(error, document.verdict);
  });
  if (!Array.isArray(inputs)) return (await import("./replay")).replay(document, inputs, list);
  const missing = inputs.join(" and ");
  if (document.kind === "receipt") return list.skip("replay", `judging again needs ${missing}`);
  throw new UsageError(
    `the ${document.kind} shows no damage, but anyone could have written it: it is not signed, and was not judged again`,
    `Add ${missing}, or verify a receipt with --key.`,
  );
}

/** This release refuses inputs that earlier ones took, such as shards with a gap. */
function withCorrectedRule(error: unknown, { evaluator }: Verdict): unknown {
  if (evaluator === EVALUATOR || !(error instanceof UsageError) || error.code !== "USAGE") return error;
  return new UsageError(
    `${error.message}. If ${evaluator}, which wrote the verdict, took this input, a rule that ${EVALUATOR} has corrected is why`,
    [error.hint, `Or verify it with ${evaluator}.`].filter(Boolean).join(" "),
    { cause: error },
  );
}

function checkReceipt({ statement }: Document & { kind: "receipt" }, given: Given, list: Checklist): void {
  if (!given.key?.length)
    throw new UsageError("a receipt cannot vouch for itself", "Add --key <name>.pub, the signer's public key.");
  list.pass("signature", given.key.length > 1 ? "made with one of the keys given" : "made with the key given");
  checkCommits(statement, given, list);
  checkPrevious(statement, given.previous, list);
  checkBindings(statement.predicate.evidence, given, list);
}

async function underProjectPolicy({ verdict }: Document, given: Given): Promise<GivenInputs> {
  const { id, sha256 } = verdict.policy;
  const choices = (await given.underProjectPolicies?.(verdict)) ?? [];
  const [first] = choices;
  const same = choices.find(({ policy }) => policy?.sha256 === sha256);
  if (same || !first) return same ?? given;
  throw new VerifyError(
    "verify.policy_mismatch",
    `the receipt's policy is \`${id}\`, sha256 ${sha256}, and the project's, ${first.path}, is sha256 ${first.policy?.sha256}`,
    { hint: "Judge and sign again under the project's policy, or name the one to accept with --policy." },
  );
}

function noteUnsigned(document: Document, given: Given, list: Checklist): void {
  const misplaced = FOR_RECEIPTS.find((flag) => given[flag] !== undefined);
  if (misplaced) {
    const flag = misplaced.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(
      `--${flag} cannot be checked against a ${document.kind}, which has no signature and names no commit`,
      "Verify the receipt, which `evidence verdict --sign` writes.",
    );
  }
  if (document.kind === "trace") list.pass("chain", `${document.events.length} events, whole and in order`);
  list.skip("signature", "only a receipt shows who judged, when, and for which commit");
  if (document.verdict.approvals) list.skip("approval", "anyone could have added it to a file that is not signed");
}
