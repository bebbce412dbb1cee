// The first half of the model: what a history leaves behind. It holds facts, and no rule of the gate.
import {
  type Branch,
  type Edits,
  type Event,
  type History,
  type Jobs,
  OWNERS_SPOT,
  type Person,
  type PostKind,
  ROLES_AT_START,
  type Role,
  type Setup,
  TEAM_AT_START,
  TEMPLATE_SPOT,
  type Text,
} from "./history.ts";

export interface Commit {
  name: string;
  /** Times are counted in events. */
  at: number;
  /** How it differs from the first commit. */
  tree: Edits;
  /** Its own name and those of its ancestors. */
  contains: Set<string>;
}

/** What a pull request does to each spot: the value before, and the value after. */
export type Change = Record<string, [string | null, string | null]>;

export interface Post {
  name: string;
  by: Person;
  kind: PostKind;
  at: number;
  /** The change that its writer had before them. */
  saw: Change;
  sawTree: Edits;
  text: Text;
  /** The last text that its author wrote, and when. */
  own: { text: Text; at: number };
  editedByAnother?: boolean;
  dismissed?: "by a person" | "by a push";
  erased?: boolean;
  /** When someone else deleted it. One that its author deleted is gone from the state. */
  deletedAt?: number;
}

export interface Run {
  name: string;
  commit: string;
  attempts: { at: number; jobs: Jobs; going: boolean }[];
}

function withEdits(tree: Edits, edits: Edits) {
  return Object.fromEntries(Object.entries({ ...tree, ...edits }).filter(([, value]) => value !== null));
}

function commitOn(parents: Commit[], name: string, at: number, tree: Edits): Commit {
  return { name, at, tree, contains: new Set([name, ...parents.flatMap(({ contains }) => [...contains])]) };
}

export const canDelete = ({ kind }: Post) => kind === "comment" || kind === "inline";
export const canDismiss = ({ kind, dismissed }: Post) => !dismissed && /approval|request/.test(kind);

export class State {
  readonly setup: Setup;
  readonly author: Person;
  readonly roles: Partial<Record<Person, Role>> = { ...ROLES_AT_START };
  readonly team = new Set(TEAM_AT_START);
  /** Each branch's commits, oldest first. */
  readonly branches: Record<Branch, Commit[]>;
  target: Branch = "main";
  retargetedAt = -1;
  isStacked = false;
  readonly pushes: { by: Person; commit: Commit }[];
  posts: Post[] = [];
  readonly runs: Run[] = [];
  readonly clock = { now: 0 };

  constructor({ setup, owners, opening, events }: History) {
    const first = commitOn([], "first", 0, { [OWNERS_SPOT]: owners });
    const commit = commitOn([first], "opening", 0, withEdits(first.tree, opening));
    this.setup = setup;
    this.author = setup.author ?? "author";
    this.branches = { main: [first], stable: [first], scratch: [first] };
    this.pushes = [{ by: this.author, commit }];
    for (const event of events) this.apply(event);
  }

  /** A second pull request by the same author, on the same head. The two share the repository. */
  twin(): State {
    const pushes = this.pushes.map(({ commit }) => ({ by: this.author, commit }));
    const blank = new State({ setup: {}, owners: "one owner", opening: {}, events: [] });
    return Object.assign(blank, this, { posts: [], retargetedAt: -1, isStacked: false, pushes });
  }

  get head() {
    return this.pushes.at(-1).commit;
  }

  get tip() {
    return this.branches[this.target].at(-1);
  }

  /** What a commit changes, against its merge base with the target branch. */
  change({ tree, contains } = this.head): Change {
    const base = this.branches[this.target].findLast(({ name }) => contains.has(name)).tree;
    const spots = Object.keys({ ...base, ...tree }).filter((spot) => base[spot] !== tree[spot]);
    return Object.fromEntries(spots.sort().map((spot) => [spot, [base[spot] ?? null, tree[spot] ?? null]]));
  }

