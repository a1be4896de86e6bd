evidence: "0.1"
test: browse-catalog
status: passed
duration_ms: 1240
steps:
  - { id: open-home, ordinal: 1, status: passed }
  - { id: search, ordinal: 2, status: passed }
