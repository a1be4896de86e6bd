// What a CI's machine needs before it can run the project's checks.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { foldersToTop, isFile, type Repository, shellWords, textOf } from "@evidence/host";
import { loadChecks } from "@evidence/run";
import { DEFAULT_TIMEOUT } from "../../options/table";

export interface SetUp {
  /** On GitHub, the action that installs the language, and its inputs. */
  action?: [uses: string, inputs: Record<string, string | boolean | number>];
  /** On GitLab, whose image has only Node: Debian's packages, and the commands after them. Undefined if it has none. */
  debian?: [packages: string, ...commands: string[]];
  /** On both, in the project's folder. */
  commands: string[];
}

interface Folder {
  /** The names in the project's folder that match. */
  named(pattern: RegExp): string[];
  has(name: string): boolean;
  text(name: string): string;
  /** Whether the project's folder has it, or one above. A checkout lacks one that git ignores. */
  hasAbove(name: string): boolean;
  /** Whether a check's command has these words. */
  runs(pattern: RegExp): boolean;
  /** The input that names the first of these files that there is, from the repository's top. */
  file(input: string, ...names: string[]): Record<string, string> | undefined;
}

const when = <T>(isWanted: unknown, ...items: T[]): T[] => (isWanted ? items : []);

const NODE_INSTALLS: [lock: string, ...commands: string[]][] = [
  ["pnpm-lock.yaml", "npm install -g pnpm", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "corepack enable", "yarn install"],
  ["bun.lock", "npm install -g bun", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
];

function node({ has, hasAbove, runs, file }: Folder): SetUp[] {
  const [, ...install] = NODE_INSTALLS.find(([lock]) => hasAbove(lock)) ?? ["", "npm install --no-package-lock"];
  const version = file("node-version-file", ".nvmrc", ".node-version") ?? { "node-version": 24 };
  return when(has("package.json"), {
    action: ["actions/setup-node@v7", { ...version, "package-manager-cache": false }],
    debian: [""],
    commands: [...install, ...when(runs(/playwright test/), "npx playwright install --with-deps")],
  });
}

const PYTHON_INSTALLS = { uv: "sync --frozen", poetry: "install", pdm: "install", pipenv: "install --dev" };

function python(folder: Folder): SetUp[] {
  const { named, runs, file } = folder;
  const manager = Object.entries(PYTHON_INSTALLS).find(([name]) => runs(new RegExp(`\\b${name} run\\b`)));
  return when(named(/^(pyproject\.toml|setup\.py|requirements.*\.txt)$/).length > 0 || runs(/\bpytest\b/), {
    action: ["actions/setup-python@v6", file("python-version-file", ".python-version") ?? { "python-version": "3.x" }],
    debian: ["python3-venv python3-dev", "python3 -m venv /tmp/python", ". /tmp/python/bin/activate"],
    commands: manager ? [`pip install ${manager[0]}`, manager.join(" ")] : withPip(folder),
  });
}

function withPip({ named, has, text, runs }: Folder): string[] {
  const venv = [".venv", "venv"].find((name) => runs(new RegExp(`(?<![\\w.])${name}/bin/python`)));
  const manifest = text("pyproject.toml");
  const forTests = (table: string) =>
    manifest
      .split(/^(?=\[)/m)
      .find((part) => part.startsWith(`[${table}]`))
      ?.match(/^(dev|tests?|testing)(?= *=)/gm) ?? [];
  const extras = forTests("project.optional-dependencies").join(",");
  const groups = forTests("dependency-groups");
  const wanted = [
    ...named(/^(dev-|test-)?requirements([-_.](dev|tests?))?\.txt$/).flatMap((name) => ["-r", name]),
    ...when(has("setup.py") || manifest.includes("[build-system]"), "-e", extras ? `.[${extras}]` : "."),
    ...groups.flatMap((group) => ["--group", group]),
    ...when(runs(/\bpytest\b/), "pytest", "pytest-cov"),
    ...["ruff", "mypy"].filter((name) => runs(new RegExp(`\\b${name}\\b`))),
  ];
  const install = `${venv ? `${venv}/bin/` : ""}python -m pip install`;
  return [
    ...when(venv, `python -m venv ${venv}`),
    ...when(groups.length > 0, `${install} --upgrade pip`),
    ...when(wanted.length > 0, `${install} ${shellWords(wanted)}`),
  ];
}

function go({ named, text, runs, file }: Folder): SetUp[] {
  const version = file("go-version-file", "go.work", "go.mod");
  const major = named(/^\.golangci\./).some((name) => /\bversion"? *[:=] *["']?2/.test(text(name))) ? "/v2" : "";
  const linter = `go install github.com/golangci/golangci-lint${major}/cmd/golangci-lint@latest`;
  return when(version, {
    action: ["actions/setup-go@v6", { ...version }],
    debian: ["golang-go", 'export GOTOOLCHAIN=auto PATH="$PATH:$HOME/go/bin"'],
    commands: when(runs(/(?<!go tool )golangci-lint run/), linter),
  });
}

/** GitHub's machines have rustup. */
const rust = ({ has, runs }: Folder): SetUp[] =>
  when(has("Cargo.toml"), {
    debian: ["rustup", "rustup default stable"],
    commands: [
      ...when(runs(/\bllvm-cov\b/), "rustup component add llvm-tools", "cargo install --locked cargo-llvm-cov"),
      ...when(runs(/\bnextest\b/), "cargo install --locked cargo-nextest"),
    ],
  });

function java({ named, file }: Folder): SetUp[] {
  const version = file("java-version-file", ".java-version") ?? { "java-version": 21 };
  const lacksGradle = named(/^(pom\.xml|gradlew)$/).length === 0;
  return when(named(/^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/).length > 0, {
    action: ["actions/setup-java@v5", { distribution: "temurin", ...version }],
    debian: lacksGradle ? undefined : ["default-jdk-headless maven"],
    commands: [],
  });
}

const dotnet = ({ runs, file }: Folder): SetUp[] =>
  when(runs(/\bdotnet test\b/), {
    action: ["actions/setup-dotnet@v5", file("global-json-file", "global.json") ?? { "dotnet-version": "10.x" }],
    commands: [],
  });

const ruby = ({ has, text, runs }: Folder): SetUp[] =>
  when(runs(/\brspec\b/), {
    action: ["ruby/setup-ruby@v1", { "ruby-version": text(".ruby-version").trim() || "ruby" }],
    debian: ["ruby-full bundler"],
    commands: [has("Gemfile") ? "bundle install" : "gem install rspec simplecov"],
  });

const php = ({ has, runs }: Folder): SetUp[] =>
  when(runs(/\b(phpunit|pest)\b/), {
    action: ["shivammathur/setup-php@v2", { coverage: "pcov", tools: "phpunit" }],
    debian: ["composer phpunit php-pcov"],
    commands: when(has("composer.json"), "composer install --no-interaction"),
  });

/** For the project in the working directory. */
export function setUpsOf(repository: Repository, subfolder: string, checksFile?: string): SetUp[] {
  const checks = checksFile ? loadChecks(readFileSync(checksFile), checksFile, DEFAULT_TIMEOUT).checks : [];
  const isCheckedOut = (path: string) => isFile(path) && !repository.text(["check-ignore", "--", path]);
  const folder: Folder = {
    named: (pattern) => readdirSync(".").filter((name) => pattern.test(name)),
    has: isFile,
    text: textOf,
    hasAbove: (name) => foldersToTop(repository.cwd).some((above) => isCheckedOut(join(above, name))),
    runs: (pattern) => checks.some(({ command = "" }) => pattern.test(command)),
    file(input, ...names) {
      const name = names.find((one) => isFile(one));
      return name === undefined ? undefined : { [input]: posix.join(subfolder, name) };
    },
  };
  return [node, python, go, rust, java, dotnet, ruby, php].flatMap((setUp) => setUp(folder));
}
