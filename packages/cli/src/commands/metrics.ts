import { listMetrics, type MetricRow } from "@evidence/core/internal";
import { readWritten } from "@evidence/host";
import { oneLine, table } from "@evidence/report";
import { measure } from "../pipeline/pipeline";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";

export default defineCommand<"metrics">({
  args: "[...inputs]",
  summary: "List the metrics that a policy can use, with their values on a run",
  details: "The inputs are as for `evidence verdict`. With none, it lists the metrics alone.",
  examples: ["evidence metrics", "evidence metrics reports/"],

  async run({ args, options }) {
    const { rows, preamble } =
      args.length > 0
        ? await measure({ command: "metrics", inputs: args, options: { ...options, ...listeners } })
        : { rows: listMetrics(await catalogAt(options.catalog)), preamble: undefined };
    const heading = preamble ? [...preamble.map((line) => oneLine(line)), ""] : [];
    if (options.json) printJson(rows);
    else print([...heading, ...table(cellsOf(rows, args.length > 0))].join("\n"));
    return 0;
  },
});

async function catalogAt(source: string | undefined) {
  if (source === undefined) return undefined;
  return (await import("@evidence/policy/internal")).loadCatalog(readWritten(source, "the catalog"), { source });
}

function cellsOf(rows: MetricRow[], withValues: boolean): string[][] {
  const valueText = (value: MetricRow["value"]) =>
    typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(8))) : String(value ?? "-");
  return [
    ["metric", "type", "where", ...(withValues ? ["value"] : []), "meaning"],
    ...rows.map(({ name, type, where, value, description, error }) => [
      name,
      type,
      where ?? "-",
      ...(withValues ? [valueText(value)] : []),
      error ? `${description} (${error.message})` : description,
    ]),
  ];
}
