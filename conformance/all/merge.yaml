command: merge
level: all
cases:
  - id: merge-other-folders
    tier: core
    pins: Every other root folder moves under its source's label, as coverage does.
    packs:
      - {files: {reports/junit.xml: one, attachments/a.txt: one, custom/deep/x.txt: one}}
      - {tests: {b: passed}, files: {reports/junit.xml: two}}
    expect:
      exit: 0
      output: {reports/1-r1/junit.xml: one, reports/2-r2/junit.xml: two, attachments/1-r1/a.txt: one, custom/1-r1/deep/x.txt: one}
  - id: merge-fails-cleanly
    tier: adversarial
    pins: A merge that fails on its last source leaves nothing behind.
    packs: [{}, {tests: {b: passed}}, {}]
    expect: {exit: 1, unchanged: true}
  - id: merge-earliest-instant
    tier: edge
    pins: The earliest start and the latest end are found by instant, not by text.
    packs: [{}, {tests: {b: passed}, run: {started: "2025-03-01T10:00:00+02:00", ended: "2025-03-01T10:30:00+02:00"}}]
    args: [--finalize]
    expect: {exit: 0, output: {run.yaml: {started: 2025-03-01T08:00:00Z, ended: 2025-03-01T09:02:00Z}}}
  - id: merge-skips-unreadable
    tier: edge
    pins: A source with no readable run.yaml, or of another contract, is ineligible.
    packs: [{files: {run.yaml: "[unclosed"}}, {run: {evidence: "0.2"}}, {tests: {c: passed}}]
    rules: {packs: {on_ineligible: skip, require_valid: "off"}}
    expect: {exit: 0, tests: [c], json: {packs: {eligible: [r3], skipped: [{}, {runId: r2}]}}}
  - id: merge-discards-siblings
    tier: adversarial
    pins: A discard takes the split siblings of the id with it.
    packs:
      - {tests: {a: {external_id: {id: 1}}, keep: passed}}
      - {tests: {a: {external_id: {id: 2}}}}
      - {tests: {a: {external_id: {id: 1}, status: failed}}}
    rules:
      tests: {identity: {keys: [external_id.id], on_same: nest, on_different: split}}
      rules: [{file: result.yaml, key: status, must: same, on_violation: discard}]
    expect: {exit: 0, tests: [keep]}
  - id: merge-own-keys
    tier: adversarial
    pins: A rule's key is looked up among own keys, and a test may be named constructor.
    packs: [{tests: {constructor: passed}}, {tests: {toString: passed}, run: {constructor: x}}, {tests: {c: passed}}]
    rules: {rules: [{file: run.yaml, key: constructor, must: same, on_violation: skip}]}
    expect: {exit: 0, tests: [constructor, c]}
