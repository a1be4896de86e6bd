// Links that lead out of the repository, and names that are not in the usual bytes.
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../../../test/support/cli";
import { commit } from "../../../test/support/git";
import { judged, OLD_TESTS, shop, TEST } from "./shop";

const NO_NEW_TODO = { id: "todo", absent: { files: "src/**", pattern: "TODO", lines: "new" } };
const DECOMPOSED = "src/cafe\u0301.js";

function withLinkOut(checks, path) {
  const cwd = shop(checks, { "src/a.js": "one();\n" });
  symlinkSync(join(scratch({ shared: "" }), "shared"), join(cwd, path));
  commit(cwd);
  return cwd;
}

test("a link among the tests is not taken for a rewritten test", async () => {
  const cwd = writeFiles(withLinkOut([TEST, OLD_TESTS], "test/data"), { note: "" });
  await judged(cwd);
  expect(await judged(cwd)).toMatchObject({ code: 0, inCopies: 0 });
});

test("the old tests run when such a link is replaced", async () => {
  const cwd = withLinkOut([TEST, OLD_TESTS], "test/data");
  await judged(cwd);
  rmSync(join(cwd, "test/data"));
  expect(await judged(writeFiles(cwd, { "test/data": "own\n" }))).toMatchObject({ code: 0, inCopies: 1 });
});

test("a change that deletes such a link is searched and mutated", async () => {
  const cwd = withLinkOut([TEST, NO_NEW_TODO, { id: "mutants", mutate: { check: "test" } }], "src/shared.js");
  rmSync(join(cwd, "src/shared.js"));
  const { statuses } = await judged(writeFiles(cwd, { "src/a.js": "one(); // TODO\n" }));
  expect(statuses).toMatchObject({ "check.todo": "fail", "check.mutants": "pass" });
});

test("a file whose name is not normalized is read on both sides", async () => {
  const review = {
    id: "review",
    review: { command: `cat > $PROMPT; echo '{"verdict":"accept","confidence":"high"}'` },
  };
  const cwd = shop([TEST, NO_NEW_TODO, review], { [DECOMPOSED]: "one(); // TODO\n" });
  const PROMPT = join(scratch(), "prompt");
  const { statuses } = await judged(writeFiles(cwd, { [DECOMPOSED]: "two(); // TODO\n" }), undefined, { PROMPT });
  expect(statuses).toMatchObject({ "check.todo": "pass", "check.review": "pass" });
  expect(readFileSync(PROMPT, "utf8")).toContain("-one(); // TODO\n+two(); // TODO\n");
});

test("and is mutated", async () => {
  const fee = (extra) => ({
    [DECOMPOSED]: `function fee(a) {\n  return a + ${extra};\n}\nconsole.log(fee(1));\n`,
    "test/fee.t": `adds test "$(node src/*)" = ${1 + extra}\n`,
  });
  const cwd = shop([TEST, { id: "mutants", mutate: { check: "test" } }], fee(1));
  expect((await judged(writeFiles(cwd, fee(2)))).stderr).toMatch(/mutants: pass.*: 2 killed, 0 survived/);
});

test.runIf(process.platform === "linux")("a copy has the files whose names are not UTF-8", async () => {
  const cwd = shop([TEST, OLD_TESTS], { "test/menu.t": "served cat menu/caf?\n", "menu/tea": "" });
  writeFileSync(Buffer.from(join(cwd, "menu/caf\xe9"), "latin1"), "");
  commit(cwd);
  const result = await judged(writeFiles(cwd, { "test/price.t": "costs grep -x 5 price\n" }));
  expect(result).toMatchObject({ code: 0, inCopies: 2 });
});
