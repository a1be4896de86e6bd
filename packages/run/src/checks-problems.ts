// What is wrong with a checks file.

import {
  clip,
  cyclesIn,
  didYouMean,
  isRecord,
  type Problem,
  shapeProblems,
  shown,
  valueAt,
} from "@evidence/core/internal";
import type { WrittenDocument } from "@evidence/policy/internal";
import { changedByYaml } from "./as-typed";
import { CHECK_KINDS } from "./checks";
import { isChecksDocument } from "./generated/checks";
import { MAX_CHECKS } from "./limits";
import { type Lint, lintCommand, lintGlobs, lintTimeout, type TextAt, textsIn } from "./lint";

/** A check's `id` and `needs`, as far as they can be read. */
interface CheckNode {
  id: TextAt;
  needs: TextAt[];
}

/** Problems of shape and of meaning together, so that one round of edits fixes the file. */
export function problemsOf(
  document: unknown,
  typedAt: WrittenDocument["typedAt"],
  components?: readonly string[],
): Problem[] {
  const checks: unknown[] = isRecord(document) && Array.isArray(document.checks) ? document.checks : [];
  if (checks.length > MAX_CHECKS) {
    const message = `there are more than ${MAX_CHECKS} checks`;
    return [{ code: "checks.schema", path: ["checks"], onKey: true, message, hint: "Split the file." }];
  }
  const nodes = checks.flatMap((check, index) => {
    const textsAt = (key: string) => textsIn(valueAt(check, key), ["checks", index, ...key.split(".")]);
    return textsAt("id").map((id) => ({ id, needs: ["needs", "mutate.check"].flatMap(textsAt) }));
  });
  return [
    ...shapeProblems(isChecksDocument, document).map(
      (problem): Problem => ({ ...problem, code: problem.unknownKey ? "checks.unknown_key" : "checks.schema" }),
    ),
    ...lintProtect(valueAt(document, "protect"), ["protect"]),
    ...lintCommand(valueAt(document, "install"), ["install"]),
    ...checks.flatMap(keyProblems),
    ...checks.flatMap(severityProblems),
    ...checks.flatMap(mutateProblems),
    ...checks.flatMap((check, index) => changedByYaml(check, ["checks", index], typedAt)),
    ...(components ? checks.flatMap((check, index) => unknownComponent(check, index, components)) : []),
    ...duplicates(nodes),
    ...unknownNeeds(nodes),
    ...cycles(nodes),
  ];
}

function keyProblems(check: unknown, index: number): Problem[] {
  // Two kinds may share a key, and it is linted once.
  const lints = new Map([["timeout", lintTimeout], ...CHECK_KINDS.flatMap(({ keys }) => Object.entries(keys))]);
  return [...lints].flatMap(([key, lint]) => lint(valueAt(check, key), ["checks", index, ...key.split(".")]));
}

function severityProblems(check: unknown, index: number): Problem[] {
  const [severity, required] = [valueAt(check, "severity"), valueAt(check, "required")];
  if (typeof severity !== "string" || required !== (severity === "warning")) return [];
  const message = `\`required: ${required}\` contradicts the severity ${shown(severity)}`;
  const hint = "`required: false` is the same as `severity: warning`. Keep only `severity`.";
  return [{ code: "checks.schema", path: ["checks", index, "required"], message, hint }];
}

function mutateProblems(check: unknown, index: number, all: unknown[]): Problem[] {
  const id = valueAt(check, "mutate.check");
  const tests = typeof id === "string" && all.find((other) => valueAt(other, "id") === id);
  if (!tests || (valueAt(tests, "run") && !valueAt(tests, "with_base"))) return [];
  const [message, hint] = [`${shown(id)} is not a plain command`, "Name the check that runs the tests."];
  return [{ code: "checks.schema", path: ["checks", index, "mutate", "check"], message, hint }];
}

const lintProtect: Lint = (value, path) => {
  const entries: unknown[] = Array.isArray(value) ? value : [];
  const inEntries = entries.flatMap((entry, index) => lintGlobs(valueAt(entry, "files"), [...path, index, "files"]));
  return [...lintGlobs(value, path), ...inEntries];
};

/** Ids that differ only by letter case would share a log on Windows and macOS. */
function duplicates(nodes: readonly CheckNode[]): Problem[] {
  const ids = nodes.map(({ id }) => id.text.toLowerCase());
  return nodes
    .filter(({ id }, index) => ids.indexOf(id.text.toLowerCase()) < index)
    .map(({ id }) => ({ code: "checks.duplicate_id", path: id.path, message: `the id ${shown(id.text)} is taken` }));
}

function unknownNeeds(nodes: readonly CheckNode[]): Problem[] {
  const ids = new Set(nodes.map(({ id }) => id.text));
  return nodes
    .flatMap(({ id, needs }) => needs.map((need) => ({ ...need, of: id.text })))
    .filter(({ text }) => !ids.has(text))
    .map(({ text, path, of }) => ({
      code: "checks.unknown_need",
      path,
      message: `no check has the id ${shown(text)}`,
      hint: didYouMean(
        text,
        [...ids].filter((id) => id !== of),
      ),
    }));
}

function unknownComponent(check: unknown, index: number, known: readonly string[]): Problem[] {
  const name = valueAt(check, "component");
  if (typeof name !== "string" || known.includes(name)) return [];
  const [path, message] = [["checks", index, "component"], `the policy has no component ${shown(name)}`];
  return [{ code: "checks.unknown_component", path, message, hint: didYouMean(name, known) }];
}

const cycles = (nodes: readonly CheckNode[]): Problem[] =>
  cyclesIn(new Map(nodes.map(({ id, needs }) => [id.text, needs]))).map(({ edge, nodes: ids }) => ({
    code: "checks.cycle",
    path: edge.path,
    message: `the checks form a cycle: ${clip(ids.join(" needs "), 300)}`,
  }));
