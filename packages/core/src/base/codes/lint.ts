import type { CodeTable } from "./entry";

export const LINT_CODES = {
  "policy.parse": {
    meaning: "The policy is not YAML, or is past a limit.",
    remedy: "Correct the YAML at the place shown.",
  },
  "policy.schema": {
    meaning: "The policy has the wrong shape, or a `schema` gate's schema is bad.",
    remedy: "A gate looks like `{id: green, metric: totals.failed, max: 0}`.",
  },
  "policy.unknown_key": { meaning: "A key is not part of the format.", remedy: "Correct its spelling, or remove it." },
  "policy.unknown_metric": {
    meaning: "A metric is neither built in nor in the catalog.",
    remedy: "`evidence metrics` lists the names.",
  },
  "policy.duplicate_gate": { meaning: "Two gates have one id.", remedy: "Give each gate an id of its own." },
  "policy.unknown_component": {
    meaning: "`depends_on`, or a condition on `component`, names no component.",
    remedy: "Name a component of this policy.",
  },
  "policy.unknown_owner": {
    meaning: "A condition on `owners` names an owner that CODEOWNERS does not have.",
    remedy: "Write the owner as CODEOWNERS does.",
  },
  "policy.component_cycle": {
    meaning: "Components depend on each other.",
    remedy: "Make them one component with the paths of all, or remove one `depends_on`.",
  },
  "policy.component_empty": {
    meaning: "A component's `paths` match no file of the project.",
    remedy: "Write the paths from the root of the project, or remove the component.",
  },
  "policy.report_claimed_twice": {
    meaning: "A report matches the `reports` of two components.",
    remedy: "Give each component a folder of its own for its reports, or leave some out with a `!` glob.",
  },
  "policy.builtin_prefixed": {
    meaning: "`metrics.` stands before a built-in name.",
    remedy: "Drop the `metrics.` prefix.",
  },
  "policy.op_not_allowed": {
    meaning: "The metric's type does not take the operator, or `versus`.",
    remedy: "Use an operator that the type takes.",
  },
  "policy.value_type": {
    meaning:
      "A threshold has the wrong type, is outside the metric's range or values, or its low end is above its high end.",
    remedy: "Write a value that the metric can have.",
  },
  "policy.where_not_per_test": {
    meaning: "`where` is on a metric of the whole run.",
    remedy: "Remove `where`, or use a metric that is counted per test.",
  },
  "policy.expr_syntax": {
    meaning: "An expression does not parse, or is too large.",
    remedy: "Correct the CEL at the place shown.",
  },
  "policy.expr_type": {
    meaning: "An expression has an unknown variable, a type error or a misleading comparison, or is not a condition.",
    remedy: "Write a condition that is true or false, such as `totals.failed == 0`.",
  },
  "policy.catalog_required": {
    meaning: "The catalog does not meet `requires`.",
    remedy: "Judge a pack that carries the required catalog, or change `requires`.",
  },
  "policy.catalog_needed": {
    meaning: "`metrics.*` or `requires` could not be linted, as no catalog was given.",
    remedy: "Pass `--catalog <file>` to check it.",
    warning: true,
  },
  "policy.suspect_field": {
    meaning: "A field is a near miss of a known one.",
    remedy: "Correct its spelling, unless your producer writes that field.",
    warning: true,
  },
  "policy.always_passes": {
    meaning: "No value of the metric can break the gate.",
    remedy: "Tighten the threshold, or remove the gate.",
    warning: true,
  },
  "policy.contradiction": {
    meaning: "No value satisfies all the blocking gates on one metric.",
    remedy: "Loosen or remove one of the gates.",
    warning: true,
  },
  "catalog.parse": {
    meaning: "The catalog is not YAML, or is past a limit.",
    remedy: "Correct the YAML at the place shown.",
  },
  "catalog.schema": {
    meaning: "The catalog has the wrong shape.",
    remedy: "A metric looks like `cost: {type: currency, verify: stored}`.",
  },
  "catalog.reserved_name": { meaning: "A metric has one of the twelve reserved names.", remedy: "Rename the metric." },
  "catalog.path_escape": {
    meaning: "`file` or `over` leads out of the pack.",
    remedy: "Use a relative path with no `..`, scheme or backslash.",
  },
  "catalog.expr": {
    meaning: "An expression does not compile, or a `where` is not a condition.",
    remedy: "Correct the CEL at the place shown.",
  },
  "catalog.merge_rule": {
    meaning: "`merge: recompute` is on a stored or file metric.",
    remedy: "Use `sum`, `min`, `max`, `mean` or `none`.",
  },
} satisfies CodeTable;
