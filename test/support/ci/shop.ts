// A release of evidence, and a small project that goes through CI with it.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, scratch, spawned } from "../cli";
import { commit, committed, GIT_ENV, git, repository } from "../git";

const SOURCES = [".gitignore", "package.json", "action.yml", "ci"];
const BUILT = ["packages/cli/dist", "packages/cli/schemas"];

/** A repository with what the Action needs of this one, and the build that git ignores. */
export function builtClone() {
  const cwd = scratch();
  for (const path of [...SOURCES, ...BUILT]) cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  return committed(cwd);
}

export const release = (cwd) => spawned("node", [join(ROOT, "scripts/release.js")], { cwd, env: GIT_ENV });

/** A release, checked out as a clone of acme/evidence has it. */
export async function released() {
  const folder = builtClone();
  const [, id] = /git tag \S+ (\w+)/.exec((await release(folder)).stdout);
  git(folder, "tag", "release", id);
  git(folder, "clean", "-fdxq");
  git(folder, "checkout", "-q", "release");
  git(folder, "remote", "add", "origin", "https://github.com/acme/evidence.git");
  return { folder, id };
}

const cart = (factor, more = "") => `exports.total = (price) => {\n  return price * ${factor};\n};\n${more}`;
const tests = (total, more = "") => `const { test } = require("node:test");
const { equal } = require("node:assert/strict");
const cart = require("../src/cart.js");
test("totals the price", () => equal(cart.total(5), ${total}));
${more}`;

export const SHOP = {
  "package.json": '{"name": "shop", "scripts": {"test": "node --test"}}',
  "package-lock.json": '{"name": "shop", "lockfileVersion": 3, "packages": {"": {"name": "shop"}}}',
  ".gitignore": "node_modules/\nreports/\n",
  "src/cart.js": cart(2),
  "test/cart.test.js": tests(10),
};

export const CHANGES = {
  passing: {
    "src/cart.js": cart(2, "exports.refund = (price) => {\n  return -price;\n};\n"),
    "test/cart.test.js": tests(10, 'test("refunds", () => equal(cart.refund(3), -3));\n'),
  },
  failing: { "src/cart.js": cart(3) },
  rewriting: { "src/cart.js": cart(3), "test/cart.test.js": tests(15) },
  later: { "src/cart.js": cart(4), "test/cart.test.js": tests(20) },
};

/** The shop, after the release's `init --ci` has had nothing left to fill in. */
export async function initializedShop({ folder }, system, files = {}) {
  const cwd = repository({ ...SHOP, ...files });
  const { stdout, stderr } = await spawned("node", [join(folder, BUILT[0], "bin.cjs"), "init", "--ci", system], {
    cwd,
  });
  expect(stdout, stderr).toContain("Next:");
  expect(stdout).not.toMatch(/Replace|Install what/);
  commit(cwd);
  return cwd;
}

/** What the comment tells a reviewer to paste, with a reason. */
export const approvalIn = ({ body }) => `${/\/evidence approve [0-9a-f]{40}/.exec(body)[0]} The price has changed`;
