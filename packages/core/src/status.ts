/** Those that a pack can hold. `waived` is only ever given by a policy. */
export const STATUSES = ["passed", "failed", "broken", "skipped"] as const;

export const wentWrong = (status: unknown): boolean => status === "failed" || status === "broken";

export const isFailing = ({ status }: { status?: unknown }): boolean => wentWrong(status);

export const hasRun = (test: { status: unknown }): boolean => test.status === "passed" || isFailing(test);
