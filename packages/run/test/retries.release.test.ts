// Retries under each runner, for real, with the checks and the policy that `init` writes.
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtEvidence, ONLINE_ENV, scratch, spawned, writeFiles } from "../../../test/support/cli";
import { commit, committed, git } from "../../../test/support/git";
import { textAt } from "./support";

// Every test calls `turn(id)`, which adds the id to the file $RUNS. It fails if $FAILS has `id:n`, and this is its nth run.

const ODD = `-a "b" 'c' [d] (e|f) $(touch g) \`h\` \\d+ ^i$ {j}.*; é/ü`;
const quoted = JSON.stringify;
const npm = (packages) => `npm install --save-dev --no-audit --no-fund --ignore-scripts ${packages}`;
const manifest = (test, more) => ({
  "package.json": quoted({ name: "shop", scripts: { test }, ...more }),
  ".gitignore": "node_modules\ntest-results\n",
});

const JS_TURN = `const { appendFileSync, readFileSync } = process.getBuiltinModule("node:fs");
function turn(id) {
  const { RUNS, FAILS = "" } = process.env;
  appendFileSync(RUNS, id + "\\n");
  const count = readFileSync(RUNS, "utf8").split("\\n").filter((line) => line === id).length;
  if (FAILS.split(" ").includes(id + ":" + count)) throw new Error("not this time");
}`;
const js = (head, many, folder = "test") => ({
  many,
  old: {
    "src/ship.js": "function ship(total) {\n  return total * 2;\n}\n",
    [`${folder}/old.test.js`]: `${head}\n${JS_TURN}
describe("the shop (1)", () => {
  for (let n = 2; n < ${many}; n++) it("test " + n, () => turn("t" + n));
});\n`,
    [`${folder}/odd.test.js`]: `${head}\n${JS_TURN}
describe("the shop (1)", () => {
  it("test 1", () => turn("t1"));
  describe("a > b", () => { it(${quoted(`${ODD}\nk`)}, () => turn("odd")); });
});\n`,
  },
  added: { [`${folder}/new.test.js`]: `${head}\n${JS_TURN}\nit("test", () => turn("new"));\n` },
  crash: {
    [`${folder}/crash.test.js`]: `${head}\n${JS_TURN}
it("wobbles", () => turn("wobbly"));
it("waits", () => new Promise((done) => setTimeout(done, 100)));
it("dies", () => process.exit(1));\n`,
  },
});

const PY_TURN = `import os\nimport pytest\n\n
def turn(id):
    with open(os.environ["RUNS"], "a+") as runs:
        runs.write(id + "\\n")
        runs.seek(0)
        assert f"{id}:{runs.read().split().count(id)}" not in os.environ.get("FAILS", "").split()\n\n`;

const GO_TURN = `func turn(t *testing.T, id string) {
	file, _ := os.OpenFile(os.Getenv("RUNS"), os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(id + "\\n")
	file.Close()
	text, _ := os.ReadFile(os.Getenv("RUNS"))
	if strings.Contains(os.Getenv("FAILS")+" ", fmt.Sprint(id, ":", strings.Count(string(text), id+"\\n"), " ")) {
		t.Fatal("not this time")
	}
}`;
const goTest = (name, body) => ({
  [`${name}/a_test.go`]: `package ${name}\n\nimport ("fmt"; "os"; "strings"; "testing")\n\n${GO_TURN}\n\nfunc TestAll(t *testing.T) {\n${body}\n}\n`,
});

