import { readFile } from "node:fs/promises";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { replay } from "../../src/records/replay.ts";
import { everyRoute } from "../dashboard/routes.ts";
import { type Deployment, deployLocally } from "../demo/local-deployment.ts";
import { type Played, playStories, STORIES_START } from "../demo/play-stories.ts";
import { PEOPLE } from "../sample/files.ts";
import { SAMPLE_NAME } from "../sample/sample.ts";
import { STORIES } from "../sample/stories.ts";
import { packs } from "../support/packs.ts";
import { launchChromium } from "./chromium.ts";

let deployment: Deployment;
let browser: Browser;
/** Rejected for a deprecated scenario, and merged all the same. */
let deprecated: Played;

beforeAll(async () => {
  browser = await launchChromium();
  deployment = await deployLocally({ at: STORIES_START, signIn: true });
  for await (const played of playStories(
    deployment,
    STORIES.filter(({ merged }) => merged),
  ))
    if (played.step.blocking?.includes("deprecations")) deprecated = played;
});

afterAll(() => Promise.all([browser?.close(), deployment?.close()]));

/** A browser of its own. Anything that the content security policy refuses fails the test. */
async function visitor(options = {}) {
  const context = await browser.newContext({ baseURL: deployment.url, ...options });
  const page = await context.newPage();
  const refused: string[] = [];
  page.on("console", (line) => line.text().includes("Content Security Policy") && refused.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(refused).toEqual([]);
  });
  return page;
}

async function signedIn(login: string, path = "/", options = {}) {
  const page = await visitor(options);
  deployment.github.browserUser = login;
  await page.goto(path);
  await page.getByRole("link", { name: "Sign in with GitHub" }).click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  return page;
}

async function downloaded(page: Page, name: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name }).click(),
  ]);
  return readFile(await download.path(), "utf8");
}

const pullPage = () => `/pulls/${SAMPLE_NAME}/${deprecated.pull.number}`;

test("a maintainer signs in, filters, opens a pull request and exports it", async () => {
  const page = await signedIn(PEOPLE.maintainer);
  expect(await page.locator("section", { hasText: "Merged without approval" }).innerText()).toContain(
    deprecated.pull.title,
  );

  await page.getByRole("link", { name: "Records", exact: true }).click();
  await page.getByLabel("Verdict").selectOption("REJECTED");
  await page.getByLabel("Signer").fill(PEOPLE.owner);
  await page.getByRole("button", { name: "Filter" }).click();
  await page.waitForURL(/verdict=REJECTED/);
  expect(await page.locator("tbody tr").allInnerTexts()).toEqual([expect.stringContaining("Deprecations")]);
  expect((await downloaded(page, "Export CSV")).trim().split("\n")).toEqual([
    expect.stringContaining("verdict"),
    expect.stringContaining(deprecated.pull.title),
  ]);

  await page.getByRole("link", { name: deprecated.pull.title }).click();
  expect(await page.getByRole("row", { name: "deprecated model" }).innerText()).toContain("2026-08-01");
  const digest = /--digest (?<digest>\w+)/.exec(await page.locator("main").innerText())?.groups?.digest;
  const exported = await downloaded(page, "Export for replay");
  const { breaks, verdicts, coverage } = await replay(exported, { packs, digest });
  expect(coverage).toMatchObject({ after: [] });
  expect(deprecated.body).toContain(verdicts.at(-1).record.digest);
  expect(breaks).toEqual([]);
  expect(verdicts.at(-1)).toMatchObject({ replayed: { verdict: "REJECTED" }, differences: [] });

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("link", { name: "Sign in with GitHub" }).waitFor();
  expect((await page.goto(pullPage()))?.status()).toBe(401);
});

test("the link in a verdict comment leads through the sign-in to its record", async () => {
  const link = /\((?<url>[^()]+\/pulls\/[^()]+)\)/.exec(deprecated.body)?.groups?.url;
  const page = await signedIn(PEOPLE.owner, link ?? "no link");
  expect(await page.locator("h1").innerText()).toBe(deprecated.pull.title);
});

test.each([
  ["a person without access", () => signedIn(PEOPLE.outsider)],
  ["a visitor who has not signed in", () => visitor()],
])("%s gets nothing from any route", async (_, open) => {
  const [stranger, maintainer] = [await open(), await signedIn(PEOPLE.maintainer)];
  const { items } = await (await maintainer.request.get("/api/items")).json();
  const secret = /Otter|sample-(owner|author|maintainer)|[0-9a-f]{40}|deprecated model/;
  for (const path of everyRoute({ pull: pullPage(), signer: PEOPLE.owner, item: items[0].id })) {
    expect(await (await maintainer.request.get(path)).text(), path).toMatch(secret);
    const text = await (await stranger.request.get(path)).text();
    // A signer's page repeats the login in its address.
    expect(path.includes(PEOPLE.owner) ? text.replaceAll(PEOPLE.owner, "") : text, path).not.toMatch(secret);
  }
});

test("the list is filtered and a record opened by keyboard alone", async () => {
  const page = await signedIn(PEOPLE.maintainer, "/records");
  const focused = () => page.locator(":focus");
  async function tabTo(selector: string) {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if ((await focused().and(page.locator(selector)).count()) > 0) return;
    }
    throw new Error(`Tab never reaches ${selector}.`);
  }

  await page.keyboard.press("Tab");
  expect(await focused().innerText()).toBe("Skip to the content");
  await page.keyboard.press("Enter");
  await tabTo("[name=check]");
  await page.keyboard.type("Deprecations\n");
  await page.waitForURL(/check=Deprecations/);
  await tabTo("tbody a");
  expect(await focused().evaluate((link) => getComputedStyle(link).outlineStyle)).toBe("solid");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: deprecated.pull.title }).waitFor();
});

test("the charts count each rejected sign-off of the demo once", async () => {
  const page = await signedIn(PEOPLE.maintainer, "/?days=7");
  await page.locator(".bars").getByRole("link", { name: "Deprecations" }).click();
  expect(await page.locator(".total").innerText()).toMatch(/^1 verdict,/);
});
