command: validate
level: base
cases:
  - id: snapshot-version-as-text
    tier: edge
    pins: The block's version and the snapshot's are compared as text.
    pack: {catalog: &cost {metrics: {cost: {type: currency, verify: stored}}}, run: {metrics_catalog: {version: "3"}}}
    expect: {exit: 0}
  - id: snapshot-missing
    tier: core
    pins: A catalog block needs its snapshot.
    pack: {catalog: *cost, files: {meta/: null}}
    expect: {exit: 1, errors: [catalog.missing]}
  - id: snapshot-hash-mismatch
    tier: adversarial
    pins: A snapshot that was edited no longer has the block's hash.
    pack: {catalog: *cost, files: {meta/metrics-catalog.yaml: {catalog: shop, version: 3, metrics: {cost: {type: ms, verify: stored}}}}}
    expect: {exit: 1, errors: [catalog.hash_mismatch]}
  - id: snapshot-identity-mismatch
    tier: core
    pins: The block names the snapshot's id.
    pack: {catalog: *cost, run: {metrics_catalog: {id: other}}}
    expect: {exit: 1, errors: [catalog.identity_mismatch]}
  - id: snapshot-unreferenced
    tier: edge
    pins: A snapshot with no block is a warning.
    pack: {catalog: *cost, run: {metrics_catalog: null}}
    expect: {exit: 0, warnings: [catalog.unreferenced]}
  - id: catalog-fold-without-value
    tier: core
    pins: A fold other than count needs a path or a value.
    pack: {catalog: {metrics: {time: {type: ms, verify: {aggregate: sum}}}}}
    expect: {exit: 1, errors: [catalog.schema]}
  - id: catalog-stored-per-test
    tier: edge
    pins: A stored metric cannot be per test.
    pack: {catalog: {metrics: {cost: {type: currency, verify: stored, per_test: true}}}}
    expect: {exit: 1, errors: [catalog.schema]}
  - id: catalog-reserved-name
    tier: core
    pins: A producer may not define one of the twelve built-in names.
    pack: {catalog: {metrics: {pass_rate: {type: ratio, verify: stored}}}}
    expect: {exit: 1, errors: [catalog.reserved_name]}
  - id: catalog-expr
    tier: core
    pins: A catalog's expressions must compile.
    pack: {catalog: {metrics: {size: {type: count, verify: {expr: "size(tests"}}}}}
    expect: {exit: 1, errors: [catalog.expr]}
  - id: catalog-merge-rule
    tier: core
    pins: A stored metric cannot be recomputed on a merge.
    pack: {catalog: {metrics: {cost: {type: currency, verify: stored, merge: recompute}}}}
    expect: {exit: 1, errors: [catalog.merge_rule]}
