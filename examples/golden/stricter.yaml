# release.yaml, edited so that a flaky test blocks.
policy: release
gates:
  - { id: mostly-green, metric: pass_rate, min: 0.75 }
  - { id: payments, metric: totals.failed, where: "'payments' in test.tags", max: 0, allow_empty: true }
  - { id: steady, metric: totals.flaky, max: 0 }
