// Random histories. Most start close to an approval and then stray, so that one rule often decides the verdict.
import {
  BOT,
  type Edits,
  type Event,
  type History,
  ITEMS,
  type Jobs,
  type Mark,
  OWNERS,
  OWNERS_SPOT,
  type Person,
  type PostKind,
  PROBE_SPOT,
  ROLES_AT_START,
  type Setup,
  TEMPLATE_SPOT,
  type Text,
} from "./history.ts";
import { Model } from "./model.ts";
import type { Random } from "./random.ts";
import { canDelete, canDismiss, type Post, State } from "./state.ts";

const MOST_ACTS = 9;
/** Half of the histories dwell on one subject, since some faults need several acts of one kind. */
const SUBJECTS = [
  ["run", "rerun", "finish"],
  ["sign", "remark", "object", "edit", "dismiss", "delete"],
  ["push", "update", "target", "rewind", "confirm", "retarget"],
  ["answer", "override", "role", "owners", "team", "dismiss", "edit"],
];
export const STACKING: Event[] = [{ type: "retarget", branch: "scratch" }, { type: "stack" }];
const PEOPLE = Object.keys(ROLES_AT_START) as Person[];
const GREEN: Jobs = { "unit (linux)": "success", "unit (mac)": "success", lint: "success" };

/** So few values that a change often comes back to one that was signed. Some differ only in how they are spelt. */
const VALUES: Record<string, string[]> = {
  "config/service.yaml#image": ["api:2", "api:3"],
  "config/service.yaml#value": [
    "3.10",
    "3.1",
    '"false"',
    "false",
    "!Ref X",
    "!ImportValue X",
    "12345678901234567890",
    "12345678901234567891",
  ],
  "config/key.bin#byte": ["129", "130"],
  "lib/app.js#top": ["two", "three"],
  "lib/line\nfeed.js#text": ["one", "two"],
  "bin/start.sh#text": ["two", "three"],
  "bin/start.sh#mode": ["executable", "link"],
  "docs/guide.md#text": ["one", "two"],
  "CHANGELOG.md#entry": ["- One", "- Two"],
};
/** What the target branch changes. The first two stand in files that the pull request may edit elsewhere. */
const TARGET_SPOTS = ["config/service.yaml#replicas", "lib/app.js#bottom", "notes.txt#text"];
const PROBE_ANSWERS = {
  pass: 1,
  warn: 1,
  judgement: 6,
  awaited: 1,
  fail: 1,
  exception: 1,
  unreadable: 1,
  error: 1,
};

function randomSetup(random: Random): Setup {
  const sometimes = <Value>(chance: number, value: Value) => (random.chance(chance) ? value : undefined);
  const author = sometimes(0.25, random.pick<Person>([BOT, BOT, "owner", "maintainer"]));
  const setup: Setup = {
    author,
    fork: sometimes(0.15, true),
    signers: sometimes(
      0.25,
      random.pick([
        "any writer",
        "one of the team",
        "two of the team",
        "owners and one of the team",
      ] as const),
    ),
    ownersNeedNoAccess: sometimes(0.15, true),
    anyOwner: sometimes(0.15, true),
    probe: sometimes(0.25, random.pick(["plain", "plain", "advisory", "judgement blocks"] as const)),
    authorMaySign: sometimes(author === "owner" ? 0.5 : 0, true),
    overrideOwn: sometimes(author === "maintainer" ? 0.5 : 0, true),
  };
  // Two of these at most, which keeps the number of policies to load small.
  const options = ["approvingReview", "untickedFails", "onlyAdminsOverride", "namedJobs", "anyCommit"];
  for (const chance of [0.5, 0.1])
    if (random.chance(chance)) setup[random.pick([...options, "namedJobs", "namedJobs"])] = true;
  return JSON.parse(JSON.stringify(setup));
}

function randomEdits(random: Random, setup: Setup, count: number): Edits {
  const edits: Edits = {};
  for (let made = 0; made < count; made++) {
    const spot = random.pick(Object.keys(VALUES));
    edits[spot] = random.pick(VALUES[spot]);
    if (spot.startsWith("lib/") && random.chance(0.9)) edits["CHANGELOG.md#entry"] = "- One";
  }
  if (setup.probe && count > 0 && random.chance(0.6)) edits[PROBE_SPOT] = random.weighted(PROBE_ANSWERS);
  return edits;
}

