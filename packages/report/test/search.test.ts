import { expect, test } from "vitest";
import { Search } from "../src/html/browser/search";

const rows = [
  { title: "tests.test_cart > test_total_rounds", summary: "test_total is off" },
  { title: "shop.Cart > adds()", output: [{ text: "calls test_total" }] },
  { title: "tests.test_cart > test_total" },
  { title: "cart > takes -1 items" },
].map((row, id) => ({ id: `t${id}`, status: "passed", ...row }));

test.each([
  ["test_total", [2, 0, 1]],
  ["tests/test_cart.py::test_total", [2, 0]],
  ["shop.Cart#adds", [1]],
  ["shop.Cart.adds()", [1]],
  ["test_total -rounds -calls", [2]],
  ['"is off', [0]],
  ["takes -1 items", [3]],
  ['-"" -', [3]],
])("%s", (query, positions) => {
  const found = new Search(rows, { suiteOutputs: [], commits: [] }).among(rows, query);
  expect(found.map((row) => rows.indexOf(row))).toEqual(positions);
});
