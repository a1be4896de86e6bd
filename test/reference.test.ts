// The reference pages are the tables in the code. `--update` rewrites them.
import { CODES, listMetrics } from "@evidence/core/internal";
import { expect, test } from "vitest";
import policySchema from "../schemas/policy.schema.json";

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

const FAMILIES = {
  Verdicts: /^verdict\./,
  Policies: /^policy\./,
  Catalogs: /^catalog\./,
  "Checks files and golden sets": /^(checks|golden)\./,
  Verification: /^verify\./,
  "Zips and directories": /^container\./,
  "Packs at L1": /^l1\./,
  "Packs at L0": /./,
};

test("docs/reference/codes.md", async () => {
  const familyOf = (code) => Object.keys(FAMILIES).find((family) => FAMILIES[family].test(code));
  const sections = Object.keys(FAMILIES).map((family) => {
    const rows = Object.entries(CODES)
      .filter(([code]) => familyOf(code) === family)
      .map(([code, { meaning, remedy, warning }]) => [`\`${code}\`${warning ? " (warning)" : ""}`, meaning, remedy]);
    return `## ${family}\n\n${table(["Code", "Meaning", "Remedy"], rows)}\n`;
  });
  const intro =
    "# Codes\n\nCodes are stable; the wording of messages is not. Generated from `packages/core/src/base/codes/`.\n";
  await expect([intro, ...sections].join("\n")).toMatchFileSnapshot("../docs/reference/codes.md");
});

test("docs/reference/metrics.md", async () => {
  const rows = listMetrics().map(({ name, type, where, description }) => [
    `\`${name}\``,
    type,
    where ? `\`${where}\`` : "",
    description,
  ]);
  await expect(`# Metrics

\`evidence metrics\` lists these and a [catalog](catalogs.md)'s, with their values on a run. Generated from
\`packages/core/src/metrics/\`.

\`\`\`sh
evidence metrics reports/
\`\`\`

A metric with no evidence behind it errors its gate; it is never 0. \`changes.*\` need a [baseline](policies.md#baselines),
and \`diff.*\` the [change](changes.md).

${table(["Metric", "Type", "`where` sees", "Meaning"], rows)}
`).toMatchFileSnapshot("../docs/reference/metrics.md");
});

test("editors complete every built-in metric", () => {
  expect(policySchema.$defs.gate.properties.metric.examples.toSorted()).toEqual(
    listMetrics()
      .map(({ name }) => name)
      .sort(),
  );
});