const rustTests = (tests) => `use std::{env::var, fs, io::Write};
fn turn(id: &str) {
    let runs = var("RUNS").unwrap();
    fs::OpenOptions::new().append(true).open(&runs).unwrap().write_all(format!("{id}\\n").as_bytes()).unwrap();
    let count = fs::read_to_string(runs).unwrap().lines().filter(|line| *line == id).count();
    assert!(!var("FAILS").unwrap_or_default().split(' ').any(|one| one == format!("{id}:{count}")));
}\n${Object.entries(tests)
  .map(([name, id]) => `#[test]\nfn ${name}() { turn("${id}") }\n`)
  .join("")}`;
const rust = (files) => ({
  many: 2,
  old: {
    ".gitignore": "target\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "/// ```\n/// shop::ship();\n/// ```\npub fn ship() {}\n",
    "tests/old.rs": rustTests({ odd: "odd", odd_too: "t1" }),
    ...files,
  },
  install: "cargo generate-lockfile --offline",
  added: { "tests/new.rs": rustTests({ fresh: "new" }) },
});

const javaTests = (name, tests) => ({
  [`src/test/java/shop/${name}.java`]: `package shop;\nimport java.nio.file.*;\npublic class ${name} {
  void turn(String id) throws Exception {
    Path runs = Paths.get(System.getenv("RUNS"));
    Files.write(runs, (id + "\\n").getBytes(), StandardOpenOption.APPEND);
    int count = java.util.Collections.frequency(Files.readAllLines(runs), id);
    org.junit.Assert.assertFalse((System.getenv("FAILS") + " ").contains(id + ":" + count + " "));
  }
${Object.entries(tests)
  .map(([method, id]) => `  @org.junit.Test public void ${method}() throws Exception { turn("${id}"); }\n`)
  .join("")}}\n`,
});
const java = (files) => ({
  many: 2,
  old: {
    "src/main/java/shop/Ship.java": "package shop;\npublic class Ship {}\n",
    ...javaTests("OldTest", { odd: "odd", oddToo: "t1" }),
    ...files,
  },
  added: javaTests("NewTest", { fresh: "new" }),
});
const DEBIAN_JARS = "/usr/share/maven-repo";
const dependency = (group, name, version) =>
  `<dependencies><dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency></dependencies>`;

const rspec = (body) => `def turn(id)
  File.write(ENV["RUNS"], "#{id}\\n", mode: "a")
  raise "not this time" if ENV.fetch("FAILS", "").split.include?("#{id}:#{File.read(ENV["RUNS"]).split.count(id)}")
end
require "ship"
RSpec.describe("the shop") do\n${body}\nend\n`;

const phpunit = (name, body) => ({
  [`tests/${name}.php`]: `<?php\nnamespace Shop;\nclass ${name} extends \\PHPUnit\\Framework\\TestCase {
  function turn($id) {
    file_put_contents(getenv("RUNS"), "$id\\n", FILE_APPEND);
    $this->assertNotContains($id . ":" . count(array_keys(file(getenv("RUNS")), "$id\\n")), explode(" ", getenv("FAILS")));
  }\n${body}\n}\n`,
});

const withFiles = (runner, files) => ({ ...runner, old: { ...runner.old, ...files } });
const IMPORT_VITEST = 'import { describe, it } from "vitest";\nimport "../src/ship.js";';
const VITEST_CONFIG = "export default { test: { coverage: { thresholds: { lines: 100 } } } };\n";

/**
 * `old` has `many` tests, one of which has the id `odd`. `added` has the test `new`.
 * In `crash`, the test `wobbly` is followed by one that ends the process.
 */
