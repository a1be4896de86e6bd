import { groupedBy } from "@evidence/core/internal";
import { hasFlag, withArgs, withoutFlags, word } from "./call";
import { literal, methodsOf } from "./filter";
import { wrapperOr } from "./helper";
import type { Project } from "./project";
import type { Named, Tool } from "./toolchain";

const JACOCO = "org.jacoco:jacoco-maven-plugin";
/** For a project that names none. Maven fetches it. */
const JACOCO_VERSION = "0.8.14";

const pomsOf = (project: Project) => project.text(...project.files().filter((path) => /(^|\/)pom\.xml$/.test(path)));

/** Without `clean`, a deleted test may go on running, and JaCoCo adds to what earlier runs measured. */
export function mavenLine(project: Project, phase: string, only?: Named): string {
  // Maven finds a module's dependencies only if they are built in the same call, or were installed from some other commit.
  const narrowing = only ? ["--projects", word(only.folder), "--also-make"] : [];
  return [wrapperOr(project, "mvnw", "mvn"), "--batch-mode", ...narrowing, "clean", phase].join(" ");
}

export const maven: Tool = {
  id: "maven",
  kind: "tests",
  docs: {
    name: "Maven",
    report: "Surefire's, in `target/`",
    coverage: "With JaCoCo, which Maven fetches (only checked against its docs)",
    notes: "A check starts with `clean`. No coverage if an `argLine` would drop JaCoCo's agent",
  },
  program: /mvnw?(?=(?: \S+)*? (?:test|package|verify|install)(?: |$))/,
  usual: (project, only) => (project.has("pom.xml") ? mavenLine(project, "test", only) : undefined),
  // Failed tests do not fail the build, so whatever does is something else.
  failureCodes: [],

  ask(given, { project, coverage, only = "**", typed }) {
    // Surefire has no flag for another place.
    const reports = [`${only}/target/{surefire,failsafe}-reports/TEST-*.xml`];
    // Even under --fail-at-end, a module with a failed test would stop those that depend on it.
    const call = typed
      ? given
      : withArgs(withoutFlags(given, "-Dmaven.test.failure.ignore"), "-Dmaven.test.failure.ignore");
    const poms = pomsOf(project);
    const hasJacoco = poms.includes("jacoco-maven-plugin");
    // JaCoCo starts through that property, and an argLine that does not pass it on loses it.
    const losesAgent = /<argLine>(?![^<]*[@$]\{)/.test(poms.replace(/<properties>.*?<\/properties>/gs, ""));
    if (!coverage || (!hasJacoco && (typed || losesAgent))) return { call, reports };
    const plugin = hasJacoco ? JACOCO : `${JACOCO}:${JACOCO_VERSION}`;
    const at = call.args.findIndex((arg) => /^(test|package|verify|install)$/.test(arg));
    const args = [...call.args.toSpliced(at, 0, `${plugin}:prepare-agent`), `${plugin}:report`];
    return { call: { ...call, args }, reports, coverage: `${only}/target/site/jacoco/jacoco.xml` };
  },

  quick(given, { stopsEarly }) {
    const call = { ...given, args: given.args.filter((arg) => !arg.startsWith(JACOCO)) };
    return stopsEarly
      ? withArgs(withoutFlags(call, "-Dmaven.test.failure.ignore"), "-Dsurefire.skipAfterFailureCount=1")
      : call;
  },

  only(given, { project, tests }) {
    // Surefire would take over the integration tests that it is given, without what they need.
    const hasIntegration =
      hasFlag(given.args, "verify", "install") && pomsOf(project).includes("maven-failsafe-plugin");
    const methods = hasIntegration ? undefined : methodsOf(tests);
    if (!methods) return undefined;
    const classes = [...groupedBy(methods, ({ type }) => type)].map((own) => {
      // A row of a parameterised test has more after its method's name.
      const names = own.map(({ method }) => `${method}${tests.some(({ name }) => name === method) ? "" : "*"}`);
      return own.every(({ method }) => method) ? `${own[0].type}#${[...new Set(names)].join("+")}` : own[0].type;
    });
    const lenient = ["surefire.failIfNoSpecifiedTests", "failIfNoTests", "jacoco.haltOnFailure"].map(
      (key) => `-D${key}=false`,
    );
    return withArgs(withoutFlags(given, "-Dtest"), literal(`-Dtest=${classes.join()}`), ...lenient);
  },

  stopsEarly: ({ args }, project) =>
    /skipAfterFailureCount/.test(args + pomsOf(project)) ||
    (!/maven\.test\.failure\.ignore(?!=false)/.test(String(args)) && pomsOf(project).includes("<module>")),

  protect: () => [".mvn/{maven,jvm}.config", "**/junit-platform.properties", "**/testng.xml"],
};
