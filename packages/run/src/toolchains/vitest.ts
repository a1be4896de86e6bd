import { hasFlag, mayChooseTests, withArgs, withoutFlags, withoutOptions, word } from "./call";
import { filesOf, fullTitles, literal } from "./filter";
import { dependsOn, execLine, missingPackage, sourceGlob, versionOf } from "./npm";
import type { Project } from "./project";
import type { Asked, Request, Tool } from "./toolchain";

const CONFIGS = "{vitest,vite}.config.*";

export const vitest: Tool = {
  id: "vitest",
  kind: "tests",
  docs: {
    name: "Vitest",
    report: "JSON",
    coverage: "With `@vitest/coverage-v8` or `-istanbul`",
    notes: "Its reporters are those on the command line, not those of its config",
  },
  program: /vitest(?! (bench|list|init)\b)/,
  takesFolder: true,
  usual: (project) => (dependsOn(project, "vitest") ? execLine(project, "vitest run") : undefined),

  ask(given, request) {
    const { folder, typed } = request;
    const report = `${folder}/vitest.json`;
    let call = withoutFlags(given, "--watch", "-w", "--ui", "--outputFile.json");
    call = { ...call, args: call.args.map((arg, at) => (at === 0 && /^(watch|dev)$/.test(arg) ? "run" : arg)) };
    if (!typed) call = withoutOptions(withoutFlags(call, "--update", "-u"), "--bail");
    // One file for every reporter cannot stand beside a file for one.
    if (hasFlag(call.args, "--outputFile")) call = withoutOptions(call, "--outputFile", "--reporter");
    call = withArgs(
      call,
      ...(call.args[0] === "run" || hasFlag(call.args, "--run") ? [] : ["--run"]),
      ...(hasFlag(call.args, "--reporter") ? [] : ["--reporter=default"]),
      "--reporter=json",
      word(`--outputFile.json=${report}`),
    );
    return withCoverage({ call, reports: [report] }, request);
  },

  quick(given, { files, stopsEarly }) {
    const { args } = withoutOptions(
      withoutFlags(given, "--run", "--watch", "--typecheck", "--passWithNoTests"),
      "--bail",
    );
    const rest = args.filter(
      (arg, at) => !/^["']?--coverage\b/.test(arg) && (at > 0 || !/^(run|watch|dev)$/.test(arg)),
    );
    const start =
      files && !mayChooseTests(rest) ? ["related", ...files.map(word), "--run", "--passWithNoTests"] : ["run"];
    const call = { ...given, args: [...start, ...rest] };
    return withArgs(call, "--coverage.enabled=false", ...(stopsEarly ? ["--bail=1"] : []));
  },

  only(given, { tests }) {
    const thresholds = (...names: string[]) => names.map((name) => `--coverage.thresholds.${name}`);
    const { args } = withoutOptions(
      withoutFlags(given, "--run", "--passWithNoTests", ...thresholds("100", "perFile", "autoUpdate")),
      ...["-t", "--testNamePattern", "--shard", "--coverage.thresholds"],
      ...thresholds("lines", "branches", "functions", "statements"),
    );
    const rest = args
      .filter((arg, at) => at > 0 || !/^(run|watch|dev)$/.test(arg))
      // Some versions refuse the short form beside one with a dot.
      .map((arg) =>
        arg.replace(/^--coverage(?==|$)/, "--coverage.enabled").replace(/^--no-coverage$/, "--coverage.enabled=false"),
      );
    const start = rest[0] === "related" ? [] : ["run", ...(mayChooseTests(rest) ? [] : filesOf(tests))];
    const flags = [literal(`--testNamePattern=${fullTitles(tests)}`), "--passWithNoTests", "--coverage.thresholds=0"];
    return withArgs({ ...given, args: [...start, ...rest] }, ...flags);
  },

  stopsEarly: ({ args }, project) => /\bbail\W+[1-9]/.test(args.join(" ") + project.text(...project.named(CONFIGS))),

  protect: (project) => [
    "**/vitest.{config,workspace}.*",
    ...project.named("vite.config.*").filter((name) => /\btest\s*:/.test(project.text(name))),
  ],
};

function withCoverage(asked: Asked, { project, folder, coverage, only, typed }: Request): Asked {
  if (hasFlag(asked.call.args, "--no-coverage")) return asked;
  const isMeasured = asked.call.args.some((arg) => /^--coverage(\.enabled)?(=true)?$/.test(arg));
  if (typed && isMeasured) return { ...asked, coverage: "coverage/{coverage-final.json,lcov.info}" };
  const own = asked.call.args.flatMap(
    (arg) => /^--coverage(\.(enabled|thresholds|reportsDir)[\w.]*)?(?==|$)/.exec(arg)?.[0] ?? [],
  );
  const config = project.text(...project.named(CONFIGS));
  const plain = withoutFlags(asked.call, ...own);
  const off = { ...asked, call: /\bcoverage\b/.test(config) ? withArgs(plain, "--coverage.enabled=false") : plain };
  if (!coverage) return off;
  const provider = providerOf(project, config + asked.call.args);
  const plugin = `@vitest/coverage-${provider}`;
  if (!versionOf(project, plugin))
    return { ...off, missing: missingPackage(project, plugin, versionOf(project, "vitest")) };
  const source = /\bcoverage\b/.test(config) && !only ? undefined : sourceGlob(project, only);
  const flags = [
    "enabled",
    ...(provider === "v8" ? [] : [`provider=${provider}`]),
    "reporter=lcovonly",
    `reportsDirectory=${folder}/coverage`,
    "reportOnFailure",
    // The policy judges coverage. A threshold would fail the check, and may rewrite the config.
    "thresholds=0",
    ...(source ? [`include=${source}`] : []),
  ];
  const call = withArgs(plain, ...flags.map((flag) => word(`--coverage.${flag}`)));
  return { ...asked, call, coverage: `${folder}/coverage/lcov.info` };
}

function providerOf(project: Project, config: string): string {
  const hasOnlyIstanbul = versionOf(project, "@vitest/coverage-istanbul") && !versionOf(project, "@vitest/coverage-v8");
  return hasOnlyIstanbul || /provider\W+istanbul/.test(config) ? "istanbul" : "v8";
}
