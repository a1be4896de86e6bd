// The policies that `evidence init` writes.
import { type MetricRow, plural } from "@evidence/core/internal";
import { type Starter, type Value, yamlLines } from "@evidence/run";

/** The project as it is today. */
export interface Today extends Pick<Starter, "kinds" | "lintSettings" | "components"> {
  /** Of its reports, if it has any yet. */
  metrics: readonly MetricRow[];
  /** The tests that fail, each by a name that is no other test's. Run errors are not among them. */
  failing: string[];
  date: Date;
}

type Gate = Record<string, Value>;

export const PULL_REQUEST_ID = "pull-request";

const WAIVED_DAYS = 30;

const TESTS_RAN = { id: "tests-ran", metric: "totals.ran", min: 1 };

/** A policy must have a gate of its own. */
const CHECKS_DECIDE = {
  "#": "No check writes a report, so their exit codes decide.",
  id: "finished",
  metric: "run.status",
  equals: "finalized",
};

const ON_COMPONENTS =
  "One that a change does not affect is carried from the base's run, and its checks are skipped. Keep `depends_on` up to date.";

function policyText(comment: string, policy: string, gates: Gate[], { failing, date, components }: Today): string {
  const until = new Date(date.getTime() + WAIVED_DAYS * 86_400_000).toISOString().slice(0, 10);
  const reason = "It already failed when this policy was written";
  const sections = [
    { "#": comment, policy, gates: gates.length > 0 ? gates : [CHECKS_DECIDE] },
    ...(components ? [{ "#": ON_COMPONENTS, components: components.written }] : []),
    ...(failing.length > 0 ? [{ waivers: [{ tests: failing, reason, until }] }] : []),
  ];
  return `${sections.map((section) => yamlLines(section).join("\n")).join("\n\n")}\n`;
}

/** Undefined if the reports do not give it. */
function measured(metric: string, { metrics }: Today): number | undefined {
  const value = metrics.find(({ name }) => name === metric)?.value;
  return typeof value === "number" ? value : undefined;
}

/** Gates that pass today, with what is already wrong held where it stands. */
export const starterPolicy = (today: Today): string =>
  policyText(
    "Each run is held to these gates, and `evidence metrics` lists what else they can use. For gates on what a pull request changes, run `evidence init --pull-request`.",
    "release",
    [...testGates(today), ...coverageGates(today), ...findingGates(today)],
    today,
  );

function testGates({ kinds }: Today): Gate[] {
  if (!kinds.includes("tests")) return [];
  return [
    TESTS_RAN,
    { id: "none-failed", metric: "totals.failed", max: 0 },
    { id: "none-broken", metric: "totals.broken", max: 0 },
    {
      "#": "A warning is shown, and does not block.",
      id: "steady",
      metric: "totals.flaky",
      max: 0,
      severity: "warning",
    },
  ];
}

function coverageGates(today: Today): Gate[] {
  return ["lines", "branches"].flatMap((unit) => {
    const total = measured(`coverage.${unit}_total`, today);
    if (!total) return [];
    const percent = Math.floor((100 * (measured(`coverage.${unit}_covered`, today) ?? 0)) / total);
    return {
      "#": `Today: ${percent}% of ${unit} are covered. Raise this as that grows.`,
      id: `${unit}-covered`,
      metric: `coverage.${unit}`,
      // A floor of 0 could never fail.
      ...(percent > 0 ? { min: percent / 100 } : { min: 0.01, severity: "warning" }),
    };
  });
}

function findingGates(today: Today): Gate[] {
  return (today.kinds.includes("findings") ? ["error", "warning"] : []).map((level) => {
    const metric = `findings.${level}s`;
    const max = measured(metric, today) ?? 0;
    return {
      "#": max > 0 ? `Today: ${plural(max, level)}. Lower this with each fix.` : undefined,
      id: max > 0 ? `no-more-${level}s` : `no-${level}-findings`,
      metric,
      max,
      severity: level === "warning" ? level : undefined,
    };
  });
}

