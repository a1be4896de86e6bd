evidence: "0.1"
test: pay-by-card
status: passed
duration_ms: 3480
tags: [payments, critical]
steps:
  - { id: fill-cart, ordinal: 1, status: passed }
  - { id: enter-card, ordinal: 2, status: passed }
  - { id: confirm, ordinal: 3, status: passed }
