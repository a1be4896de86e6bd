evidence: "0.1"
test: apply-coupon
status: passed
duration_ms: 1910
tags: [payments]
flaky: true
attempts:
  - { status: failed, duration_ms: 2050 }
  - { status: passed, duration_ms: 1910 }
steps:
  - { id: fill-cart, ordinal: 1, status: passed }
  - { id: enter-code, ordinal: 2, status: passed }
