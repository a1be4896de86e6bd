command: verdict
level: base
cases:
  - id: verify-stored
    tier: core
    pins: A stored metric is read from run.yaml, and the verdict names the catalog.
    pack:
      catalog: &stored
        metrics:
          cost: {type: currency, unit: usd, range: [0, 100], verify: stored}
          retries: {type: count, verify: stored}
          channel: {type: enum, values: [beta, stable], verify: stored}
      run:
        metrics_catalog: {source: shop-cli}
        metrics: {cost: {value: 2.5, type: currency, unit: usd}, retries: {value: 0, type: count}, channel: {value: beta, type: enum}}
    gates:
      - {metric: metrics.cost, max: 2.5, expect: {status: pass, actual: 2.5, trust: stored}}
      - {metric: metrics.retries, equals: 0, expect: {status: pass, actual: 0}}
      - {metric: metrics.channel, in: [stable], expect: {status: fail, actual: beta}}
    expect: {exit: 1, json: [{catalog: {id: shop, version: 3, source: shop-cli}}]}
  - id: stored-wrong-type
    tier: edge
    pins: A stored metric has the catalog's type and unit, and one that is absent is not zero.
    pack: {catalog: *stored, run: {metrics: {cost: {value: 1, type: currency, unit: eur}, channel: {value: beta, type: string}}}}
    gates:
      - {metric: metrics.cost, max: 5, expect: verdict.stored_type}
      - {metric: metrics.channel, equals: beta, expect: verdict.stored_type}
      - {metric: metrics.retries, max: 5, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: stored-wrong-value
    tier: adversarial
    pins: A value outside its type, range or enum errors the gate that it would have passed.
    pack:
      catalog: *stored
      run: {metrics: {cost: {value: -1, type: currency}, retries: {value: 1.5, type: count}, channel: {value: nightly, type: enum}}}
    gates:
      - {metric: metrics.cost, max: 5, expect: verdict.out_of_range}
      - {metric: metrics.retries, max: 5, expect: verdict.value_type}
      - {metric: metrics.channel, in: [beta, stable], expect: verdict.out_of_range}
    expect: {exit: 3}
  - id: verify-file
    tier: core
    pins: A file metric is a dotted path in JSON or YAML, and is missing when the file or the path is.
    pack:
      files: {perf/page.json: '{"load": {"ms": 850}}', perf/size.yml: {bytes: 4096}}
      catalog:
        metrics:
          load: {type: ms, verify: {file: perf/page.json, path: load.ms}}
          size: {type: bytes, verify: {file: perf/size.yml, path: bytes}}
          paint: {type: ms, verify: {file: perf/page.json, path: paint.ms}}
          heap: {type: bytes, verify: {file: perf/heap.json, path: bytes}}
    gates:
      - {metric: metrics.load, max: 850, expect: {status: pass, actual: 850, trust: file}}
      - {metric: metrics.size, max: 4095, expect: fail}
      - {metric: metrics.paint, max: 1, expect: verdict.metric_missing}
      - {metric: metrics.heap, max: 1, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: verify-expr
    tier: core
    pins: An expression metric is recomputed over the tests that where keeps, and must be finite.
    pack:
      tests: {a: {tags: [pay]}, b: {status: failed, tags: [pay]}, c: passed, d: passed}
      catalog:
        metrics:
          share: {type: ratio, per_test: true, verify: {expr: "double(totals.failed) / double(size(tests))"}}
          odds: {type: decimal, verify: {expr: "double(totals.passed) / double(totals.broken)"}}
    gates:
      - {metric: metrics.share, max: 0.25, expect: {status: pass, actual: 0.25, trust: recomputed}}
      - {metric: metrics.share, where: "'pay' in test.tags", max: 0.25, expect: {status: fail, actual: 0.5}}
      - {metric: metrics.odds, min: 1, expect: verdict.expr_error}
    expect: {exit: 3}
  - id: verify-aggregate
    tier: core
    pins: Each fold runs over the tests, with percentiles by nearest rank.
    pack:
      tests: &timed {a: {duration_ms: 9}, b: {duration_ms: 100}, c: {duration_ms: 20, tags: [pay]}, d: {duration_ms: 31, tags: [pay]}}
      catalog:
        metrics:
          total: &total {type: ms, per_test: true, verify: {aggregate: sum, path: duration_ms}}
          least: {type: ms, verify: {aggregate: min, path: duration_ms}}
          most: {type: ms, verify: {aggregate: max, value: "test.duration_ms * 2.0"}}
          usual: {type: ms, verify: {aggregate: mean, path: duration_ms}}
          median: {type: ms, verify: {aggregate: p50, path: duration_ms}}
          slow: {type: ms, verify: {aggregate: p90, path: duration_ms}}
          slowest: {type: ms, verify: {aggregate: p95, path: duration_ms}}
          tagged: {type: count, verify: {aggregate: count, where: "'pay' in test.tags"}}
    gates:
      - {metric: metrics.total, equals: 160, expect: {status: pass, trust: recomputed}}
      - {metric: metrics.total, where: "'pay' in test.tags", equals: 51, expect: pass}
      - {metric: metrics.least, equals: 9, expect: pass}
      - {metric: metrics.most, equals: 200, expect: pass}
      - {metric: metrics.usual, equals: 40, expect: pass}
      - {metric: metrics.median, equals: 20, expect: pass}
      - {metric: metrics.slow, equals: 100, expect: pass}
      - {metric: metrics.slowest, equals: 100, expect: pass}
      - {metric: metrics.tagged, equals: 2, expect: pass}
    expect: {exit: 0}
  - id: aggregate-over-files
    tier: edge
    pins: A test without the file is passed over, but a file that does not parse is missing evidence.
    pack:
      tests: {a: passed, b: passed, c: passed}
      files: {tests/a/use.json: '{"tokens": 7}', tests/b/use.json: '{"tokens": 5}', tests/a/cut.json: '{"tokens": 7}', tests/b/cut.json: '{"tok'}
      catalog:
        metrics:
          tokens: {type: count, verify: {aggregate: sum, over: tests/*/use.json, path: tokens}}
          large: {type: count, verify: {aggregate: count, over: tests/*/use.json, where: "file.tokens > 6.0"}}
          cut: {type: count, verify: {aggregate: sum, over: tests/*/cut.json, path: tokens}}
    gates:
      - {metric: metrics.tokens, equals: 12, expect: pass}
      - {metric: metrics.large, equals: 1, expect: pass}
      - {metric: metrics.cut, max: 10, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: aggregate-gaps
    tier: adversarial
    pins: A test with no value or no number errors a fold, unless the catalog narrows it or only counts.
    pack:
      tests: {a: {cost: 3, size: 1}, b: {size: large}}
      catalog:
        metrics:
          cost: {type: currency, verify: {aggregate: sum, path: cost}}
          known: {type: currency, verify: {aggregate: sum, path: cost, where: has(test.cost)}}
          priced: {type: count, verify: {aggregate: count, path: cost}}
          size: {type: bytes, verify: {aggregate: max, path: size}}
    gates:
      - {metric: metrics.cost, max: 5, expect: verdict.metric_missing}
      - {metric: metrics.known, equals: 3, expect: pass}
      - {metric: metrics.priced, equals: 1, expect: pass}
      - {metric: metrics.size, max: 5, expect: verdict.value_type}
    expect: {exit: 3}
  - id: aggregate-of-nothing
    tier: edge
    pins: The sum of nothing is 0, and the other folds of nothing are missing.
    pack:
      catalog:
        metrics:
          total: {type: currency, verify: {aggregate: sum, path: cost, where: has(test.cost)}}
          most: {type: currency, verify: {aggregate: max, path: cost, where: has(test.cost)}}
    gates:
      - {metric: metrics.total, max: 5, expect: {status: pass, actual: 0}}
      - {metric: metrics.most, max: 5, expect: verdict.metric_missing}
    expect: {exit: 3}
  - id: stored-mismatch
    tier: adversarial
    pins: A stored value must agree with the derived one to nine digits, for gates with no where.
    pack:
      tests: *timed
      catalog: {metrics: {forged: *total, rounded: *total}}
      run: {metrics: {forged: {value: 159.999, type: ms}, rounded: {value: 160.00000001, type: ms}}}
    gates:
      - {metric: metrics.forged, max: 200, expect: {status: errored, error: verdict.stored_mismatch, actual: 160, stored: 159.999}}
      - {metric: metrics.forged, where: "'pay' in test.tags", max: 200, expect: pass}
      - {metric: metrics.rounded, max: 160, expect: pass}
    expect: {exit: 3}
  - id: min-producer
    tier: edge
    pins: Producer versions compare by number, and a test's own beats the run's.
    pack:
      run: {environment: {producer: {name: shop, version: 1.11.0}}}
      tests: {a: {duration_ms: 1}, b: {duration_ms: 1, environment: {producer: {name: shop, version: 1.10.0}}}}
      catalog:
        metrics: {old: {<<: *total, min_producer: 1.9.0}, same: {<<: *total, min_producer: 1.10.0}, new: {<<: *total, min_producer: 1.10.1}}
    gates:
      - {metric: metrics.old, max: 5, expect: pass}
      - {metric: metrics.same, max: 5, expect: pass}
      - {metric: metrics.new, max: 5, expect: verdict.producer_version}
    expect: {exit: 3}
  - id: min-producer-unknown
    tier: edge
    pins: A producer that gives no version does not meet a minimum.
    pack: {tests: *timed, catalog: {metrics: {total: {<<: *total, min_producer: 0.0.1}}}}
    gates: [{metric: metrics.total, max: 500, expect: verdict.producer_version}]
    expect: {exit: 3}
  - id: requires-met
    tier: edge
    pins: Catalog versions compare by numeric segment, with missing segments as 0.
    pack: {catalog: {<<: *stored, version: "2.10"}}
    policies:
      - {requires: {catalog: shop}, gates: &green [{metric: totals.failed, max: 0, expect: pass}]}
      - {requires: {catalog: shop, version: ">2.9 <3"}, gates: *green}
      - {requires: {catalog: shop, version: ">=2.10.0 <=2.10 =2.10"}, gates: *green}
      - {requires: {catalog: shop, version: "2.10"}, gates: *green}
    expect: {exit: 0}
  - id: requires-unmet
    tier: core
    pins: A pack that misses what a policy requires gets an errored verdict, not a usage error.
    pack: {catalog: *stored}
    policies:
      - {requires: {catalog: other}, gates: &unjudged [{metric: totals.failed, max: 0}]}
      - {requires: {catalog: shop, version: ">=2 <3"}, gates: *unjudged}
      - {requires: {catalog: shop, version: ">3"}, gates: *unjudged}
    expect: {exit: 3, error: policy.catalog_required}
  - id: metric-not-in-catalog
    tier: core
    pins: A policy is linted against the pack's catalog before it is judged.
    pack: {catalog: *stored}
    gates: [{metric: metrics.costs, max: 5}]
    expect: {exit: 2}

  - id: verdict-merged
    tier: core
    pins: On a merged pack each metric follows its merge rule, and one with none cannot be judged.
    pack:
      tests: *timed
      run:
        merged_from: [x, y]
        metrics:
          {1-x/spent: &two {value: 2, type: ms}, 1-x/least: *two, 1-x/most: *two, 1-x/usual: *two, 1-x/total: *two, 1-x/plain: *two,
           2-y/spent: &six {value: 6, type: ms}, 2-y/least: *six, 2-y/most: *six, 2-y/usual: *six, 2-y/total: *six, 2-y/plain: *six}
      catalog:
        metrics:
          spent: &summed {type: ms, verify: stored, merge: sum}
          least: {type: ms, verify: stored, merge: min}
          most: {type: ms, verify: stored, merge: max}
          usual: &averaged {type: ms, verify: stored, merge: mean}
          total: {<<: *total, merge: recompute}
          plain: {type: ms, verify: stored}
          never: {<<: *total, merge: none}
    gates:
      - {metric: totals.tests, equals: 4, expect: pass}
      - {metric: metrics.spent, equals: 8, expect: {status: pass, trust: stored}}
      - {metric: metrics.least, equals: 2, expect: pass}
      - {metric: metrics.most, equals: 6, expect: pass}
      - {metric: metrics.usual, equals: 4, expect: pass}
      - {metric: metrics.total, equals: 160, expect: {status: pass, trust: recomputed}}
      - {metric: metrics.plain, max: 99, expect: verdict.merge_none}
      - {metric: metrics.never, max: 999, expect: verdict.merge_none}
    expect: {exit: 3}
  - id: merged-twice
    tier: edge
    pins: A source that was itself merged gives every one of its values to the fold.
    pack:
      run: {merged_from: [x, y], metrics: {1-x/1-p/usual: *two, 1-x/2-q/usual: {value: 1, type: ms}, 2-y/usual: *six}}
      catalog: {metrics: {usual: *averaged}}
    gates: [{metric: metrics.usual, max: 3, expect: {status: pass, actual: 3}}]
    expect: {exit: 0}
  - id: merged-bad-sources
    tier: adversarial
    pins: A fold needs a sound value from every source, and takes no where.
    pack:
      tests: *timed
      run:
        merged_from: [x, y]
        metrics:
          {1-x/lost: *two, 1-x/mixed: *two, 2-y/mixed: {value: 6, type: count},
           1-x/offset: {value: -5, type: ms}, 2-y/offset: *six, 1-x/total: *two, 2-y/total: *six}
      catalog: {metrics: {lost: *summed, mixed: *summed, offset: {<<: *summed, range: [0, 99]}, total: {<<: *total, merge: sum}}}
    gates:
      - {metric: metrics.lost, max: 9, expect: verdict.metric_missing}
      - {metric: metrics.mixed, max: 9, expect: verdict.stored_type}
      - {metric: metrics.offset, max: 9, expect: verdict.out_of_range}
      - {metric: metrics.total, where: "'pay' in test.tags", max: 9, expect: verdict.merge_unsupported}
    expect: {exit: 3}
