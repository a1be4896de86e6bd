import assert from "node:assert/strict";
import { test } from "node:test";
import { euros } from "./index.js";

test("cents are shown as euros", () => {
  assert.equal(euros(495), "€4.95");
});
