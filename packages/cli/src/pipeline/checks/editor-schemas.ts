// The `$schema` line of the files that `evidence init` writes. It must be the same path for the whole team.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_OUT, upwardsFrom } from "@evidence/host";
import { makeOwnFolder } from "@evidence/run";

const SCHEMAS = ["policy", "checks"] as const;

const fileOf = (schema: string) => `${schema}.schema.json`;

const COPIED = `$schema=${DEFAULT_OUT}/`;

/** It leads into the project's node_modules if evidence is installed there, and else to a copy. */
export function schemaLine(schema: (typeof SCHEMAS)[number]): string {
  const installed = ["@evidence/cli", "evidence"].map((name) => `node_modules/${name}/schemas/${fileOf(schema)}`);
  // That path is too long for yamllint.
  const hasYamllint = readdirSync(".").some((name) => name.startsWith(".yamllint"));
  const path = (hasYamllint ? undefined : installed.find(existsSync)) ?? `${DEFAULT_OUT}/${fileOf(schema)}`;
  return `# yaml-language-server: $schema=${path}\n`;
}

/** Puts this version's schemas where this file's line leads, if that is to a copy. So each clone gets them on its first run. */
export async function copySchemas(text: string, cwd: string): Promise<void> {
  if (!text.includes(COPIED)) return;
  const own = upwardsFrom(import.meta.dirname)
    .map((folder) => join(folder, "schemas"))
    .find((folder) => existsSync(join(folder, fileOf("policy"))));
  // A program that bundles the library may have left them out.
  if (own === undefined) return;
  const folder = await makeOwnFolder(cwd);
  for (const name of SCHEMAS.map(fileOf)) writeFileSync(join(folder, name), readFileSync(join(own, name)));
}
