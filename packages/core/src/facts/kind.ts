import { decodeText } from "../base/decode";
import { messageOf } from "../base/errors";
import type { Loaded } from "../base/pack";
import { shapeProblems, type Validator } from "../base/shape";
import { isRecord } from "../base/values";
import type { Container } from "../read/container/container";

/** A kind of evidence that has a JSON file of its own in the pack. */
export interface EvidenceKind<Stored, Facts> {
  /** Merging moves `folder/name` down to `folder/<label>/name`, so a pack may have several copies. */
  path: string;
  /** The key that holds the format's version. A file without it is another tool's. */
  versionKey: string;
  /** A function, so that the validator is loaded only for a pack that has the file. */
  validator(): Validator<Stored>;
  /** Makes one of two copies, for a kind that is too large to hold every shard's. */
  fold?(first: Stored, second: Stored): Stored;
  /** Its part of the facts, from the copies of every shard. */
  unite(copies: Loaded<Stored[]>): Facts;
  /** For a kind that can be carried: the kind of report that gives it, the key of its file's list, and that list in the facts. */
  entries?: { report: string; key: string; of(facts: Facts): readonly OfComponent[] };
}

/** It is from a report of that component, if it names one. */
export type OfComponent = { component?: unknown; [key: string]: unknown };

type JsonFile<Stored> = Pick<EvidenceKind<Stored, unknown>, "versionKey" | "validator">;

export function pathsOfCopies({ path }: EvidenceKind<unknown, unknown>, { index }: Container): string[] {
  const [folder = "", name] = path.split("/");
  return index
    .filesUnder(folder)
    .filter((copy) => copy.endsWith(`/${name}`))
    .sort();
}

/** Another tool's file of that name is absent. Throws only what the container throws. */
export async function readCopy<Stored>(kind: JsonFile<Stored>, pack: Container, path: string): Promise<Loaded<Stored>> {
  const bytes = await pack.read(path);
  let value: unknown;
  try {
    value = JSON.parse(decodeText(bytes));
  } catch (error) {
    return { state: "unreadable", reason: `${path} is not JSON: ${messageOf(error)}` };
  }
  if (!isRecord(value) || !Object.hasOwn(value, kind.versionKey)) return { state: "absent" };
  const isValid = kind.validator();
  if (isValid(value)) return { state: "read", value };
  return { state: "unreadable", reason: `${path}: ${shapeProblems(isValid, value)[0]?.message}` };
}

export async function readCopies<Stored>(
  kind: EvidenceKind<Stored, unknown>,
  pack: Container,
): Promise<Loaded<Stored[]>> {
  const copies: Stored[] = [];
  for (const path of pathsOfCopies(kind, pack)) {
    const copy = await readCopy(kind, pack, path);
    if (copy.state === "unreadable") return copy;
    if (copy.state === "absent") continue;
    if (kind.fold && copies[0]) copies[0] = kind.fold(copies[0], copy.value);
    else copies.push(copy.value);
  }
  return copies.length > 0 ? { state: "read", value: copies } : { state: "absent" };
}
