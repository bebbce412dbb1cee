import { once } from "node:events";
import { serve } from "@hono/node-server";
import type { Page } from "playwright-core";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { dashboard } from "../../src/dashboard/app.ts";
import { EXCUSE, LONG_LOGIN, LONG_NAME, pathOf, recordStory, SERVICE } from "../dashboard/story.ts";
import { openD1 } from "../records/local-d1.ts";
import { launchChromium } from "./chromium.ts";

// How the pages look and behave, on two repositories with long names. Set SCREENSHOTS to a folder to see them.

const [{ db, close }, browser] = await Promise.all([openD1(), launchChromium()]);
const { now, pulls } = await recordStory(db);
const app = dashboard({ now: () => now, identify: () => ({ login: LONG_LOGIN, canRead: async () => true }) });
const server = serve({
  fetch: (request) => app.fetch(request, { DB: db }),
  port: 0,
  hostname: "127.0.0.1",
  overrideGlobalObjects: false,
});
await once(server, "listening");
afterAll(async () => {
  await browser.close();
  server.close();
  await close();
});

async function opened(path: string, options = {}) {
  const context = await browser.newContext({
    baseURL: `http://127.0.0.1:${server.address().port}`,
    ...options,
  });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(path);
  return page;
}

async function submit(page: Page, button: string, reaches: RegExp) {
  await page.getByRole("button", { name: button }).click();
  await page.waitForURL(reaches);
}

/** A page that comes from the browser's cache fires no `load`. */
const goBack = (page: Page) => page.goBack({ waitUntil: "commit" });

const fieldsOf = (page: Page) =>
  page
    .locator("main form")
    .evaluate((form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value)));

describe("filters", () => {
  test("work by a check's title, and stay when the kind changes", async () => {
    const page = await opened("/records");
    await page.getByLabel("Blocking check").fill("unit tests");
    await page.getByLabel("Verdict").selectOption("REJECTED");
    await submit(page, "Filter", /check=unit/);
    expect(await page.locator(".total").innerText()).toBe("6 verdicts");
    await page.getByRole("link", { name: "Merged without approval 1" }).click();
    await page.waitForURL(/kind=unapproved-merge/);
    expect(await page.locator("tbody tr").allInnerTexts()).toEqual([
      expect.stringContaining(pulls.forced.title),
    ]);
  });

  test("that are wrong can be put right in the form", async () => {
    const page = await opened("/records?signer=owner&from=2026-08-12&to=2026-08-01");
    expect(await page.getByRole("alert").innerText()).toContain("The dates are reversed");
    await page.getByLabel("From").fill("2026-07-01");
    await page.getByLabel("To", { exact: true }).fill("2026-08-31");
    await submit(page, "Filter", /signer=owner.*from=2026-07-01/);
    expect(await page.locator("tbody tr").count()).toBeGreaterThan(0);
  });

  test("match the rows after the back button", async () => {
    const page = await opened("/records?verdict=REJECTED");
    const total = await page.locator(".total").innerText();
    await page.getByLabel("Verdict").selectOption("APPROVED");
    await page.getByLabel("Signer").fill("owner");
    await page.getByLabel("From").fill("2026-08-01");
    await submit(page, "Filter", /verdict=APPROVED/);
    await goBack(page);
    await expect.poll(() => page.locator(".total").innerText(), { timeout: 20_000 }).toBe(total);
    expect(await fieldsOf(page)).toEqual({ verdict: "REJECTED" });
  });

  test("of the overview match it after the back button", async () => {
    const page = await opened("/");
    await page.getByLabel("repository").selectOption(SERVICE);
    await submit(page, "Show", /repository=/);
    await goBack(page);
    await page.getByText("2 repositories").waitFor();
    expect(await fieldsOf(page)).toEqual({ days: "30" });
  });
});

test("a signer's false tick leads to its sign-off, and on to the item", async () => {
  const page = await opened("/signers");
  await page.getByRole("row", { name: "owner" }).locator("[data-title='False ticks'] a").click();
  await page.getByRole("row", { name: pulls.overridden.title }).getByRole("link", { name: "Item 1" }).click();
  await page.getByText("Verified by Unit tests").waitFor();
});

/** Words that run over two lines though they would fit on one of their own. */
function brokenWords(main: HTMLElement) {
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const broken: string[] = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: word, index } of node.textContent.matchAll(/[\p{L}\d]{2,30}/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top)));
      if (lines.size > 1 && !/^[0-9a-f]+$/.test(word)) broken.push(word);
    }
  }
  return broken;
}

test.each([360, 920])("no page is wider than a screen of %i px, or breaks a word", async (width) => {
  const page = await opened("/items", { viewport: { width, height: 800 } });
  const item = await page.locator("tbody th a").first().getAttribute("href");
  const lists = ["verdict", "signoff", "override", "unapproved-merge"].map((kind) => `/records?kind=${kind}`);
  const paths = [
    "/",
    `/?repository=${LONG_NAME}`,
    ...lists,
    "/records?verdict=maybe",
    "/signers",
    `/signers/${LONG_LOGIN}`,
  ];
  const details = [pulls.forced, pulls.tampered, pulls.excused, pulls.pushed].map(pathOf);
  for (const [index, path] of [...paths, "/items", item, ...details].entries()) {
    await page.goto(path);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${width}-${index}.png`, fullPage: true });
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(width);
    expect.soft(await page.locator("body").evaluate(brokenWords), path).toEqual([]);
  }
});

test("a page is dark when the screen is, and never on paper", async () => {
  const page = await opened("/", { colorScheme: "dark" });
  const ink = () => page.locator("h1").evaluate((title) => getComputedStyle(title).color);
  expect(await ink()).toMatch(/^rgb\(2\d\d, /);
  await page.emulateMedia({ media: "print" });
  expect(await ink()).toMatch(/^rgb\(\d\d?, /);
});

test("a pull request's page prints whole, with its ticks and the sign-off's text", async () => {
  const page = await opened(pathOf(pulls.excused), { viewport: { width: 720, height: 1000 } });
  const text = page.locator("details pre", { hasText: EXCUSE });
  expect(await text.isVisible()).toBe(false);
  await page.emulateMedia({ media: "print" });
  if (process.env.SCREENSHOTS) await page.pdf({ path: `${process.env.SCREENSHOTS}/pull.pdf` });
  expect(await text.isVisible()).toBe(true);
  expect(await page.getByRole("button", { name: "Sign out" }).count()).toBe(0);
  // Paper has no backgrounds, and a grid that crosses a page break is drawn over what follows it.
  expect(await page.locator(".ticked").evaluate((box) => getComputedStyle(box).color)).toMatch(
    /^rgb\(\d\d?, /,
  );
  const displays = await page
    .locator("main, main *")
    .evaluateAll((all) =>
      all.filter((each) => each.offsetHeight > 100).map((each) => getComputedStyle(each).display),
    );
  expect(displays).not.toContain("grid");
});
