import { D1Archive } from "../../src/records/d1-archive.ts";
import type { MemoryArchive } from "../records/memory.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { InProcess } from "../worker/in-process.ts";
import { CHECKLIST, config, HALF_TICKED, runTests, SIGNOFF, template } from "../worker/service-repository.ts";

export const SERVICE = "example/service";
export const LONG_NAME = "an-organization-with-a-long-name/inference_benchmarks.continuous-results";
export const LONG_LOGIN = "a-reviewer-whose-login-is-rather-long";
export const REASON = "The runner is out of disk space.\nI ran the tests by hand.";
export const EXCUSE = "N/A, the service keeps no data.";

const FILES = {
  ".github/signoff.yaml": `checklists:
  review:
    template: docs/REVIEW.md
    opener: I have reviewed this change
    items:
      green: { match: test workflow }
checks:
  template: {}
  codeowner: {}
  freshness: {}
  tests:
    uses: workflow-run
    title: Unit tests
    number: 2
    verifies: green
    with: { workflow: test.yml, commit: any }
`,
  ".github/CODEOWNERS": `* @owner @${LONG_LOGIN}\n`,
  "docs/REVIEW.md": template(CHECKLIST),
  ...config("api:1"),
};
const ROLES = { owner: "write", [LONG_LOGIN]: "write", writer: "write", maintainer: "maintain" } as const;

/** Two repositories with all that an auditor asks about, as the Worker records it. */
export async function recordStory(db: D1Database) {
  const worker = new InProcess();
  const service = await worker.github.addRepository(SERVICE, { files: FILES, roles: ROLES });
  const other = await worker.github.addRepository(LONG_NAME, { files: FILES, roles: ROLES });
  let version = 1;
  async function after<Result>(minutes: number, act: () => Result) {
    await worker.pass(minutes * 60_000);
    const result = await act();
    await worker.settle();
    return result;
  }
  const open = (repository: Repository, title: string, conclusion: "success" | "failure" = "success") =>
    after(60, async () => {
      const pull = await repository.open({ author: "author", title, files: config(`api:${++version}`) });
      runTests(pull, conclusion);
      return pull;
    });

  const overridden = await open(service, "Raise the memory limit", "failure");
  await after(10, () => overridden.review("owner", SIGNOFF));
  for (let run = 0; run < 4; run++) await after(5, () => runTests(overridden, "failure"));
  const override = await after(5, () => overridden.comment("maintainer", "/signoff override tests Urgent"));
  await after(5, () => override.edit("maintainer", `/signoff override tests ${REASON}`));
  await after(5, () => overridden.merge("maintainer"));

  const excused = await open(service, "Add a health check");
  await after(20, () => excused.review("owner", `${HALF_TICKED}  ${EXCUSE}\n`));

  const pushed = await open(service, "Change the image after the approval");
  await after(30, () => pushed.review("owner", SIGNOFF));
  await after(1, async () => {
    await pushed.push(config("api:unreviewed"));
    await pushed.merge("writer");
  });

  const dismissed = await open(service, "Retire the old queue");
  await after(1, () => dismissed.review(LONG_LOGIN, SIGNOFF).dismiss("writer"));

  const hurried = await open(service, "Merge straight after the sign-off");
  await after(1, () => {
    hurried.review(LONG_LOGIN, SIGNOFF);
    return hurried.merge("maintainer");
  });

  const tampered = await open(service, "Split the configuration");
  const signoff = await after(40, () => tampered.comment("owner", `${HALF_TICKED}  Not looked at yet.\n`));
  await after(5, () => signoff.edit("writer", SIGNOFF));
  await after(5, () => signoff.delete("maintainer"));
  const withdrawn = await after(5, () =>
    tampered.comment("maintainer", "/signoff override all Needed today"),
  );
  await after(5, () => withdrawn.delete("writer"));
  await after(5, () => tampered.close("author"));
  await after(5, () => tampered.reopen("writer"));

  await worker.pass(3 * 86_400_000);
  const forced = await open(other, "Update the disaggregated multi-node configuration", "failure");
  await after(15, () => forced.review(LONG_LOGIN, SIGNOFF));
  await after(5, () => forced.merge("maintainer"));

  await copyAll(worker.archive, db);
  const pulls = { overridden, excused, pushed, dismissed, hurried, tampered, forced };
  return { now: worker.now(), pulls, worker };
}

/** In two calls, which is quicker than the objects' many. */
export async function copyAll({ blobs, records }: MemoryArchive, db: D1Database) {
  const archive = new D1Archive(db);
  await archive.addBlobs(blobs);
  await archive.addRecords([...records.values()]);
}

export const pathOf = ({ repository, number }) => `/pulls/${repository.name}/${number}`;
