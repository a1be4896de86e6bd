import { hasFlag, withArgs, withoutFlags, word } from "./call";
import { withTargets } from "./filter";
import { helperFile, wholePath } from "./helper";
import type { Asked, Request, Tool, Toolchain } from "./toolchain";

const HELPERS = [".simplecov", "spec/spec_helper.rb", "spec/rails_helper.rb"];

const rspec: Tool = {
  id: "rspec",
  kind: "tests",
  docs: { name: "RSpec", report: "JSON", coverage: "The project's SimpleCov, else Ruby's own" },
  program: /rspec/,
  usual: (project) => (project.has("Gemfile") ? "bundle exec rspec" : "rspec"),

  ask(given, request) {
    const { project, folder, typed } = request;
    const report = `${folder}/rspec.json`;
    // A format among the arguments takes the place of the one in .rspec.
    const shown = /^(?:--format|-f)[ =]?(\S+)$/m.exec(project.text(".rspec"))?.[1] ?? "progress";
    const call = withArgs(
      typed ? given : withArgs(withoutFlags(given, "--fail-fast"), "--no-fail-fast"),
      ...(given.args.some((arg) => /^(-f|--format)/.test(arg)) ? [] : [word(`--format=${shown}`)]),
      "--format=json",
      word(`--out=${report}`),
    );
    const asked = { call, reports: [report] };
    return request.coverage ? measured(asked, request) : asked;
  },

  quick: (call, { stopsEarly }) => (stopsEarly ? withArgs(withoutFlags(call, "--no-fail-fast"), "--fail-fast") : call),

  only(call, { project, tests }) {
    // Its JSON gives each example an id, such as `./spec/a_spec.rb[1:2]`.
    const ids = tests.flatMap(({ variant = "" }) => (/^\.?\/.*\]$/.test(variant) ? variant : []));
    return ids.length === tests.length ? withTargets(call, ids, project) : undefined;
  },

  stopsEarly: ({ args }, project) =>
    !hasFlag(args, "--no-fail-fast") && /^[^#\n]*fail[-_]fast/m.test(`${args}\n${project.text(".rspec", ...HELPERS)}`),

  protect: () => [".rspec", ".simplecov"],
};

/** By the project's SimpleCov, or else by Ruby itself, whose results are the same and need no gem. */
function measured(asked: Asked, request: Request): Asked {
  const { call } = asked;
  const helpers = request.project.text(...HELPERS);
  if (/^[^#\n]*simplecov/im.test(helpers)) {
    const switches = helpers.match(/(?<=ENV(\[|\.fetch\()["'])\w*COV\w*/g) ?? [];
    const env = [...call.env, ...new Set(request.typed ? [] : switches.map((name) => `${name}=true`))];
    const folder = /coverage_dir\W+([\w./-]+)/.exec(helpers)?.[1] ?? "coverage";
    return { ...asked, call: { ...call, env }, coverage: `${folder}/.resultset.json` };
  }
  const report = `${request.folder}/coverage.json`;
  const { path, before } = helperFile(request, "coverage.rb", [
    `require 'coverage'; Coverage.start(lines: true); top, pid, report = Dir.pwd + '/', Process.pid, File.expand_path('${report}')`,
    "at_exit { next unless Process.pid == pid",
    "own = Coverage.result.select { |path| path.start_with?(top) and not path.start_with?(top + 'spec/', top + 'vendor/', top + '.') }",
    "require 'json'; File.write(report, JSON.generate(RSpec: { coverage: own, timestamp: Time.now.to_i })) }",
  ]);
  const launcher = [...call.launcher, "ruby", wholePath(path, "-r"), "-S"];
  return { ...asked, call: { ...call, launcher, before }, coverage: report };
}

export const ruby: Toolchain = {
  isUsed: (project) => project.has(".rspec") || project.matches("spec/**/*_spec.rb"),
  tools: [rspec],
  tests: ["**/spec/**"],
  extensions: ["rb"],
  testDetection: ["\\bdefined\\?\\W*(RSpec|Minitest)\\b", "\\benv\\.test\\?"],
  suppressions: [
    "#\\s*((rubocop|standard)\\s*:\\s*(disable|todo)|:nocov:|simplecov:disable|typed:\\s*(ignore|false)|steep:ignore)",
    "^\\s*(RSpec\\.)?(f(it|describe|context|specify|example)(\\(|\\s+[^\\s=])|(it|describe|context)\\b.*(:focus\\b|focus:\\s*true))",
  ],
};
