// Reads schemas/, as far as the reference needs it.
import { readFileSync } from "node:fs";

export interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  enum?: string[];
  default?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

/** A part of a schema. Its address is written as a `$ref` is: `policy.schema.json#/$defs/gate`. */
export interface Part {
  address: string;
  schema: Schema;
}

/** It follows a `$ref`, and keeps what stands beside one. */
export function partAt(address: string): Part {
  const [file = "", pointer = ""] = address.split("#");
  let schema: Schema = JSON.parse(readFileSync(new URL(`../../schemas/${file}`, import.meta.url), "utf8"));
  for (const key of pointer.split("/").slice(1)) schema = Reflect.get(schema, key);
  const { $ref, ...own } = schema;
  if (!$ref) return { address, schema };
  const target = partAt($ref.startsWith("#") ? file + $ref : $ref);
  return { address: target.address, schema: { ...target.schema, ...own } };
}

export const propertiesOf = ({ address, schema }: Part): [string, Part][] =>
  Object.keys(schema.properties ?? {}).map((key) => [key, partAt(`${address}/properties/${key}`)]);

/** What a list holds, or a map whose keys are the user's. */
export function memberOf({ address, schema }: Part): Part | undefined {
  if (schema.items) return partAt(`${address}/items`);
  return typeof schema.additionalProperties === "object" ? partAt(`${address}/additionalProperties`) : undefined;
}
