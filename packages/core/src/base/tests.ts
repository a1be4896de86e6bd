import type { TestFacts } from "./pack";
import { isRecord } from "./values";

/** Those that a pack can hold. `waived` is only ever given by a policy. */
export const STATUSES = ["passed", "failed", "broken", "skipped"] as const;

export const wentWrong = (status: unknown): boolean => status === "failed" || status === "broken";

export const isFailing = ({ status }: { status?: unknown }): boolean => wentWrong(status);

export const hasRun = (test: { status: unknown }): boolean => test.status === "passed" || isFailing(test);

/** Any producer may use these keys for something else, so each counts only if it has the expected type. */
type Named = { id: string; [key: string]: unknown };

const textOr = (value: unknown, fallback: string) => (typeof value === "string" && value !== "" ? value : fallback);

export const nameOf = (test: Named): string => textOr(test.name, test.id);

/** `suite > name`, or the name alone. */
export function titleOf(test: Named): string {
  const suite = textOr(test.suite, "");
  return suite ? `${suite} > ${nameOf(test)}` : nameOf(test);
}

export const placeOf = ({ file, line }: Named): { file?: string; line?: number } =>
  typeof file === "string" && file !== "" ? { file, ...(Number.isInteger(line) && { line: Number(line) }) } : {};

/** Marks the broken test that stands for a failure of the run itself. */
export const RUN_ERROR_TAG = "run-error";

export const isRunError = (test: Pick<TestFacts, "tags">): boolean => test.tags?.includes(RUN_ERROR_TAG) ?? false;

/** Its result is an earlier run's: that of the commit, or with the id, that `carried_from` gives. */
export const isCarried = ({ carried_from }: Record<string, unknown>): boolean => carried_from !== undefined;

/** Those that `--label` read from its report's path. */
export const labelsOf = ({ labels }: Record<string, unknown>): [name: string, value: string][] =>
  isRecord(labels)
    ? Object.entries(labels).filter((label): label is [string, string] => typeof label[1] === "string")
    : [];

export const labelsText = (labels: readonly (readonly [string, string])[]): string =>
  labels.map(([name, value]) => `${name}=${value}`).join(", ");

/** The labels that tell one test from another, as text. A test may move between shards. */
export const legOf = (test: Record<string, unknown>): string =>
  test.labels === undefined
    ? ""
    : labelsText(
        labelsOf(test)
          .filter(([name]) => name !== "shard")
          .sort(),
      );

/** What outputs call a test: `suite > name [os=linux]`. */
export function labelledTitleOf(test: Named): string {
  const labels = labelsText(labelsOf(test));
  return labels ? `${titleOf(test)} [${labels}]` : titleOf(test);
}
