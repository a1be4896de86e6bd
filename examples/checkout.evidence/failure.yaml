generated: 2026-03-01T09:00:09Z
totals: { failures: 0, triaged: 0, untriaged: 0 }
failures: []
