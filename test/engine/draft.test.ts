import { expect, test } from "vitest";
import { draftSignoff } from "../../src/engine/draft.ts";
import { evaluateRelease, ITEMS, policy, REPOSITORY } from "../signoff/sample-checklist.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { packs } from "../support/packs.ts";
import { scenarioEvidence } from "../support/scenario.ts";

const RUN = "https://github.com/example/bench/actions/runs/12";
const loaded = loadPolicy(policy({ checks: "{ codeowner: { verifies: load } }" }));
const outcome = {
  applicable: true,
  summary: "The load test is green, since no job failed.",
  findings: [],
  url: RUN,
};
const withPassingCheck = {
  ...loaded,
  checks: loaded.checks.map((each) => ({
    ...each,
    check: { ...each.check, meta: { id: each.id, title: each.id }, run: async () => outcome },
  })),
};
const draft = (files = {}) =>
  draftSignoff(scenarioEvidence({ ...REPOSITORY, rules: files }), {
    packs,
    policy: withPassingCheck,
    signer: "owner",
  });

test("writes what was verified under its item, and ticks nothing", async () => {
  const text = await draft();
  expect(text).toContain(`- [ ] ${ITEMS[1]}\n  - signoff-bot found: verified. ${outcome.summary} ${RUN}\n`);
  expect(text.match(/\[ \]/g)).toHaveLength(7);
  expect(text).toMatch(/Signed: `owner`\n$/);
});

test("is approved once ticked", async () => {
  const body = (await draft()).replaceAll("[ ]", "[x]");
  expect((await evaluateRelease({ posts: [{ body }] })).verdict).toBe("APPROVED");
});

test("gives no reason for a box that stays empty", async () => {
  const body = (await draft()).replaceAll("[ ]", "[x]").replace(`[x] ${ITEMS[1]}`, `[ ] ${ITEMS[1]}`);
  const { checks } = await evaluateRelease({ posts: [{ body }] });
  expect(checks.find(({ id }) => id === "template")?.summary).toMatch(/^Item 2 .* no reason is given/);
});

test("empties a template's ticked boxes, and adds an opener that it lacks", async () => {
  expect(await draft({ "RELEASE.md": "## Form\n* [x] Backups exist" })).toBe(
    "As the release owner\n\n* [ ] Backups exist\n",
  );
});

test("says why there is nothing to draft", async () => {
  await expect(draft({ "RELEASE.md": null })).rejects.toThrow("no template at `RELEASE.md`");
});
