// Makes docs/page.png with the built CLI: `pnpm run screenshot [chromium's path]`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { shopPage } from "../test/support/shop";

const ROOT = join(import.meta.dirname, "..");
const [DESK, PHONE, HEIGHT] = [1020, 430, 1000];
const cwd = mkdtempSync(join(tmpdir(), "evidence-page-"));
const evidence = async (args: string[]) =>
  spawnSync(process.execPath, [join(ROOT, "packages/cli/dist/bin.cjs"), ...args], { cwd });

const browser = await chromium.launch({ executablePath: process.argv[2] ?? "/usr/bin/chromium" });
try {
  const url = pathToFileURL(await shopPage(cwd, evidence)).href;
  async function picture(width: number, colorScheme: "light" | "dark", address = ""): Promise<string> {
    const page = await browser.newPage({ viewport: { width, height: HEIGHT }, colorScheme });
    await page.goto(url + address);
    return `<img src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`;
  }
  const pictures = [await picture(DESK, "light"), await picture(PHONE, "dark", "#source")];
  const both = await browser.newPage({ viewport: { width: DESK + PHONE, height: HEIGHT } });
  await both.setContent(`<body style="margin: 0; display: flex">${pictures.join("")}`);
  await both.screenshot({ path: join(ROOT, "docs/page.png") });
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
