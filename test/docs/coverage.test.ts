import { existsSync } from "node:fs";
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
