evidence: "0.1"
run_id: nightly-412
title: Shop end-to-end tests
status: finalized
started: 2026-03-01T09:00:00Z
ended: 2026-03-01T09:00:09Z
totals: { tests: 3, passed: 3, failed: 0, broken: 0, skipped: 0 }
metrics:
  cloud_cost: { value: 0.42, type: currency, unit: USD }
metrics_catalog:
  id: shop
  version: 2
  sha256: ed163d4d8cf4c33ab8f2843dc61ebad9852e74b36c47ca428988bfe12fd3ba0a
