checks:
  - id: syntax
    run: node --check basket.mjs
    timeout: 1m
  - id: unit
    run: npm test
    needs: [syntax]
    reports: [junit.xml]
  - id: no-focused-tests
    absent: { files: "*.test.mjs", pattern: '\.only\(' }
protect: [package.json, "*.test.mjs"]
