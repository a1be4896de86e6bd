import type { ErrorObject } from "ajv";
import { didYouMean, quotedList } from "./suggest";
import { clip, withoutKeys } from "./text";
import { isRecord } from "./values";

/** A validator that was compiled from a schema at build time. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: unknown;
}

export type Path = readonly (string | number)[];

/** One way in which a value breaks its schema. */
export interface ShapeProblem {
  path: Path;
  /** The key at `path` is at fault, not its value. */
  onKey?: boolean;
  unknownKey?: boolean;
  message: string;
  hint?: string;
}

const TYPE_WORDS: Record<string, string> = { object: "a map", array: "a list", integer: "an integer", null: "null" };

export const pathText = (path: Path): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");

export function shown(value: unknown): string {
  if (value === null || value === undefined) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return typeof value === "string" ? JSON.stringify(clip(withoutKeys(value), 60)) : String(value);
}

/**
 * Every problem of `value`, worded for people. A rule between fields is worded by its `description` in the schema,
 * whose second line is the remedy.
 */
export function shapeProblems(validate: Validator<unknown>, value: unknown): ShapeProblem[] {
  if (validate(value)) return [];
  const errors = validate.errors as ErrorObject[];
  validate.errors = null;
  const own = errors.filter(standsAlone);
  return (own.length > 0 ? own : errors.slice(0, 1)).map((error) => describe(error, pathOf(error.instancePath, value)));
}

/** A validator keeps only so many errors. If there are this many, a part with none may still be misshapen. */
export const mayBeCut = (problems: readonly unknown[]): boolean => problems.length > 500;

function standsAlone({ schemaPath, keyword, data }: ErrorObject): boolean {
  if (/\/(any|one)Of\//.test(schemaPath) || keyword === "propertyNames" || keyword === "if") return false;
  return !schemaPath.includes("/allOf/") || isRecord(data);
}

function pathOf(pointer: string, root: unknown): Path {
  let parent = root;
  return pointer
    .split("/")
    .slice(1)
    .map((part) => {
      const key = Array.isArray(parent) ? Number(part) : part.replaceAll("~1", "/").replaceAll("~0", "~");
      parent = Reflect.get(Object(parent), key);
      return key;
    });
}

function describe(error: ErrorObject, path: Path): ShapeProblem {
  const { keyword, params, parentSchema, data, propertyName } = error;
  const subject = path.length > 0 ? `\`${pathText(path)}\`` : "the document";
  const description: string | undefined = parentSchema?.description;
  const must = (what: string, hint = description) => ({
    path,
    message: `${subject} must be ${what}, not ${shown(data)}`,
    hint,
  });

  if (propertyName !== undefined) {
    return {
      path: [...path, propertyName],
      onKey: true,
      message: `${shown(propertyName)} is not a valid name`,
      hint: description,
    };
  }
  switch (keyword) {
    case "additionalProperties": {
      const key: string = params.additionalProperty;
      const known = Object.keys(parentSchema?.properties ?? {});
      const hint = didYouMean(key, known) ?? `The keys here are ${quotedList(known)}.`;
      return { path: [...path, key], onKey: true, unknownKey: true, message: `unknown key \`${clip(key, 60)}\``, hint };
    }
    case "required": {
      const key: string = params.missingProperty;
      const hint = `Add \`${key}\`. ${parentSchema?.properties?.[key]?.description ?? ""}`.trim();
      return { path, message: `${subject} has no \`${key}\``, hint };
    }
    case "type": {
      const types: string[] = [params.type].flat();
      const needsQuotes = types.includes("string") && (typeof data === "number" || typeof data === "boolean");
      const words = types.map((type) => TYPE_WORDS[type] ?? `a ${type}`);
      return must(words.join(" or "), needsQuotes ? "Put it in quotes." : description);
    }
    case "enum":
      return must(
        `one of ${quotedList(params.allowedValues)}`,
        didYouMean(typeof data === "string" ? data : "", params.allowedValues.map(String)),
      );
    case "const":
      return must(shown(params.allowedValue));
    case "format":
      return must(params.format === "date-time" ? "an RFC 3339 time" : `a ${params.format.replace("-", " ")}`);
    case "pattern":
      return {
        path,
        message: `${subject} cannot be ${shown(data)}`,
        hint: description ?? `It must match ${params.pattern}.`,
      };
    case "anyOf":
    case "oneOf":
    case "not": {
      const [rule, hint] = description?.split("\n") ?? [];
      return { path, message: rule ?? `${subject} has none of the forms that it may have`, hint };
    }
    default: {
      const isEmpty = /^min(Length|Items)$/.test(keyword) && params.limit === 1;
      return { path, message: `${subject} ${isEmpty ? "must not be empty" : error.message}`, hint: description };
    }
  }
}

/** The problems of a part, with their paths from the whole. */
export const under = <P extends { path: Path }>(prefix: Path, problems: readonly P[]): P[] =>
  problems.map((problem) => ({ ...problem, path: [...prefix, ...problem.path] }));
