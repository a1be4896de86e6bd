/** The parts of a change's `syntax` that take parsing. */
export const SYNTAX_PARTS = ["lines", "reach", "weakened"] as const;

export type SyntaxPart = (typeof SYNTAX_PARTS)[number];

/** What judging may take from its context. */
export type ContextInput = "baseline" | "change" | "history" | "owners" | SyntaxPart;

/** The variables that an expression sees. */
export interface CelScope {
  /** The variable that a `where` is about. */
  name: string;
  /** The CEL type of each. */
  variables: Record<string, string>;
  /** The known fields of each kind of value, for hints. */
  fields: Record<string, string[]>;
  /** The fields, such as `test.baseline`, that are worked out from the context. */
  needs: Record<string, ContextInput[]>;
}

const RECORD = "map<string, dyn>";

const words = (text: string) => text.split(" ");

const FIELDS = {
  // Not `owners`, beside which many producers' own `owner` would look like a slip.
  test: words(
    "id test evidence status steps definition duration_ms attempts flaky tags requirements params_hash external_id environment name suite file line labels report baseline history component",
  ),
  "test.history": words("runs commits failed_commits flaky_commits duration_ms"),
  step: words("id ordinal status kind duration_ms durable_id defect expected actual check postcondition"),
  attempt: words("status duration_ms"),
  run: words("evidence run_id title status started ended totals metrics merged_from environment metrics_catalog"),
  totals: words("tests passed failed broken skipped waived flaky ran"),
  failure: words("test ordinal step status path title triage_status"),
};

const TEST_NEEDS: CelScope["needs"] = {
  "test.baseline": ["baseline"],
  "test.history": ["history"],
  "test.owners": ["owners"],
};

export const PACK_SCOPE: CelScope = {
  name: "pack",
  variables: { run: RECORD, tests: `list<${RECORD}>`, totals: "map<string, int>", failures: `list<${RECORD}>` },
  fields: FIELDS,
  needs: TEST_NEEDS,
};

export const TEST_SCOPE: CelScope = {
  name: "test",
  variables: { test: RECORD, file: "dyn", run: RECORD },
  fields: FIELDS,
  needs: TEST_NEEDS,
};

/** The scope of a `where` on one kind of evidence: its variable, and `run`. */
export const whereScope = (name: string, fields: string[], needs: CelScope["needs"] = {}): CelScope => ({
  name,
  variables: { [name]: RECORD, run: RECORD },
  fields: { [name]: [...fields, "component", "owners"], run: FIELDS.run },
  needs: { ...needs, [`${name}.owners`]: ["owners"] },
});
