import assert from "node:assert/strict";
import { test } from "node:test";
import { priceTag } from "./index.js";

test("a price tag has the name and the price", () => {
  assert.equal(priceTag("Tea", 495), "Tea: €4.95");
});
