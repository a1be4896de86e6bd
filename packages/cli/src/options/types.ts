// The types that an option can have: what a caller may give, and how that is checked.
import { UsageError, utcTime } from "@evidence/core/internal";
import { type Duration, parseDuration, parseTimeout, TIMEOUT_HINT } from "@evidence/host";
import type { Role } from "./roles";

export interface OptionType<Given, Value> {
  /** What the help calls the flag's value. A flag without one is a switch. */
  placeholder?: string;
  multiple?: boolean;
  /** If the value is a path: what that is to the command. */
  role?: Role;
  /** Throws a `UsageError`. */
  parse(given: Given, flag: string): Value;
}

export type OneOrMore<T = string> = T | readonly T[];

export const listOf = <T>(value: OneOrMore<T> | undefined): T[] => [value ?? []].flat() as T[];

export const plain = <T>(placeholder?: string, role?: Role): OptionType<T, T> => ({
  placeholder,
  role,
  parse: (given) => given,
});

export const text = plain<string>;

export const toggle = plain<boolean>();

export const list = <T = string>(placeholder: string, role?: Role): OptionType<OneOrMore<T>, T[]> => ({
  placeholder,
  role,
  multiple: true,
  parse: listOf,
});

/** For a flag that says what to print. The library prints nothing, and has no such option. */
export const printing = <T>(type: T) => ({ ...type, isPrinting: true as const });

/** `read` gives undefined for a value that it refuses. */
const checked = <Given, Value>(
  placeholder: string,
  hint: string,
  read: (text: string) => Value | undefined,
): OptionType<Given, Value> => ({
  placeholder,
  parse(given, flag) {
    const value = read(String(given));
    if (value === undefined) throw new UsageError(`${flag} cannot be \`${given}\``, hint);
    return value;
  },
});

export const count = checked<number | string, number>("n", "Write a whole number, 1 or more.", (text) =>
  /^0*[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined,
);

export const timeout = checked<string, Duration>("duration", TIMEOUT_HINT, parseTimeout);

export const age = checked<string, Duration>(
  "duration",
  "Write a number with a unit, such as `90m`, `12h` or `7d`.",
  parseDuration,
);

export const webAddress = checked<string, string>("url", "Write an address that starts with https://.", (text) =>
  /^https?:\/\//.test(text) && URL.canParse(text) ? new URL(text).href : undefined,
);

export const reason: OptionType<string, string> = {
  placeholder: "reason",
  parse(given, flag) {
    if (typeof given === "string" && given.trim()) return given.trim();
    throw new UsageError(`${flag} needs a reason`, `Say why, as in ${flag} "The price went up".`);
  },
};

type Retries = "separate" | "merge";

export const retries = checked<Retries, Retries>(
  "merge",
  "Write `merge`, or `separate`, which is the default.",
  (text) => (text === "merge" || text === "separate" ? text : undefined),
);

export const time: OptionType<string | Date, string> = { placeholder: "time", parse: utcTime };

type MetricValues = Readonly<Record<string, string | number | boolean>> | readonly string[];

/** By name, or as a list of `name=value`. */
export const metricValues: OptionType<MetricValues, Record<string, string>> = {
  placeholder: "name=value",
  multiple: true,
  parse(given, flag) {
    const values = new Map<string, string>();
    for (const pair of Array.isArray(given) ? given : Object.entries(given).map((entry) => entry.join("="))) {
      const [, name, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
      if (!name || !value)
        throw new UsageError(`${flag} ${pair} needs a name and a value`, `Write it as ${flag} bundle_kb=412.`);
      if (values.has(name)) throw new UsageError(`${flag} ${name} is given twice`, "Give it once.");
      values.set(name, value);
    }
    return Object.fromEntries(values);
  },
};
