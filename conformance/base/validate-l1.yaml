command: validate
level: base
cases:
  - id: l1-complete
    tier: core
    pins: A pack with coverage, logs, step folders, failure records and their index is valid at L1.
    pack: &failing {l1: true, tests: {a: {status: failed, steps: {open: passed, pay: failed}}}}
    args: &l1 [--profile, L1]
    expect: {exit: 0, json: {profile: L1}}
  - id: l1-parts-missing
    tier: core
    pins: A finalized pack needs coverage, logs, steps and a failure index.
    pack: {tests: {a: {steps: {open: passed}}}}
    args: *l1
    expect: {exit: 1, errors: [l1.coverage.missing, l1.logs.missing, l1.steps.missing, l1.failure_index.missing]}
  - id: l1-includes-l0
    tier: core
    pins: L1 includes L0, and a running pack may still lack the L1 files.
    pack: {run: {status: running}, tests: {a: {test: other}}}
    args: *l1
    expect: {exit: 1, errors: [test.id_mismatch]}
  - id: l1-ignored-at-l0
    tier: edge
    pins: L0 does not look into the L1 files.
    pack: {<<: *failing, files: {tests/a/logs/meta.yaml: "[", tests/a/video.yaml: "[", failure.yaml: "["}}
    expect: {exit: 0}
  - id: l1-logs-meta-missing
    tier: core
    pins: A logs folder lists its files in meta.yaml.
    pack: {<<: *failing, files: {tests/a/logs/meta.yaml: null}}
    args: *l1
    expect: {exit: 1, errors: [l1.logs.meta_missing]}
  - id: l1-logs-meta-invalid
    tier: edge
    pins: The files of a meta.yaml that breaks its shape are not checked.
    pack: {<<: *failing, files: {tests/a/logs/meta.yaml: {logs: [{name: console, file: gone.log}]}}}
    args: *l1
    expect: {exit: 1, errors: [l1.logs.meta_invalid]}
  - id: l1-logs-climb-out
    tier: adversarial
    pins: A log outside its folder makes meta.yaml invalid, though the file exists.
    pack: {<<: *failing, files: {tests/a/logs/meta.yaml: {logs: [{name: console, file: ../result.yaml, format: text}]}}}
    args: *l1
    expect: {exit: 1, errors: [l1.logs.meta_invalid]}
  - id: l1-logs-file-missing
    tier: core
    pins: A listed log exists.
    pack: {<<: *failing, files: {tests/a/logs/console.log: null}}
    args: *l1
    expect: {exit: 1, errors: [l1.logs.file_missing]}
  - id: l1-steps-malformed-name
    tier: core
    pins: A step folder is named by an ordinal and an id.
    pack: {<<: *failing, files: {tests/a/steps/extra/screenshot.png: x}}
    args: *l1
    expect: {exit: 1, errors: [l1.steps.malformed_name]}
  - id: l1-steps-unmatched
    tier: core
    pins: A step folder matches one step in both ordinal and id.
    pack: {<<: *failing, files: {tests/a/steps/2-open/screenshot.png: x}}
    args: *l1
    expect: {exit: 1, errors: [l1.steps.unmatched]}
  - id: l1-steps-padded-ordinal
    tier: edge
    pins: A folder's ordinal is read as a number, and a screenshot's extension may be in capitals.
    pack: {<<: *failing, files: {tests/a/steps/1-open/: null, tests/a/steps/001-open/screenshot.JPG: x}}
    args: *l1
    expect: {exit: 0}
  - id: l1-screenshot-missing
    tier: core
    pins: A step folder with no screenshot is a warning.
    pack: {<<: *failing, files: {tests/a/steps/2-pay/screenshot.png: null}}
    args: *l1
    expect: {exit: 0, warnings: [l1.steps.screenshot_missing]}
  - id: l1-video-invalid
    tier: core
    pins: A video.yaml has a URL that is not empty.
    pack: {<<: *failing, files: {tests/a/video.yaml: {url: ""}}}
    args: *l1
    expect: {exit: 1, errors: [l1.video.invalid]}
  - id: l1-failure-invalid
    tier: edge
    pins: A record needs a message or both expected and actual, and nothing more is checked in one that lacks them.
    pack:
      <<: *failing
      files: {tests/a/steps/2-pay/failure.yaml: {step: pay, status: broken, expected: "1", page_state: {dom: gone.html}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure.invalid]}
  - id: l1-failure-unmatched
    tier: core
    pins: A record names the step of its folder.
    pack: {<<: *failing, files: {tests/a/steps/2-pay/failure.yaml: {step: refund, status: failed, expected: "1", actual: "2"}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure.unmatched]}
  - id: l1-failure-status-disagrees
    tier: edge
    pins: A record whose status is not its step's is a warning.
    pack: {<<: *failing, files: {tests/a/steps/2-pay/failure.yaml: {step: pay, status: broken, error: {message: Down}}}}
    args: *l1
    expect: {exit: 0, warnings: [l1.failure.status_disagrees]}
  - id: l1-failure-ref-escape
    tier: adversarial
    pins: A record may not refer to a file outside its test.
    pack:
      <<: *failing
      files: {tests/a/steps/2-pay/failure.yaml: {step: pay, status: failed, error: {message: Down}, page_state: {dom: ../../run.yaml}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure.ref_escape]}
  - id: l1-failure-ref-missing
    tier: edge
    pins: A record's paths start at the test directory, not at the step folder.
    pack:
      <<: *failing
      files: {tests/a/steps/2-pay/failure.yaml: {step: pay, status: failed, error: {message: Down}, page_state: {screenshot: screenshot.png}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure.ref_missing]}
  - id: l1-failure-missing
    tier: core
    pins: A failed step with no record is a warning.
    pack: {<<: *failing, files: {tests/a/steps/2-pay/failure.yaml: null, failure.yaml: {failures: []}}}
    args: *l1
    expect: {exit: 0, warnings: [l1.failure.missing]}
  - id: l1-index-invalid
    tier: core
    pins: The failure index has a list of failures.
    pack: {l1: true, tests: {a: {steps: {open: passed}}}, files: {failure.yaml: {totals: {failures: 0}}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure_index.invalid]}
  - id: l1-index-dangling
    tier: core
    pins: Every row of the index has its record.
    pack: {<<: *failing, files: {tests/a/steps/2-pay/failure.yaml: null}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure_index.dangling], warnings: [l1.failure.missing]}
  - id: l1-index-incomplete
    tier: adversarial
    pins: A failure cannot be hidden by leaving it out of the index.
    pack: {<<: *failing, files: {failure.yaml: {failures: []}}}
    args: *l1
    expect: {exit: 1, errors: [l1.failure_index.incomplete]}
