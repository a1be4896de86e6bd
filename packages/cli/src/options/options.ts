// What follows from the table: each command's options, as they are given and once they are checked.
import { UsageError, unknownOption } from "@evidence/core/internal";
import { OPTIONS, type Use } from "./table";
import type { OptionType } from "./types";

type Row = (typeof OPTIONS)[keyof typeof OPTIONS][number];
type RowFor<U extends Use, R extends Row = Row> = R extends unknown ? (U extends R["uses"][number] ? R : never) : never;

/** As a caller of the library gives them. */
export type Given<U extends Use> = {
  [R in RowFor<U> as R["type"] extends { isPrinting: true } ? never : R["name"]]?: Parameters<R["type"]["parse"]>[0];
};

/** Once they are checked. */
export type Options<U extends Use> = { [R in RowFor<U> as R["name"]]?: ReturnType<R["type"]["parse"]> };

export interface Option extends Pick<Row, "flag" | "short" | "help"> {
  name: string;
  heading: string;
  type: OptionType<unknown, unknown> & { isPrinting?: true };
  uses: readonly Use[];
}

const ALL = Object.entries(OPTIONS).flatMap(([heading, rows]) => rows.map((row) => ({ ...row, heading }) as Option));

const optionsFor = (use: Use): Option[] => ALL.filter(({ uses }) => uses.includes(use));

export const flagsFor = (use: Use): Option[] => optionsFor(use).filter(({ help }) => help);

/** Each option of this use that has a value, with it. */
export function valuesFor(use: Use, options: object): [Option, unknown][] {
  return optionsFor(use)
    .map((option): [Option, unknown] => [option, Reflect.get(options, option.name)])
    .filter(([, value]) => value !== undefined);
}

export const pick = <U extends Use>(use: U, options: object) =>
  Object.fromEntries(valuesFor(use, options).map(([{ name }, value]) => [name, value])) as Options<U>;

/** With a mistake, `options` has the rest: a command that is refused must still withdraw its earlier results. */
export interface Checked<U extends Use> {
  options: Options<U>;
  mistake?: UsageError;
}

export function checkOptions<U extends Use>(use: U, given: object): Checked<U> {
  const options: Record<string, unknown> = {};
  let mistake: UsageError | undefined;
  for (const [{ name, type, flag }, value] of valuesFor(use, given)) {
    try {
      options[name] = type.parse(value, `--${flag}`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      mistake ??= error;
    }
  }
  return { options: options as Options<U>, mistake };
}

/** The same for a caller of the library. An option may also be named as its flag is: `policy` for `policies`. */
export function checkGiven<U extends Use>(use: U, given: object = {}): Checked<U> {
  const known = optionsFor(use).filter(({ type }) => !type.isPrinting);
  const names = known.map(({ name }) => name);
  const named: Record<string, unknown> = {};
  let mistake: UsageError | undefined;
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const name = known.find(({ name, flag }) => name === key || flag === key)?.name;
    if (!name) mistake ??= unknownOption(key, names);
    else if (name in named) mistake ??= new UsageError(`\`${name}\` is given twice, under two names`, "Give it once.");
    else named[name] = value;
  }
  const checked = checkOptions(use, named);
  return { ...checked, mistake: mistake ?? checked.mistake };
}

/** For a function that has no earlier results to withdraw. */
export function requireGiven<U extends Use>(use: U, given?: object): Options<U> {
  const { options, mistake } = checkGiven(use, given);
  if (mistake) throw mistake;
  return options;
}
