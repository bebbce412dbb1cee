import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";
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

test("the policy that `init` writes does the same, with no edit", async () => {
  const template = `## Type of change (choose one)

- [ ] Fix
- [ ] Feature

## Checklist

- [ ] Fixes #xxx
- [ ] I added tests
- [ ] I updated the changelog
`;
  const files = {
    ".github/pull_request_template.md": template,
    ".github/CODEOWNERS": "* @owner\n",
    "CHANGELOG.md": "# Changes\n",
    "src/app.js": "old\n",
    "test/app.test.js": "old();\n",
  };
  const { directory } = temporaryRepository(files);
  expect(signoff(["init"], { cwd: directory }).status).toBe(0);
  const worker = givenWorker();
  const repository = await worker.github.addRepository("example/app", {
    files: { ...files, ".github/signoff.yaml": readFileSync(`${directory}/.github/signoff.yaml`, "utf8") },
    roles: { owner: "write" },
  });
  const body = template.replace("[ ] Fix\n", "[x] Fix\n").replace("[ ] I added", "[x] I added");
  const pull = await repository.open({ author: "author", body, files: { "src/app.js": "new\n" } });
  pull.review("owner", "Looks good.");
  await worker.settle();
  expect(shown(pull)).toEqual(REJECTED);
  expect(verdictText(pull)).toContain("> ☑ I added tests");

  await pull.push({ "test/app.test.js": "old();\nadded();\n" });
  await worker.settle();
  expect(shown(pull)).toEqual(PENDING);
  pull.review("owner", "");
  await worker.settle();
  expect(shown(pull)).toEqual(APPROVED);

  pull.editBody("author", body.replace("[ ] Fixes", "[x] Fixes"));
  await worker.settle();
  expect(shown(pull)).toEqual(REJECTED);
  expect(verdictText(pull)).toContain("placeholder `#xxx` is not filled in");
});
