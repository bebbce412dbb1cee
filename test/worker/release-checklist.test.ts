import { expect, test } from "vitest";
import releaseTemplate from "../../checklists/starter-release.md";
import { givenWorker } from "./given.ts";
import { APPROVED, PENDING, REJECTED, shown, verdictText } from "./published.ts";

const POLICY = `checklists:
  release:
    template: RELEASE.md
    opener: I sign off on this release
    paths: VERSION
    approving-review: true
    unticked: fail
    signers:
      qa: { members: "@example/qa" }
      security: { members: "@example/security" }
`;

const signoffBy = (login: string) =>
  releaseTemplate
    .split(/^```.*\n/m)[1]
    .replaceAll("[ ]", "[x]")
    .replace("YOUR_LOGIN", login);

test("a release is approved only once QA and security have both signed in full", async () => {
  const worker = givenWorker();
  const repository = await worker.github.addRepository("example/app", {
    files: { ".github/signoff.yaml": POLICY, "RELEASE.md": releaseTemplate, VERSION: "1.0\n" },
    roles: { quinn: "write", quentin: "write", sam: "write" },
  });
  worker.github.teams.set("example/qa", ["quinn", "quentin"]).set("example/security", ["sam"]);
  const pull = await repository.open({ author: "author", files: { VERSION: "1.1\n" } });

  for (const login of ["quinn", "quentin"]) pull.review(login, signoffBy(login));
  await worker.settle();
  expect(shown(pull)).toEqual(PENDING);
  expect(verdictText(pull)).toContain("security");

  const review = pull.review("sam", signoffBy("sam").replace("[x] No known", "[ ] No known"));
  await worker.settle();
  expect(shown(pull)).toEqual(REJECTED);
  expect(verdictText(pull)).toContain("No known vulnerability");

  review.edit("sam", signoffBy("sam"));
  await worker.settle();
  expect(shown(pull)).toEqual(APPROVED);
});
