import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./basket.mjs";

test("a small basket pays for shipping", () => assert.equal(total([1000, 250]), 1745));
test("a basket of exactly 50.00 ships free", () => assert.equal(total([3000, 2000]), 5000));
test("a large basket ships free", () => assert.equal(total([9000]), 9000));
