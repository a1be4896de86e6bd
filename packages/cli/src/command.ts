export interface Flag {
  help: string;
  short?: string;
  /** What the help calls the flag's value. A flag without one is a switch. */
  value?: string;
  multiple?: true;
}

export type Flags = Record<string, Flag>;

export type FlagValues<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { multiple: true }
    ? string[]
    : F[Name] extends { value: string }
      ? string
      : boolean;
};

export interface Invocation<F extends Flags> {
  args: string[];
  flags: FlagValues<F>;
  /** The words after `--`, which are also the end of `args`. */
  rest: string[];
}

export interface Command<F extends Flags = Flags> {
  /** The arguments, as in `<pack>`, `<...packs>` or `[...files]`. Their number is checked. */
  args: string;
  summary: string;
  flags: F;
  examples: string[];
  /** Resolves to the exit code. A `UsageError` exits 2, and any other error 70. */
  run(invocation: Invocation<F>): Promise<number>;
  /** Called in place of `run` when the arguments are wrong, with those that could be understood. */
  refused?(invocation: Invocation<F>): Promise<void>;
}

export const defineCommand = <const F extends Flags>(command: Command<F>): Command<F> => command;

export const JSON_FLAG = { json: { help: "Print the result as JSON" } } as const;
