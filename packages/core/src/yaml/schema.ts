import { FAILSAFE_SCHEMA, type Schema, Type } from "js-yaml";

function scalar(name: string, pattern: RegExp, construct: (text: string) => unknown): Type {
  const resolve = (text: string | null) => pattern.test(text ?? "");
  return new Type(`tag:yaml.org,2002:${name}`, { kind: "scalar", resolve, construct });
}

const FLOAT = /^(?:[-+]?(?:(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))$/;

/** A tag that the core schema lacks, such as `!!python/tuple`, says nothing: the node is read as it is written. */
const anyTag = (kind: "scalar" | "sequence" | "mapping") => new Type("", { kind, multi: true });

/** YAML 1.2's core schema. js-yaml's own takes `0b1` and `-0x1` for numbers, and `-.5` for a string. */
export const CORE_SCHEMA: Schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar("null", /^(?:~|null|Null|NULL|)$/, () => null),
    scalar("bool", /^(?:true|True|TRUE|false|False|FALSE)$/, (text) => text.length === "true".length),
    scalar("int", /^(?:[-+]?\d+|0o[0-7]+|0x[\da-fA-F]+)$/, Number),
    scalar("float", FLOAT, (text) => Number(text.replace(/\.inf/i, "Infinity"))),
  ],
  explicit: [anyTag("scalar"), anyTag("sequence"), anyTag("mapping")],
});
