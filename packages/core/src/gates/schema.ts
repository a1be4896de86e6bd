import type { Problem } from "../base/diagnostic";
import { messageOf } from "../base/errors";
import { isContained } from "../base/formats";
import { GateError } from "../base/gate-error";
import type { Gate } from "../base/generated/policy";
import { canonicalHash } from "../base/hash";
import type { Parsed } from "../base/pack";
import { hasRun } from "../base/tests";
import { clip } from "../base/text";
import { fieldsOf } from "../base/values";
import { contextNeededBy } from "../cel/compile";
import { conditionProblems } from "../cel/lint";
import { TEST_SCOPE } from "../cel/scopes";
import { testsOf } from "../metrics/components";
import { contentOf, filesNamed, filesOver } from "../metrics/data-files";
import { testCondition } from "../metrics/expressions";
import { offendersOf } from "../metrics/offenders";
import { type Examined, examinedTestsThatRan } from "../metrics/selection";
import type { WaivedRun } from "../metrics/waived-run";
import { compileSchema } from "./json-schema";
import type { GateEvaluator, GateKind } from "./kind";

interface Targets extends Examined {
  files: { path: string; file: Parsed<unknown> | undefined }[];
}

export const SCHEMA_GATE: GateKind = {
  key: "schema",
  lint: (gate) => [
    ...conditionProblems(gate.where, "where", TEST_SCOPE),
    ...pathProblems(gate),
    ...schemaProblems(gate),
  ],
  needs: ({ where }) => contextNeededBy(where, TEST_SCOPE),
  evaluator: (gate, run) => evaluator(fieldsOf(gate.schema), gate, run),
};

const evaluator = (
  schema: Record<string, unknown>,
  { file = "", over, where }: Gate,
  run: WaivedRun,
): GateEvaluator => ({
  about: over === undefined ? { file } : { over },
  op: "schema",
  expected: canonicalHash(schema),
  type: "count",
  evaluate() {
    const { files, ...examined } = over === undefined ? copiesOf(file, run) : filesOfTests(over, where, run);
    const violationsIn = checkerOf(schema);
    const broken = files
      .map(({ path, file }) => violationsIn(path, contentOf(path, file)))
      .filter((found) => found.length > 0);
    const offenders = () =>
      offendersOf(broken.flat(), ({ path, ...violation }) => ({ kind: "file", id: path, name: path, ...violation }));
    return { ...examined, actual: broken.length, holds: broken.length === 0, trust: "file", offenders };
  },
});

function copiesOf(name: string, { facts }: WaivedRun): Targets {
  const copies = [...filesNamed(name, facts)].map(([path, file]) => ({ path, file }));
  const files = copies.length > 0 ? copies : [{ path: name, file: undefined }];
  return { files, scope: { of: "files", examined: files.length, kept: files.length, unchecked: [] } };
}

function filesOfTests(over: string, where: string | undefined, run: WaivedRun): Targets {
  const keeps = testCondition(where, run);
  const files = filesOver(over, testsOf(run).filter(hasRun), run.facts).filter(({ test, variable }) =>
    keeps(test, variable),
  );
  const written = filesNamed(over, run.facts);
  return {
    files: files.map(({ path }) => ({ path, file: written.get(path) })),
    ...examinedTestsThatRan(
      files.map(({ test }) => test),
      run,
    ),
  };
}

function checkerOf(schema: Record<string, unknown>) {
  const compiled = compileSchema(schema);
  if ("message" in compiled) throw new GateError("verdict.expr_error", compiled.message);
  return (path: string, content: unknown) => {
    try {
      return compiled.violationsOf(content).map((violation) => ({ path, ...violation }));
    } catch (error) {
      const why = error instanceof RangeError ? "it nests too deeply" : messageOf(error);
      throw new GateError("verdict.expr_error", `the schema could not be applied to \`${path}\`: ${why}`, {
        hint: "Check it for a `$ref` that never ends.",
      });
    }
  };
}

function pathProblems(gate: Gate): Problem[] {
  const hint = "Use a path from the pack's root, with no `..` or backslash.";
  return (["file", "over"] as const).flatMap((key): Problem[] => {
    const path = gate[key];
    if (path === undefined || isContained(path)) return [];
    return [{ code: "policy.schema", path: [key], message: `\`${path}\` leads out of the pack`, hint }];
  });
}

function schemaProblems({ schema = {} }: Gate): Problem[] {
  const path = ["schema"];
  if (typeof schema === "string") {
    const hint = "Write it inline, or load the policy with `readSchema`.";
    return [{ code: "policy.schema", path, message: `the schema \`${schema}\` was not read`, hint }];
  }
  const compiled = compileSchema(schema);
  if ("message" in compiled) {
    const { message, hint } = compiled;
    return [{ code: "policy.schema", path, message: `the JSON Schema is bad: ${clip(message, 300)}`, hint }];
  }
  return compiled.unknownKeywords.map((keyword) => ({
    code: "policy.suspect_field",
    path,
    message: `\`${keyword}\` is not a JSON Schema keyword`,
    hint: "It checks nothing. Correct its spelling, or start it with `x-`.",
  }));
}
