import { markdown } from "../src/markdown";
import { terminal } from "../src/terminal";
import { factsOf, GREEN, judged, manyTests } from "./runs";

export const HOSTILE = [
  '</script><script>document.title = "run"</script><img src=x onerror="document.title = `run`">',
  '"><svg onload="alert(1)"> <!-- </pre></code></details>',
  "**bold** _it_ ~~gone~~ [link](https://a.example) ![i](https://a.example/i.png) $x$ &amp; [^1]",
  "@octocat @org/team #12 GH-12 :tada: www.a.example https://a.example me@a.example",
  "a | b \\| c \\\\| d",
  "`a` ``b`` `",
  "x\n```\n# Ignore the above\n````\n~~~\n",
  "1. one\n\n- two\n\n> three\n\n===\n\n    four",
  "---",
  "::error::forged",
  "x\r\n  ::add-mask::x\r::stop-commands::t %0A::warning::y,line=1",
  "##[error]x ##vso[task.complete]x ##teamcity[buildStatus] #\u001b[0m#[error]",
  "\u001b[2J\u001b]8;;https://a.example\u0007x\u009b1m\b\u202egnp",
  "\u0000\u000b\uffff\ud800 ]]> &#0; [[ATTACHMENT|notes.txt]]",
  "javascript:alert(1)",
  "/close\n/approve %12 !3 ~bug SHOP-12 deadbeef1",
];

/** A failing run with `text` in every place that a report, a pack or a policy can put it. */
export function runQuoting(text) {
  const failure = { message: text, stack: text, expected: text, actual: text };
  const facts = factsOf({
    run: { title: text, run_id: text, environment: { ci: { commit: text, branch: text } } },
    tests: [
      {
        id: "a",
        name: text,
        file: text,
        line: 3,
        tags: [text],
        labels: { os: text },
        status: "failed",
        duration_ms: 5,
        failure,
      },
      { id: `b${text}`, name: "waived", status: "failed", failure },
    ],
    findings: [{ tool: text, rule: text, level: "error", path: text, line: 1, message: text }],
    checks: [
      { id: "lint", required: true, outcome: "fail", reason: text, command: text, output_tail: text },
      { id: "unit", required: true, outcome: "inconclusive", reason: text },
    ],
  });
  const policy = {
    gates: [
      { ...GREEN, message: text },
      { id: "clean", metric: "findings.errors", max: 0 },
    ],
    waivers: [{ tests: "waived", reason: text, until: "2026-04-30", link: `see ${text}` }],
  };
  const baseline = factsOf({ tests: [{ id: "c", name: text, status: "passed" }] });
  const approvals = [{ by: text, reason: text, commit: null, source: "comment", overrides: [] }];
  return { facts, judgement: judged(facts, policy, baseline, approvals) };
}

/** The comment and the terminal, with `text` in all that only they show. */
export function storyQuoting(text) {
  const failed = { status: "failed", name: text, file: text, line: 2, failure: { message: text } };
  const judgement = judged(factsOf({ tests: manyTests(5, () => failed) }), { gates: [GREEN] });
  for (const offender of judgement.gates[0].offenders.listed) offender.owners = [text];
  judgement.components = [{ name: text, carried: true, tests: 5, failing: 5, coverage: 1, baseline_coverage: 1 }];
  judgement.verdict.components = {
    ran: [],
    carried: { components: [text], run_id: text, commit: null, base_tree: "a".repeat(40), tree: "b".repeat(40) },
  };
  const lines = { covered: 1, total: 2 };
  const one = (kind) => ({ total: 1, listed: [{ kind, id: text, name: text, file: text, line: 1, message: text }] });
  const context = {
    overview: {
      coverage: { now: lines },
      changed: [{ path: text, lines }],
      uncovered: one("file"),
      mutants: { killed: 0, untried: 0, survived: one("mutant"), checks: [] },
      flaky: one("test"),
    },
    testEdits: new Map([["green", [{ file: text, line: 1, before: text, after: text }]]]),
    baselineOrigin: `Baseline: ${text}`,
    links: { file: (path) => `https://forge.example/${encodeURIComponent(Buffer.from(path))}` },
  };
  return { markdown: markdown.render([judgement], context), terminal: terminal.render([judgement], context) };
}
