import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { importReports } from "@evidence/import/import-reports";
import { warn } from "../console";
import { importOptions, whatWasRead } from "../import-flags";
import type { Input, InputRequest } from "./request";

export async function openReports(
  inputs: readonly string[],
  { policies, flags, forReports }: InputRequest,
): Promise<Input> {
  const pack = flags?.pack;
  const imported = await importReports(inputs, {
    ...importOptions({ ...forReports, ...flags }),
    keepOutput: pack !== undefined,
  });
  for (const warning of imported.summary.warnings) warn(warning);
  if (pack !== undefined) await imported.writePack(pack);
  return {
    facts: { ...(await imported.facts(policies)), sha256: pack === undefined ? null : await sha256Of(pack) },
    name: inputs.join(" "),
    isSealed: pack !== undefined,
    preamble: [...whatWasRead(imported.summary), ...(pack === undefined ? [] : [`Kept as ${pack}`])],
    close: async () => {},
  };
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
