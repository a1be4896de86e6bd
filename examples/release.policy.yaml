# yaml-language-server: $schema=../schemas/policy.schema.json
policy: release
requires: { catalog: shop, version: ">=2" }
gates:
  - { id: none-failed, metric: totals.failed, max: 0 }
  - { id: none-broken, metric: totals.broken, max: 0 }
  - { id: payments, metric: pass_rate, where: "'payments' in test.tags", min: 1 }
  - { id: quick, expr: "percentile(tests.map(t, t.duration_ms), 95) < 5000" }
  - { id: first-paint, metric: metrics.first_paint, max: 1500 }
  - { id: steady, metric: metrics.retries, max: 0, severity: warning, message: A test needed a second try }
