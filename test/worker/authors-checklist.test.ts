import { expect, test } from "vitest";
import { givenWorker } from "./given.ts";
import { APPROVED, PENDING, REJECTED, shown, UNSIGNED, verdictText } from "./published.ts";

const TEMPLATE = `## Checklist

- [ ] I added a test

## For the reviewer

- [ ] I tried it myself
`;
const POLICY = `checklists:
  pull-request:
    template: .github/pull_request_template.md
    filled-by: author
    items: { tests: { match: added a test } }
    sections: { reviewer: { under: For the reviewer, tick: all, ticked-by: reviewer } }
checks:
  codeowner: {}
  tests: { uses: changed-together, verifies: tests, only-if-ticked: true, with: { when: "**", also: test/** } }
`;

test("the author ticks, an owner approves, and each push and edit is judged again", async () => {
  const worker = givenWorker();
  const repository = await worker.github.addRepository("example/app", {
    files: {
      ".github/signoff.yaml": POLICY,
      ".github/pull_request_template.md": TEMPLATE,
      ".github/CODEOWNERS": "* @owner\n",
    },
    roles: { owner: "write", author: "write" },
  });
  const pull = await repository.open({ author: "author", body: TEMPLATE, files: { "src/app.js": "new\n" } });
  const after = async (act: () => unknown) => {
    await act();
    await worker.settle();
    return shown(pull);
  };
  const click = (by: string, from: string, to: string) => () =>
    pull.editBody(by, pull.body.replace(from, to));
  expect(await after(() => {})).toEqual(UNSIGNED);

  expect(await after(click("author", "[ ] I added", "[x] I added"))).toEqual(PENDING);
  expect(verdictText(pull)).toContain("> ☑ I added a test (ticked by `author`)");
  expect(await after(() => pull.review("owner", ""))).toEqual(REJECTED);

  expect(await after(() => pull.push({ "test/app.test.js": "check();\n" }))).toEqual(PENDING);
  expect(verdictText(pull)).toContain("The approval by `owner` no longer counts");
  expect(verdictText(pull)).not.toContain("☑");

  const approval = pull.review("owner", "");
  expect(await after(click("author", "[ ] I tried", "[x] I tried"))).toEqual(PENDING);
  expect(verdictText(pull)).toContain("but `author` ticked it");
  click("owner", "[x] I tried", "[ ] I tried")();
  expect(await after(click("owner", "[ ] I tried", "[x] I tried"))).toEqual(APPROVED);

  expect(await after(() => pull.editBody("notes[bot]", `${pull.body}\n## Summary\n\nIt is new.`))).toEqual(
    APPROVED,
  );
  expect(await after(() => approval.dismiss("author"))).toEqual(PENDING);
});
