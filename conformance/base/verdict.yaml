command: verdict
level: base
cases:
  - id: verdict-pass
    tier: core
    pins: A policy whose gates all hold passes, and its verdict says what was judged.
    gates:
      - metric: totals.failed
        equals: 0
        expect: {status: pass, op: equals, expected: 0, actual: 0, where: null, trust: recomputed, stored: null}
    expect: {exit: 0, json: [{pack: {run_id: r1}, catalog: null}]}
  - id: verdict-fail
    tier: core
    pins: A blocking gate that does not hold fails the verdict, and the later gates are still judged.
    pack: {tests: {a: failed, b: passed}}
    gates:
      - {metric: totals.failed, max: 0, message: Fix it, expect: {status: fail, op: max, expected: 0, actual: 1, message: Fix it}}
      - {metric: totals.passed, min: 1, expect: pass}
    expect: {exit: 1}
  - id: verdict-warn
    tier: core
    pins: A warning gate that does not hold leaves the verdict a pass.
    pack: {tests: {a: passed, b: skipped}}
    gates: [{metric: totals.skipped, max: 0, severity: warning, expect: {status: warn, actual: 1}}]
    expect: {exit: 0}
  - id: verdict-errored
    tier: core
    pins: A gate that cannot be judged errors the verdict, even as a warning and beside a failure.
    pack: {tests: {a: failed}}
    gates:
      - {metric: totals.failed, max: 0, expect: fail}
      - {metric: metrics.cost, max: 5, severity: warning, expect: {status: errored, error: verdict.catalog_missing, actual: null}}
    expect: {exit: 3}
  - id: verdict-unfinalized
    tier: core
    pins: A running pack gets an errored verdict with no gates.
    pack: {run: {status: running}}
    gates: &green [{metric: totals.failed, max: 0}]
    expect: {exit: 3, error: verdict.unfinalized}
  - id: verdict-aborted-and-invalid
    tier: edge
    pins: An aborted pack is unfinalized before it is invalid.
    pack: {run: {status: aborted}, tests: {a: {test: other}}}
    gates: *green
    expect: {exit: 3, error: verdict.unfinalized}
  - id: verdict-forged-totals
    tier: adversarial
    pins: A pack whose totals hide a failure is invalid, and is not judged.
    pack: {tests: {a: failed}, run: {totals: {tests: 1, passed: 1, failed: 0, broken: 0, skipped: 0}}}
    gates: *green
    expect: {exit: 3, error: verdict.pack_invalid}
  - id: verdict-despite-warnings
    tier: edge
    pins: A validation warning does not keep a pack from being judged.
    pack: {tests: {a: {steps: {pay: failed}}}}
    gates: [{metric: totals.failed, max: 0, expect: pass}, {metric: steps.failed, max: 0, expect: fail}]
    expect: {exit: 1}
  - id: verdict-usage
    tier: core
    pins: A policy with a lint error is a usage error, and not even the sound policy beside it is judged.
    policies: [{gates: *green}, {gates: [{metric: totals.faild, max: 0}]}]
    expect: {exit: 2, beside: {p1.verdict.json: false, p2.verdict.json: false}}
  - id: verdict-policy-twice
    tier: edge
    pins: Two policies of one id are a usage error.
    policies: [{policy: release, gates: *green}, {policy: release, gates: [{metric: totals.broken, max: 0}]}]
    expect: {exit: 2, beside: {release.verdict.json: false}}
  - id: verdict-policy-unreadable
    tier: core
    pins: A policy that cannot be read is a usage error.
    args: [--policy, ./absent.yaml]
    expect: {exit: 2}
  - id: verdict-many-policies
    tier: core
    pins: Each policy gets a verdict of its own, and a failure beats a pass.
    policies:
      - {gates: [{metric: totals.tests, min: 2, expect: fail}]}
      - {policy: Nightly_2.x, gates: [{metric: totals.tests, min: 1, expect: pass}]}
    expect: {exit: 1}
  - id: verdict-errored-beats-fail
    tier: edge
    pins: One errored policy sets the exit code, wherever it stands.
    policies:
      - {gates: [{metric: totals.tests, min: 2, expect: fail}]}
      - {gates: [{metric: failures.count, max: 0, expect: verdict.metric_missing}]}
      - {gates: [{metric: totals.tests, min: 3, expect: fail}]}
    expect: {exit: 3}
  - id: verdict-output-folder
    tier: core
    pins: With -o the verdict is written there, and not beside the pack.
    gates: [{metric: totals.failed, max: 0, expect: pass}]
    beside: {out/notes.txt: Hello}
    args: [-o, ./out]
    expect: {exit: 0, beside: {p1.verdict.json: false, out/notes.txt: true}}

  - id: operator-equals
    tier: core
    pins: Equals holds at its value, and neither above nor below.
    pack: &three {tests: {a: passed, b: passed, c: passed}}
    gates:
      - {metric: totals.passed, equals: 2, expect: fail}
      - {metric: totals.passed, equals: 3, expect: pass}
      - {metric: totals.passed, equals: 4, expect: fail}
      - {metric: run.status, equals: finalized, expect: {status: pass, actual: finalized, trust: file}}
      - {metric: run.status, equals: aborted, severity: warning, expect: warn}
    expect: {exit: 1}
  - id: operator-min
    tier: core
    pins: Min is inclusive.
    pack: *three
    gates:
      - {metric: totals.passed, min: 2, expect: pass}
      - {metric: totals.passed, min: 3, expect: {status: pass, op: min, expected: 3}}
      - {metric: totals.passed, min: 4, expect: fail}
    expect: {exit: 1}
  - id: operator-max
    tier: core
    pins: Max is inclusive.
    pack: *three
    gates:
      - {metric: totals.passed, max: 2, expect: fail}
      - {metric: totals.passed, max: 3, expect: pass}
      - {metric: totals.passed, max: 4, expect: pass}
    expect: {exit: 1}
  - id: operator-range
    tier: core
    pins: A range includes both its ends.
    pack: *three
    gates:
      - {metric: totals.passed, range: [1, 2], expect: fail}
      - {metric: totals.passed, range: [1, 3], expect: {status: pass, op: range}}
      - {metric: totals.passed, range: [2, 10], expect: pass}
      - {metric: totals.passed, range: [3, 5], expect: pass}
      - {metric: totals.passed, range: [4, 5], expect: fail}
    expect: {exit: 1}
  - id: operator-in
    tier: core
    pins: In holds for a listed value, and not for one between two of them.
    pack: *three
    gates:
      - {metric: totals.passed, in: [1, 3], expect: {status: pass, op: in}}
      - {metric: totals.passed, in: [2, 4], expect: fail}
      - {metric: run.status, in: [aborted, finalized], expect: pass}
    expect: {exit: 1}

  - id: pass-rate
    tier: core
    pins: The pass rate leaves skipped tests out and counts broken ones against it.
    pack: {tests: {a: passed, b: passed, c: passed, d: broken, e: skipped, f: skipped}}
    gates:
      - {metric: pass_rate, min: 0.7499, expect: pass}
      - {metric: pass_rate, min: 0.75, expect: {status: pass, actual: 0.75, trust: recomputed}}
      - {metric: pass_rate, min: 0.7501, expect: fail}
      - {metric: totals.failed, max: 0, expect: pass}
      - {metric: totals.tests, equals: 6, expect: pass}
    expect: {exit: 1}
  - id: pass-rate-of-nothing
    tier: adversarial
    pins: Skipping every test in scope gives no pass rate, rather than a perfect one.
    pack: {tests: {a: passed, b: {status: skipped, tags: [pay]}}}
    gates: [{metric: pass_rate, where: "'pay' in test.tags", min: 1, expect: verdict.expr_error}]
    expect: {exit: 3}
  - id: step-counts
    tier: core
    pins: Steps are counted from the results, and where narrows them by test.
    pack:
      tests:
        a: {status: failed, steps: {open: passed, pay: failed, ship: skipped, mail: skipped}}
        b: {requirements: [R-1], steps: {open: passed}}
    gates:
      - {metric: steps.total, equals: 5, expect: pass}
      - {metric: steps.failed, equals: 1, expect: pass}
      - {metric: steps.skipped, equals: 2, expect: pass}
      - {metric: steps.total, where: "'R-1' in test.requirements", equals: 1, expect: {status: pass, where: "'R-1' in test.requirements"}}
    expect: {exit: 0}
  - id: run-duration
    tier: edge
    pins: A run's duration is in milliseconds, across time zones.
    pack: {run: {ended: "2025-03-01T10:00:01.500+01:00"}}
    gates: [{metric: run.duration_ms, max: 1499, expect: {status: fail, actual: 1500, trust: recomputed}}]
    expect: {exit: 1}
  - id: failures-count
    tier: core
    pins: The count of failures comes from the index.
    pack: {l1: true, tests: {a: {status: failed, steps: {pay: failed, ship: broken}}}}
    gates: [{metric: failures.count, max: 1, expect: {status: fail, actual: 2, trust: file}}]
    expect: {exit: 1}

  - id: verdict-cel
    tier: core
    pins: An expression sees the run, the tests, the totals and the failures, and is reported as a gate on true.
    pack: {l1: true, tests: {a: {status: failed, steps: {pay: failed}}, b: {duration_ms: 5}}}
    gates:
      - {expr: "run.title == 'Run r1' && totals.tests == 2", expect: {status: pass, op: expr, expected: true, actual: true}}
      - {expr: "tests.exists(t, t.id == 'b' && t.status == 'passed')", expect: pass}
      - {expr: "size(failures) == 1 && failures[0].step == 'pay'", expect: pass}
      - {expr: "tests.all(t, t.status == 'passed')", expect: {status: fail, actual: false}}
    expect: {exit: 1}
  - id: cel-defaults
    tier: edge
    pins: Absent tags and requirements read as empty, absent flaky as false, and other keys stay absent.
    pack: {tests: {a: passed, b: {owner: qa, flaky: true}}}
    gates:
      - {metric: totals.tests, where: "size(test.tags) + size(test.requirements) == 0", equals: 2, expect: pass}
      - {metric: totals.tests, where: "!test.flaky", equals: 1, expect: pass}
      - {metric: totals.tests, where: "has(test.owner) && file.owner == 'qa' && run.run_id == 'r1'", equals: 1, expect: pass}
    expect: {exit: 0}
  - id: cel-functions
    tier: core
    pins: Sum, mean and percentile work on lists, the last by nearest rank.
    pack: {tests: {a: {duration_ms: 400}, b: {duration_ms: 100}, c: {duration_ms: 300}, d: {duration_ms: 200}}}
    gates:
      - {expr: "sum(tests.map(t, double(t.duration_ms))) == 1000.0", expect: pass}
      - {expr: "mean(tests.map(t, t.duration_ms)) == 250.0", expect: pass}
      - {expr: "percentile(tests.map(t, t.duration_ms), 50) == 200.0", expect: pass}
      - {expr: "percentile(tests.map(t, t.duration_ms), 51) == 300.0", expect: pass}
      - {expr: "percentile(tests.map(t, t.duration_ms), 100) == 400.0", expect: pass}
    expect: {exit: 0}
  - id: cel-errors
    tier: adversarial
    pins: An expression that fails on one test errors the gate, and that test is not left out.
    pack: {tests: {a: {duration_ms: 5}, b: failed}}
    gates:
      - {metric: totals.failed, where: "test.duration_ms > 1.0", max: 0, expect: verdict.expr_error}
      - {expr: "tests.all(t, t.duration_ms < 10.0)", expect: verdict.expr_error}
    expect: {exit: 3}
