import { join } from "node:path";
import { memoryContainer } from "@evidence/core/internal";
import { describe, expect, test } from "vitest";
import { evidence, scratch } from "../../../test/support/cli";
import { packFiles, zipped } from "../../../test/support/packs";
import { html } from "../src/html";
import { executablePath, inChromium } from "./chromium";
import { HOSTILE, runQuoting } from "./hostile";
import { factsOf, GREEN, judged, manyTests, mixedRun } from "./runs";

describe.skipIf(!executablePath)("the HTML report in Chromium", () => {
  const { open, newPage } = inChromium();

  async function show({ facts, judgement, files = undefined }, options = {}) {
    const dir = scratch({ "report.html": await html.render([judgement].flat(), { facts, files }) });
    return open(join(dir, "report.html"), options);
  }

  const statuses = (page) => page.locator(".test .chip").allTextContents();

  test("shows a step and its screenshot as one thing, under buttons that stay put on a phone", async () => {
    const camera = await newPage({ viewport: { width: 64, height: 48 } });
    const passed = Array.from({ length: 13 }, (_, n) => ({ id: "look", ordinal: n + 1, status: "passed" }));
    const steps = [...passed, { id: "pay", ordinal: 14, status: "failed" }];
    const files = packFiles({
      tests: { login: "passed", logout: "skipped", refund: { status: "failed", steps } },
      files: {
        "tests/refund/steps/1-look/screenshot.png": await camera.screenshot({
          clip: { x: 0, y: 0, width: 8, height: 8 },
        }),
        "tests/refund/steps/14-pay/screenshot.png": await camera.screenshot(),
        "tests/refund/steps/14-pay/failure.yaml": {
          step: "pay",
          ordinal: 14,
          status: "failed",
          error: { message: "card declined", stack: "at pay (checkout.ts:44)" },
        },
      },
    });
    await camera.close();
    const cwd = scratch({ "run.evidence": zipped(files) });
    expect(await evidence(["verdict", "run.evidence", "--report", "html=a.html"], { cwd })).toMatchObject({ code: 1 });

    const page = await open(join(cwd, "a.html"), { viewport: { width: 360, height: 640 } });
    await page.locator("#failures").getByRole("link", { name: "refund" }).click();
    const step = page.locator(".steps .failed");
    expect(await step.innerText()).toMatch(/failed\s+14 pay\s+card declined/);
    await page.getByText("The first 11").click();
    await expect.poll(() => page.locator(".steps li").count()).toBe(14);

    await step.getByRole("button", { name: "Step 14: pay" }).click();
    const viewer = page.getByRole("dialog");
    expect(await viewer.innerText()).toMatch(/2 of 2.*failed Step 14: pay\s+card declined/is);
    expect(await viewer.getByRole("img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(64);
    const next = viewer.getByRole("button", { name: "Next" });
    const place = await next.boundingBox();
    await next.click();
    expect(await viewer.innerText()).toMatch(/passed Step 1: look/i);
    expect(await next.boundingBox()).toEqual(place);
  });

  test("says when some output was too large to search", async () => {
    const facts = factsOf({ tests: [{ id: "a", status: "passed" }] });
    const noise = "noise\n".repeat(20_000);
    const files = memoryContainer("the pack", [["tests/a/logs/stdout.log", Buffer.from(`${noise}needle\n${noise}`)]]);
    const page = await show({ facts, files, judgement: judged(facts, { gates: [GREEN] }) });
    await page.getByText("The rest is in the pack, under tests/a/.").waitFor();
    expect(await page.locator("#unsearched").isVisible()).toBe(false);
    await page.getByRole("searchbox").fill("needle");
    expect(await page.locator("#unsearched").innerText()).toBe(
      "Some output of 1 test was too large for this page, and was not searched.",
    );
  });

  test("narrows to new failures and by label, and gives the commit and the branch", async () => {
    const leg = (os, status) => ({ id: `pay-${os}`, name: "pays", status, labels: { os } });
    const run = { environment: { ci: { commit: "0123456789abcdef", branch: "fix/cart" } } };
    const facts = factsOf({ run, tests: [leg("linux", "failed"), leg("mac", "passed"), leg("windows", "failed")] });
    const baseline = factsOf({ tests: [leg("linux", "failed"), leg("windows", "passed")] });
    const page = await show({ facts, judgement: judged(facts, { gates: [GREEN] }, baseline) });
    const badges = () => page.locator(".test .badge").allTextContents();
    expect(await page.locator("header").innerText()).toContain("Commit 0123456789ab · Branch fix/cart");
    await page.getByRole("combobox", { name: "Filter by os" }).selectOption("mac");
    expect(await badges()).toEqual(["os=mac"]);
    await page.getByRole("combobox", { name: "Filter by os" }).selectOption("");
    await page.getByRole("radio", { name: "new failures" }).check();
    expect(await badges()).toEqual(["os=windows", "new failure"]);
  });

  test("a component and a cause each lead to their tests", async () => {
    const failure = (n) => ({ status: "failed", failure: { message: n < 4 ? "disk full" : `bug ${n}` } });
    const tests = manyTests(20, (n) => ({ component: n % 2 ? "web" : "core", ...(n < 12 && failure(n)) }));
    const facts = factsOf({ tests });
    const components = { core: { paths: "core/**" }, web: { paths: "web/**" } };
    const page = await show({ facts, judgement: judged(facts, { components, gates: [GREEN] }) });
    const range = () => page.getByRole("status").textContent();
    await page.locator("#failures").getByText("Show 4 more").click();
    expect(await page.locator("#failures").innerText()).toContain("bug 11");
    await page.getByRole("link", { name: "All 4 tests" }).click();
    await expect.poll(range).toBe("1–4 of 4");
    await page.getByRole("combobox", { name: "Filter by component" }).selectOption("web");
    expect(await range()).toBe("1–2 of 2");
    await page.getByRole("row", { name: "core" }).getByRole("link").click();
    await expect.poll(range).toBe("1–10 of 10");
    await page.goBack();
    await expect.poll(range).toBe("1–2 of 2");
  });

  test("a test and a gate each have an address", async () => {
    const facts = factsOf({ tests: [...manyTests(120, () => {}), { id: "z é+%#", name: "last", status: "passed" }] });
    const address = `#test/${encodeURIComponent("z é+%#")}`;
    const page = await show({ facts, judgement: judged(facts, { gates: [GREEN] }) }, { address });
    expect(await page.locator(".test[open] .name").textContent()).toBe("last");
    expect(await page.getByRole("link", { name: "Link to this test" }).getAttribute("href")).toBe(address);
    await page.evaluate(() => location.assign("#gate/release/green"));
    expect(await page.getByRole("link", { name: "Link to this gate" }).getAttribute("href")).toBe(
      "#gate/release/green",
    );
  });

  test("a tolerated check is not green, and its log opens at its end", async () => {
    const check = {
      id: "unit",
      required: true,
      outcome: "fail",
      log: "logs/unit.log",
      explained_by: { failed: 1, broken: 0 },
    };
    const facts = factsOf({ tests: [{ id: "a", status: "failed" }], checks: [check] });
    const files = memoryContainer("the pack", [
      ["checks/checks.json", Buffer.from(JSON.stringify({ evidence_checks: 1, checks: [check] }))],
      ["checks/logs/unit.log", Buffer.from(`${"noise\n".repeat(20_000)}1 failed`)],
    ]);
    const judgement = judged(facts, { gates: [{ ...GREEN, equals: 1 }] });
    const page = await show({ facts, files, judgement }, { javaScriptEnabled: false });
    expect(await page.locator(".gate .chip").allTextContents()).toEqual(["tolerated", "pass"]);
    await page.getByText("check.unit").click();
    expect(await page.locator(".log").textContent()).toMatch(/characters cut.*1 failed$/s);
    const [frame, text] = [await page.locator(".log").boundingBox(), await page.locator(".log pre").boundingBox()];
    expect(text.y).toBeLessThan(frame.y);
    expect(text.y + text.height).toBeLessThan(frame.y + frame.height);
  });

  test("works by keyboard alone", async () => {
    const page = await show(mixedRun());
    for (const key of ["/", "Tab", "Tab", "Tab", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    expect(await statuses(page)).toEqual(["waived"]);
    expect(await page.locator(".test .note").textContent()).toBe("Waived by release until 2026-04-30: Sandbox is down");
    for (const key of ["ArrowLeft", "ArrowLeft", "Tab", "Enter"]) await page.keyboard.press(key);
    expect(await page.locator(".test[open] pre").textContent()).toContain("at test/checkout.ts:44:7");
  });

  test("shows the verdict, its bars and the changes with no script", async () => {
    const page = await show(mixedRun(), { javaScriptEnabled: false });
    expect(await page.locator(".gate .chip").allTextContents()).toEqual("error fail fail fail warn pass".split(" "));
    const bar = page.locator(".gate", { hasText: "coverage-holds" }).locator("svg");
    const [dot, allowed] = [await bar.locator("circle").boundingBox(), await bar.locator(".allowed").boundingBox()];
    expect(dot.x + dot.width).toBeLessThan(allowed.x);
    expect(await page.locator(".change.removed li").allTextContents()).toEqual(["export"]);
  });

  test("a test is waived only if every policy waives it", async () => {
    const { facts, judgement } = mixedRun();
    const page = await show({ facts, judgement: [judgement, judged(facts, { policy: "strict", gates: [GREEN] })] });
    expect(await statuses(page)).toEqual(["failed", "broken", "passed"]);
  });

  test("follows the colour scheme, and fits a phone even with unbroken names", async () => {
    const page = await show(runQuoting("w".repeat(300)), { viewport: { width: 360, height: 740 } });
    await page.locator(".test summary").first().click();
    await page.locator(".test pre").waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
    expect(await brightness()).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await brightness()).toBeLessThan(50);
  });

  test("hostile text is shown, and does nothing", async () => {
    const text = `${HOSTILE[0]} ${HOSTILE[1]}`;
    const page = await show(runQuoting(text));
    await page.locator(".test summary").first().click();
    expect(await page.locator(".test pre").textContent()).toContain(text);
    expect(await page.title()).toBe(`ERRORED · ${text}`);
    expect(await page.locator("img, [onload], [onerror]").count()).toBe(0);
  });

  test("holds one page of 100,000 tests at a time, and searches them all", async () => {
    const facts = factsOf({ tests: manyTests(100_000, (n) => n % 1000 === 0 && { status: "failed" }) });
    const page = await show({ facts, judgement: judged(facts, { gates: [GREEN] }) });
    expect(await page.locator("*").count()).toBeLessThan(2000);
    await page.getByRole("button", { name: "Next" }).click();
    expect(await page.getByRole("status").textContent()).toBe("51–100 of 100,000");
    await page.getByRole("searchbox").fill("case 99999");
    expect(await page.locator(".test .name").allTextContents()).toEqual(["suite 39 > case 99999"]);
    await page.getByRole("searchbox").fill("");
    await page.getByRole("combobox", { name: "Order" }).selectOption("time");
    expect(await page.locator(".test .time").first().textContent()).toBe("2 s");
  });
});
