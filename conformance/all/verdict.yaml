command: verdict
level: all
cases:
  - id: verdict-short-forms
    tier: core
    pins: Severity defaults to blocking, eq is reported as equals, -p names a policy and --at fixes the time.
    gates: [{metric: totals.tests, eq: 2, severity: null, expect: {status: fail, op: equals, severity: blocking}}]
    argv: [verdict, ./run.evidence, -p, ./p1.policy.yaml, --at, 2025-04-01T12:00:00Z, --json]
    expect: {exit: 1, json: [{evaluated_at: 2025-04-01T12:00:00Z}]}
  - id: verdict-lists-all-problems
    tier: core
    pins: A usage error prints the problems of every policy.
    policies: [{gates: [{metric: totals.faild, max: 0}]}, {gates: [{metric: pass_rate, equals: 1}]}]
    expect: {exit: 2, errors: [policy.unknown_metric, policy.op_not_allowed]}
  - id: verdict-unknown-flag
    tier: core
    pins: An unknown flag is a usage error.
    gates: [{metric: totals.failed, max: 0}]
    args: [--no-such-flag]
    expect: {exit: 2, beside: {p1.verdict.json: false}}
  - id: verdict-no-stale-pass
    tier: adversarial
    pins: A run that judges nothing sets the earlier verdict aside.
    gates: [{metric: totals.faild, max: 0}]
    beside: {p1.verdict.json: '{"result": "pass"}'}
    expect: {exit: 2, beside: {p1.verdict.json: false, p1.verdict.json.superseded: true}}
  - id: empty-pack
    tier: adversarial
    pins: No gate passes on a pack with no tests, but one that fails still fails.
    pack: {tests: {}}
    gates:
      - {metric: totals.failed, max: 0, expect: verdict.empty_scope}
      - {metric: totals.skipped, max: 0, expect: verdict.empty_scope}
      - {expr: "tests.all(t, t.status == 'passed')", expect: verdict.empty_scope}
      - {metric: totals.tests, min: 1, expect: fail}
      - {metric: run.status, equals: finalized, expect: pass}
    expect: {exit: 3}
  - id: empty-scope
    tier: edge
    pins: A where that keeps no test that ran is empty, except for the counts of the selection itself.
    pack:
      tests: {a: passed, b: {status: skipped, tags: [pay]}}
      catalog: {metrics: {tokens: {type: count, verify: {aggregate: sum, over: tests/*/use.json, path: tokens}}}}
    gates:
      - {metric: totals.failed, where: "'pya' in test.tags", max: 0, expect: verdict.empty_scope}
      - {metric: totals.failed, where: "'pay' in test.tags", max: 0, expect: verdict.empty_scope}
      - {metric: metrics.tokens, max: 5, expect: verdict.empty_scope}
      - {metric: totals.tests, where: "'wip' in test.tags", max: 0, expect: pass}
      - {metric: totals.skipped, where: "'pay' in test.tags", max: 1, expect: pass}
    expect: {exit: 3}
  - id: allow-empty
    tier: edge
    pins: A gate or a whole policy can allow an empty scope.
    pack: {tests: {a: skipped}}
    policies:
      - {gates: [{metric: totals.failed, max: 0, allow_empty: true, expect: pass}]}
      - {allow_empty: true, gates: [{metric: totals.failed, max: 0, expect: pass}]}
    expect: {exit: 0}
  - id: failures-count-forged
    tier: adversarial
    pins: An index whose total is not its number of rows is a mismatch.
    pack:
      tests: {a: {status: failed, steps: {pay: failed}}}
      files:
        failure.yaml: {totals: {failures: 0}, failures: [{test: a, ordinal: 1, step: pay, status: failed, path: tests/a/steps/1-pay/failure.yaml}]}
    gates: [{metric: failures.count, max: 0, expect: verdict.stored_mismatch}]
    expect: {exit: 3}
  - id: failures-without-index
    tier: adversarial
    pins: The failures are not empty merely because the index is absent while a test failed.
    pack: {tests: {a: failed}}
    gates: [{expr: "size(failures) == 0", expect: verdict.metric_missing}]
    expect: {exit: 3}
  - id: cel-is-portable
    tier: edge
    pins: Tests go by code unit, a sum equals an integer or a double, and no time zone shows through.
    pack: {tests: {a9: {duration_ms: 1}, a10: {duration_ms: 2}, B: {duration_ms: 3}}}
    env: {TZ: Pacific/Auckland}
    gates:
      - {expr: "tests.map(t, t.id) == ['B', 'a10', 'a9']", expect: pass}
      - {expr: "sum(tests.map(t, t.duration_ms)) == 6 && sum(tests.map(t, t.duration_ms)) == 6.0", expect: pass}
      - {expr: "percentile(tests.map(t, t.duration_ms), 0) == 1.0", expect: pass}
      - {expr: "timestamp(run.started).getHours() == 9", expect: pass}
    expect: {exit: 0}
  - id: cel-not-a-bool
    tier: edge
    pins: A condition that turns out to be a string or a number is an error, not true.
    pack: {run: {ready: "yes"}, tests: {a: {weight: 1}}}
    gates:
      - {expr: run.ready, expect: verdict.expr_error}
      - {metric: totals.failed, where: test.weight, max: 0, expect: verdict.expr_error}
    expect: {exit: 3}
  - id: cel-budget
    tier: adversarial
    pins: A spent budget errors the gate, and cannot be swallowed.
    pack: {run: {n: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]}}
    gates:
      - expr: run.n.all(a, run.n.all(b, run.n.all(c, run.n.all(d, run.n.all(e, run.n.all(f, f >= 0.0)))))) || true
        expect: verdict.expr_error
    expect: {exit: 3}
  - id: cel-matches-in-linear-time
    tier: adversarial
    pins: A pattern that would make a backtracking engine hang gets its answer.
    pack: {run: {title: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!}}
    gates: [{expr: "run.title.matches('^(a+)+$')", expect: fail}, {expr: "run.title.matches('(?i)^A+!$')", expect: pass}]
    expect: {exit: 1}
  - id: named-constructor
    tier: adversarial
    pins: A metric or a data key may be named constructor, and is missing when it is not there.
    pack:
      tests: {a: {constructor: 4}}
      run: {metrics: {constructor: {value: 2, type: count}}}
      files: {data.json: "{}"}
      catalog: {metrics: {constructor: {type: count, verify: stored}, absent: {type: count, verify: {file: data.json, path: constructor.length}}}}
    gates:
      - {metric: metrics.constructor, equals: 2, expect: pass}
      - {expr: "tests[0].constructor == 4.0", expect: pass}
      - {metric: metrics.absent, max: 5, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: min-producer-prerelease
    tier: edge
    pins: A pre-release is below its release.
    pack:
      run: {environment: {producer: {name: shop, version: 2.0.0-rc.1}}}
      catalog: {metrics: {size: {type: count, verify: {aggregate: count}, min_producer: 2.0.0}}}
    gates: [{metric: metrics.size, max: 5, expect: verdict.producer_version}]
    expect: {exit: 3}
  - id: added-metrics
    tier: core
    pins: Flaky tests and durations are built in, and absent coverage or findings are missing, never 0.
    pack: {tests: {a: {duration_ms: 30, flaky: true}, b: {duration_ms: 10}, c: skipped}}
    gates:
      - {metric: totals.flaky, max: 0, expect: {status: fail, actual: 1}}
      - {metric: tests.duration_ms.sum, equals: 40, expect: pass}
      - {metric: tests.duration_ms.p50, equals: 10, expect: pass}
      - {metric: coverage.lines, min: 0.5, expect: verdict.metric_missing}
      - {metric: findings.errors, max: 0, expect: verdict.metric_missing}
    expect: {exit: 3}

  - id: gate-each
    tier: core
    pins: An each gate counts the tests that ran and break its condition.
    pack: {tests: {a: {duration_ms: 5, tags: [quick]}, b: {duration_ms: 50}, c: {duration_ms: 70}, d: skipped}}
    gates:
      - {each: "test.duration_ms < 10.0", expect: {status: fail, op: each, expected: 0, actual: 2}}
      - {each: "test.duration_ms < 10.0", where: "'quick' in test.tags", expect: {status: pass, actual: 0}}
      - {each: "test.owner == 'qa'", expect: verdict.expr_error}
    expect: {exit: 3}
  - id: gate-schema
    tier: core
    pins: A schema gate counts the files that break it, and a missing file is not a pass.
    pack:
      tests: {a: passed, b: passed}
      files: {attachments/bundle.json: '{"size": 1}', tests/a/out.json: '{"size": 1}', tests/b/out.json: "{}"}
    gates:
      - {file: attachments/bundle.json, schema: &sized {type: object, required: [size]}, expect: {status: pass, op: schema, actual: 0}}
      - {over: tests/*/out.json, schema: *sized, expect: {status: fail, actual: 1}}
      - {file: attachments/absent.json, schema: *sized, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: baseline-changes
    tier: core
    pins: Tests are matched with the baseline's by id.
    baseline: {tests: {same: failed, fixed: broken, worse: passed, gone: passed, muted: passed}}
    pack: {tests: {same: broken, fixed: passed, worse: failed, fresh: failed, muted: skipped}}
    gates:
      - {metric: changes.new_failures, max: 0, expect: {status: fail, actual: 2}}
      - {metric: changes.fixed, equals: 1, expect: pass}
      - {metric: changes.added, equals: 1, expect: pass}
      - {metric: changes.removed, equals: 1, expect: pass}
      - {metric: changes.newly_skipped, equals: 1, expect: pass}
      - {metric: changes.redefined, equals: 0, allow_empty: true, expect: pass}
    expect: {exit: 1, json: [{baseline: {run_id: r0}}]}
  - id: baseline-versus
    tier: edge
    pins: A difference from the baseline is rounded, so that it meets a bound that it equals.
    baseline: {tests: {a: passed, b: passed, c: passed, d: passed, e: failed}}
    pack: {tests: {a: passed, b: passed, c: passed, d: failed}}
    gates:
      - {metric: pass_rate, versus: baseline, min: -0.05, expect: {status: pass, actual: -0.05, current: 0.75, baseline: 0.8}}
      - {metric: pass_rate, versus: baseline, min: -0.049, expect: fail}
    expect: {exit: 1}
  - id: baseline-missing
    tier: core
    pins: A gate that needs a baseline does not pass without one.
    gates: [{metric: changes.new_failures, max: 0, expect: verdict.baseline_missing}]
    expect: {exit: 3}
  - id: history-missing
    tier: core
    pins: A gate that needs a history does not pass without one.
    gates: [{metric: history.flaky_tests, max: 0, expect: verdict.history_missing}]
    expect: {exit: 3}
  - id: waivers
    tier: edge
    pins: A waiver holds through its last day, for its own policy alone, and never for a run error.
    pack: {tests: {a: passed, refund: failed, crash: {status: broken, tags: [run-error]}}}
    args: [--at, 2025-04-30T23:59:59Z]
    policies:
      - waivers: [{tests: ["ref*", crash], reason: Sandbox is down, until: 2025-04-30}]
        gates:
          - {metric: totals.failed, max: 0, expect: pass}
          - {metric: totals.waived, equals: 1, expect: pass}
          - {metric: pass_rate, min: 1, expect: {status: fail, actual: 0.5}}
      - waivers: [{tests: refund, reason: Sandbox is down, until: 2025-04-29}]
        gates: [{metric: totals.failed, max: 0, expect: fail}]
    expect: {exit: 1, json: [{waivers: [{state: applied, tests: [refund]}]}, {waivers: [{state: expired}]}]}
  - id: pass-needs-exit-code
    tier: core
    pins: A pass on imported test reports that no exit code covers is errored, and keeps its gates.
    pack: &unconfirmed
      files:
        reports/junit.xml: <testsuite/>
        reports/evidence-index.json: |
          {"evidence_reports": 1, "reports": [{"format": "junit", "kind": "tests", "files": ["junit.xml"],
            "sha256": "55a2c4dabbdd641e56e0ce28262e1d43b8fff7534ced8580f39ba573eca56f2c"}]}
    gates: [{metric: totals.failed, max: 0, expect: pass}]
    expect: {exit: 3, error: verdict.exit_code_missing}
  - id: component-missing
    tier: edge
    pins: A component that must report, has no results and cannot be carried errors the verdict.
    policies: [{components: {web: {paths: "*.yaml", reports: "reports/web/**"}}, gates: [{metric: totals.failed, max: 0}]}]
    expect: {exit: 3, error: verdict.component_missing}
  - id: no-exit-code-needed
    tier: edge
    pins: With no exit code a fail stays a fail, and a policy that gates on unconfirmed reports decides for itself.
    pack: *unconfirmed
    policies:
      - gates: [{metric: totals.tests, min: 100, expect: fail}]
      - gates: [{metric: reports.unconfirmed, max: 0, severity: warning, expect: warn}]
    expect: {exit: 1}
  - id: checks-become-gates
    tier: core
    pins: Each recorded check is a gate, and a required one that could not be made errors the verdict.
    pack:
      files:
        checks/checks.json: |
          {"evidence_checks": 1, "checks": [
            {"id": "build", "required": true, "outcome": "pass"},
            {"id": "lint", "required": true, "outcome": "fail"},
            {"id": "load", "required": true, "outcome": "inconclusive", "reason": "timed out"},
            {"id": "spell", "required": false, "outcome": "inconclusive", "reason": "timed out"}]}
    gates: [{metric: totals.failed, max: 0, expect: pass}]
    expect:
      exit: 3
      added_gates:
        check.build: {expect: {status: pass, op: equals, expected: pass, actual: pass, trust: file}}
        check.lint: {expect: fail}
        check.load: {expect: verdict.inconclusive}
        check.spell: {severity: warning, expect: warn}
  - id: review-waits-for-a-person
    tier: core
    pins: A review gate that does not hold gives the result review and exit 4, even beside a warning.
    gates:
      - {metric: totals.tests, min: 100, severity: review, expect: review}
      - {metric: totals.tests, min: 100, severity: warning, expect: warn}
    expect: {exit: 4}
  - id: review-hides-nothing
    tier: edge
    pins: A failure outranks a review, and a review gate that cannot be judged is errored.
    policies:
      - gates: [{metric: totals.tests, min: 100, severity: review, expect: review}, {metric: totals.tests, min: 100, expect: fail}]
      - gates: [{metric: coverage.lines, min: 0.5, severity: review, expect: verdict.metric_missing}]
    expect: {exit: 3}
  - id: change-missing
    tier: core
    pins: A gate on the change is errored when there is none, and never takes that for an empty change.
    env: {GIT_DIR: ./no-repository}
    gates: [{metric: diff.files, max: 0, expect: verdict.change_missing}]
    expect: {exit: 3}
  - id: change-from-the-pack
    tier: core
    pins: Only the changed lines of the pack's own change count, and those of a file that no report measures are uncovered.
    pack:
      files:
        coverage/coverage.json: |
          {"evidence_coverage": 1, "sources": [{"path": "src/a.js", "covered_lines": [2], "missed_lines": [1, 3]}]}
        change/change.json: |
          {"evidence_change": 1, "base": null, "head": null, "files": [
            {"path": "src/a.js", "status": "modified", "edits": [{"old_line": 2, "removed": 1, "new_line": 2, "added": 2}], "blank_lines": []},
            {"path": "src/b.js", "status": "added", "edits": [{"old_line": 1, "removed": 0, "new_line": 1, "added": 3}], "blank_lines": [2]}]}
    gates:
      - {metric: diff.coverage, min: 0.5, expect: {status: fail, actual: 0.25}}
      - {metric: diff.lines_added, equals: 5, expect: pass}
    expect: {exit: 1}
