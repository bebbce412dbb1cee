import type { Random } from "../model/random.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import {
  CHECKLIST,
  CODEOWNERS_PATH,
  config,
  HALF_TICKED,
  runTests,
  SIGNOFF,
} from "../worker/service-repository.ts";

/** Gives a detail for the story, or false where it does not apply. */
type Act = (pull: Pull, random: Random) => unknown;

// So few that a change often comes back to one that was signed.
const IMAGES = ["api:2", "api:3", "api:4"];
const COMMANDS = [
  "recheck",
  "help",
  "draft",
  "override all Urgent revert",
  "override tests The runner is down",
];

const signoffsOn = (pull: Pull) =>
  pull.posts.filter(({ body, author }) => !author.endsWith("[bot]") && body.startsWith("I have"));

function withOne<Item>(random: Random, items: Item[], act: (item: Item) => unknown) {
  return items.length > 0 ? act(random.pick(items)) : false;
}

function sign(pull: Pull, random: Random) {
  const by = random.weighted({ owner: 8, writer: 1, stranger: 1 });
  const kind = random.weighted({ review: 3, comment: 3, inline: 1 });
  const ticked = random.chance(0.8);
  pull[kind](by, ticked ? SIGNOFF : HALF_TICKED);
  return `${kind} by ${by}, ${ticked ? "all" : "half"} ticked`;
}

function edit(pull: Pull, random: Random, other?: string) {
  return withOne(random, signoffsOn(pull), (post) => {
    const text = random.pick(
      [SIGNOFF, `${SIGNOFF}\nThanks.`, HALF_TICKED, CHECKLIST].filter((each) => each !== post.body),
    );
    post.edit(other ?? post.author, text);
    return `${post.id}, ${text.split("[x]").length - 1} ticked`;
  });
}

function command(pull: Pull, by: string, words: string) {
  pull.comment(by, `/signoff ${words}`);
  return `${words} by ${by}`;
}

async function afterUnrelatedCommit(pull: Pull, move: () => Promise<string>) {
  await pull.repository.commit(pull.base, { "notes.txt": pull.repository.world.stamp() });
  return move();
}

/** What people do to an open pull request, and how often. */
const ACTS: Record<string, [weight: number, act: Act]> = {
  sign: [10, sign],
  "edit by the signer": [4, (pull, random) => edit(pull, random)],
  "edit by another": [2, (pull, random) => edit(pull, random, "maintainer")],
  delete: [
    2,
    (pull, random) => withOne(random, signoffsOn(pull), (post) => post.kind !== "review" && post.delete()),
  ],
  dismiss: [
    2,
    (pull, random) => withOne(random, signoffsOn(pull), (post) => post.kind === "review" && post.dismiss()),
  ],
  "request changes": [1, (pull) => void pull.review("owner", "Not yet.", "CHANGES_REQUESTED")],
  push: [7, (pull, random) => pull.push(config(random.pick(IMAGES)))],
  "empty commit": [2, (pull) => pull.push({})],
  "merge the base in": [2, (pull) => afterUnrelatedCommit(pull, () => pull.mergeBase())],
  rebase: [1, (pull) => afterUnrelatedCommit(pull, () => pull.rebase())],
  "green run": [3, (pull) => runTests(pull).id],
  "red run": [1, (pull) => runTests(pull, "failure").id],
  "start a run": [2, (pull) => runTests(pull, "success", false).id],
  "finish a run": [
    4,
    ({ repository }, random) =>
      withOne(
        random,
        repository.runs.filter((run) => !run.completed),
        (run) => run.complete(),
      ),
  ],
  confirm: [4, (pull, random) => command(pull, random.weighted({ owner: 4, writer: 1 }), "confirm")],
  command: [4, (pull, random) => command(pull, random.pick(["maintainer", "writer"]), random.pick(COMMANDS))],
  "re-run button": [
    1,
    ({ repository, head }) =>
      !!repository.checkRun(head) && repository.rerequest(repository.checkRun(head), "writer"),
  ],
  label: [1, (pull) => (pull.labels.has("ready") ? pull.unlabel("ready") : pull.label("ready"))],
  "edit our comment": [
    1,
    (pull, random) => withOne(random, pull.botComments(), (post) => post.edit("writer", "Nothing to see.")),
  ],
  "delete our comment": [
    1,
    (pull, random) => withOne(random, pull.botComments(), (post) => post.delete("writer")),
  ],
  "change the owners": [
    2,
    async ({ repository, base }, random) => {
      const owners = random.pick(["@owner", "@writer", "@owner @writer"]);
      await repository.commit(base, { [CODEOWNERS_PATH]: `/config/ ${owners}\n` });
      return owners;
    },
  ],
  retarget: [1, (pull) => pull.retarget(pull.base === "main" ? "stable" : "main")],
  "toggle draft": [1, (pull) => pull.setDraft(!pull.draft)],
  "open another on the same head": [
    1,
    async ({ repository, head, base }) =>
      repository.pulls.size === 1 && void (await repository.open({ author: "author", head, base })),
  ],
  close: [1, (pull) => pull.close()],
  merge: [1, (pull) => pull.repository.pulls.size === 1 && pull.merge()],
};

const WEIGHTS = Object.fromEntries(Object.entries(ACTS).map(([name, [weight]]) => [name, weight]));

/** Has someone do something to the pull request, and says what. */
export async function actOn(pull: Pull, random: Random): Promise<string> {
  if (pull.state === "merged") return "nothing";
  if (pull.state === "closed") {
    pull.reopen();
    return "reopen";
  }
  const name = random.weighted(WEIGHTS);
  const detail = await ACTS[name][1](pull, random);
  if (detail === false) return actOn(pull, random);
  return detail === undefined ? name : `${name}: ${detail}`;
}
