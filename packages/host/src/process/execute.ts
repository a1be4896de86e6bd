import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { constants } from "node:os";
import { exitCodeKind } from "@evidence/core/internal";
import type { Env } from "../tree";
import type { Duration } from "./duration";
import { endGroup, HAS_GROUPS, killGroup } from "./group";

export interface Execution {
  cwd: string;
  /** The whole environment. */
  env: Env;
  timeout: Duration;
  /** Ends the command, which then rejects with the signal's reason. */
  signal: AbortSignal;
  /** Without it, the command reads an empty stdin. */
  input?: string;
  onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void;
}

export interface Ending {
  /** False if it timed out, was killed or could not start, so that its exit code says nothing about its work. */
  isOwn: boolean;
  exitCode?: number;
  /** There is no such command. */
  isMissing?: true;
  /** As in "exited with 1". */
  description: string;
}

/** How long output may go on arriving after the command itself has ended. */
const DRAIN_MS = 250;

const START_FAULTS: Record<string, string> = {
  ENOENT: "the command was not found",
  127: "the command was not found (exit code 127)",
  9009: "the command was not found (exit code 9009)",
  EACCES: "the command is not executable",
  126: "the command is not executable (exit code 126)",
  EMFILE: "too many files are open. Lower --jobs, or raise `ulimit -n`.",
  ENFILE: "too many files are open on this machine. Lower --jobs.",
  EAGAIN: "too many processes are running. Lower --jobs, or raise `ulimit -u`.",
  ENOMEM: "there is not enough memory. Lower --jobs.",
  E2BIG: "the command or its environment is too long. Move the script into a file.",
};

/** How many have started in this process, and how many have ended. */
const commands = { started: 0, ended: 0 };

/** Keeps what `read` gives, for as long as no command runs and could edit a file. */
export function untilNextCommand<T>(read: () => T): () => T {
  let last: { ended: number; value: T } | undefined;
  return () => {
    if (last?.ended !== commands.started) last = { ended: commands.ended, value: read() };
    return last.value;
  };
}

/** Runs a shell line, or a program with its arguments, in a process group of its own. None of the group outlives it. */
export function execute(command: string | readonly string[], execution: Execution): Promise<Ending> {
  commands.started++;
  return runToEnd(command, execution).finally(() => commands.ended++);
}

async function runToEnd(command: string | readonly string[], execution: Execution): Promise<Ending> {
  const { cwd, env, timeout, signal, input, onOutput } = execution;
  const { execa } = await import("execa");
  signal.throwIfAborted();
  const shell = typeof command === "string";
  const [program = "", ...args] = [command].flat();
  const options = { cwd, env, extendEnv: false, shell, detached: HAS_GROUPS, buffer: false, reject: false } as const;
  const started = start(() =>
    execa(program, args, { ...options, ...(input === undefined ? { stdin: "ignore" } : { input }) }),
  );
  if ("refusal" in started) return notStarted(await started.refusal);
  const { child } = started;
  const { pid } = child;
  if (pid === undefined) return notStarted((await child).code ?? "the system refused");
  child.stdout.on("data", (chunk) => onOutput(chunk, "stdout"));
  child.stderr.on("data", (chunk) => onOutput(chunk, "stderr"));

  const kill = () => killGroup(pid);
  process.once("exit", kill);
  // execa's own promise waits for the pipes too, which a process left in the background holds open.
  const exit = new Promise<Ending>((resolve) => child.once("exit", (...how) => resolve(endingOf(...how))));
  const ending = await within(timeout.ms, exit, signal);
  if (ending) await within(DRAIN_MS, child, signal);
  else if (!HAS_GROUPS) kill();
  await endGroup(pid);
  await within(DRAIN_MS, child);
  for (const stream of child.stdio) stream?.destroy();
  process.off("exit", kill);

  signal.throwIfAborted();
  return ending ?? { isOwn: false, description: `timed out after ${timeout.text}` };
}

/** When no file can be opened, execa throws and drops the process, whose `error` event would then end ours. */
function start<Child>(spawn: () => Child): { child: Child } | { refusal: Promise<string> } {
  let refusal: Promise<string> | undefined;
  const listen = (message: unknown) => {
    const made = (message as { process: ChildProcess }).process;
    refusal = new Promise((resolve) => made.once("error", ({ code }: NodeJS.ErrnoException) => resolve(String(code))));
  };
  subscribe("child_process", listen);
  try {
    return { child: spawn() };
  } catch (error) {
    if (!refusal) throw error;
    return { refusal };
  } finally {
    unsubscribe("child_process", listen);
  }
}

export function endingOf(exitCode: number | null, signal: string | null): Ending {
  if (exitCode === null) return { isOwn: false, description: `was killed by ${signal}` };
  const kind = exitCodeKind(exitCode);
  if (kind === "not-started") return { ...notStarted(String(exitCode)), exitCode };
  if (kind === "killed") return { isOwn: false, exitCode, description: `was killed ${causeOf(exitCode)}` };
  return { isOwn: true, exitCode, description: `exited with ${exitCode}` };
}

/** A shell reports a signal as 128 plus its number. Windows' codes are looked up in hexadecimal. */
function causeOf(exitCode: number): string {
  const [signal] = Object.entries(constants.signals).find(([, number]) => 128 + number === exitCode) ?? [];
  if (signal) return `by ${signal}`;
  const code = exitCode >>> 0;
  return `(exit code ${code > 255 ? `0x${code.toString(16).toUpperCase()}` : code})`;
}

const notStarted = (fault: string): Ending => ({
  isOwn: false,
  ...(["ENOENT", "127", "9009"].includes(fault) && { isMissing: true }),
  description: `could not start: ${START_FAULTS[fault] ?? fault}`,
});

/** Undefined if the time runs out, or the signal comes, first. */
function within<T>(ms: number, work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve) => {
    const settle = (value?: T) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(value);
    };
    const giveUp = () => settle();
    const timer = setTimeout(giveUp, ms);
    signal?.addEventListener("abort", giveUp);
    work.then(settle, giveUp);
  });
}
