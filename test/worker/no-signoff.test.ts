import { expect, test } from "vitest";
import { givenPull } from "./given.ts";
import { shown, UNSIGNED } from "./published.ts";
import { SIGNOFF } from "./service-repository.ts";

test("an approval whose delivery has a null body is no sign-off", async () => {
  const { worker, pull } = await givenPull();
  const review = pull.review("owner", "");
  review.body = null;
  review.announce("created", "owner");
  review.body = "";
  await worker.settle();
  expect(shown(pull)).toEqual(UNSIGNED);
});

test("a deleted account's checklist is no sign-off", async () => {
  const { worker, pull } = await givenPull();
  pull.review(null, SIGNOFF);
  await worker.settle();
  expect(shown(pull)).toEqual(UNSIGNED);
});

test("our own hint quotes the opener, and is no sign-off even when an owner pastes it", async () => {
  const hinted = await givenPull();
  hinted.pull.comment("owner", SIGNOFF.slice(SIGNOFF.indexOf("- [x]")));
  await hinted.worker.settle();
  const [{ body: hint }] = hinted.pull.botComments();
  expect(hint).toContain("I have reviewed this change");

  const { worker, pull } = await givenPull();
  pull.comment("owner", hint);
  await worker.settle();
  expect(shown(pull)).toEqual(UNSIGNED);
});
