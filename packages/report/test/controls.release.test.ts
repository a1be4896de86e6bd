import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { builtEvidence, scratch } from "../../../test/support/cli";
import { shopPage } from "../../../test/support/shop";
import { executablePath, inChromium } from "./chromium";

/** Runs in the page. Notes each kind of control that is ever there, and each that is used. */
function watchControls() {
  const CONTROLS = "a, button, summary, input, select, option, textarea, [contenteditable]";
  const [seen, used] = [new Set(), new Set()];
  function kindOf(control) {
    const { localName, parentElement: parent } = control;
    const area = control.closest("header, nav, dialog, section");
    const detail = {
      a: () => (control.download ? "download" : /^(#[a-z]+[/?]?|https?)/.exec(control.getAttribute("href"))?.[0]),
      button: () => parent.className || control.textContent,
      summary: () => `${parent.classList[0]} ${parent.classList[0] === "row" ? parent.classList[1] : ""}`,
      input: () => `${control.name}=${control.type === "radio" ? control.value : ""}`,
      option: () => `${parent.name}=${control.value}`,
    }[localName]?.();
    const isPager = area?.className === "pages";
    return `${area?.id || area?.className || area?.localName} ${localName} ${isPager ? control.id : (detail ?? control.name)}`;
  }
  const look = () => {
    for (const control of document.querySelectorAll(CONTROLS)) seen.add(kindOf(control));
  };
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  for (const type of ["click", "input"])
    document.addEventListener(
      type,
      ({ target }) => {
        const control = target.closest(CONTROLS);
        for (const one of control ? [control, ...(control.selectedOptions ?? [])] : []) used.add(kindOf(one));
      },
      { capture: true },
    );
  Object.assign(window, { unusedControls: () => [...seen].filter((kind) => !used.has(kind)) });
}

const find = (page, place, role, name) => page.locator(place).getByRole(role, { name }).first();
const follow = (page, place, name) => find(page, place, "link", name).click();
const unfold = (page, place, text) => page.locator(`${place} summary`, { hasText: text }).first().click();
const textOf = (page, place) => page.locator(place).first().innerText();
const shows = (page, place, text) => expect.poll(() => textOf(page, place), { timeout: 30_000 }).toMatch(text);
const titles = (page) =>
  page.locator(".test .name > span").evaluateAll((names) => names.map((name) => name.firstChild.textContent));
const isInView = (page, place) =>
  expect
    .poll(
      () =>
        page
          .locator(place)
          .evaluate((it) => Math.abs(it.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2),
      { timeout: 30_000 },
    )
    .toBe(true);

async function useTheTop(page) {
  for (const link of await page.locator(".sections a").all()) {
    await link.click();
    await isInView(page, `${await link.getAttribute("href")} h2`);
  }
  await follow(page, "header", "5 failed");
  await shows(page, "#range", "1–5 of 5");

  await shows(page, ".waiver.expired", /no longer covers:\s+shop.OrdersTest > findsAGift/);
  await follow(page, ".waiver.expired", "findsAGift");
  await shows(page, ".test[open]", "cannot find G-7");
  await unfold(page, ".decisions", "sandbox is down");
  const tracker = find(page, ".decisions", "link", "https://tracker.example/12");
  await tracker.evaluate((link) => link.addEventListener("click", (event) => event.preventDefault()));
  await tracker.click();
}

async function useTheGates(page) {
  await unfold(page, "#gates", "few-skips");
  await shows(page, ".gate[id$=few-skips]", "totals.skipped * 100 is 200, totals.tests is 59");
  await unfold(page, "#gates", "secure");
  await unfold(page, ".gate[id$=secure] .body", "Artifact: Dockerfile");
  await shows(page, ".gate[id$=secure] .whole pre", /Severity: HIGH\nMessage: Specify at least 1 USER.*\nLink: /);
  await unfold(page, "#gates", "no-regressions");
  await follow(page, "#gates", "isFreeFromFifty");
  await shows(page, ".test[open]", /expected: <0> but was: <490>.*expected: <Free> but was: <4.90>/s);
  await unfold(page, "#gates", "2 gates passed");
  await unfold(page, "#gates .group .gate", "quick");
  await follow(page, ".gate[id$=quick]", "Link to this gate");
  expect(page.url()).toMatch(/#gate\/merge\/quick$/);
  await unfold(page, "#gates", "coverage.branches");
  await follow(page, "#gates", "Shipping.java:8, 11, 14, 21, 25, 29");
  await shows(page, ":target", /if \(total < 0\) \{\s*1 of 2 branches taken/);
}

async function useTheFailures(page) {
  await shows(page, ".causes li", /^3 tests\s+java.net.ConnectException: Connection refused/i);
  await unfold(page, "#failures", "toHaveText");
  await shows(page, "#failures .whole pre", "unexpected value");
  await follow(page, "#failures", "findsARefund");
  await shows(
    page,
    ".test[open]",
    /Output of the whole suite.*WARN the pool has 1 connection.*\nDEBUG looking up R-2\n/s,
  );
  expect(await textOf(page, ".test[open] .failure")).toMatch(
    /frames in libraries\nCaused by: java.net.ConnectException/,
  );
  await find(page, ".test[open]", "button", "frames in libraries").click();
  await shows(page, ".test[open] .failure", "at org.junit.");
  await shows(page, ".test[open] .runs", /^(\w{7}\s+passed\s+){2}this run\s+failed$/);
}

async function useTheSource(page) {
  const shipping = '[id$="/Shipping.java"]';
  const marked = (kind) =>
    page.locator(`${shipping} .added.${kind}`).evaluateAll((lines) => lines.map(({ dataset }) => dataset.n));
  expect([await marked("missed"), await marked("partly")]).toEqual([
    ["15", "33"],
    ["11", "14", "29"],
  ]);
  await shows(page, `${shipping} [data-n="15"] + .remark`, /No test notices.*addition with subtraction/);
  await unfold(page, shipping, "1 mutant killed");
  await shows(page, `${shipping} .killed`, "negated conditional");
  await unfold(page, shipping, "7 unchanged lines");
  await shows(page, `${shipping} .gap`, "FREE_FROM = 5000");
  await unfold(page, "#source", "Shipping.java");

  const rules = await page.locator("#findings li > .chip + span").allTextContents();
  expect(rules.map((rule) => rule.split(" ")[1])).toEqual([
    "DS-0002",
    "DS-0001",
    "DS-0026",
    "string-identity",
    "no-println",
  ]);
  await unfold(page, "#findings", "DS-0026");
  await follow(page, "#findings", "Shipping.java:29");
  await shows(page, ":target + .remark", "Strings are compared with");
  await isInView(page, ":target");

  await follow(page, "#baseline", "emails a receipt");
  await unfold(page, ".test[open] .body", "Attempt 1");
  await shows(page, ".test[open]", "the mailbox is empty");
}

async function useATest(page) {
  await follow(page, "#durations", "pays by card");
  const row = ".test[open]";
  await shows(page, row, /Error 1 of 2.*Expected: "12.50".*Error 2 of 2.*\[cause\]: Error: socket hang up/s);
  await shows(
    page,
    `${row} .steps`,
    /passed\s+1 Open the cart.*failed\s+2 Pay\s+Error: expect.*failed\s+2\.1 Check the total/s,
  );
  await shows(page, `${row} .log`, /^gateway answered 403$/);

  await find(page, row, "button", "cart").click();
  for (const [button, caption] of [
    ["Next", /2 of 2.*screenshot/s],
    ["Previous", /1 of 2.*cart/s],
  ]) {
    await find(page, "dialog", "button", button).click();
    await shows(page, "dialog", caption);
  }
  await page.keyboard.press("ArrowLeft");
  await shows(page, "dialog", "2 of 2");
  await find(page, "dialog", "button", "Close").click();

  await unfold(page, `${row} .body`, /^page$/);
  await shows(page, row, "<script>document.title = 'run'</script>");
  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, row, "Download dump")]);
  expect([...readFileSync(await download.path())]).toEqual([0, 1, 2]);
  await follow(page, row, "Link to this test");
  await unfold(page, "#list", "findsAnOrder");
}

async function useTheList(page) {
  const choose = (name, value) => find(page, "#tests", "combobox", name).selectOption(value);
  const search = async (words) => {
    await page.getByRole("searchbox").fill(words);
    return titles(page);
  };
  await find(page, ".pages", "button", "Next").click();
  await shows(page, "#range", "51–59 of 59");
  await find(page, ".pages", "button", "Previous").click();
  await shows(page, "#range", "1–50 of 59");

  const counts = { failed: 5, waived: 1, passed: 51, skipped: 2, "new failures": 5, flaky: 1, all: 59 };
  for (const [status, count] of Object.entries(counts)) {
    await page.getByRole("radio", { name: new RegExp(`^${status} ${count}$`) }).check();
    await shows(page, "#range", new RegExp(`of ${count}$`));
  }
  const choices = { cause: { 1: 3, 2: 1, 3: 1, "": 59 }, runner: { browser: 4, gradle: 55, "": 59 } };
  for (const [name, options] of Object.entries(choices))
    for (const [value, count] of Object.entries(options)) {
      await choose(name, value);
      await shows(page, "#range", new RegExp(`of ${count}$`));
    }
  await choose("Order", "time");
  expect((await titles(page))[0]).toContain("pays by card");
  await choose("Order", "");

  expect(await search("shop.ShippingTest.isFree")).toEqual(
    ["isFree()", "isFreeFromFifty()"].map((name) => `shop.ShippingTest > ${name}`),
  );
  expect(await search('"pool has 1" -gift -"find R-2"')).toEqual(["shop.OrdersTest > findsAnOrder()"]);
  expect(await search('"has pool"')).toEqual([]);
  await search("pays");
  expect(await textOf(page, "fieldset")).toMatch(/All 3\s+Failed 1\s+Waived 1\s+Passed 1\s+Skipped 0/);
  expect(await page.locator("[name='label.runner'] option").allTextContents()).toEqual([
    "Any runner",
    "browser (3)",
    "gradle (0)",
  ]);

  await choose("Order", "name");
  await page.getByRole("radio", { name: "passed" }).check();
  const cases = await search("case");
  expect(cases).toEqual(Array.from({ length: 48 }, (_, n) => `shop.ShippingTest > case ${n + 1}`));
  expect(page.url()).toMatch(/#tests\?q=case&order=name&status=passed$/);
  return cases;
}

describe.skipIf(!executablePath)("the built page, from real output of Gradle, Playwright, Trivy and ast-grep", () => {
  const { open } = inChromium();

  test("every control is used, and does what it says", async () => {
    const cwd = scratch();
    const page = await open(await shopPage(cwd, (args) => builtEvidence(args, { cwd })), { watcher: watchControls });
    const unused = () => page.evaluate(() => window.unusedControls());
    expect(await unused()).toContain("tests option order=name");

    for (const use of [useTheTop, useTheGates, useTheFailures, useTheSource, useATest]) await use(page);
    const cases = await useTheList(page);
    expect(await unused()).toEqual([]);

    await page.reload();
    expect(await titles(page)).toEqual(cases);
    await page.setViewportSize({ width: 360, height: 740 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
