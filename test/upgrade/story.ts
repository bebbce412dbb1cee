// What people did on GitHub while release 0.1.0 wrote the files in 0.1.0/. Those files hold the ids, times and
// commits that come from these steps, so do not change them: a later release gets a story and a folder of its own.
import type { StandIn } from "../stand-in/stand-in.ts";

const START = Date.parse("2026-08-10T09:00:00Z");
const STEP_MS = 600_000;
const IDS_PER_STEP = 1000;

const CHECKLIST = `I have reviewed this change and confirm:

- [ ] The test workflow is green.
- [ ] Rolling back needs no migration.
`;

const FILES = {
  ".github/signoff.yaml": `required:
  paths: ["config/**"]
checklists:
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
    verifies: green
    with: { workflow: test.yml, commit: any }
`,
  ".github/CODEOWNERS": "/config/ @owner\n",
  "docs/REVIEW.md": `# Review\n\n## Template\n\n\`\`\`\n${CHECKLIST}\`\`\`\n`,
  "config/service.yaml": "replicas: 2\n",
};

export const SIGNOFF = CHECKLIST.replaceAll("[ ]", "[x]");
const HALF_TICKED = CHECKLIST.replace("[ ]", "[x]");

export interface Stage {
  github: StandIn;
  setClock(time: number): unknown;
  /** Lets the Worker act. With `d1-down` it can copy nothing, and with `no-alarm` it only takes the deliveries. */
  react(trouble?: "d1-down" | "no-alarm"): unknown;
}

export async function playStory({ github, setClock, react }: Stage) {
  let steps = 0;
  let lastId = 0;
  // What the Worker does between two steps then changes no id or time of a later one.
  github.nextId = () => ++lastId;
  async function step<Result>(act: () => Result, trouble?: Parameters<Stage["react"]>[0]) {
    await setClock(START + ++steps * STEP_MS);
    lastId = steps * IDS_PER_STEP;
    const result = await act();
    await react(trouble);
    return result;
  }

  const roles = { owner: "write", maintainer: "maintain" } as const;
  const repository = await step(() => github.addRepository("example/service", { files: FILES, roles }));
  const runTests = ({ head }, conclusion) =>
    repository.addRun({ workflow: "test.yml", commit: head, jobs: [{ name: "unit", conclusion }] });
  const open = (title: string, conclusion = "success") =>
    step(async () => {
      const files = { [`config/part-${steps}.yaml`]: "replicas: 1\n" };
      const pull = await repository.open({ author: "author", title, files });
      runTests(pull, conclusion);
      return pull;
    });

  const merged = await open("Approved and merged");
  await step(() => merged.review("owner", SIGNOFF));
  await step(() => merged.merge("maintainer"));

  const forced = await open("Merged while rejected", "failure");
  await step(() => forced.review("owner", SIGNOFF));
  await step(() => forced.merge("maintainer"));

  const closed = await open("Closed");
  await step(() => closed.close());

  const rejected = await open("Rejected twice for one sign-off", "failure");
  await step(() => rejected.review("owner", SIGNOFF));
  await step(() => runTests(rejected, "failure"));

  const approved = await open("Approved");
  const approval = await step(() => approved.review("owner", SIGNOFF));

  const overridden = await open("Overridden", "failure");
  await step(() => overridden.review("owner", SIGNOFF));
  const override = await step(() =>
    overridden.comment("maintainer", "/signoff override tests The runner is out of disk space"),
  );

  const excused = await open("An empty box with a reason");
  await step(() => excused.review("owner", `${HALF_TICKED}  I have not looked at this.\n`));

  const unevaluated = await open("Edited, and not evaluated since");
  const draft = await step(() => unevaluated.review("owner", HALF_TICKED));

  const uncopied = await open("Approved while D1 was down");
  await step(() => uncopied.review("owner", SIGNOFF), "d1-down");
  await step(() => draft.edit("owner", SIGNOFF), "no-alarm");

  const pulls = { merged, forced, closed, rejected, approved, overridden, excused, unevaluated, uncopied };
  return { repository, pulls, approval, override, runTests };
}
