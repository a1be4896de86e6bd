// Runs the examples of a page of the docs, in a copy of examples/. A page marks them like this:
//
//   ```sh                    commands to run; a line that must fail ends with `# exits N`
//   ```yaml title="file"     a file to write; with append="file", lines to add to one
//   ```text output           lines that the commands before it print, in this order; … stands for any text
//   <!-- run: commands -->   the same as `sh`, for a step that the page gives in words
//   <!-- output -->          the same as `text output`, for the quotation below it
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { BIN, evidence, PLAIN_ENV, ROOT, scratch, writeFiles } from "./cli";

const BLOCK =
  /^(?<fence>`{3,})(?<language>\w*) ?(?<mark>.*)\n(?<text>[\s\S]*?)^\k<fence>$|^<!-- run:(?<hidden>[\s\S]*?)-->$|^<!-- output -->\n+(?<quoted>(?:>.*\n)+)/gm;

export function blocksOf(markdown) {
  return [...markdown.matchAll(BLOCK)].map(({ groups: { language, mark, text, hidden, quoted } }) => {
    if (hidden) return { language: "sh", mark: "", text: `${hidden.trim()}\n` };
    if (quoted) return { language: "markdown", mark: "output", text: quoted.replace(/^> ?/gm, "") };
    return { language, mark, text };
  });
}

const SHELL_FUNCTIONS = `
# Makes a folder of examples/ a repository on main, and enters it.
repository() { cd "$1"; git init -qb main; git add .; git commit -qm Start; }
# The same, with the rules from the first page of the manual. That page covers the retries, which only take time here.
gated() {
  repository "$1"
  evidence init --pull-request --no-try
  sed -i /retry:/d evidence.checks.yaml
  git add .
  git commit -qm Gate
}
`;

// Starting the command costs more than most examples' work. So the shell hands each call to the test's own process,
// through files, and the two take turns on descriptor 3.
const IN_PROCESS = `
evidence() {
  local code
  printf '%s\\0' "$PWD" "$@" > "$BENCH/args"
  env -0 > "$BENCH/env"
  cat > "$BENCH/stdin"
  echo >&3
  read -r code <&3
  cat "$BENCH/stderr" >&2
  cat "$BENCH/stdout"
  return "$code"
}
`;

async function answerCall(bench) {
  const fields = (name) => readFileSync(join(bench, name), "utf8").split("\0").slice(0, -1);
  const [cwd, ...args] = fields("args");
  const env = Object.fromEntries(fields("env").map((variable) => variable.split(/=(.*)/s, 2)));
  const { code, stdout, stderr } = await evidence(args, { cwd, env, input: readFileSync(join(bench, "stdin")) });
  writeFiles(bench, { stdout, stderr });
  return code;
}

/** A copy of examples/, with the packages as a user who installed them would have them. */
function workbench() {
  const bench = scratch();
  cpSync(join(ROOT, "examples"), join(bench, "examples"), { recursive: true });
  mkdirSync(join(bench, "node_modules"));
  symlinkSync(join(ROOT, "packages"), join(bench, "node_modules/@evidence"));
  for (const name of ["zod", "vitest", ".bin"])
    symlinkSync(join(ROOT, "node_modules", name), join(bench, "node_modules", name));
  const programs = { evidence: BIN, "evidence-conformance": join(ROOT, "packages/conformance/dist/bin.js") };
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(bench, { [`bin/${name}`]: `#!/bin/sh\nexec node "${script}" "$@"\n` });
    chmodSync(join(bench, "bin", name), 0o755);
  }
  writeFileSync(join(bench, "gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n");
  return bench;
}

function scriptOf({ language, mark, text }, index) {
  const [, verb, path] = /^(title|append)="(.+)"$/.exec(mark) ?? [];
  if (path) {
    const redirect = verb === "append" ? ">>" : ">";
    return `mkdir -p "$(dirname '${path}')"\ncat ${redirect} '${path}' <<'END_OF_BLOCK'\n${text}END_OF_BLOCK\n`;
  }
  if (language !== "sh") return "";
  const commands = text.replace(/^(.*?)\s+# exits (\d+)$/gm, "$1 && exited=0 || exited=$?; test $exited = $2");
  return `echo ${index} > "$BENCH/block"\n{\n${commands}} > "$BENCH/${index}.log" 2>&1\n`;
}

/**
 * Runs the blocks in one shell, and throws if a command does not exit as it should. With `built`, `evidence` is the
 * built command. Resolves to each block of output, with all that its commands printed.
 */
export async function runBlocks(blocks, { built }) {
  const bench = workbench();
  const logs = blocks.map((_, index) => join(bench, `${index}.log`));
  for (const log of logs) writeFileSync(log, "");

  const script = [SHELL_FUNCTIONS, built ? "" : IN_PROCESS, ...blocks.map(scriptOf)].join("");
  const shell = spawn("bash", ["-ec", script], {
    cwd: join(bench, "examples"),
    env: {
      ...PLAIN_ENV,
      BENCH: bench,
      GIT_CONFIG_GLOBAL: join(bench, "gitconfig"),
      PATH: join(bench, "bin") + delimiter + PLAIN_ENV.PATH,
    },
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const calls = shell.stdio[3];
  calls.on("data", async () => calls.write(`${await answerCall(bench)}\n`));
  const [code] = await once(shell, "exit");
  calls.destroy();

  const printed = logs.map((log) => readFileSync(log, "utf8"));
  if (code !== 0) {
    const last = Number(readFileSync(join(bench, "block"), "utf8"));
    throw new Error(`This example did not run as it says:\n${blocks[last].text}\n${printed[last].slice(-4000)}`);
  }
  return blocks.flatMap(({ mark, text }, index) => {
    if (mark !== "output") return [];
    const commands = blocks.findLastIndex(({ language }, before) => before < index && language === "sh");
    return [{ shown: text, printed: printed[commands] }];
  });
}

/** Without what differs from run to run: times, commits and digests. */
const steady = (text) =>
  text
    .replace(/\b\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME")
    .replace(/\b\d+(\.\d+)? m?s\b/g, "DURATION")
    .replace(/\b[\da-f]{7,}\b/g, "ID");

/** The first of the shown lines that was not printed, or not in that order. */
export function firstUnprinted({ shown, printed }) {
  let rest = steady(printed).split("\n");
  return shown.split("\n").find((line) => {
    if (line === "" || line === "…") return false;
    const parts = steady(line).split("…");
    const pattern = new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`);
    const found = rest.findIndex((candidate) => pattern.test(candidate));
    rest = rest.slice(found + 1);
    return found < 0;
  });
}
