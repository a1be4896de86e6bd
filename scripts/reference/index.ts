// A page of docs/reference/ marks each generated part with `<!-- generated: its name -->` and `<!-- end -->`.
import { actionParts } from "./action";
import { codeParts } from "./codes";
import { commandParts } from "./commands";
import { formatParts } from "./formats";
import { keyParts } from "./keys";
import { metricParts } from "./metrics";
import { toolParts } from "./tools";

const MARKED = /^(<!-- generated: (.+?) -->)$[\s\S]*?^(<!-- end -->)$/gm;

/** By name. */
export const generatedParts = async (): Promise<Record<string, string>> => ({
  ...(await commandParts()),
  ...actionParts(),
  ...keyParts(),
  ...metricParts(),
  ...codeParts(),
  ...formatParts(),
  ...toolParts(),
});

export const partsNamedIn = (page: string): string[] => [...page.matchAll(MARKED)].map(([, , name = ""]) => name);

export const withParts = (page: string, parts: Record<string, string>): string =>
  page.replace(MARKED, (_, start, name, end) => [start, parts[name], end].join("\n\n"));
