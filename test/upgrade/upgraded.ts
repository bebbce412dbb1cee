import { readFileSync } from "node:fs";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { openD1 } from "../records/local-d1.ts";
import { Post } from "../stand-in/world/post.ts";
import { InProcess } from "../worker/in-process.ts";
import { playStory } from "./story.ts";

// Release 0.1.0 wrote the files in 0.1.0/ as it served the story. Never write them anew.
export const stored = (name: string) => readFileSync(new URL(`0.1.0/${name}`, import.meta.url), "utf8");

function storedLines(name: string) {
  const withBytes = (_, value) =>
    value?.$bytes ? new Uint8Array(Buffer.from(value.$bytes, "base64")) : value;
  return stored(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line, withBytes));
}

/** Every record that 0.1.0 made, whether or not it had reached D1. */
export const OLD_RECORDS = storedLines("objects.jsonl")
  .filter(({ key }) => key?.startsWith("audit:record:"))
  .map(({ value: { digest, entry } }) => ({ digest, entry }));

/** Today's Worker, just deployed over the database and the objects that 0.1.0 left. */
export async function upgraded() {
  const migrations = ["0001_records.sql", "0002_summaries.sql"];
  const { db, close } = await openD1({ dump: stored("database.sql"), migrations });
  const worker = new InProcess();
  worker.services.archive = new D1Archive(db);
  const { github } = worker;
  const story = await playStory({
    github,
    setClock: (time) => worker.pass(time - worker.now()),
    react: () => github.outbox.splice(0),
  });

  const { repository } = story;
  for (const { checkRun, pr, comment } of storedLines("published.jsonl")) {
    if (checkRun) repository.checkRuns.push(checkRun);
    const pull = repository.pulls.get(pr);
    pull?.posts.push(Object.assign(new Post(pull, "comment", comment.author, comment.body), comment));
  }

  // An object exists once it has been called.
  await worker.services.objects.signal({ kind: "removed", installationId: github.installationId, cause: "" });
  for (const pull of repository.pulls.values()) worker.objectOf(pull);
  for (const object of worker.objects.values()) {
    object.storage.values.clear();
    object.restart();
  }
  for (const { object: name, key, value, alarm } of storedLines("objects.jsonl")) {
    const object = worker.objects.get(name);
    if (key) object.storage.put(key, value);
    else object.alarmAt = alarm;
  }
  return { ...story, worker, db, close };
}
