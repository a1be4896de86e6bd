import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping } from "../src/shipping.js";

test("a small order pays for shipping", () => {
  assert.equal(shipping(1250), 495);
});

test("an order of 50.00 ships free", () => {
  assert.equal(shipping(5000), 0);
});
