import { expect, onTestFinished } from "vitest";
import type { PullOptions } from "../stand-in/world/pull.ts";
import { InProcess } from "./in-process.ts";
import { APPROVED, shown } from "./published.ts";
import { addServiceRepository, openTested, SIGNOFF } from "./service-repository.ts";

type Files = Record<string, string | null>;

export const MINUTE = 60_000;

export function givenWorker(start?: number) {
  const worker = new InProcess(start);
  onTestFinished(() => expect(worker.github.unknownRoutes).toEqual([]));
  return worker;
}

export async function givenRepository(files: Files = {}, installed = true) {
  const worker = givenWorker();
  const { github } = worker;
  return { worker, github, repository: await addServiceRepository(github, files, installed) };
}

/** An evaluated pull request that lacks only its sign-off. */
export async function givenPull(files: Files = {}, options: Partial<PullOptions> = {}) {
  const given = await givenRepository(files);
  const pull = await openTested(given.repository, options);
  await given.worker.settle();
  return { ...given, pull };
}

export async function givenApproved(files: Files = {}, options: Partial<PullOptions> = {}) {
  const given = await givenPull(files, options);
  const signoff = given.pull.review("owner", SIGNOFF);
  await given.worker.settle();
  expect(shown(given.pull)).toEqual(APPROVED);
  return { ...given, signoff };
}

/** Does something once, just before the next call to GitHub that `matches`. */
export function beforeCall(worker: InProcess, matches: RegExp, act: () => unknown) {
  worker.onCall = (_object, url, init) => {
    if (!matches.test(`${init?.method} ${url} ${init?.body}`)) return;
    worker.onCall = undefined;
    return act();
  };
}