/** The gates on a change that the project's reports can feed. */
export function pullRequestPolicy(today: Today): string {
  const { kinds, lintSettings, components } = today;
  const gates = [
    ...(kinds.includes("tests") ? ON_TESTS : []),
    ...(kinds.includes("findings") ? [NO_NEW_FINDINGS, ...settingsGate(lintSettings)] : []),
    ...(kinds.includes("coverage") ? ON_COVERAGE : []),
    ...(kinds.includes("mutants") ? ON_MUTANTS : []),
    ...(components ? [uncheckedGate(components.unchecked)] : []),
  ];
  const comment =
    "A pull request answers for what it changes, not for what was already wrong. A gate of the severity `review` waits for a person to approve the change.";
  return policyText(comment, PULL_REQUEST_ID, gates, today);
}

const ON_TESTS: Gate[] = [
  TESTS_RAN,
  { id: "no-new-failures", metric: "changes.new_failures", max: 0 },
  { id: "no-lost-tests", metric: "changes.lost", max: 0, severity: "review" },
  { id: "no-weakened-tests", metric: "changes.weakened", max: 0, allow_empty: true, severity: "review" },
  { id: "none-newly-skipped", metric: "changes.newly_skipped", max: 0, severity: "review" },
  {
    id: "none-added-and-skipped",
    metric: "changes.added",
    where: "test.status == 'skipped'",
    max: 0,
    allow_empty: true,
    severity: "review",
  },
  {
    "#": "An old test that passes on a retry passes. A new one that is flaky needs review.",
    id: "no-new-flaky-tests",
    metric: "changes.added",
    where: "test.flaky",
    max: 0,
    allow_empty: true,
    severity: "review",
  },
];

const NO_NEW_FINDINGS: Gate = {
  "#": "Findings that the base has too are not counted, even if their code moved.",
  id: "no-new-findings",
  metric: "findings.new",
  max: 0,
};

function settingsGate(names: readonly string[]): Gate[] {
  const pattern = names.map((name) => name.replaceAll(".", "[.]").replaceAll("*", ".*")).join("|");
  const gate = {
    "#": "A change to a linter's settings needs review if findings go away.",
    id: "no-silenced-findings",
    metric: "findings.fixed",
    max: 0,
    unless: { metric: "diff.files", where: `source.path.matches('(^|/)(${pattern})$')`, max: 0 },
    allow_empty: true,
    severity: "review",
  };
  return names.length > 0 ? [gate] : [];
}

const uncheckedGate = (where: string): Gate => ({
  "#": "No check would run the tests of a new package. Give it a component and checks like those of its neighbours.",
  id: "no-unchecked-packages",
  metric: "diff.files",
  where,
  max: 0,
  allow_empty: true,
  severity: "review",
});

const ON_COVERAGE: Gate[] = [
  {
    "#": "Changed lines that no test ran: many need review, and any are shown.",
    id: "changed-lines-covered",
    metric: "diff.uncovered_lines",
    max: 10,
    unless: { metric: "diff.coverage", min: 0.8 },
    allow_empty: true,
    severity: "review",
  },
  {
    "#": "Code in a changed function, or called by one, that the tests ran before the change and no longer do.",
    id: "still-reached",
    metric: "diff.no_longer_covered",
    max: 0,
    allow_empty: true,
    severity: "review",
  },
  { id: "uncovered-lines", metric: "diff.uncovered_lines", max: 0, allow_empty: true, severity: "warning" },
];

const ON_MUTANTS: Gate[] = [
  {
    "#": "A changed function that the tests run and do not check needs review. Any other mutant that survives is shown.",
    id: "changed-functions-checked",
    metric: "mutants.unchecked_functions",
    max: 0,
    allow_empty: true,
    severity: "review",
  },
  { id: "surviving-mutants", metric: "mutants.survived", max: 0, allow_empty: true, severity: "warning" },
];
