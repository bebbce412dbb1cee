import { expect, test } from "vitest";
import { replay } from "../../src/records/replay.ts";
import { packs } from "../support/packs.ts";
import { givenWorker, MINUTE } from "./given.ts";
import { APPROVED, shown } from "./published.ts";
import {
  addServiceRepository,
  CHECKLIST,
  openTested,
  POLICY,
  POLICY_PATH,
  SIGNOFF,
  TEMPLATE_PATH,
  template,
} from "./service-repository.ts";

async function givenShared({
  own = "extends: example/rules\n",
  files = {},
  options = {},
  isPrivate = false,
} = {}) {
  const worker = givenWorker();
  const { github } = worker;
  const rules = await github.addRepository("example/rules", {
    files: { [POLICY_PATH]: POLICY, [TEMPLATE_PATH]: template(), ...files },
    ...options,
  });
  const repository = await addServiceRepository(github, { [POLICY_PATH]: own, [TEMPLATE_PATH]: null });
  repository.private = isPrivate;
  const pull = await openTested(repository);
  pull.review("owner", SIGNOFF);
  await worker.settle();
  const exported = () => worker.ledgerOf(pull).export();
  return { worker, rules, repository, pull, exported };
}

const checkOf = (pull) => pull.repository.checkRuns.at(-1);

test("a shared policy and its template approve, and the record replays", async () => {
  const { pull, exported } = await givenShared();
  expect(shown(pull)).toEqual(APPROVED);
  const { breaks, verdicts } = await replay(await exported(), { packs });
  expect(breaks).toEqual([]);
  expect(verdicts.at(-1)).toMatchObject({
    replayed: { verdict: "APPROVED" },
    differences: [],
    unanswered: [],
  });
});

test("a change to the shared policy takes an approval back, and another push there reads nothing", async () => {
  const { worker, rules, pull } = await givenShared();
  const evaluations = () => worker.logged("evaluation.finished").length;
  // A new verdict gets a second look, in case the API lagged.
  await worker.pass(2 * MINUTE);
  const before = evaluations();
  await rules.commit("main", { "README.md": "Our rules." });
  await worker.settle();
  await worker.pass(2 * MINUTE);
  expect([before > 0, evaluations()]).toEqual([true, before]);
  const stricter = `${POLICY}  notes:\n    uses: changed-together\n    with: { when: "config/**", also: NOTES.md }\n`;
  await rules.commit("main", { [POLICY_PATH]: stricter });
  await worker.settle();
  await worker.pass(2 * MINUTE);
  expect(checkOf(pull).conclusion).toBe("failure");
});

test.each([
  [
    "a stricter policy",
    {},
    `${POLICY}  notes:\n    uses: changed-together\n    with: { when: "config/**", also: NOTES.md }\n`,
    "failure",
  ],
  ["the fix of a file that was no policy", { [POLICY_PATH]: "key: value" }, POLICY, "success"],
])(
  "cron makes up a lost push of %s, and otherwise wakes nothing",
  async (_name, files, policy, conclusion) => {
    const { worker, rules, pull } = await givenShared({ files, options: { installed: false } });
    const round = async () => {
      const before = worker.logged("evaluation.finished").length;
      await worker.cron();
      await worker.pass(10 * MINUTE);
      return worker.logged("evaluation.finished").length - before;
    };
    await round();
    await round();
    expect([await round(), checkOf(pull).conclusion === conclusion]).toEqual([0, false]);
    await rules.commit("main", { [POLICY_PATH]: policy });
    expect([await round(), checkOf(pull).conclusion]).toEqual([1, conclusion]);
    // The new verdict comment has moved the pull request, which costs one more look.
    expect([await round(), await round()]).toEqual([1, 0]);
  },
);

test("an item that the shared template gains after the sign-off only warns", async () => {
  const { worker, rules, pull } = await givenShared();
  await rules.commit("main", {
    [TEMPLATE_PATH]: template(`${CHECKLIST}- [ ] The dashboards show the new image.\n`),
  });
  await worker.settle();
  await worker.pass(2 * MINUTE);
  expect(checkOf(pull).conclusion).toBe("success");
  expect(JSON.stringify(checkOf(pull).output)).toContain("dashboards");
});

test("a private policy serves a private repository", async () => {
  expect(shown((await givenShared({ options: { private: true }, isPrivate: true })).pull)).toEqual(APPROVED);
});

test.each([
  [
    "a private policy, for a public repository",
    { options: { private: true } },
    "less public than this repository",
  ],
  ["no such repository", { own: "extends: example/none" }, "does not exist"],
  ["no such file", { own: "extends: example/rules:other.yaml" }, "has no text file"],
  ["another owner", { own: "extends: elsewhere/rules" }, "has another owner"],
  ["a branch", { own: "extends: example/rules@next" }, "read from the default branch"],
  ["a loop", { files: { [POLICY_PATH]: "extends: example/service" } }, "in a loop"],
  [
    "a file that is no policy",
    { own: "extends: example/rules/keys.yaml", files: { "keys.yaml": "key: Rolling back" } },
    "neither a policy",
  ],
  [
    "a slip in the shared policy",
    { own: "extends: example/rules:a.yaml", files: { "a.yaml": "extends: starter\nmod: advise" } },
    "a.yaml:2:1: Unknown field",
  ],
])("%s fails the check and names the cause", async (_name, given, cause) => {
  const { pull, exported } = await givenShared(given);
  expect(checkOf(pull).conclusion).toBe("failure");
  expect(checkOf(pull).output.summary + checkOf(pull).output.text).toContain(cause);
  expect(await exported()).not.toMatch(/append-only-lists|key: Rolling/);
});

test("a pull request cannot make the App read another repository", async () => {
  const worker = givenWorker();
  await worker.github.addRepository("example/rules", {
    files: { [POLICY_PATH]: "mode: shadow # internal plan" },
  });
  const pull = await openTested(await addServiceRepository(worker.github), {
    files: { [POLICY_PATH]: "extends: example/rules" },
  });
  await worker.settle();
  const exported = await worker.ledgerOf(pull).export();
  expect(exported).toContain("is read only after the merge");
  expect(exported).not.toContain("internal plan");
});
