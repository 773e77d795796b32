// Opens a page in Chromium, as a test.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(new URL("../../.ci/", import.meta.url))("playwright-core");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** A test that also fails on any console error, dialog or request. */
export function visit(name, address, body, options = {}) {
  test(name, async () => {
    const [file, hash = ""] = address.split("#");
    const url = pathToFileURL(file).href;
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    const noise = [];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error));
    page.on("dialog", (dialog) => noise.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().split("#")[0] === url || noise.push(request.url()));
    await page.goto(`${url}#${hash}`);
    await body(page);
    await context.close();
    assert.deepEqual(noise, []);
  });
}

/** The texts of the elements that are too narrow for them. */
export const cut = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent.slice(0, 200)));
