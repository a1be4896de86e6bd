command: validate
level: base
cases:
  - id: validate-finalized
    tier: core
    pins: A finalized pack with every status is valid, and the default profile is L0.
    pack: {tests: {a: passed, b: failed, c: broken, d: skipped}}
    expect: {exit: 0, json: {profile: L0, status: finalized}}
  - id: validate-running
    tier: core
    pins: A running pack needs no end, no totals and no definition hash.
    pack: {run: {status: running}, tests: {a: {definition: {path: a.md}}}, files: {tests/a/a.md: "Open the shop.\n"}}
    expect: {exit: 0, json: {status: running}}
  - id: validate-aborted
    tier: edge
    pins: Totals and the order of times are checked only once the run is finalized.
    pack:
      run: {status: aborted, ended: 2025-03-01T08:00:00Z, totals: {tests: 9, passed: 1, failed: 0, broken: 0, skipped: 0}}
    expect: {exit: 0, json: {status: aborted}}
  - id: validate-open-to-unknowns
    tier: core
    pins: Unknown keys and files are allowed, and only directories directly under tests/ are tests.
    pack:
      run: {team: checkout}
      tests: {a: {owner: {name: qa}}}
      files: {notes.txt: Hello, tests/README.md: Hello, tests/a/1/result.yaml: "[not, a, result", summary.md: "{["}
    expect: {exit: 0}
  - id: validate-yaml-core-schema
    tier: edge
    pins: An unquoted time and an unquoted `no` are strings, as YAML 1.2 has it.
    pack:
      files:
        run.yaml: |
          evidence: "0.1"
          run_id: no
          title: on
          status: running
          started: 2025-03-01T09:00:00Z
    expect: {exit: 0}
  - id: manifest-missing
    tier: core
    pins: Without run.yaml validation stops, and the status is null.
    pack: {tests: {a: {test: other}}, files: {run.yaml: null}}
    expect: {exit: 1, errors: [manifest.missing], json: {status: null}}
  - id: manifest-parse
    tier: core
    pins: A run.yaml that is not YAML stops validation.
    pack: {tests: {a: {test: other}}, files: {run.yaml: "title: [unclosed"}}
    expect: {exit: 1, errors: [manifest.parse], json: {status: null}}
  - id: version-in-manifest
    tier: core
    pins: Another contract version in run.yaml stops validation.
    pack: {run: {evidence: "0.2"}, tests: {a: {test: other}}}
    expect: {exit: 1, errors: [version.unsupported]}
  - id: version-in-result
    tier: edge
    pins: A result of another version is passed over, and the other tests are still checked.
    pack: {run: {status: running}, tests: {a: {evidence: "0.2", test: other}, b: {definition: {path: gone.md}}}}
    expect: {exit: 1, errors: [version.unsupported, definition.missing]}
  - id: schema-other-checks-run
    tier: core
    pins: A run.yaml with no title breaks its table, and the other checks still run.
    pack: {run: {title: null}, tests: {a: {test: other}}}
    expect: {exit: 1, errors: [schema.invalid, test.id_mismatch]}
  - id: schema-finalized-needs-end
    tier: edge
    pins: A finalized run must say when it ended.
    pack: {run: {ended: null}}
    expect: {exit: 1, errors: [schema.invalid]}
  - id: schema-totals-closed
    tier: edge
    pins: Totals take no key beyond the five.
    pack: {run: {totals: {tests: 1, passed: 1, failed: 0, broken: 0, skipped: 0, flaky: 0}}}
    expect: {exit: 1, errors: [schema.invalid]}
  - id: schema-boolean-metric
    tier: edge
    pins: A stored metric is never a boolean.
    pack: {run: {metrics: {cached: {value: true, type: enum}}}}
    expect: {exit: 1, errors: [schema.invalid]}
  - id: schema-unknown-status
    tier: core
    pins: A test's status is one of the four.
    pack: {run: {status: running}, tests: {a: flaky}}
    expect: {exit: 1, errors: [schema.invalid]}
  - id: schema-empty-attempts
    tier: edge
    pins: A list of attempts is not empty.
    pack: {run: {status: running}, tests: {a: {attempts: []}}}
    expect: {exit: 1, errors: [schema.invalid]}
  - id: result-missing
    tier: core
    pins: Every test directory has a result.
    pack: {run: {status: running}, files: {tests/b/notes.txt: Hello}}
    expect: {exit: 1, errors: [result.missing]}
  - id: result-parse
    tier: core
    pins: A result that is not YAML is reported, and does not count towards the totals.
    pack: {tests: {a: passed, b: passed}, files: {tests/b/result.yaml: "status: [unclosed"}}
    expect: {exit: 1, errors: [result.parse, totals.mismatch]}
  - id: test-id-mismatch
    tier: core
    pins: A result names its own directory, letter case included.
    pack: {tests: {a: {test: A}}}
    expect: {exit: 1, errors: [test.id_mismatch]}
  - id: definition-hashed
    tier: core
    pins: A definition's hash covers its exact bytes, and the file is never parsed.
    pack:
      tests: {a: {definition: {path: src/a.yaml, sha256: "sha256:dd1b5aecad8ec72dd22f30f00e5f8eb68bb5b177d8496e5bccdf8db772225c66"}}}
      files: {tests/a/src/a.yaml: "Pay by card.\r\n"}
    expect: {exit: 0}
  - id: definition-hash-mismatch
    tier: core
    pins: A definition whose line ends changed no longer has its hash.
    pack:
      tests: {a: {definition: {path: a.md, sha256: "sha256:dd1b5aecad8ec72dd22f30f00e5f8eb68bb5b177d8496e5bccdf8db772225c66"}}}
      files: {tests/a/a.md: "Pay by card.\n"}
    expect: {exit: 1, errors: [definition.hash_mismatch]}
  - id: definition-hash-missing
    tier: core
    pins: Once finalized, a declared definition has a hash.
    pack: {tests: {a: {definition: {path: a.md}}}, files: {tests/a/a.md: Hello}}
    expect: {exit: 1, errors: [definition.hash_missing]}
  - id: definition-missing
    tier: core
    pins: A declared definition exists.
    pack: {run: {status: running}, tests: {a: {definition: {path: a.md}}}}
    expect: {exit: 1, errors: [definition.missing]}
  - id: definition-climbs-out
    tier: adversarial
    pins: A definition may not climb out of its test, even to a file that exists.
    pack: {run: {status: running}, tests: {a: {definition: {path: ../../run.yaml}}}}
    expect: {exit: 1, errors: [definition.path_escape, schema.invalid]}
  - id: definition-absolute
    tier: adversarial
    pins: A definition's path is not absolute.
    pack: {run: {status: running}, tests: {a: {definition: {path: /suite/a.md}}}}
    expect: {exit: 1, errors: [definition.path_escape, schema.invalid]}
  - id: ordinal-gaps
    tier: edge
    pins: Ordinals may have gaps, and compare as numbers.
    pack: {tests: {a: {steps: [{id: s, ordinal: 9, status: passed}, {id: t, ordinal: 10, status: passed}, {id: u, ordinal: 40, status: skipped}]}}}
    expect: {exit: 0}
  - id: ordinal-repeats
    tier: core
    pins: An ordinal that repeats in a row raises both codes.
    pack: {tests: {a: {steps: [{id: s, ordinal: 1, status: passed}, {id: t, ordinal: 1, status: passed}]}}}
    expect: {exit: 1, errors: [ordinal.collision, ordinal.not_increasing]}
  - id: ordinal-falls
    tier: core
    pins: An ordinal below the one before is no collision.
    pack: {tests: {a: {steps: [{id: s, ordinal: 2, status: passed}, {id: t, ordinal: 1, status: passed}]}}}
    expect: {exit: 1, errors: [ordinal.not_increasing]}
  - id: status-disagrees
    tier: core
    pins: A passed test with a broken step is a warning, and the pack stays valid.
    pack: {tests: {a: {steps: {open: broken}}}}
    expect: {exit: 0, warnings: [status.disagrees_with_steps]}
  - id: ended-before-started
    tier: edge
    pins: Times compare as instants, so an end that reads later can still be too early.
    pack: {run: {ended: "2025-03-01T10:59:59+02:00"}}
    expect: {exit: 1, errors: [ended.before_started]}
  - id: ended-when-started
    tier: edge
    pins: A run may end at the instant that it started.
    pack: {run: {ended: "2025-03-01T04:00:00-05:00"}}
    expect: {exit: 0}
  - id: totals-hide-a-failure
    tier: adversarial
    pins: Totals that add up but call a failed test passed are a mismatch.
    pack: {tests: {a: failed}, run: {totals: {tests: 1, passed: 1, failed: 0, broken: 0, skipped: 0}}}
    expect: {exit: 1, errors: [totals.mismatch]}
  - id: totals-do-not-add-up
    tier: core
    pins: The number of tests is the sum of the four statuses.
    pack: {run: {totals: {tests: 2, passed: 1, failed: 0, broken: 0, skipped: 0}}}
    expect: {exit: 1, errors: [totals.mismatch]}
  - id: config-sets-profile
    tier: core
    pins: The file that EVIDENCE_CONFIG names sets the default profile.
    pack: {run: {status: running}}
    beside: {config.json: '{"defaultProfile": "L1"}'}
    env: {EVIDENCE_CONFIG: ./config.json}
    expect: {exit: 0, json: {profile: L1}}
  - id: config-yields-to-flag
    tier: edge
    pins: The profile flag beats the configuration.
    beside: {config.json: '{"defaultProfile": "L1"}'}
    args: [--config, ./config.json, --profile, L0]
    expect: {exit: 0, json: {profile: L0}}
  - id: config-malformed
    tier: edge
    pins: A configuration that is not JSON is a usage error.
    beside: {config.json: "{defaultProfile"}
    args: [--config, ./config.json]
    expect: {exit: 2}
