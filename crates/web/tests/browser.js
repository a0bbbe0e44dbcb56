// The built page, served on localhost and opened in headless Chromium.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PAGE = join(ROOT, "output/raster.html");

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath, args: ["--disable-gpu"] });
const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(readFileSync(PAGE)));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/**
 * A new tab, once it shows the cow. By default the picture has its full size.
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<Page>}
 */
export async function open(options = {}, url = `http://127.0.0.1:${port}/`) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on("pageerror", (error) => {
    throw error;
  });
  await page.goto(url);
  await page.locator("#inspector", { hasText: "pixel" }).waitFor();
  return page;
}

export async function close() {
  await browser.close();
  server.close();
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
