import { functionsOf, importSpans, importsOf, languageOf, withSyntax } from "@evidence/source";
import { describe, expect, test } from "vitest";

// Each file has these import statements, and then code with one function, `fee`. The last import leads to `target`.
const FILES = [
  {
    path: "src/a.js",
    imports: ['const { a } = require("a"), b = require("b").c;', 'require("d");', 'export * from "./tax/index.js";'],
    code: "const app = require('express')();\nconst fee = (n) => n;",
    target: "src/tax/index.js",
  },
  {
    path: "src/a.tsx",
    imports: ['import x = require("x");', 'import type {\n  Rate,\n} from "@/tax";'],
    code: "export function fee<T>(n: T) { return <b>{n}</b>; }",
    target: "src/tax.ts",
  },
  {
    path: "shop/a.py",
    imports: ["from __future__ import annotations", "from . import (\n  tax,\n)"],
    code: "@cache\ndef fee(n):\n  return n",
    target: "shop/tax.py",
  },
  {
    path: "a.go",
    imports: ["package shop", 'import (\n"fmt"\nt "example.com/shop/tax"\n)'],
    code: "func (c *Cart) fee(n int) int { return n }",
    target: "tax/rate.go",
  },
  {
    path: "A.java",
    imports: ["package shop;", "import static shop.tax.Rate.of;"],
    code: "class A { int fee(int n) { return n; } }",
    target: "src/main/java/shop/tax/Rate.java",
  },
  {
    path: "A.cs",
    imports: ["namespace Shop;", "using Shop.Tax;"],
    code: "class A { int fee(int n) => n; }",
    target: "src/Tax/Rate.cs",
  },
  { path: "src/a.rs", imports: ["use crate::tax::{a, b};"], code: "fn fee(n: u8) -> u8 { n }", target: "src/tax.rs" },
  {
    path: "lib/a.rb",
    imports: ['require "json"', "require_relative 'shop/tax'"],
    code: "def fee(n)\n  n\nend",
    target: "lib/shop/tax.rb",
  },
  {
    path: "a.php",
    start: "<?php\n",
    imports: ["namespace Shop;", "require_once __DIR__ . '/b.php';", "use Shop\\Tax\\Rate;"],
    code: "function fee($n) { return $n; }",
    target: "src/Tax/Rate.php",
  },
  { path: "src/a.c", imports: ['#include "tax.h"'], code: "int *fee(int *new) { return new; }", target: "inc/tax.h" },
  { path: "a.cpp", imports: ['#include "b/tax.h"'], code: "int &A::fee(int &n) { return n; }", target: "b/tax.h" },
];

describe.each(FILES)("$path", ({ path, start = "", imports, code, target }) => {
  const text = `${start}${imports.join("\n")}\n${code}\n`;

  test("has the spans of its imports", async () => {
    const spans = await withSyntax(path, text, importSpans);
    expect(spans.map(({ start, end }) => text.slice(start, end).trim())).toEqual(imports);
  });

  test("leads to the file that it imports, and no other", async () => {
    const modules = (await withSyntax(path, text, importsOf)).map(({ module }) => module);
    const leadsTo = (file) => modules.some((module) => languageOf(path).leadsTo(module, path, file));
    expect([leadsTo(target), leadsTo(target.replace(/tax/i, "vat"))]).toEqual([true, false]);
  });

  test("names its function", async () => {
    expect(await withSyntax(path, text, (syntax) => functionsOf(syntax).map(({ name }) => name))).toEqual(["fee"]);
  });
});

test.each([
  ["a.js", 'import "a"; f(1;'],
  ["a.kt", "import a.b"],
])("%s with %j has no spans", async (path, text) => {
  expect(await withSyntax(path, text, importSpans)).toBeUndefined();
});

test("spans count characters, not bytes", async () => {
  expect(await withSyntax("a.js", '// é😀\nimport "a";', importSpans)).toEqual([{ start: 7, end: 18 }]);
});