const RUNNERS = {
  Vitest: {
    ...withFiles(js(IMPORT_VITEST, 1000), {
      ...manifest("vitest", { type: "module" }),
      "vitest.config.js": VITEST_CONFIG,
    }),
    install: npm("vitest@4 @vitest/coverage-v8@4"),
  },
  Jest: {
    ...withFiles(
      js('require("../src/ship.js");', 1000),
      manifest("cross-env TZ=UTC jest", { jest: { coverageThreshold: { global: { lines: 100 } } } }),
    ),
    install: npm("jest@30 cross-env@7"),
  },
  Mocha: {
    ...withFiles(js('require("../src/ship.js");', 1000), manifest("c8 --100 mocha --bail")),
    install: npm("mocha@11 c8@10"),
  },
  "node:test": {
    ...withFiles(js('const { describe, it } = require("node:test");', 1000), manifest("node --test")),
    // Its retries are of the whole file.
    retriedBeside: 1,
  },
  Playwright: {
    ...withFiles(js('const { test: it } = require("@playwright/test");\nconst { describe } = it;', 20, "e2e"), {
      "package.json": "{}",
      ".gitignore": "node_modules\n",
    }),
    install: npm("@playwright/test@1"),
  },
  pytest: {
    needs: "pytest --version",
    many: 1000,
    old: {
      "pyproject.toml":
        '[tool.pytest.ini_options]\naddopts = "-x"\npythonpath = ["src"]\n\n[tool.coverage.report]\nfail_under = 100\n',
      "src/shop/__init__.py": "def tax(net):\n    return net * 2\n",
      "tests/test_old.py": `${PY_TURN}class TestShop:
    @pytest.mark.parametrize("name", [*range(1, 1000), ${quoted(`${ODD}::\nk`)}])
    def test_it(self, name):
        turn("odd" if isinstance(name, str) else f"t{name}")\n`,
    },
    added: { "tests/test_new.py": `${PY_TURN}def test_it():\n    turn("new")\n` },
    crash: { "tests/test_crash.py": `${PY_TURN}def test_a():\n    turn("wobbly")\n\ndef test_b():\n    os._exit(1)\n` },
  },
  Go: {
    needs: "go version",
    many: 1000,
    old: {
      "go.mod": "module example.com/shop\n\ngo 1.21\n",
      "old/a.go": "package old\n\nfunc A() int { return 1 }\n",
      ...goTest(
        "old",
        `\tfor n := 1; n < 1000; n++ {\n\t\tt.Run(fmt.Sprint(n), func(t *testing.T) { turn(t, fmt.Sprint("t", n)) })\n\t}
\tt.Run(${quoted(`${ODD}\nk`)}, func(t *testing.T) { turn(t, "odd") })`,
      ),
    },
    added: goTest("fresh", '\tturn(t, "new")'),
    crash: goTest("crash", '\tt.Run("a", func(t *testing.T) { turn(t, "wobbly") })\n\tos.Exit(1)'),
  },
  cargo: { needs: "cargo --version", ...rust() },
  nextest: { needs: "cargo nextest --version", ...rust({ ".config/nextest.toml": "" }) },
  Maven: {
    needs: `mvn --version && cd ${DEBIAN_JARS}/org/apache/maven && ls surefire/surefire-junit4 plugins/maven-clean-plugin`,
    ...java({
      ".gitignore": "target\n",
      ".mvn/maven.config": `--offline\n-Dmaven.repo.local=${DEBIAN_JARS}\n`,
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
        <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>2.17</version>
        <configuration><argLine>-Xmx128m</argLine><forkCount>0</forkCount></configuration></plugin>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>2.5</version>
        ${dependency("org.codehaus.plexus", "plexus-utils", "2.x")}</plugin></plugins></build>
        ${dependency("junit", "junit", "4.x")}</project>\n`,
    }),
  },
  Gradle: {
    needs: `gradle --version && test -d ${DEBIAN_JARS}/org/jacoco`,
    env: { GRADLE_USER_HOME: join(tmpdir(), "evidence-tests-gradle") },
    ...java({
      ".gitignore": "build\n.gradle\n",
      "gradle.properties": "org.gradle.daemon.idletimeout=20000\n",
      "settings.gradle": "rootProject.name = 'shop'\n",
      "build.gradle": `plugins { id 'java'; id 'jacoco' }
        repositories { maven { url = 'file://${DEBIAN_JARS}' } }
        dependencies { testImplementation 'junit:junit:4.x' }
        jacoco.toolVersion = 'debian'
        tasks.withType(JavaCompile) { options.release = 11 }\n`,
    }),
  },
  RSpec: {
    needs: "rspec --version",
    many: 1000,
    old: {
      "lib/ship.rb": "def ship\n  5\nend\n",
      "spec/old_spec.rb": rspec(
        `(1...1000).each { |n| it("test #{n}") { turn("t#{n}") } }\nit(${quoted(ODD)}) { turn("odd") }`,
      ),
    },
    added: { "spec/new_spec.rb": rspec('it("is new") { turn("new") }') },
    crash: { "spec/crash_spec.rb": rspec('it("wobbles") { turn("wobbly") }\nit("dies") { exit 1 }') },
  },
  PHPUnit: {
    needs: "phpunit --version",
    many: 3,
    old: {
      "phpunit.xml":
        '<phpunit><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
      ...phpunit(
        "OldTest",
        `static function rows() { return [["t1"], "b" => ["t2"], '${ODD.replace(/[\\']/g, "\\$&")}' => ["odd"]]; }
  /** @dataProvider rows */
  #[\\PHPUnit\\Framework\\Attributes\\DataProvider("rows")]
  function testIt($id) { $this->turn($id); }`,
      ),
    },
    added: phpunit("NewTest", 'function testIt() { $this->turn("new"); }'),
    crash: phpunit("CrashTest", 'function testA() { $this->turn("wobbly"); }\nfunction testB() { exit(1); }'),
  },
};

describe.each(Object.entries(RUNNERS))("%s", (_, runner) => {
  const isMissing = runner.needs !== undefined && spawnSync(runner.needs, { shell: true }).status !== 0;

  test.skipIf(isMissing)("runs only the failed tests again, and the new ones", { timeout: 900_000 }, async () => {
    const [cwd, notes] = [scratch(runner.old), scratch({ runs: "" })];
    const env = { ...ONLINE_ENV, ...runner.env, RUNS: join(notes, "runs") };
    if (runner.install) expect(await spawned("sh", ["-c", runner.install], { cwd, env })).toMatchObject({ code: 0 });
    committed(cwd);
    await builtEvidence(["init", "--pull-request"], { cwd, env });
    commit(cwd);
    async function judged(FAILS, ...args) {
      writeFiles(notes, { runs: "" });
      const { code, stdout, stderr } = await builtEvidence(["run", "--base", "main", ...args], {
        cwd,
        env: { ...env, FAILS },
      });
      const runs = textAt(notes, "runs").trim().split("\n");
      const count = (id) => runs.filter((one) => one.startsWith(id)).length;
      return [{ code, steady: count("t"), odd: count("odd"), new: count("new") }, stderr.slice(-6000) + stdout];
    }
    const steady = runner.many - 1;
    const retried = { steady: steady + 2 * (runner.retriedBeside ?? 0), odd: 3, new: 0 };

    const [flaky, said] = await judged("odd:1 odd:2", "--record");
    expect(flaky, said).toEqual({ code: 0, ...retried });
    expect(said).toContain("flaky: `");
    writeFiles(cwd, { "NOTES.txt": "Hello\n" });
    const [failing, why] = await judged("odd:1 odd:2 odd:3");
    expect(failing, why).toEqual({ code: 1, ...retried });

    writeFiles(cwd, runner.added);
    const [added, asked] = await judged("new:2");
    expect(added, asked).toMatchObject({ code: 4, steady, odd: 1 });
    // A slow machine may run out of time, and then says so.
    expect(added.new).toBeGreaterThanOrEqual(Number(/new tests ran (\d) of 5 times/.exec(asked)?.[1] ?? 5));
    expect(asked).toContain("no-new-flaky-tests");
    expect(git(cwd, "status", "--porcelain")).not.toMatch(/^ M| g$/m);

    if (!runner.crash) return;
    writeFiles(cwd, runner.crash);
    const [crashed, told] = await judged("wobbly:1");
    expect(crashed.code, told).toBe(1);
  });
});
