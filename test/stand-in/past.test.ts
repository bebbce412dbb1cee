import { expect, test } from "vitest";
import { connected } from "./connected.ts";

test("each kind of read is behind by its own time", async () => {
  const { clock, github, repository, read } = await connected({ roles: { bo: "write" } });
  const pull = await repository.open({ author: "ada", files: { a: "1" } });
  const run = repository.addRun({ workflow: "test.yml", commit: pull.head, completed: false });
  const first = pull.head;
  github.lag = { pull: 20_000, posts: 40_000, runs: 60_000, people: 80_000 };
  await pull.push({ a: "2" });
  pull.comment("bo", "Hello");
  run.complete();
  repository.roles.delete("bo");
  github.noteState();

  const shown = [];
  for (let step = 0; step < 5; step++) {
    const { evidence } = read(pull);
    shown.push([
      (await evidence.pull()).head !== first,
      (await evidence.posts()).length > 1,
      (await evidence.run(String(run.id))).completed,
      (await evidence.role("bo")) === "read",
    ]);
    clock.now += step === 0 ? 30_000 : 20_000;
  }
  expect(shown.map((row) => row.filter(Boolean).length)).toEqual([0, 1, 2, 3, 4]);
});

test("our own write is not listed at once", async () => {
  const { clock, github, repository, client, read } = await connected();
  const pull = await repository.open({ author: "ada", files: { a: "1" } });
  github.lag = 20_000;
  await client.send(`POST /repos/${repository.name}/check-runs`, { name: "signoff", head_sha: pull.head });
  expect((await read(pull).published()).checkRuns).toEqual([]);
  clock.now += 30_000;
  expect((await read(pull).published()).checkRuns).toHaveLength(1);
});
