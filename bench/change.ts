// Large changes with known answers. Each gives two commands: one judges the change, one only reads the same reports.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "@evidence/core";
import { BIN, commit, write } from "./project";
import type { Contender } from "./race";

const FILES = 2000;
const LINES = 500;
const FINDINGS = 25;
const STATEMENT = /^ +(const|if|return|throw|await) (?!.*import\().*;$/;

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const paths = upTo(FILES).map((file) => `src/module${file % 40}/file${file}.js`);

function writeSources(cwd: string, lineAt: (line: number) => string): void {
  const lines = upTo(LINES).map(lineAt).join("\n");
  for (const path of paths) write(cwd, path, `${lines} // ${path}\n`);
}

function verdictOn(cwd: string, metric: string, expected: number, inputs: string[]): Contender {
  write(cwd, `${metric}.yaml`, `policy: bench\ngates: [{id: gate, metric: ${metric}, max: 0}]\n`);
  return {
    args: [BIN, "verdict", ...inputs, "--policy", `${metric}.yaml`, "--json"],
    check(output) {
      const [verdict]: Verdict[] = JSON.parse(output);
      assert.equal(verdict?.gates[0]?.actual, expected);
    },
  };
}

/** Ten lines are edited in each file, of which two are not covered. The change comes from git. */
export function changedLines(cwd: string): [Contender, Contender] {
  writeSources(cwd, (line) => `total += price(${line});`);
  commit(cwd, "src");
  writeSources(cwd, (line) => `total += ${line % 50 === 0 ? "taxed" : "price"}(${line});`);
  commit(cwd, "src");

  const hits = upTo(LINES).map((line) => `DA:${line},${line % 250 === 0 ? 0 : 3}\n`);
  write(cwd, "lcov.info", paths.map((path) => `SF:${path}\n${hits.join("")}end_of_record\n`).join(""));
  return [
    verdictOn(cwd, "diff.uncovered_lines", 2 * FILES, ["lcov.info", "--base", "HEAD~1"]),
    verdictOn(cwd, "coverage.lines_total", FILES * LINES, ["lcov.info"]),
  ];
}

/** Each of 16 shards measures every file, and covers another part of each. */
export function coverageShards(cwd: string): [threads: Contender, one: Contender] {
  writeSources(cwd, (line) => `total += price(${line});`);
  const files = paths.slice(0, 500);
  for (const shard of upTo(16)) {
    const hits = upTo(LINES).map((line) => `DA:${line},${Number(line % 20 === shard)}\n`);
    write(
      cwd,
      `shards/${shard}/lcov.info`,
      files.map((path) => `SF:${path}\n${hits.join("")}end_of_record\n`).join(""),
    );
  }
  const reading = verdictOn(cwd, "coverage.lines_covered", (files.length * LINES * 16) / 20, ["shards"]);
  return [reading, { ...reading, env: { EVIDENCE_THREADS: "1" } }];
}

/** The lines of this workspace's source files, which nobody wrote for a race, and which of them are simple statements. */
function ordinarySources() {
  const cwd = join(import.meta.dirname, "..");
  return execFileSync("git", ["ls-files", "packages/*/src/*.ts"], { cwd, encoding: "utf8" })
    .trim()
    .split("\n")
    .map((path) => readFileSync(join(cwd, path), "utf8").split("\n"))
    .map((lines) => ({ lines, statements: upTo(lines.length).filter((line) => STATEMENT.test(lines[line - 1] ?? "")) }))
    .filter(({ statements }) => statements.length > 0);
}

/**
 * A project of 300 files or more, all measured. In each changed file every fifth statement is edited, and the first
 * of those is not covered.
 */
export function besideDiffCover(cwd: string, changed: number, program: string): [Contender, Contender] {
  const sources = ordinarySources();
  const files = paths.slice(0, Math.max(changed, 300)).map((path, index) => {
    const source = sources[index % sources.length];
    assert(source);
    return { ...source, path: path.replace(/js$/, "ts") };
  });
  for (const { path, lines } of files) write(cwd, path, `${lines.join("\n")}// ${path}\n`);
  commit(cwd, "src");
  for (const { path, lines, statements } of files.slice(0, changed)) {
    const edited = lines.map((text, index) => (statements.indexOf(index + 1) % 5 === 0 ? `${text} // edited` : text));
    write(cwd, path, `${edited.join("\n")}// ${path}\n`);
  }
  commit(cwd, "src");

  const records = files.map(({ path, statements }) => {
    const hits = statements.map((line, index) => `DA:${line},${index}\n`);
    return `SF:${path}\n${hits.join("")}end_of_record\n`;
  });
  write(cwd, "lcov.info", records.join(""));
  const check = (output: string) => assert.match(output, new RegExp(`^Missing: ${changed} lines$`, "m"));
  return [
    verdictOn(cwd, "diff.uncovered_lines", changed, ["lcov.info", "--base", "HEAD~1"]),
    { program, args: ["lcov.info", "--compare-branch", "HEAD~1"], check },
  ];
}

/** Every finding has moved and none has a fingerprint, which is the slow case. One in each file is new. */
export function newFindings(cwd: string): [Contender, Contender] {
  const sarif = (shift: number, lastRule: string) => {
    const results = paths.flatMap((uri) =>
      upTo(FINDINGS).map((index) => ({
        ruleId: index === FINDINGS ? lastRule : `rule-${index % 5}`,
        level: "warning",
        message: { text: `'name${index}' is assigned a value but never used.` },
        locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 10 * index + shift } } }],
      })),
    );
    return JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { name: "lint" } }, results }] });
  };
  writeSources(cwd, () => "");
  write(cwd, "before.sarif", sarif(0, "fixed"));
  write(cwd, "now.sarif", sarif(3, "new"));
  const inputs = ["now.sarif", "--baseline", "before.sarif"];
  return [verdictOn(cwd, "findings.new", FILES, inputs), verdictOn(cwd, "findings.count", FILES * FINDINGS, inputs)];
}
