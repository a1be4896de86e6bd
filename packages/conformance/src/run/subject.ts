import { spawn } from "node:child_process";
import type { Call } from "../layout/lay-out";
import { MAX_OUTPUT_BYTES } from "../limits";

const IS_WINDOWS = process.platform === "win32";

export interface Subject {
  /** Shell text, to which the arguments are added. */
  command: string;
  timeoutSeconds: number;
}

export interface Reply {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Why it did not end by itself. */
  fault?: string;
}

function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return IS_WINDOWS ? `"${word.replaceAll('"', '\\"')}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

export const shellLine = (words: readonly string[]): string => words.map(shellWord).join(" ");

export const commandLine = ({ command }: Subject, argv: string[]): string => `${command.trim()} ${shellLine(argv)}`;

const running = new Set<number>();

/** Subjects lead their own process groups, which the terminal's Ctrl-C does not reach. */
export function stopSubjects(): void {
  for (const pid of running) endGroup(pid);
}

function endGroup(pid: number | undefined): void {
  if (pid === undefined || !running.delete(pid)) return;
  try {
    if (IS_WINDOWS) spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // The whole group has ended already.
  }
}

/** Runs in our own working directory, so that relative paths in the command mean what the user meant. */
export function callSubject(subject: Subject, { argv, env }: Call): Promise<Reply> {
  const child = spawn(commandLine(subject, argv), {
    shell: true,
    detached: !IS_WINDOWS,
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, ...env },
  });
  if (child.pid !== undefined) running.add(child.pid);

  return new Promise((resolve) => {
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[], size: 0 };
    const finish = (code: number | null, fault?: string) => {
      clearTimeout(timer);
      endGroup(child.pid);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({
        code,
        fault,
        stdout: String(Buffer.concat(output.stdout)),
        stderr: String(Buffer.concat(output.stderr)),
      });
    };
    const { timeoutSeconds } = subject;
    const timer = setTimeout(() => finish(null, `timed out after ${timeoutSeconds} s`), timeoutSeconds * 1000);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].on("data", (chunk: Buffer) => {
        output[stream].push(chunk);
        output.size += chunk.length;
        if (output.size > MAX_OUTPUT_BYTES) finish(null, `printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB`);
      });
    }
    child.on("error", (error) => finish(null, `could not start: ${error.message}`));
    child.on("close", (code, signal) => finish(code, signal ? `killed by ${signal}` : undefined));
  });
}
