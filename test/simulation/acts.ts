import { Events } from "../model/generate.ts";
import type { Event } from "../model/history.ts";
import { describeEvent } from "../model/history.ts";
import type { Player } from "../model/player.ts";
import type { Random } from "../model/random.ts";
import type { Pull } from "../stand-in/world/pull.ts";

/** How the Worker hears of an act: about the pull request itself, by a push to its target branch, or not at all. */
export type Notice = "delivery" | "push" | "none";

/** Whether such a comment is lost depends on its delivery, which the model does not know of. */
function deletesRemark({ state }: Player, event: Event) {
  if (event.type !== "delete") return false;
  return state.posts.some(
    ({ name, by, text }) => name === event.post && by !== event.by && text.is !== "checklist",
  );
}

/** One thing that someone does. `run` gives a line for the story, or false where it cannot happen now. */
export interface Act {
  notice: Notice;
  run(): Promise<string | false>;
}

const NOTICES: Partial<Record<Event["type"], Notice>> = {
  "commit to the target": "push",
  "rewind the target": "push",
  unstack: "none",
  role: "none",
  "join or leave the team": "none",
  "new login": "none",
};

const MODEL_SHARE = 0.78;

function withOurComment(pull: Pull, random: Random, act: (post: Pull["posts"][number]) => unknown) {
  const ours = pull.botComments().filter(({ author }) => author === pull.repository.world.botLogin);
  return ours.length > 0 && void act(random.pick(ours));
}

/** What people do besides the model's events, and how often. None of it changes a verdict. */
const OTHER_ACTS: Record<
  string,
  [weight: number, act: (pull: Pull, random: Random, players: Player[]) => unknown]
> = {
  command: [
    3,
    (pull, random) => pull.comment("writer", `/signoff ${random.pick(["recheck", "help", "draft"])}`).body,
  ],
  "re-run button": [
    1,
    ({ repository, head }) =>
      !!repository.checkRun(head) && repository.rerequest(repository.checkRun(head), "writer"),
  ],
  label: [1, (pull) => (pull.labels.has("ready") ? pull.unlabel("ready") : pull.label("ready"))],
  "edit our comment": [
    1,
    (pull, random) => withOurComment(pull, random, (post) => post.edit("writer", "Nothing to see.")),
  ],
  "delete our comment": [1, (pull, random) => withOurComment(pull, random, (post) => post.delete("writer"))],
  "toggle draft": [1, (pull) => pull.setDraft(!pull.draft)],
  "open another on the same head": [
    1,
    async (_pull, _random, players) => players.length === 1 && void players.push(await players[0].twin()),
  ],
  close: [1, (pull) => pull.close()],
  merge: [1, (pull) => pull.repository.pulls.size === 1 && pull.merge()],
};

const WEIGHTS = Object.fromEntries(Object.entries(OTHER_ACTS).map(([name, [weight]]) => [name, weight]));

/** What happens next to one of the pull requests: one act, or a few that belong together, like a push and its run. */
export function nextActs(players: Player[], random: Random): Act[] {
  const player = random.pick(players);
  const { pull } = player;
  const act = (notice: Notice, line: string, run: () => unknown): Act => ({
    notice,
    async run() {
      const detail = await run();
      return detail !== false && `#${pull.number} ${line}${typeof detail === "string" ? `: ${detail}` : ""}`;
    },
  });
  if (pull.state === "merged") return [act("delivery", "nothing", () => {})];
  if (pull.state === "closed") return [act("delivery", "reopen", () => pull.reopen())];
  if (random.chance(MODEL_SHARE))
    return new Events(player.state, random)
      .next()
      .map((event) =>
        act(
          NOTICES[event.type] ?? "delivery",
          describeEvent(event),
          () => !deletesRemark(player, event) && player.apply(event),
        ),
      );
  const name = random.weighted(WEIGHTS);
  return [act("delivery", name, () => OTHER_ACTS[name][1](pull, random, players))];
}
