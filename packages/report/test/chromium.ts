import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findProgram } from "../../../test/support/programs";

export const executablePath = findProgram(["chromium", "chromium-browser"], "the HTML report's browser tests");

/** One browser for the tests of a `describe`. */
export function inChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /** The test fails if the page asks for anything but itself, breaks its security policy or throws. */
  async function open(file, { address = "", watcher = undefined, ...options } = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(file).href;
    const trouble = [];
    page.on("request", (request) => request.url() === url || trouble.push(request.url()));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(trouble).toEqual([]);
    });
    if (watcher) await page.addInitScript(watcher);
    await page.goto(url + address);
    return page;
  }
  return { open, newPage: (options) => browser.newPage(options) };
}
