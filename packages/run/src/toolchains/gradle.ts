import { hasFlag, withArgs, withoutFlags, word } from "./call";
import { literal, methodsOf } from "./filter";
import { helperFile, wrapperOr } from "./helper";
import type { Project } from "./project";
import type { Tool } from "./toolchain";

/** An init script's settings for each task of tests. One that is up to date, or comes from a cache, writes no report. */
const RERUN = "outputs.upToDateWhen { false }; outputs.cacheIf { false }";
const JUNIT = "reports.junitXml.required = true; reports.junitXml.mergeReruns = true";

const scriptsOf = (project: Project) =>
  project.text(...project.files().filter((path) => /\.gradle(\.kts)?$/.test(path)));

export const gradle: Tool = {
  id: "gradle",
  kind: "tests",
  docs: {
    name: "Gradle",
    report: "JUnit XML, with retries",
    coverage: "With JaCoCo, which Gradle fetches",
    notes: "Through an init script that the check writes. Tests always run again",
  },
  program: /gradlew?(?=(?: \S+)*? (?:\S*:)?(?:test\w*|\w+Test|check|build)(?: |$))/,
  usual: (project, only) =>
    !only && project.named("{build,settings}.gradle{,.kts}").length > 0
      ? `${wrapperOr(project, "gradlew", "gradle")} test`
      : undefined,
  // Failed tests do not fail the build, so whatever does is something else.
  failureCodes: [],

  ask(given, request) {
    const { project, folder, typed } = request;
    // A typed command is not made to fetch JaCoCo.
    const coverage = request.coverage && (!typed || /\bjacoco\b/.test(scriptsOf(project)));
    const place = (name: string) => `new File(out, path.replace(':', '/') + '/${name}')`;
    const { path, before } = helperFile(request, "init.gradle", [
      `def out = startParameter.currentDir.toPath().resolve('${folder}').toFile()`,
      "if (!gradle.parent) projectsEvaluated { allprojects {",
      `tasks.withType(Test).configureEach { ${RERUN}; ${JUNIT}`,
      `reports.junitXml.outputLocation = ${place("junit")}${typed ? "" : "; ignoreFailures = true; failFast = false"} }`,
      ...(coverage
        ? [
            "if (plugins.hasPlugin('java')) { apply plugin: 'jacoco'; test.finalizedBy jacocoTestReport",
            `jacocoTestReport { reports.xml.required = true; reports.xml.outputLocation = ${place("jacoco.xml")} } }`,
          ]
        : []),
      "} }",
    ]);
    const whole = typed ? given : withArgs(withoutFlags(given, "--fail-fast", "--continue"), "--continue");
    return {
      call: { ...withArgs(whole, word(`--init-script=${path}`)), before },
      reports: [`${folder}/**/TEST-*.xml`],
      coverage: coverage ? `${folder}/**/jacoco.xml` : undefined,
    };
  },

  // `--tests` is for one task, and fails in each project that has none of them.
  only(call, { tests, helper }) {
    const patterns = methodsOf(tests)?.map(({ type, method }) => `'${method ? `${type}.${method}` : type}'`);
    if (!patterns) return undefined;
    const script = `if (!gradle.parent) projectsEvaluated { allprojects {
  tasks.withType(Test).configureEach { ${RERUN}; filter.failOnNoMatchingTests = false; filter.setIncludePatterns(${patterns}) }
  tasks.matching { it.name ==~ /jacoco.*Verification|koverVerify.*/ }.configureEach { enabled = false }
} }
`;
    return withArgs(call, literal(`--init-script=${helper("only.gradle", script)}`));
  },

  stopsEarly: ({ args }, project) =>
    !hasFlag(args, "--continue") || hasFlag(args, "--fail-fast") || /failFast\W+true/.test(scriptsOf(project)),

  protect: () => ["**/junit-platform.properties", "**/testng.xml"],
};
