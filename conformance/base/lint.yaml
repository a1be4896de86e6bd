command: lint
level: base
cases:
  - id: lint-clean
    tier: core
    pins: A sound policy has no diagnostics.
    catalog: &cost {metrics: {cost: {type: currency, verify: stored}}}
    policies:
      - requires: {catalog: shop, version: ">=3"}
        gates: [{metric: metrics.cost, max: 5}, {expr: "totals.failed == 0", severity: warning, message: Look}]
    expect: {exit: 0, json: [{valid: true}]}
  - id: lint-parse
    tier: core
    pins: A policy that is not YAML is invalid, and the policy beside it is still linted.
    policies: ["gates: [unclosed", {gates: [{metric: totals.failed, max: 0}]}]
    expect: {exit: 1, errors: [policy.parse], json: [{valid: false}, {valid: true}]}
  - id: lint-schema
    tier: core
    pins: A policy has gates, and a metric gate has exactly one operator.
    policies: [{gates: []}, {gates: [{metric: totals.failed}]}, {gates: [{metric: totals.failed, min: 1, max: 2}]}]
    expect: {exit: 1, errors: [policy.schema], json: [&bad {valid: false}, *bad, *bad]}
  - id: lint-where-on-expr
    tier: edge
    pins: An expression gate takes no where.
    gates: [{expr: "totals.failed == 0", where: test.flaky}]
    expect: {exit: 1, errors: [policy.schema]}
  - id: lint-id-as-path
    tier: adversarial
    pins: A policy's id cannot steer its verdict file into another folder.
    policies: [{policy: ../release, gates: [{metric: totals.failed, max: 0}]}]
    expect: {exit: 1, errors: [policy.schema]}
  - id: lint-unknown-key
    tier: core
    pins: A policy is closed at every level.
    policies: [{owner: qa, gates: [{metric: totals.failed, max: 0}]}, {gates: [{metric: totals.failed, max: 0, mesage: Look}]}]
    expect: {exit: 1, errors: [policy.unknown_key], json: [*bad, *bad]}
  - id: lint-unknown-metric
    tier: core
    pins: A metric is built in or in the catalog, and a producer's is written with its prefix.
    catalog: *cost
    policies: [{gates: [{metric: metrics.price, max: 5}]}, {gates: [{metric: cost, max: 5}]}]
    expect: {exit: 1, errors: [policy.unknown_metric], json: [*bad, *bad]}
  - id: lint-duplicate-gate
    tier: core
    pins: Two gates may not share an id.
    gates: [{id: green, metric: totals.failed, max: 0}, {id: green, metric: totals.broken, max: 0}]
    expect: {exit: 1, errors: [policy.duplicate_gate]}
  - id: lint-builtin-prefixed
    tier: core
    pins: A built-in name takes no prefix.
    catalog: *cost
    gates: [{metric: metrics.pass_rate, min: 0.9}]
    expect: {exit: 1, errors: [policy.builtin_prefixed]}
  - id: lint-operator-not-allowed
    tier: core
    pins: A ratio takes neither equals nor in.
    policies: [{gates: [{metric: pass_rate, equals: 1}]}, {gates: [{metric: pass_rate, in: [0.5, 1]}]}]
    expect: {exit: 1, errors: [policy.op_not_allowed], json: [*bad, *bad]}
  - id: lint-value-type
    tier: core
    pins: A threshold has its metric's type, lies in its range or values, and has its low end first.
    policies:
      - {gates: [{metric: totals.failed, equals: none}]}
      - {gates: [{metric: pass_rate, min: 95}]}
      - {gates: [{metric: run.status, equals: done}]}
      - {gates: [{metric: totals.tests, range: [5, 1]}]}
    expect: {exit: 1, errors: [policy.value_type], json: [*bad, *bad, *bad, *bad]}
  - id: lint-where-not-per-test
    tier: core
    pins: A metric of the whole run takes no where.
    gates: [{metric: run.duration_ms, where: test.flaky, max: 5}]
    expect: {exit: 1, errors: [policy.where_not_per_test]}
  - id: lint-expr-syntax
    tier: core
    pins: An expression must parse.
    gates: [{expr: "totals.failed =="}]
    expect: {exit: 1, errors: [policy.expr_syntax]}
  - id: lint-expr-type
    tier: core
    pins: An expression uses the variables of its scope, and is a condition.
    policies:
      - {gates: [{expr: test.flaky}]}
      - {gates: [{metric: totals.failed, where: "size(tests) > 0", max: 0}]}
      - {gates: [{expr: size(tests)}]}
    expect: {exit: 1, errors: [policy.expr_type], json: [*bad, *bad, *bad]}
  - id: lint-catalog-required
    tier: core
    pins: A catalog that misses what the policy requires is a lint error.
    catalog: *cost
    policies: [{requires: {catalog: shop, version: ">=4"}, gates: [{metric: totals.failed, max: 0}]}]
    expect: {exit: 1, errors: [policy.catalog_required]}
  - id: lint-catalog-needed
    tier: core
    pins: A producer's metric that cannot be checked for want of a catalog is a warning.
    gates: [{metric: metrics.cost, max: 5}]
    expect: {exit: 0, warnings: [policy.catalog_needed]}
