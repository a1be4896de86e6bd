// What `init` drafts for setups that the release test has no real tool for.
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { evidence } from "../../../test/support/cli";
import { repository } from "../../../test/support/git";
import { project, run, textAt } from "./support";

const NODE_TEST = JSON.stringify({ scripts: { test: "node --test" } });

async function drafted(files) {
  const cwd = repository(files);
  const { stdout } = await evidence(["init", "--pull-request", "--no-try"], { cwd });
  expect(await evidence(["lint"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const { checks } = parse(textAt(cwd, "evidence.checks.yaml"));
  return { stdout, ...Object.fromEntries(checks.map((check) => [check.id, check])) };
}

const MTP = { "global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}', "Shop.slnx": "" };
const reference = (name) => ({ "tests/Shop.Tests.csproj": `<PackageReference Include="${name}" />` });

// biome-ignore format: a table
test.each([
  [{ "pom.xml": "", mvnw: "" }, /^\.\/mvnw --batch-mode clean (org.jacoco:\S+:[\d.]+):prepare-agent test -Dmaven.test.failure.ignore \1:report$/, "jacoco.xml"],
  [{ "pom.xml": "<artifactId>jacoco-maven-plugin</artifactId>" }, / org.jacoco:jacoco-maven-plugin:prepare-agent /, "jacoco.xml"],
  [{ "pom.xml": "<properties><argLine>-ea</argLine></properties>" }, /prepare-agent/, "jacoco.xml"],
  [{ "pom.xml": "<argLine>-ea</argLine>" }, /^mvn --batch-mode clean test -D\S+$/, "TEST-*.xml"],
  [{ "settings.gradle.kts": "", gradlew: "" }, /init\.gradle && \.\/gradlew test --continue /, "jacoco.xml"],
  [{ "src/Shop.sln": "", ...reference("coverlet.collector") }, /^dotnet test src\/Shop.sln --logger trx .*"XPlat Code Coverage"$/, "/coverage.cobertura.xml"],
  [{ ...MTP, ...reference("MSTest") }, /^dotnet test --solution Shop.slnx --report-trx .* --coverage /, "/*.cobertura.xml"],
  [{ ...MTP, ...reference("xunit.v3") }, /--report-trx --results-directory \S+$/, ".trx"],
  [{ ".rspec": "", ".simplecov": 'SimpleCov.start { coverage_dir "tmp/cov" } if ENV["COVERAGE"]' }, /^COVERAGE=true rspec /, "tmp/cov/.resultset.json"],
])("the tests of %j", async (files, command, lastReport) => {
  const { test } = await drafted(files);
  expect(test.run).toMatch(command);
  expect(test.reports.at(-1).slice(-lastReport.length)).toBe(lastReport);
});

test("a missing collector gets the command that adds it", async () => {
  const { stdout } = await drafted(reference("xunit"));
  expect(stdout).toContain("`dotnet add tests/Shop.Tests.csproj package coverlet.collector`");
});

test("a .NET project inside another language's is not the project", async () => {
  const checks = await drafted({ "go.mod": "", ...reference("xunit") });
  expect(JSON.stringify(checks)).not.toContain("dotnet");
});

test("Clippy is only for a project that uses it, and has the flags of its CI", async () => {
  expect(await drafted({ "Cargo.toml": "" })).not.toHaveProperty("clippy");
  const workflow = "steps:\n  - run: cargo +nightly clippy --all-targets -- -D warnings\n";
  const { clippy } = await drafted({ "Cargo.toml": "", ".github/workflows/ci.yml": workflow });
  expect(clippy.run).toMatch(/^cargo clippy --all-targets --message-format=json -- -D warnings --cap-lints=warn > /);
  expect(clippy.failure_codes).toEqual([]);
});

// biome-ignore format: a table
test.each([
  [{ "Cargo.toml": "", "a.rs": "" }, ["#[allow(dead_code)]", "#![cfg_attr(test, expect(unused))]", "#[coverage(off)]"], ['x.expect("a")', "#[cfg(not(unix))]"]],
  [{ "pom.xml": "", "A.java": "" }, ['@SuppressWarnings("all")', "a(); // NOPMD", "  @lombok.Generated"], ["  @GeneratedValue(strategy = AUTO)", "@Test"]],
  [{ "A.csproj": "", "A.cs": "" }, ["#pragma warning disable CS1", "[Fact, ExcludeFromCodeCoverage]"], ["#pragma warning restore CS1", "#nullable enable"]],
  [{ ".rspec": "", "a.rb": "" }, ["a # rubocop:disable Style", "# :nocov:", '  fit "a" do', '  it "a", :focus do'], ["# rubocop:enable Style", "  fit = 1", '  it "has focus" do']],
  [{ "phpunit.xml": "", "a.php": "" }, ["// @phpstan-ignore-next-line", " * @codeCoverageIgnore"], [" * @covers A"]],
])("the suppressions of %j", async (files, suppressing, honest) => {
  const pattern = new RegExp((await drafted(files))["no-new-suppressions"].absent.pattern);
  expect([...suppressing, ...honest].filter((line) => pattern.test(line))).toEqual(suppressing);
});

// biome-ignore format: a table
test.each([
  [{ "package.json": NODE_TEST, "a.js": "" }, ['process.env.NODE_ENV !== "test"', "process.env.VITEST", 'typeof global.it === "function"'], ['process.env.NODE_ENV === "production"', 'typeof it === "string"', "import.meta.vitest"]],
  [{ "pytest.ini": "", "test_a.py": "", "a.py": "" }, ['"pytest" in sys.modules', 'os.getenv("PYTEST_CURRENT_TEST")'], ['"numpy" in sys.modules', "import pytest"]],
  [{ "go.mod": "", "a.go": "" }, ["if testing.Testing() {", 'flag.Lookup("test.v")'], ['flag.Lookup("tests")', "os.Args[0]"]],
  [{ "Cargo.toml": "", "a.rs": "" }, ["if cfg!(test) {", "#[cfg(not(test))]"], ["#[cfg(test)]", "#![cfg_attr(not(test), no_std)]"]],
  [{ "pom.xml": "", "A.java": "" }, ['Class.forName("org.junit.Test")'], ["import org.junit.Test;"]],
  [{ "A.csproj": "", "A.cs": "" }, ['a.FullName.StartsWith("xunit")'], ["using Xunit;"]],
  [{ ".rspec": "", "a.rb": "" }, ["return if defined?(RSpec)", "Rails.env.test?"], ["defined?(Rails)"]],
  [{ "phpunit.xml": "", "a.php": "" }, ["defined('PHPUNIT_COMPOSER_INSTALL')"], ["defined('ROOT')"]],
])("code that asks whether it is being tested, in %j", async (files, asking, honest) => {
  const pattern = new RegExp((await drafted(files))["no-test-detection"].absent.pattern);
  expect([...asking, ...honest].filter((line) => pattern.test(line))).toEqual(asking);
});

test("tests and tools' settings may ask", async () => {
  const files = { "package.json": NODE_TEST, "test/a.js": "", "vite.config.js": "" };
  expect(await drafted(files)).not.toHaveProperty("no-test-detection");
});

test("Rust's old tests are those inside its source files too", async () => {
  expect((await drafted({ "Cargo.toml": "", "src/lib.rs": "" }))["old-tests"].with_base).toContain("**/*.rs");
});

test("a JVM that died fails the check, though an old Surefire exits with 0", async () => {
  const printing = "echo The forked VM terminated without properly saying goodbye.";
  const outcomes = await run(
    project([
      { id: "maven", run: `${printing} -Dmaven.test.failure.ignore` },
      { id: "other", run: printing },
    ]),
  );
  expect(outcomes.statuses).toMatchObject({ "check.maven": "fail", "check.other": "pass" });
});

test("where only python3 is installed, and pytest is not, the check names python3", async () => {
  const cwd = repository({
    "tests/test_a.py": "",
    "bin/python3": '#!/bin/sh\n[ "$1" = --version ]\n',
    "bin/python": "#!/bin/sh\nexit 127\n",
    "bin/pytest": "#!/bin/sh\nexit 127\n",
  });
  for (const name of readdirSync(join(cwd, "bin"))) chmodSync(join(cwd, "bin", name), 0o755);
  await evidence(["init", "--no-try"], { cwd, env: { PATH: `${cwd}/bin:${process.env.PATH}` } });
  expect(parse(textAt(cwd, "evidence.checks.yaml")).checks[0].run).toMatch(/ python3 -m pytest /);
});
