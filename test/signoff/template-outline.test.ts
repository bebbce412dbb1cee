import { expect, test } from "vitest";
import { templateIn } from "../../src/signoff/read-template.ts";
import { outlineTemplate } from "../../src/signoff/template-outline.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { policy, templateFile } from "./sample-checklist.ts";

test("ties items to checks, and names policy items that pick none or several", () => {
  const text = policy({ checks: "{ codeowner: { verifies: load } }" })
    .replace("match: unit suite", "match: has passed")
    .replace("match: schema migration", "match: backup");
  const { checklists, checks } = loadPolicy(text);
  const template = templateIn({ path: "RELEASE.md", commit: "", text: templateFile() }, checklists.release);
  const { items, unmatched, ambiguous } = outlineTemplate(template, checklists.release, checks);
  expect(items[1]).toMatchObject({ line: 10, checks: [{ id: "codeowner" }] });
  expect({ unmatched, ambiguous }).toEqual({ unmatched: ["migration"], ambiguous: ["unit"] });
});
