// The Action's inputs and outputs, from action.yml.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { code, prose, table } from "./markdown";

type Entries = Record<string, { description: string; default?: string }>;

export function actionParts(): Record<string, string> {
  const text = readFileSync(new URL("../../action.yml", import.meta.url), "utf8");
  const { inputs, outputs }: { inputs: Entries; outputs: Entries } = parse(text);
  return {
    "inputs of the Action": table(
      ["Input", "Default", "Meaning"],
      Object.entries(inputs).map(([name, input]) => [
        code(name),
        input.default ? code(input.default) : "",
        prose(input.description),
      ]),
    ),
    "outputs of the Action": table(
      ["Output", "Meaning"],
      Object.entries(outputs).map(([name, { description }]) => [code(name), prose(description)]),
    ),
  };
}
