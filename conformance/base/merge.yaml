# The sources are the runs r1, r2 and so on, and the merged run is `all`.
command: merge
level: base
cases:
  - id: merge-shards
    tier: core
    pins: A merge is a live pack with every test, the first title, the earliest start and no failure index.
    packs:
      - {l1: true, tests: {a: {status: failed, steps: {pay: failed}}}}
      - {run: {started: 2025-03-01T08:00:00Z, ended: 2025-03-01T09:30:00Z}, tests: {b: passed}}
      - {tests: {c: skipped}}
    expect:
      exit: 0
      json:
        packs: {eligible: [r1, r2, r3], skipped: []}
        tests: {merged: 3, collisions: [], discarded: []}
        output: {runId: all, finalized: false, endedAt: 2025-03-01T09:30:00Z}
      tests: [a, b, c]
      output:
        run.yaml: {run_id: all, status: running, title: Run r1, started: 2025-03-01T08:00:00Z, merged_from: [r1, r2, r3]}
        tests/a/logs/console.log: "Started.\n"
        tests/a/steps/1-pay/failure.yaml: true
        failure.yaml: false
  - id: merge-finalize
    tier: core
    pins: A merge can be sealed at once, with the latest time of its sources and a title of its own.
    packs: [{run: {ended: 2025-03-01T09:30:00Z}}, {tests: {b: failed}}]
    args: [--finalize, --title, Nightly]
    expect:
      exit: 0
      json: {output: {finalized: true}}
      output: {run.yaml: {status: finalized, title: Nightly, ended: 2025-03-01T09:30:00Z, totals: {tests: 2, passed: 1, failed: 1}}}
      valid: L0
  - id: merge-labels
    tier: edge
    pins: Metrics and coverage move under each source's label, whose odd characters become dashes.
    packs:
      - {run: {run_id: "ci/7 a", metrics: {cost: {value: 2, type: currency}}}, files: {coverage/lcov.info: one}}
      - {run: {metrics: {cost: {value: 3, type: currency}}}, tests: {b: passed}, files: {coverage/lcov.info: two}}
    expect:
      exit: 0
      output:
        run.yaml: {merged_from: ["ci/7 a", r2], metrics: {1-ci-7-a/cost: {value: 2}, 2-r2/cost: {value: 3}, cost: null}}
        coverage/1-ci-7-a/lcov.info: one
        coverage/2-r2/lcov.info: two
  - id: merge-environment
    tier: edge
    pins: Environment keys that all sources share stay, and the others move into each result that lacks its own.
    packs:
      - {run: {environment: {model: m, os: linux}}, tests: {a: passed, b: {environment: {os: bsd}}}}
      - {run: {environment: {model: m, os: mac}}, tests: {c: passed}}
    expect:
      exit: 0
      output:
        run.yaml: {environment: {model: m, os: null}}
        tests/a/result.yaml: {environment: {os: linux}}
        tests/b/result.yaml: {environment: {os: bsd}}
        tests/c/result.yaml: {environment: {os: mac}}
  - id: merge-catalog-kept
    tier: core
    pins: A catalog that every source shares is kept.
    packs: [{catalog: &cost {metrics: {cost: {type: currency, verify: stored}}}}, {catalog: *cost, tests: {b: passed}}]
    expect: {exit: 0, output: {run.yaml: {metrics_catalog: {id: shop, version: 3}}, meta/metrics-catalog.yaml: {catalog: shop}}}
  - id: merge-catalog-dropped
    tier: edge
    pins: Catalogs of one id and version but other bytes are dropped, block and all.
    packs: [{catalog: *cost}, {catalog: {<<: *cost, description: Edited}, tests: {b: passed}}]
    expect: {exit: 0, output: {run.yaml: {metrics_catalog: null}, meta/metrics-catalog.yaml: false}}

  - id: merge-running-aborts
    tier: core
    pins: By default a source that is not finalized stops the merge.
    packs: &one-running [{}, {run: {status: running}, tests: {b: passed}}]
    expect: {exit: 1}
  - id: merge-require-running
    tier: edge
    pins: A merge can take running packs alone, and one eligible pack is enough.
    packs: *one-running
    rules: {packs: {require_status: running, on_ineligible: skip}}
    expect: {exit: 0, tests: [b], json: {packs: {eligible: [r2], skipped: [{runId: r1}]}}}
  - id: merge-require-any
    tier: core
    pins: With any status allowed, a pack that has not ended has the time at which it started.
    packs: [{}, {run: {status: running, started: 2025-03-01T10:00:00Z}, tests: {b: passed}}]
    rules: {packs: {require_status: any}}
    expect: {exit: 0, tests: [a, b], json: {output: {endedAt: 2025-03-01T10:00:00Z}}}
  - id: merge-invalid-aborts
    tier: core
    pins: By default a source that fails L0 stops the merge.
    packs: &one-invalid [{tests: {a: {definition: {path: gone.md}}}}, {tests: {b: passed}, files: {coverage/lcov.info: two}}]
    expect: {exit: 1}
  - id: merge-skips-invalid
    tier: edge
    pins: Labels count only the eligible packs.
    packs: *one-invalid
    rules: {packs: {require_status: finalized, require_valid: L0, on_ineligible: skip}}
    expect: {exit: 0, tests: [b], output: {run.yaml: {title: Run r2, merged_from: [r2]}, coverage/1-r2/lcov.info: two}}
  - id: merge-validity-off
    tier: edge
    pins: Validation of the sources can be turned off.
    packs: *one-invalid
    rules: {packs: {require_valid: "off", on_ineligible: abort}}
    expect: {exit: 0, tests: [a, b]}
  - id: merge-none-eligible
    tier: edge
    pins: A merge fails when every source is skipped, here for want of L1.
    packs: [{}, {tests: {b: passed}}]
    rules: {packs: {require_valid: L1, on_ineligible: skip}}
    expect: {exit: 1}
  - id: merge-must-differ
    tier: core
    pins: A key that must differ is compared with every eligible pack so far.
    packs: [{}, {tests: {b: passed}}, {run: {run_id: r2}, tests: {c: passed}}]
    rules: {rules: [{file: run.yaml, key: run_id, must: different, on_violation: skip}]}
    expect: {exit: 0, tests: [a, b], json: {packs: {skipped: [{runId: r2, rule: run.yaml run_id must different}]}}}
  - id: merge-must-be-same
    tier: core
    pins: A run.yaml rule follows its own action, not that for ineligible packs.
    packs: [{run: {environment: {ci: {commit: abc}}}}, {run: {environment: {ci: {commit: def}}}, tests: {b: passed}}]
    rules: {packs: {on_ineligible: skip}, rules: [{file: run.yaml, key: environment.ci.commit, must: same, on_violation: abort}]}
    expect: {exit: 1}
  - id: merge-same-is-deep
    tier: edge
    pins: Values compare deeply, and two absent values are the same.
    packs: [{run: {build: {flags: [x, y], os: linux}}}, {run: {build: {os: linux, flags: [x, y]}}, tests: {b: passed}}]
    rules:
      rules:
        - {file: run.yaml, key: build, must: same, on_violation: abort}
        - {file: run.yaml, key: build.absent, must: same, on_violation: abort}
    expect: {exit: 0, tests: [a, b]}

  - id: collision-is-an-error
    tier: core
    pins: By default two tests of one id stop the merge.
    packs: [{}, {}]
    expect: {exit: 1}
  - id: collision-prefer-first
    tier: core
    pins: The first claimant can win, and its directory moves whole with nothing of the loser's.
    packs: &retried
      - {tests: {a: {status: failed, environment: {os: linux}}}, files: {tests/a/first.log: one}}
      - {tests: {a: {status: passed, environment: {os: mac}}}, files: {tests/a/second.log: two}, run: {ended: 2025-03-01T09:30:00Z}}
    rules: {tests: {on_collision: prefer_first}}
    expect:
      exit: 0
      json: {tests: {merged: 1, collisions: [{test: a, winner: r1}]}}
      output: {tests/a/result.yaml: {status: failed}, tests/a/first.log: one, tests/a/second.log: false}
  - id: collision-prefer-latest
    tier: core
    pins: The pack that ended last can win.
    packs: *retried
    rules: {tests: {on_collision: prefer_latest}}
    expect:
      exit: 0
      json: {tests: {collisions: [{test: a, winner: r2, rule: tests.on_collision=prefer_latest}]}}
      output: {tests/a/result.yaml: {status: passed}, tests/a/first.log: false, tests/a/second.log: two}
  - id: collision-latest-tie
    tier: edge
    pins: On a tie in time the earlier claimant stays.
    packs: [{tests: {a: failed}}, {tests: {a: passed}}]
    rules: {tests: {on_collision: prefer_latest}}
    expect: {exit: 0, output: {tests/a/result.yaml: {status: failed}}}
  - id: collision-discard
    tier: edge
    pins: A discarded id stays out, even when a third pack brings it again.
    packs: [{tests: {b: passed, a: passed, keep: passed}}, {tests: {b: failed, a: failed}}, {tests: {a: passed}}]
    rules: {tests: {on_collision: discard}}
    expect: {exit: 0, tests: [keep], json: {tests: {merged: 1, discarded: [a, b]}}}
  - id: collision-rule-decides
    tier: edge
    pins: The first violated result.yaml rule decides, ahead of later rules and the default.
    packs: *retried
    rules:
      tests: {on_collision: error}
      rules:
        - {file: result.yaml, key: test, must: same, on_violation: error}
        - {file: result.yaml, key: environment.os, must: same, on_violation: prefer_latest}
        - {file: result.yaml, key: status, must: same, on_violation: prefer_first}
    expect: {exit: 0, output: {tests/a/result.yaml: {status: passed}}}
  - id: collision-rule-discards
    tier: edge
    pins: A result.yaml rule can demand a difference, and discard the test without one.
    packs: [{tests: {a: passed, b: passed}}, {tests: {a: passed, b: failed}}]
    rules: {tests: {on_collision: prefer_first}, rules: [{file: result.yaml, key: status, must: different, on_violation: discard}]}
    expect: {exit: 0, tests: [b], json: {tests: {discarded: [a]}}}
  - id: identity-nest
    tier: core
    pins: Nesting keeps the latest member on top and the others inside it, oldest first.
    packs:
      - {tests: {a: {status: failed, external_id: &one {id: 1}}}, run: {ended: 2025-03-01T09:20:00Z}}
      - {tests: {a: {status: passed, external_id: *one}}, run: {ended: 2025-03-01T09:30:00Z}}
      - {tests: {a: {status: broken, external_id: *one}}, run: {ended: 2025-03-01T09:10:00Z}}
    rules: &nest {tests: {identity: {keys: [external_id.id], on_same: nest, on_different: split}}}
    args: [--finalize]
    expect:
      exit: 0
      output:
        run.yaml: {totals: {tests: 1, passed: 1, failed: 0, broken: 0}}
        tests/a/result.yaml: {status: passed}
        tests/a/1/result.yaml: {status: broken}
        tests/a/2/result.yaml: {status: failed}
  - id: identity-nest-tie
    tier: edge
    pins: On a tie in time the later argument is the top of a nest.
    packs: &same [{tests: {a: {status: failed, external_id: *one}}}, {tests: {a: {status: passed, external_id: *one}}}]
    rules: *nest
    expect:
      exit: 0
      json: {tests: {collisions: [{test: a, winner: r2, rule: tests.identity.on_same=nest}]}}
      output: {tests/a/result.yaml: {status: passed}, tests/a/1/result.yaml: {status: failed}}
  - id: identity-split
    tier: adversarial
    pins: A split takes the first folder that no source owns, a later one included, and rewrites the test's name.
    packs: [{tests: {a: {external_id: *one}}}, {tests: {a: {status: failed, external_id: {id: 2}}}}, {tests: {a-1: skipped}}]
    rules: *nest
    expect:
      exit: 0
      tests: [a, a-1, a-2]
      json: {tests: {merged: 3, collisions: [{test: a, winner: r2}]}}
      output: {tests/a-1/result.yaml: {status: skipped}, tests/a-2/result.yaml: {test: a-2, status: failed}}
  - id: identity-prefer-first
    tier: edge
    pins: Identity decides ahead of the default, and can keep the first of the same.
    packs: *same
    rules: {tests: {on_collision: discard, identity: {keys: [external_id.id], on_same: prefer_first, on_different: error}}}
    expect: {exit: 0, output: {tests/a/result.yaml: {status: failed}, tests/a/1/: false}}
  - id: identity-prefer-latest
    tier: edge
    pins: Identity can keep the latest of the same.
    packs: *retried
    rules: {tests: {identity: {keys: [test], on_same: prefer_latest, on_different: error}}}
    expect: {exit: 0, output: {tests/a/result.yaml: {status: passed}, tests/a/1/: false}}
  - id: identity-same-is-an-error
    tier: edge
    pins: Identity can refuse two runs of the same test.
    packs: *same
    rules: {tests: {on_collision: prefer_first, identity: {keys: [external_id.id], on_same: error, on_different: split}}}
    expect: {exit: 1}
  - id: identity-different-is-an-error
    tier: edge
    pins: Tests that differ on any one key are different, and identity can refuse them.
    packs: *same
    rules: {tests: {identity: {keys: [external_id.id, status], on_same: nest, on_different: error}}}
    expect: {exit: 1}

  - id: merge-no-run-id
    tier: core
    pins: A merge needs a run id.
    packs: [{}, {tests: {b: passed}}]
    argv: [merge, ./r1.evidence, ./r2.evidence, -o, ./merged.evidence, --json]
    expect: {exit: 2}
  - id: merge-rules-closed
    tier: core
    pins: A rules file with an unknown key is a usage error.
    packs: [{}, {tests: {b: passed}}]
    rules: {tests: {on_colision: discard}}
    expect: {exit: 2}
  - id: merge-output-exists
    tier: adversarial
    pins: A merge never writes into an output that exists.
    packs: [{}, {tests: {b: passed}}]
    beside: {merged.evidence/run.yaml: Precious}
    expect: {exit: 2, beside: {merged.evidence/run.yaml: true, merged.evidence/tests/a/result.yaml: false}}
