command: lint
level: all
cases:
  - id: lint-everything-at-once
    tier: core
    pins: Structural and semantic problems come together, by line, each with a column and a hint.
    policies:
      - |
        policy: release
        gates:
          - {id: a, metric: totals.faild, max: 0}
          - {id: b, metric: totals.broken, max: 0, colour: red}
          - {id: c, metric: pass_rate, min: 80}
    expect: {exit: 1, errors: [policy.unknown_metric, policy.unknown_key, policy.value_type], lines: [3, 4, 5]}
  - id: lint-command
    tier: core
    pins: The lint command is short for verdict --lint.
    gates: [{metric: totals.faild, max: 0}]
    argv: [lint, ./p1.policy.yaml, --json]
    expect: {exit: 1, errors: [policy.unknown_metric]}
  - id: lint-metric-and-expr
    tier: edge
    pins: A gate has a metric or an expression, not both.
    gates: [{metric: totals.failed, max: 0, expr: "totals.failed == 0"}]
    expect: {exit: 1, errors: [policy.schema]}
  - id: lint-inherited-names
    tier: adversarial
    pins: The names that every JavaScript object has are unknown metrics like any other.
    catalog: {metrics: {cost: {type: currency, verify: stored}}}
    policies: [{gates: [{metric: toString, max: 0}]}, {gates: [{metric: metrics.constructor, max: 0}]}, {gates: [{metric: __proto__, max: 0}]}]
    expect: {exit: 1, errors: [policy.unknown_metric], json: [&bad {valid: false}, *bad, *bad]}
  - id: lint-too-deep
    tier: adversarial
    pins: An expression deeper than 32 levels is refused.
    gates: [{expr: "size([[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]) == 1"}]
    expect: {exit: 1, errors: [policy.expr_syntax]}
  - id: lint-misleading-comparisons
    tier: edge
    pins: An integer division compared with a double, and a status that no test can have, are type errors.
    policies:
      - {gates: [{expr: "totals.failed / totals.tests < 0.05"}]}
      - {gates: [{metric: totals.tests, where: "test.status == 'failure'", max: 0}]}
    expect: {exit: 1, errors: [policy.expr_type], json: [*bad, *bad]}
  - id: lint-suspect-field
    tier: edge
    pins: A near miss of a known field is a warning.
    gates: [{metric: totals.failed, where: has(test.stauts), max: 0}]
    expect: {exit: 0, warnings: [policy.suspect_field]}
  - id: lint-always-passes
    tier: edge
    pins: A gate that nothing can break is a warning.
    gates: [{metric: totals.passed, min: 0}]
    expect: {exit: 0, warnings: [policy.always_passes]}
  - id: lint-contradiction
    tier: edge
    pins: Blocking gates that no value satisfies together are a warning.
    gates: [{metric: totals.tests, min: 5}, {metric: totals.tests, max: 4}]
    expect: {exit: 0, warnings: [policy.contradiction]}
  - id: lint-components
    tier: edge
    pins: A circle, an unknown component and a report that two components claim are errors, each at its line.
    policies:
      - |
        policy: shop
        components:
          core: {paths: "*.yaml", reports: "reports/**", depends_on: [web]}
          web: {paths: "*.yaml", depends_on: [core]}
          api: {paths: "*.yaml", depends_on: [cor]}
          cli: {paths: "*.yaml", reports: "reports/cli/**"}
        gates:
          - {id: green, metric: totals.failed, max: 0}
    expect: {exit: 1, errors: [policy.component_cycle, policy.unknown_component, policy.report_claimed_twice], lines: [4, 5, 6]}
  - id: lint-unknown-owner
    tier: edge
    pins: An owner that CODEOWNERS does not have is an error.
    argv: [verdict, --lint, --policy, ./evidence.policy.yaml, --json]
    beside:
      CODEOWNERS: /pay/ @pay
      evidence.policy.yaml: |
        policy: shop
        gates:
          - {id: green, metric: totals.failed, where: "'@pya' in test.owners", max: 0}
    expect: {exit: 1, errors: [policy.unknown_owner]}
  - id: lint-component-without-files
    tier: edge
    pins: A component whose paths match no file is an error.
    policies: [{components: {web: {paths: "packages/web/**"}}, gates: [{metric: totals.failed, max: 0}]}]
    expect: {exit: 1, errors: [policy.component_empty]}