  /** False for an event that cannot happen now, which is then passed over. So any part of a history is a history. */
  apply(event: Event): boolean {
    const at = ++this.clock.now;
    const post =
      "post" in event
        ? this.posts.find(({ name, deletedAt }) => name === event.post && !deletedAt)
        : undefined;
    const run = "run" in event ? this.runs.find(({ name }) => name === event.run) : undefined;
    switch (event.type) {
      case "post": {
        const { commit } = (event.oldPage && this.pushes.at(-2)) || this.pushes.at(-1);
        const { post: name, by, kind, text } = event;
        this.posts.push({
          name,
          by,
          kind,
          at,
          saw: this.change(commit),
          sawTree: commit.tree,
          text,
          own: { text, at },
        });
        return true;
      }
      case "edit":
        if (!post) return false;
        post.text = event.text;
        if (event.by === post.by) Object.assign(post, { own: { text: event.text, at }, erased: false });
        else Object.assign(post, { editedByAnother: true, erased: post.erased || event.erases });
        return true;
      case "dismiss":
        if (!post || !canDismiss(post) || (event.byPush && post.kind === "request for changes")) return false;
        post.dismissed = event.byPush ? "by a push" : "by a person";
        return true;
      case "delete":
        if (!post || !canDelete(post)) return false;
        // GitHub keeps no trace of a deleted inline comment.
        if (event.by !== post.by && post.kind === "comment") post.deletedAt = at;
        else this.posts = this.posts.filter((each) => each !== post);
        return true;
      case "push":
        return this.#push(event);
      case "commit to the target":
        this.branches[this.target].push(
          commitOn([this.tip], event.commit, at, withEdits(this.tip.tree, event.edits)),
        );
        return true;
      case "rewind the target": {
        // The rules only move forwards, so that "the template in force" has one meaning.
        const before = this.branches[this.target].at(-2)?.tree;
        if (!before || [OWNERS_SPOT, TEMPLATE_SPOT].some((spot) => before[spot] !== this.tip.tree[spot]))
          return false;
        this.branches[this.target].pop();
        return true;
      }
      case "retarget":
        if (event.branch === this.target) return false;
        this.target = event.branch;
        this.retargetedAt = at;
        this.isStacked = false;
        return true;
      case "stack":
      case "unstack":
        if (this.target !== "scratch" || this.isStacked === (event.type === "stack")) return false;
        this.isStacked = !this.isStacked;
        return true;
      case "role":
        this.roles[event.person] = event.role;
        return true;
      case "join or leave the team":
        if (!this.team.delete(event.person)) this.team.add(event.person);
        return true;
      case "new login":
        return true;
      case "run":
        this.runs.push({
          name: event.run,
          commit: this.head.name,
          attempts: [{ at, jobs: event.jobs, going: !!event.going }],
        });
        return true;
      case "rerun": {
        const [first] = run?.attempts ?? [];
        if (!first || run.attempts.at(-1).going || Object.keys(event.jobs).some((job) => !first.jobs[job]))
          return false;
        run.attempts.push({ at, jobs: event.jobs, going: !!event.going });
        return true;
      }
      case "finish":
        if (!run?.attempts.at(-1).going) return false;
        run.attempts.at(-1).going = false;
        return true;
    }
  }

  #push({ commit: name, by, how, edits }: Extract<Event, { type: "push" }>) {
    const { head, tip } = this;
    if (how === "merge" && head.contains.has(tip.name)) return false;
    const own = Object.fromEntries(Object.entries(this.change()).map(([spot, [, after]]) => [spot, after]));
    const start = how === "merge" || how === "rebase" ? withEdits(tip.tree, own) : head.tree;
    const commit = commitOn(
      { commit: [head], amend: [head], merge: [head, tip], rebase: [tip] }[how],
      name,
      this.clock.now,
      withEdits(start, edits),
    );
    if (how === "amend") commit.contains.delete(head.name);
    this.pushes.push({ by, commit });
    return true;
  }
}
