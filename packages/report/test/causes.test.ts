import { textsOfFailure } from "@evidence/core/internal";
import { expect, test } from "vitest";
import { byCause, causeOf } from "../src/wording/causes";

const frames = (count) => "\n\tat shop.Orders.load(Orders.java:12)".repeat(count);

test.each([
  [
    "the JVM",
    `java.lang.IllegalStateException: no context${frames(2)}
Caused by: shop.BeanError: orders${frames(2)}
Caused by: java.net.ConnectException: refused${frames(1)}
\tSuppressed: java.io.IOException: close
\tCaused by: java.io.IOException: closed`,
    "java.net.ConnectException: refused",
  ],
  [
    "Node",
    "Error: no user\n    at load (a.js:1:1) {\n  [cause]: Error: query\n      at q (b.js:1:1) {\n    [cause]: TypeError: db is null\n",
    "TypeError: db is null",
  ],
  [
    ".NET",
    "System.Exception: outer ---> A.B: middle ---> System.IO.IOException: disk full",
    "System.IO.IOException: disk full",
  ],
  ["xUnit", "System.Exception : outer\n---- A.B : middle\n-------- A.Timeout : too slow", "A.Timeout : too slow"],
  ["Rust", "Error: no config\n\nCaused by:\n    0: cannot read\n    1: no such file\n", "no such file"],
  [
    "Python",
    "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'db'\n\nThe above exception was the direct cause of the following exception:\n\nValueError: bad",
    "KeyError: 'db'",
  ],
  [
    "pytest",
    ">       conf['db']\nE       KeyError: 'db'\n\na.py:3: KeyError\n\nDuring handling of the above exception, another exception occurred:\n\nE       ValueError: bad",
    "KeyError: 'db'",
  ],
])("the deepest cause in a stack of %s", (_, stack, cause) => {
  expect(causeOf({ message: "outer", stack })).toBe(cause);
});

test("a note of a long stack keeps its deepest cause", () => {
  const stack = `A: outer${frames(200)}\nCaused by: B: middle${frames(200)}\nCaused by: C: deepest${frames(200)}`;
  expect(causeOf(textsOfFailure({ error: { stack } }))).toBe("C: deepest");
});

test("failures are grouped whatever port or address they name, the largest group first", () => {
  const failures = [
    { message: "not equal", expected: "1", actual: "2" },
    { message: "not equal", expected: "1", actual: "3" },
    { message: `refused 127.0.0.1:40123${frames(1)}` },
    { message: "outer", stack: "Caused by: refused 127.0.0.1:51877" },
    {},
  ];
  expect(byCause(failures, (failure) => failure).map(({ text, members }) => [text, members.length])).toEqual([
    ["refused 127.0.0.1:40123", 2],
    ["not equal\nexpected: 1\nactual:   2", 1],
    ["not equal\nexpected: 1\nactual:   3", 1],
    ["", 1],
  ]);
});
