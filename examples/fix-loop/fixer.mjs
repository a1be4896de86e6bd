// Stands in for a coding agent: it reads the correction brief, and mends the one bug that it knows.
import { readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const brief = await text(process.stdin);
if (!brief.includes("exactly 50.00 ships free")) throw new Error("the brief names no failure that this script knows");

const source = readFileSync("basket.mjs", "utf8");
writeFileSync("basket.mjs", source.replace("goods > FREE_SHIPPING_FROM", "goods >= FREE_SHIPPING_FROM"));
console.log("The threshold itself now ships free.");
