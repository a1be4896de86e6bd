import { canonicalHash, decodeText, plural, sha256Hex, UsageError } from "@evidence/core/internal";
import { askJudge, type JudgeReply } from "@evidence/host";
import type { CheckKind, Outcome } from "../check";
import type { WrittenReview } from "../generated/checks";
import { DEFAULT_REVIEWED_BYTES } from "../limits";
import { lintCommand } from "../lint";
import { type ChangedText, textsOfChange } from "./changed-texts";

const CONFIDENCES = ["low", "medium", "high"];

/** Passes if a command, which is given the change and the rules, accepts the change. */
export const review: CheckKind = {
  name: "review",
  keys: { "review.command": lintCommand },
  load({ review: written }) {
    if (!written) throw new Error("a review has no `review`");
    const { command, rules: rulesFile, model, max_bytes = DEFAULT_REVIEWED_BYTES } = written;
    return {
      command: command.trim(),
      ruleFiles: rulesFile ? [rulesFile] : [],
      model,
      async run({ id, timeout }, context) {
        const { cwd, env, signal, say, mask } = context;
        const rules = rulesFile ? rulesIn(context.readRules(rulesFile, "the review's rules"), rulesFile) : "";
        const texts = textsOfChange(await context.change(), context.repository);
        if (texts.length === 0) throw new UsageError("the change touches no file, so there is nothing to review");
        const { promptOf } = await import("./review/prompt");
        const prompt = promptOf(texts, rules, max_bytes, mask);
        const asked = { model, prompt_digest: sha256Hex(prompt), rules_digest: sha256Hex(rules) };
        const record = { base: context.base(), review: asked, scope: scopeOf(texts, canonicalHash(asked)) };

        say(`${id}: $ ${mask(command.trim())}`);
        try {
          const reply = await askJudge(command, prompt, { cwd, env, timeout, signal });
          const { verdict, confidence } = reply;
          return { ...record, ...outcomeOf(reply, written), review: { ...asked, verdict, confidence } };
        } catch (error) {
          if (!(error instanceof UsageError)) throw error;
          return { ...record, outcome: "inconclusive", reason: error.message, scope: undefined };
        }
      },
    };
  },
};

function rulesIn(bytes: Uint8Array, path: string): string {
  try {
    return decodeText(bytes).replaceAll("\r\n", "\n").trim();
  } catch (error) {
    throw error instanceof UsageError
      ? new UsageError(`cannot read the review's rules ${path}: ${error.message}`)
      : error;
  }
}

function outcomeOf({ verdict, confidence, findings = [] }: JudgeReply, written: WrittenReview): Outcome {
  const { min_confidence = "medium" } = written;
  const offenders = findings.map(({ path, line, message }) => ({ file: path || undefined, line, message }));
  if (verdict === "reject") {
    const found = findings.length > 0 ? `, with ${plural(findings.length, "finding")}` : "";
    return { outcome: "fail", reason: `the reviewer rejects the change${found}`, offenders };
  }
  if (CONFIDENCES.indexOf(confidence) >= CONFIDENCES.indexOf(min_confidence)) return { outcome: "pass", offenders };
  const reason = `the reviewer accepts with ${confidence} confidence, and \`min_confidence\` is ${min_confidence}`;
  return { outcome: "inconclusive", reason, offenders };
}

function scopeOf(texts: readonly ChangedText[], digest: string): Outcome["scope"] {
  const count = texts.filter(({ unread }) => unread).length;
  const unchecked = count > 0 ? [{ count, reason: "binary, so only named to the reviewer" }] : [];
  return { of: "files", examined: texts.length, kept: texts.length - count, unchecked, digest };
}
