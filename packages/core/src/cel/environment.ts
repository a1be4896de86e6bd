import { Environment } from "@marcbachmann/cel-js";
import { registerTimeConversions } from "./calendar";
import { MAX_DEPTH, MAX_NODES } from "./limits";
import { installMeter } from "./meter";
import { registerReplacements } from "./replacements";
import { registerStatistics } from "./statistics";

const RECORD = "map<string, dyn>";

export const VARIABLES = {
  pack: { run: RECORD, tests: `list<${RECORD}>`, totals: "map<string, int>", failures: `list<${RECORD}>` },
  test: { test: RECORD, file: "dyn", run: RECORD },
  source: { source: RECORD, run: RECORD },
  finding: { finding: RECORD, run: RECORD },
};

export type ScopeName = keyof typeof VARIABLES;

const environments: Partial<Record<ScopeName, Environment>> = {};

function create(scope: ScopeName): Environment {
  const environment = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: MAX_NODES, maxDepth: MAX_DEPTH },
  });
  for (const [name, type] of Object.entries(VARIABLES[scope])) environment.registerVariable(name, type);
  registerStatistics(environment);
  registerReplacements(environment);
  registerTimeConversions(environment);
  return installMeter(environment);
}

export function environmentOf(scope: ScopeName): Environment {
  environments[scope] ??= create(scope);
  return environments[scope];
}
