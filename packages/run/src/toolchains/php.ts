import { withArgs, withoutFlags, withoutOptions, word } from "./call";
import { anyOf, escaped, literal } from "./filter";
import type { Asked, Request, Tool, Toolchain } from "./toolchain";

const CONFIG = "phpunit{.xml,.xml.dist,.dist.xml}";
const STOPS = ["defect", "error", "failure"].map((outcome) => `--stop-on-${outcome}`);

const phpunit: Tool = {
  id: "phpunit",
  kind: "tests",
  docs: {
    name: "PHPUnit",
    report: "JUnit XML",
    coverage: "With PCOV or Xdebug",
    notes: "Tried with 9.6 and PCOV, not with Xdebug or Pest. `stopOnFailure` in its settings stays",
  },
  program: /phpunit(\.phar)?|pest/,

  usual(project) {
    const program = ["vendor/bin/pest", "vendor/bin/phpunit"].find((path) => project.has(path));
    return `${program ? `php ${program}` : "phpunit"}${project.named(CONFIG).length > 0 ? "" : " tests"}`;
  },

  ask(given, request) {
    const { folder, typed } = request;
    const report = `${folder}/phpunit.xml`;
    // Its cache of results would be left in the project.
    const whole = typed ? given : withArgs(withoutFlags(given, ...STOPS), "--do-not-cache-result");
    const call = withArgs(withoutOptions(whole, "--log-junit"), word(`--log-junit=${report}`));
    return request.coverage ? measured({ call, reports: [report] }, request) : { call, reports: [report] };
  },

  quick(given, { stopsEarly }) {
    const call = withArgs(withoutOptions(given, "--coverage-clover"), "--no-coverage");
    return stopsEarly ? withArgs(call, "--stop-on-error", "--stop-on-failure") : call;
  },

  only(call, { tests }) {
    // Pest's reports do not have the names that its filter matches.
    if (/pest$/.test(String(call.program))) return undefined;
    const names = tests.map(({ suite, name }) => escaped(`${suite.replace(/^.*[.\\]|::.*/g, "")}::${name}`));
    return withArgs(withoutOptions(call, "--filter"), literal(`--filter=/\\b${anyOf(names)}$/`));
  },

  stopsEarly: ({ args }, project) =>
    /--stop-on-|\bstopOn\w+\W+true/.test(args + project.text(...project.named(CONFIG))),

  protect: () => [CONFIG],
};

function measured(asked: Asked, { project, folder }: Request): Asked {
  const driver = /^(pcov|xdebug)$/im.exec(project.output("php -m") ?? "")?.[1]?.toLowerCase();
  if (!driver) return { ...asked, missing: { name: "PCOV", install: "pecl install pcov" } };
  const hasSources = /<(source|coverage|whitelist)\b/.test(project.text(...project.named(CONFIG)));
  const sources = hasSources ? [] : project.named("{src,lib,app}");
  if (!hasSources && sources.length === 0) return asked;
  const report = `${folder}/clover.xml`;
  const call = withArgs(
    withoutOptions(asked.call, "--coverage-clover"),
    word(`--coverage-clover=${report}`),
    ...sources.map((name) => `--coverage-filter=${name}`),
  );
  if (driver === "xdebug")
    return { ...asked, call: { ...call, env: [...call.env, "XDEBUG_MODE=coverage"] }, coverage: report };
  // Left to itself, PCOV looks in only the first of src, lib and app.
  const settings = call.launcher[0] === "php" ? ["-dpcov.directory=.", '-dpcov.exclude="#/vendor/#"'] : [];
  return { ...asked, call: { ...call, launcher: call.launcher.toSpliced(1, 0, ...settings) }, coverage: report };
}

export const php: Toolchain = {
  isUsed: (project) => project.named(CONFIG).length > 0 || project.text("composer.json").includes('"phpunit/phpunit"'),
  tools: [phpunit],
  install: (project) => (project.has("composer.json") ? "composer install --no-interaction" : undefined),
  tests: ["**/{test,tests,Tests}/**"],
  extensions: ["php"],
  testDetection: ["\\bPHPUNIT_COMPOSER_INSTALL\\b", "\\brunningUnitTests\\("],
  suppressions: ["@(phpstan-ignore|psalm-suppress|codeCoverageIgnore|codingStandardsIgnore)", "phpcs:(ignore|disable)"],
};
