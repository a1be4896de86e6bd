# yaml-language-server: $schema=../../schemas/golden.schema.json
policy: release.yaml
at: 2026-03-04T00:00:00Z
cases:
  - name: one failure in four is tolerated
    tests:
      - { id: pay, status: passed, tags: [payments] }
      - { id: login, status: passed }
      - { id: cart, status: passed }
      - { id: search, status: failed }
    expect: { result: pass }

  - name: one failed payment test blocks
    tests:
      - { id: pay, status: failed, tags: [payments] }
      - { id: login, status: passed }
      - { id: cart, status: passed }
      - { id: search, status: passed }
    expect: { result: fail, gates: { mostly-green: pass, payments: fail } }

  - name: broken tests count against the pass rate
    tests: [{ id: login, status: broken }, { id: cart, status: passed }]
    expect: { result: fail, gates: { mostly-green: fail } }

  # Nothing ran, so nothing may pass.
  - name: every test was skipped
    tests: [{ id: login, status: skipped }]
    expect: { result: errored, gates: { mostly-green: errored } }

  - name: a recorded run with a flaky test only warns
    input: ../checkout.evidence
    expect: { result: pass, gates: { steady: warn } }
