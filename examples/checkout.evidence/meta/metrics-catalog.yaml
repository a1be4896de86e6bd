catalog: shop
version: 2
description: What the shop's end-to-end runner measures
metrics:
  cloud_cost:
    type: currency
    unit: USD
    description: What the run's browsers cost
    verify: stored
    merge: sum
  first_paint:
    type: ms
    description: First contentful paint of the home page
    verify: { file: perf/home.json, path: paint.first_ms }
  retries:
    type: count
    description: Attempts beyond the first
    per_test: true
    verify: { aggregate: sum, value: size(test.attempts) - 1, where: has(test.attempts) }
    merge: recompute
  steps_per_test:
    type: decimal
    description: Mean length of a test
    verify: { expr: "mean(tests.map(t, size(t.steps)))" }
    merge: recompute
