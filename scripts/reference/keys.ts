// The keys of the files that people write, from their schemas.
import { code, prose, table } from "./markdown";
import { memberOf, type Part, partAt, propertiesOf } from "./schema";

/** What has a table of its own, by the heading that it stands under. Any other map's keys are rows of its parent's. */
const TABLES = {
  "The policy": "policy.schema.json#",
  Gates: "policy.schema.json#/$defs/gate",
  Waivers: "policy.schema.json#/$defs/waiver",
  Components: "policy.schema.json#/$defs/component",
  Catalogs: "catalog.schema.json#",
  "Your own metrics": "catalog.schema.json#/$defs/metric",
  Ladders: "ladder.schema.json#",
  "Golden sets": "golden.schema.json#",
  Cases: "golden.schema.json#/$defs/case",
  "Tests in a case": "golden.schema.json#/$defs/tests/items",
  "The checks file": "checks.schema.json#",
  Checks: "checks.schema.json#/$defs/check",
  Claims: "checks.schema.json#/$defs/search",
  "Protected files": "checks.schema.json#/$defs/protected",
  Mutate: "checks.schema.json#/$defs/mutate",
  Probe: "checks.schema.json#/$defs/probe",
  Review: "checks.schema.json#/$defs/review",
  "Cross-change": "checks.schema.json#/$defs/crossChange",
};

const TYPE_WORDS: Record<string, string> = { string: "text", array: "list", object: "map" };

export const keyParts = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(TABLES).map(([heading, address]) => [
      `keys: ${heading}`,
      table(["Key", "Type", "Default", "Meaning"], rowsOf(partAt(address))),
    ]),
  );

function rowsOf(map: Part, prefix = ""): string[][] {
  return propertiesOf(map).flatMap(([key, part]) => {
    const { description, default: usual } = part.schema;
    if (!description) throw new Error(`${part.address} needs a description`);
    const unset = map.schema.required?.includes(key) ? "required" : usual === undefined ? "" : code(String(usual));
    const row = [code(prefix + key), typeOf(part), unset, prose(description)];
    const member = memberOf(part);
    const [inner, path] = part.schema.properties || !member ? [part, key] : [member, `${key}[]`];
    return headingOf(inner) ? [row] : [row, ...rowsOf(inner, `${prefix}${path}.`)];
  });
}

const headingOf = (part: Part | undefined) =>
  Object.entries(TABLES).find(([, address]) => address === part?.address)?.[0];

function typeOf(part: Part): string {
  const { type = [], enum: values } = part.schema;
  const words = values?.map(code) ?? [type].flat().map((name) => TYPE_WORDS[name] ?? name);
  const text = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);
  const heading = headingOf(part) ?? headingOf(memberOf(part));
  return heading ? `[${text}](#${heading.toLowerCase().replaceAll(" ", "-")})` : text;
}
