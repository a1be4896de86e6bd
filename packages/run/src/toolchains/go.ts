import { posix } from "node:path";
import { hasFlag, withoutFlags, withoutOptions, word } from "./call";
import { escaped, literal } from "./filter";
import { goWorkspace } from "./go-workspace";
import { golangciLint } from "./golangci-lint";
import type { Project } from "./project";
import type { Tool, Toolchain } from "./toolchain";

/** Keeps the events in a file, and prints what `go test` would have without `-json`. */
const ECHO = `
const [file, mode] = process.argv.slice(2);
const kept = require("node:fs").createWriteStream(file);
const held = new Map();
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  kept.write(line + "\\n");
  if (mode === "json" || !line.startsWith("{")) return console.log(line);
  const { Action, Package, Test, Output = "" } = JSON.parse(line);
  if (mode === "verbose" || !Test) return process.stdout.write(mode === "quiet" && /^(PASS\\n|coverage: )/.test(Output) ? "" : Output);
  const key = Package + " " + Test;
  held.set(key, (held.get(key) ?? "") + (Output.startsWith("=== ") ? "" : Output));
  if (Action === "fail") process.stdout.write(held.get(key));
  if (["pass", "fail", "skip"].includes(Action)) held.delete(key);
}).on("close", () => held.forEach((text) => process.stdout.write(text)));
`;

const goTest: Tool = {
  id: "go-test",
  kind: "tests",
  docs: { name: "`go test`", report: "JSON", coverage: "Built in", notes: "`init` adds `go vet`" },
  program: /go test/,
  usual: () => "go test ./...",

  ask(given, { folder, coverage, typed }) {
    const report = `${folder}/go.jsonl`;
    const own = given.args.join(" ").match(/-coverprofile[= ](\S+)/)?.[1];
    const profile = coverage ? (own ?? `${folder}/cover.out`) : undefined;
    const flags = [
      "-json",
      ...(profile && !own ? [word(`-coverprofile=${profile}`)] : []),
      // Otherwise a package is covered only by its own tests.
      ...(profile && !own && !typed && !hasFlag(given.args, "-coverpkg") ? ["-coverpkg=./..."] : []),
    ];
    const { args } = withoutFlags(given, "-json", ...(typed ? [] : ["-failfast"]));
    const mode = hasFlag(given.args, "-json") ? "json" : hasFlag(args, "-v", "-bench") ? "verbose" : "quiet";
    // Before Go 1.24 the compiler's errors are only on stderr.
    const output = typed
      ? `2>&1 | ${[process.execPath, typed.helper("go.cjs", ECHO), report, mode].map(word).join(" ")}`
      : `> ${report} 2>&1`;
    return { call: { ...given, args: [...flags, ...args], output }, reports: [report], coverage: profile };
  },

  quick(given, { project, files, stopsEarly }) {
    const plain = withoutOptions(withoutFlags(given, "-cover"), "-coverprofile", "-coverpkg", "-covermode", "-count");
    const related = files && plain.args.includes("./...") ? packagesTesting(files, project) : [];
    const args = plain.args.flatMap((arg) => (arg === "./..." && related.length > 0 ? related : arg));
    // Its cache does not know what a test builds or starts.
    return { ...given, args: ["-count=1", ...(stopsEarly ? ["-failfast"] : []), ...args] };
  },

  only(given, { tests }) {
    // A test fails with its subtest, and runs again with it.
    const inner = tests.filter(
      (test) => !tests.some(({ suite, name }) => suite === test.suite && name.startsWith(`${test.name}/`)),
    );
    const patterns = inner.map(({ name }) =>
      name
        .split("/")
        .map((part) => `^${escaped(part)}$`)
        .join("/"),
    );
    const packages = [...new Set(tests.map(({ suite }) => suite))];
    const { args } = withoutOptions(given, "-run");
    const isPackages = (arg: string, at: number) =>
      /^["']?[^-"'].*\.\.\.["']?$/.test(arg) && !/^--?coverpkg$/.test(args[at - 1] ?? "");
    const first = packages.every((name) => /^\w/.test(name)) ? args.findIndex(isPackages) : -1;
    const rest = args.flatMap((arg, at) =>
      at === first ? packages.map(literal) : first >= 0 && isPackages(arg, at) ? [] : arg,
    );
    // A pass would otherwise come from its cache.
    const once = hasFlag(args, "-count") ? [] : ["-count=1"];
    return { ...given, args: [...once, literal(`-run=${[...new Set(patterns)].join("|")}`), ...rest] };
  },

  stopsEarly: ({ args, env }, project) => /-failfast\b/.test([...args, ...env, project.env.GOFLAGS].join(" ")),
};

/** Those whose tests import the package of one of the files, however indirectly. */
function packagesTesting(files: readonly string[], project: Project): string[] {
  const folders = [...new Set(files.map((path) => word(`./${posix.dirname(path)}`)))];
  const changed = project.output(`go list ${folders.join(" ")}`)?.split("\n") ?? [];
  const programs = project.output(
    `go list -test -f '{{if eq .Name "main"}}{{.ImportPath}} {{join .Deps " "}}{{end}}' ./...`,
  );
  return (programs?.split("\n") ?? []).flatMap((line) => {
    const [name = "", ...imported] = line.split(" ");
    return name.endsWith(".test") && imported.some((one) => changed.includes(one))
      ? name.slice(0, -".test".length)
      : [];
  });
}

export const go: Toolchain = {
  isUsed: (project) => project.has("go.mod", "go.work"),
  workspace: goWorkspace,
  tools: [goTest, golangciLint],
  scripts: () => [{ id: "vet", role: "check", line: "go vet ./..." }],
  tests: ["**/*_test.go", "**/testdata/**"],
  extensions: ["go"],
  testDetection: ["\\btesting\\.Testing\\(\\)", '\\bLookup\\("test\\.', '\\bos\\.Args\\[0\\].*\\.test"'],
  suppressions: ["//\\s*nolint", "//lint:(file-)?ignore"],
};
