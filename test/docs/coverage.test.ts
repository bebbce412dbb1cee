import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checklistSchema } from "../../src/core/checklist-schema.ts";
import { checkEntrySchema, policySchema } from "../../src/core/policy-schema.ts";
import { CHECKS, loadPolicy } from "../support/all-packs.ts";
import { PAGES } from "./pages.ts";

const pageAt = (path: string) => PAGES.find((page) => page.path === path);

test("each check has a section", () => {
  const ids = [...CHECKS.keys(), ...loadPolicy("extends: inferencex").checks.map(({ id }) => id)];
  const headings = PAGES.flatMap((page) => page.headings).join("\n");
  expect(ids.filter((id) => !headings.includes(`\`${id}\``))).toEqual([]);
});

test("each field of a policy is explained", () => {
  const fields = [policySchema, checklistSchema, checkEntrySchema].flatMap(({ shape }) => Object.keys(shape));
  expect(fields.filter((field) => !pageAt("docs/policy.md").text.includes(`\`${field}\``))).toEqual([]);
});

function namesIn(folder: string, pattern: RegExp) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.tsx?$/.test(name),
  );
  const texts = files.map((name) => readFileSync(join(folder, name), "utf8"));
  return [...new Set(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, name]) => name)))];
}

test.each([
  ["flag of the command", "src/cli", /(?:[oO]ption\(|OPTION = \[)\s*"(--[a-z-]+)/g],
  ["log event", "src", /(?:[lL]og\(\s*|event: )"([a-z]+\.[a-z]+)"/g],
  ["variable of the Worker", "src", /^\s+((?:GITHUB|PUBLIC)_[A-Z_]+)\?: string/gm],
])("each %s is explained", (_, folder, pattern) => {
  const names = namesIn(folder, pattern);
  expect(names.length).toBeGreaterThan(5);
  const isExplained = (name: string) => PAGES.some(({ text }) => new RegExp(`[\` ]${name}[\` ]`).test(text));
  expect(names.filter((name) => !isExplained(name))).toEqual([]);
});

test("the README leads to every page", () => {
  const reached = new Set(["README.md"]);
  for (const path of reached)
    for (const { url } of pageAt(path)?.links ?? []) reached.add(join(dirname(path), url.split("#")[0]));
  expect(PAGES.map(({ path }) => path).filter((path) => !reached.has(path))).toEqual([]);
});

test("each link within the project leads somewhere", () => {
  const anchorOf = (heading: string) =>
    heading
      .replace(/^#+ /, "")
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap(({ path, links }) =>
    links.filter(({ url }) => {
      if (/^\w+:/.test(url)) return false;
      const [file, anchor] = url.split("#");
      const target = file ? join(dirname(path), file) : path;
      return anchor ? !pageAt(target)?.headings.map(anchorOf).includes(anchor) : !existsSync(target);
    }),
  );
  expect(broken).toEqual([]);
});
