import { expect, test } from "vitest";
import { MAX_COMMANDS_PER_MINUTE } from "../../src/worker/pull/commands.ts";
import { givenApproved, givenPull, MINUTE } from "./given.ts";
import { APPROVED, checkOn, shown, verdictText } from "./published.ts";
import { CHECKLIST, config, HALF_TICKED } from "./service-repository.ts";

test.each([
  ["writer", "/signoff help", ["+1"], "/signoff override"],
  ["author", "/signoff draft", ["+1"], CHECKLIST.trim()],
  ["writer", "/signoff", ["+1"], "/signoff override"],
  ["writer", "/signoff aprove", ["confused"], "There is no command `aprove`."],
  ["writer", "/signoff recheck", ["+1"], null],
  ["writer", "/signoff confirm", ["-1"], null],
  ["stranger", "/signoff draft", ["-1"], null],
  ["writer", "> /signoff help", [], null],
  ["other-app[bot]", "/signoff help", [], null],
])("%s writes %j and gets %j", async (login, text, reactions, reply) => {
  const { worker, pull } = await givenPull();
  const command = pull.comment(login, text);
  await worker.settle();
  expect(command.reactions).toEqual(reactions);
  const replies = pull.botComments().filter((post) => post !== command);
  expect(replies.map(({ body }) => body)).toEqual(reply ? [expect.stringContaining(reply)] : []);
});

test("a command is answered once, through a timeout, a restart and later events", async () => {
  const { worker, github, pull } = await givenPull();
  let faults = 1;
  github.fault = ({ writes, path }) =>
    writes && path.endsWith("comments") && faults-- > 0 ? "timeout-after-write" : undefined;
  pull.comment("writer", "/signoff help");
  await worker.settle();
  worker.objectOf(pull).restart();
  pull.label("ready");
  await worker.settle();
  expect(pull.botComments()).toHaveLength(1);
  expect(github.calls.filter(({ path }) => path.endsWith("reactions"))).toHaveLength(1);
});

test("a flood from one person is refused, and does not use up anyone else's share", async () => {
  const { worker, pull } = await givenPull();
  const flood = Array.from({ length: MAX_COMMANDS_PER_MINUTE + 3 }, () =>
    pull.comment("author", "/signoff recheck"),
  );
  const other = pull.comment("writer", "/signoff recheck");
  await worker.settle();
  expect(flood.map(({ reactions }) => reactions.join())).toEqual([
    "+1",
    "+1",
    "+1",
    "+1",
    "+1",
    "confused",
    "",
    "",
  ]);
  expect(other.reactions).toEqual(["+1"]);
  expect(pull.botComments().map(({ body }) => body)).toEqual([
    expect.stringContaining("5 commands a minute"),
  ]);

  await worker.pass(MINUTE);
  const later = pull.comment("author", "/signoff recheck");
  await worker.settle();
  expect(later.reactions).toEqual(["+1"]);
});

test("a maintainer's override is shown, recorded, and void once the change differs", async () => {
  const { worker, pull } = await givenPull();
  pull.review("owner", HALF_TICKED);
  const refused = pull.comment("writer", "/signoff override template Looks fine");
  await worker.settle();
  expect([checkOn(pull), refused.reactions]).toEqual(["failure", ["-1"]]);

  const accepted = pull.comment("maintainer", "/signoff override template Nothing to migrate");
  await worker.settle();
  expect([shown(pull), accepted.reactions]).toEqual([APPROVED, ["+1"]]);
  expect(verdictText(pull)).toContain("Nothing to migrate");
  const overrides = [...worker.archive.records.values()].filter(({ entry }) => entry.kind === "override");
  expect(overrides).toMatchObject([{ entry: { by: "maintainer", check: "template" } }]);

  await pull.push(config("api:3"));
  await worker.settle();
  expect(checkOn(pull)).toBe("failure");
});

test("overriding all needs no sign-off", async () => {
  const { worker, pull } = await givenPull();
  pull.comment("maintainer", "/signoff override all Urgent revert");
  await worker.settle();
  expect(shown(pull)).toEqual(APPROVED);
});

test("the re-run button evaluates again and shows a new run", async () => {
  const { worker, repository, pull } = await givenApproved();
  const before = repository.checkRun(pull.head);
  repository.rerequest(before, "writer");
  await worker.settle();
  expect(repository.checkRun(pull.head).id).not.toBe(before.id);
  expect(shown(pull)).toEqual(APPROVED);
});