/** Makes up events that can happen in a state. */
export class Events {
  readonly #state: State;
  readonly #random: Random;
  #lastNumber = 0;

  constructor(state: State, random: Random) {
    this.#state = state;
    this.#random = random;
  }

  /** Each kind of act, how often it is chosen, and its events. None means that it cannot happen now. */
  readonly #acts: Record<string, [weight: number, make: () => (Event | undefined)[]]> = {
    sign: [12, () => [this.signoff(this.#signer(), 0.55)]],
    remark: [
      2,
      () => [
        this.#post(this.#signer(), { is: "remark" }, this.#random.pick(["approval", "approval", "comment"])),
      ],
    ],
    object: [
      2,
      () => [
        this.#post(
          this.#signer(),
          this.#random.chance(0.7) ? { is: "remark" } : this.#checklist(0.7),
          "request for changes",
        ),
      ],
    ],
    confirm: [2, () => [this.#post(this.#signer(), { is: "confirm" })]],
    answer: [16, () => this.#answer()],
    override: [3, () => [this.#override()]],
    edit: [7, () => this.#edits()],
    dismiss: [
      4,
      () => [
        this.#withPost(canDismiss, ({ name }) => ({
          type: "dismiss",
          post: name,
          byPush: this.#random.chance(0.3),
        })),
      ],
    ],
    delete: [
      3,
      () => [
        this.#withPost(canDelete, ({ name, by }) => ({
          type: "delete",
          post: name,
          by: this.#random.pick([by, "writer"]),
        })),
      ],
    ],
    push: [8, () => this.#push(this.#random.pick(["commit", "commit", "amend"]), this.#ownEdits())],
    update: [
      5,
      () => [
        this.#toTarget(this.#targetEdits()),
        ...this.#push(
          this.#random.pick(["merge", "rebase"]),
          this.#random.chance(0.3) ? this.#ownEdits() : {},
        ),
      ],
    ],
    target: [1, () => [this.#toTarget(this.#targetEdits())]],
    rewind: [4, () => [{ type: "rewind the target" }]],
    owners: [2, () => [this.#toTarget({ [OWNERS_SPOT]: this.#random.pick(Object.keys(OWNERS)) })]],
    template: [1, () => [this.#toTarget({ [TEMPLATE_SPOT]: "added" })]],
    retarget: [
      1,
      () => [{ type: "retarget", branch: this.#random.weighted({ main: 3, stable: 3, scratch: 1 }) }],
    ],
    stack: [1, () => (this.#state.isStacked ? [{ type: "unstack" }] : STACKING)],
    role: [
      3,
      () => [
        {
          type: "role",
          person: this.#poster(),
          role: this.#random.pick(["none", "read", "triage", "write", "maintain"]),
        },
      ],
    ],
    team: [1, () => [{ type: "join or leave the team", person: this.#poster() }]],
    login: [1, () => [{ type: "new login", person: "member" }]],
    run: [6, () => [this.run(0.7)]],
    rerun: [2, () => [this.#rerun()]],
    finish: [
      3,
      () => [{ type: "finish", run: this.#state.runs.find(({ attempts }) => attempts.at(-1).going)?.name }],
    ],
  };

  /** The events of one act. The acts that are `favoured` are far more likely than others. */
  next(favoured: string[] = []) {
    const weights = Object.entries(this.#acts).map(([name, [weight]]) => [
      name,
      favoured.includes(name) ? 10 * weight : weight,
    ]);
    const [, make] = this.#acts[this.#random.weighted(Object.fromEntries(weights))];
    return make().filter((event) => event !== undefined);
  }

  /** Those whose sign-offs are likely to be enough together. */
  likelySigners(): Person[] {
    const { setup, tip } = this.#state;
    const team: Person[] = setup.signers === "two of the team" ? ["member", "coowner"] : ["member"];
    if (setup.signers === "any writer") return ["writer"];
    if (setup.signers && !setup.signers.startsWith("owners")) return team;
    const lines: [string, string[]][] = OWNERS[tip.tree[OWNERS_SPOT]];
    const owners = Object.keys(this.#state.change()).map((spot) => {
      const named =
        lines.findLast(([start]) => start === "*" || spot.startsWith(start))?.[1].at(-1) ?? "owner";
      return (named.includes("/") ? "member" : named) as Person;
    });
    return [...new Set([...owners, ...(setup.signers ? team : [])])];
  }

  signoff(by: Person, flawChance: number): Event {
    const mustApprove = this.#state.setup.approvingReview && this.#random.chance(0.8);
    return this.#post(by, this.#checklist(flawChance), mustApprove ? "approval" : undefined);
  }

  run(flawChance: number): Event {
    const random = this.#random;
    const run = this.#name("run");
    if (!random.chance(flawChance)) return { type: "run", run, jobs: GREEN };
    if (random.chance(0.12)) return { type: "run", run, jobs: {} };
    const jobs = { ...GREEN, [random.pick(Object.keys(GREEN))]: this.#conclusion() };
    if (random.chance(0.15)) delete jobs["unit (mac)"];
    return { type: "run", run, jobs, going: random.chance(0.25) };
  }

  /** A name that no other event has, even in a second pull request. */
  #name(kind: string) {
    this.#lastNumber = Math.max(this.#lastNumber, this.#state.clock.now) + 1;
    return `${kind}${this.#lastNumber}`;
  }

  /** What someone would do about a check that objects. */
  #answer() {
    const model = new Model(this.#state);
    model.verdict();
    const check = this.#random.pick(model.objecting);
    if (check === "freshness" && this.#random.chance(0.6))
      return this.likelySigners().map((by) => this.#post(by, { is: "confirm" }));
    return check ? [this.#override(check)] : [];
  }

  #conclusion() {
    return this.#random.weighted({ success: 2, failure: 3, skipped: 2, cancelled: 1, neutral: 1 });
  }

  #rerun(): Event | undefined {
    const run = this.#random.pick(this.#state.runs.slice(-2));
    const names = Object.keys(run?.attempts[0].jobs ?? {});
    if (names.length === 0) return undefined;
    const jobs = this.#random.chance(0.4)
      ? Object.fromEntries(names.map((job) => [job, GREEN[job]]))
      : { [this.#random.pick(names)]: this.#conclusion() };
    return { type: "rerun", run: run.name, jobs, going: this.#random.chance(0.25) };
  }

  #signer(): Person {
    const likely = this.likelySigners();
    if (likely.length > 0 && this.#random.chance(0.55)) return this.#random.pick(likely);
    return this.#random.pick([...PEOPLE, "owner", "coowner", "coowner", BOT]);
  }

  #poster() {
    const posters = this.#state.posts.map(({ by }) => by).filter((by) => by !== BOT);
    return this.#random.pick(posters.length > 0 ? posters : PEOPLE);
  }

  #checklist(flawChance: number): Text {
    const random = this.#random;
    const marks: Record<string, Mark> = {};
    if (!(TEMPLATE_SPOT in this.#state.tip.tree) || random.chance(0.3)) marks.licence = "left out";
    if (!random.chance(flawChance)) return { is: "checklist", marks };
    const items = ITEMS.filter((item) => !marks[item]);
    if (random.chance(0.1)) for (const item of items) marks[item] = "n/a";
    const item = this.#state.setup.probe && random.chance(0.5) ? "risk" : random.pick(items);
    marks[item] = random.weighted({
      "n/a": 4,
      "other words": 5,
      empty: 2,
      "left out": 1,
      "turned round": 1,
      ticked: 1,
    });
    return random.chance(0.1)
      ? { is: "checklist", marks, noOpener: true }
      : { is: "checklist", marks, wording: random.below(5) };
  }

  #post(by: Person, text: Text, kind?: PostKind): Event {
    kind ??= this.#random.weighted({
      comment: 5,
      approval: 5,
      review: 1,
      inline: 1,
      "inline in an approval": 1,
    });
    return {
      type: "post",
      post: this.#name("post"),
      by,
      kind,
      text,
      oldPage: kind !== "comment" && this.#random.chance(0.05),
    };
  }

  #override(check?: string) {
    const random = this.#random;
    const { setup } = this.#state;
    const checks = {
      all: 4,
      template: 3,
      freshness: 2,
      tests: 2,
      changelog: 1,
      "sign-off": 1,
      codeowner: setup.signers ? 0 : 2,
      signers: setup.signers ? 2 : 0,
      probe: setup.probe ? 3 : 0,
    };
    return this.#post(random.weighted({ maintainer: 6, admin: 2, writer: 1, visitor: 1 }), {
      is: "override",
      check: check ?? random.weighted(checks),
    });
  }

  #withPost(fits: (post: Post) => boolean, make: (post: Post) => Event) {
    const posts = this.#state.posts.filter((post) => !post.deletedAt && fits(post));
    return posts.length > 0 ? make(this.#random.pick([...posts, posts.at(-1)])) : undefined;
  }

  /** One edit, or two of the same post. */
  #edits() {
    const random = this.#random;
    const posts = this.#state.posts.filter(({ deletedAt }) => !deletedAt);
    const post = random.pick([...posts, ...posts.slice(-1)]);
    return Array.from({ length: post ? random.pick([1, 1, 1, 2]) : 0 }, (): Event => {
      const by = random.chance(0.6) ? post.by : "writer";
      const texts = {
        same: post.own.text,
        checklist: this.#checklist(0.6),
        remark: { is: "remark" } as const,
      };
      const text = texts[random.weighted({ same: 3, checklist: 5, remark: 1 })];
      return { type: "edit", post: post.name, by, text, erases: by !== post.by && random.chance(0.2) };
    });
  }

  /** Nothing, the undoing of the last push, another value where it has one, or something new. */
  #ownEdits(): Edits {
    const { setup, head, pushes } = this.#state;
    const random = this.#random;
    const before = pushes.at(-2)?.commit.tree ?? {};
    const spot = random.pick(Object.keys(head.tree).filter((each) => each in VALUES));
    const kind = random.weighted({ nothing: 2, undo: 2, vary: spot ? 4 : 0, add: 2 });
    if (kind === "undo")
      return Object.fromEntries(
        Object.keys(VALUES)
          .filter((each) => before[each] !== head.tree[each])
          .map((each) => [each, before[each] ?? null]),
      );
    if (kind !== "vary") return randomEdits(random, setup, kind === "add" ? 1 : 0);
    // Values come in pairs, and the other of a pair is the hardest to tell apart.
    return { [spot]: random.chance(0.8) ? VALUES[spot][VALUES[spot].indexOf(head.tree[spot]) ^ 1] : null };
  }

  /** Its own business, or now and then one of the pull request's edits, or a rival to one. */
  #targetEdits(): Edits {
    const random = this.#random;
    const spot = random.pick(Object.keys(this.#state.change()).filter((each) => each in VALUES));
    if (spot && random.chance(0.25)) return { [spot]: random.pick(VALUES[spot]) };
    return { [random.pick(TARGET_SPOTS)]: String(3 + random.below(3)) };
  }

  #toTarget(edits: Edits): Event {
    return { type: "commit to the target", commit: this.#name("base"), edits };
  }

  #push(how: "commit" | "amend" | "merge" | "rebase", edits: Edits): (Event | undefined)[] {
    const random = this.#random;
    const by = random.chance(0.7) ? this.#state.author : "maintainer";
    const movesReviews = (how === "amend" || how === "rebase") && random.chance(0.4);
    return [
      { type: "push", commit: this.#name("head"), by, how, edits, movesReviews },
      random.chance(0.85) ? this.run(0.1) : undefined,
    ];
  }
}

export function randomOpening(random: Random): History {
  const setup = randomSetup(random);
  const opening = randomEdits(random, setup, random.pick([1, 1, 2, 2, 3]));
  if (Object.keys(opening).length === 1 && random.chance(0.7)) opening["config/service.yaml#image"] = "api:2";
  // Many files, which all sort before those that change later.
  if (random.chance(0.02))
    for (let index = 0; index < 30; index++) opening[`assets/${index}.txt#text`] = "one";
  return { setup, owners: random.pick(Object.keys(OWNERS)) as History["owners"], opening, events: [] };
}

export function randomHistory(random: Random): History {
  const history = randomOpening(random);
  const state = new State(history);
  const events = new Events(state, random);
  const add = (some: Event[]) => history.events.push(...some.filter((event) => state.apply(event)));
  if (state.author === BOT && random.chance(0.8))
    add([{ type: "push", commit: "head0", by: "maintainer", how: "commit", edits: {} }]);
  if (random.chance(0.04)) add(STACKING);
  if (random.chance(0.92)) add([events.run(0.1)]);
  if (random.chance(0.3)) add(events.next());
  if (random.chance(0.85)) for (const person of events.likelySigners()) add([events.signoff(person, 0.15)]);
  const favoured = random.chance(0.5) ? random.pick(SUBJECTS) : [];
  for (let left = Math.min(random.below(MOST_ACTS), random.below(2 * MOST_ACTS)); left >= 0; left--)
    add(events.next(favoured));
  return history;
}
