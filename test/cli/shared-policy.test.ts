import { expect, test } from "vitest";
import { signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

test("a clone takes a shared policy and its template from --upstream", () => {
  const rules = temporaryRepository({
    "service.yaml": "checklists:\n  review: { template: REVIEW.md }\nchecks:\n  codeowner: {}\n",
    "REVIEW.md": "- [ ] The change can be rolled back.\n",
  });
  const {
    directory: cwd,
    git,
    commit,
  } = temporaryRepository({
    ".github/signoff.yaml": "extends: example/rules:service.yaml\n",
    CODEOWNERS: "* @lead\n",
  });
  git("checkout", "-b", "topic");
  commit({ "app.js": "new\n" });
  const upstream = ["--upstream", `example/rules=${rules.directory}`];
  const check = "check --repo . --base main --head topic --signoff - --signer lead".split(" ");
  const input = "- [x] The change can be rolled back.\n";

  expect(signoff([...check, ...upstream], { cwd, input }).stdout).toMatch(/^APPROVED/);
  expect(signoff(["validate", ...upstream], { cwd }).stdout).toContain("The change can be rolled back.");
  expect(signoff(check, { cwd, input })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--upstream example/rules=DIR"),
  });
});
