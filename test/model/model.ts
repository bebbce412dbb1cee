// The second half of the model: the manual's rules, from a state to a verdict. It imports nothing from src/, and
// changes only when the manual does.
import {
  BOT,
  ITEMS,
  type Item,
  OWNERS,
  OWNERS_SPOT,
  type Person,
  PROBE_SPOT,
  pathOf,
  TEAM,
  TEMPLATE_SPOT,
  type Text,
} from "./history.ts";
import type { Change, Post, State } from "./state.ts";

export type Verdict = "APPROVED" | "REJECTED" | "PENDING" | "NOT REQUIRED";

type Result = "fine" | "waits" | "blocks";

/** Gives `applies` back. A caller may answer false instead, to see whether the verdict depends on that rule. */
export type RuleHook = (rule: string, applies: unknown) => boolean;

/** Something that sign-offs must supply: `count` people for whom `accepts` holds. */
interface Need {
  check: "codeowner" | "signers";
  count: number;
  accepts(person: Person): boolean;
  unmet: Result;
}

const pathsOf = (change: Change) => [...new Set(Object.keys(change).map(pathOf))];
const editsTo = (path: string, change: Change) =>
  Object.entries(change).filter(([spot]) => pathOf(spot) === path);
const isChecklist = (text: Text) => text.is === "checklist";
const opens = (text: Text) => text.is === "checklist" && !text.noOpener;
const markOn = ({ own: { text } }: Post, item: Item) =>
  (text.is === "checklist" && text.marks[item]) || "ticked";

export class Model {
  /** The checks that blocked or were awaited, once there is a verdict. */
  objecting: string[] = [];
  readonly #state: State;
  readonly #change: Change;
  readonly #paths: string[];
  readonly #rule: RuleHook;

  constructor(state: State, rule: RuleHook = (_, applies) => !!applies) {
    this.#state = state;
    this.#change = state.change();
    this.#paths = pathsOf(this.#change);
    this.#rule = rule;
  }

  // docs/reviewers.md, "Reading a verdict", and docs/approvals.md, "Several sign-offs".

  verdict(): Verdict {
    const rule = this.#rule;
    if (!this.#isRequired()) return "NOT REQUIRED";
    if (rule("an override of all approves", this.#isOverridden("all"))) return "APPROVED";

    const needs = this.#needs();
    const people = [...new Set(this.#state.posts.map(({ by }) => by))].filter(
      (by) => !rule("a bot's posts are not read", by === BOT),
    );
    const maySign = (person: Person) => needs.some(({ accepts }) => accepts(person));
    const all = people.flatMap((person) => this.#signoffOf(person) ?? []);
    const valid = all.filter(({ by }) => maySign(by));
    if (rule("nothing is judged without a sign-off", all.length === 0)) return "PENDING";
    const onlyGroups = needs.every(({ unmet }) => unmet === "waits");
    if (rule("groups wait for a member", onlyGroups && valid.length === 0)) return "PENDING";

    const isMet = ({ count, accepts }: Need, signoffs: Post[]) =>
      signoffs.filter(({ by }) => accepts(by)).length >= count;
    const sound = valid.filter(
      (post) => this.#isComplete(post) && this.#declined(post).length === 0 && this.#isFresh(post),
    );
    const open = needs.filter((need) => !isMet(need, sound));
    const counted = valid.filter(
      (post) =>
        sound.includes(post) ||
        !rule(
          "a flawed sign-off that nobody needs is passed over",
          !open.some(({ accepts }) => accepts(post.by)),
        ),
    );

    const results: [check: string, Result][] = [
      ["tests", this.#tests()],
      [
        "changelog",
        rule("a failed check blocks", this.#touches("lib/") && !this.#touches("CHANGELOG.md"))
          ? "blocks"
          : "fine",
      ],
      ["probe", this.#probe(counted)],
    ];
    for (const need of needs)
      if (
        rule(
          need.unmet === "waits"
            ? "a group must have signed"
            : `${need.check}: someone who may must have signed`,
          !isMet(need, counted),
        )
      )
        results.push([need.check, need.unmet]);
    if (
      rule(
        "a stale sign-off blocks",
        counted.some((post) => !this.#isFresh(post)),
      )
    )
      results.push(["freshness", "blocks"]);
    if (
      rule(
        "an incomplete sign-off blocks",
        counted.some((post) => !this.#isComplete(post)),
      )
    )
      results.push(["template", "blocks"]);
    for (const person of people) {
      if (rule("only those who may sign can hold it up", !maySign(person))) continue;
      if (rule("a declined item blocks", this.#hasDeclined(person))) results.push(["template", "blocks"]);
      if (rule("a lost post is waited for", this.#hasLostPost(person))) results.push(["sign-off", "waits"]);
    }

    const left = results.filter(
      ([check, result]) =>
        result !== "fine" && !rule(`an override accepts ${check}`, this.#isOverridden(check)),
    );
    this.objecting = left.map(([check]) => check);
    if (left.some(([, result]) => result === "blocks")) return "REJECTED";
    if (left.length > 0) return "PENDING";
    const ticking = counted.filter((post) => this.#hasTick(post));
    const needsBlank = needs.some((need) => isMet(need, counted) && !isMet(need, ticking));
    return rule("no override stands in for a sign-off with a tick", ticking.length === 0 || needsBlank)
      ? "PENDING"
      : "APPROVED";
  }

  // docs/policy.md, "When a sign-off is needed", and docs/approvals.md, "Exemptions".

  #isRequired() {
    const { target, author, pushes } = this.#state;
    const rule = this.#rule;
    if (rule("an unguarded branch needs none", target === "scratch")) return false;
    if (
      rule(
        "other paths need none",
        this.#paths.every((path) => path.startsWith("docs/")),
      )
    )
      return false;
    if (!rule("an exempt author needs none", author === BOT)) return true;
    return rule(
      "a person's push ends the exemption",
      pushes.some(({ by }) => by !== BOT),
    );
  }

  #touches(prefix: string) {
    return this.#paths.some((path) => path.startsWith(prefix));
  }

  // docs/approvals.md, "Who may sign".

  #needs(): Need[] {
    const { setup, author, roles, team, tip } = this.#state;
    const rule = this.#rule;
    const writes = (person: Person) => ["write", "maintain", "admin"].includes(roles[person]);
    const isBarred = (person: Person) =>
      rule("the author may not sign", person === author) && !rule("author-may-sign", setup.authorMaySign);
    const need = (check: Need["check"], unmet: Result, count: number, accepts: Need["accepts"]) =>
      ({ check, unmet, count, accepts: (person) => accepts(person) && !isBarred(person) }) satisfies Need;

    const lines: [string, string[]][] = OWNERS[tip.tree[OWNERS_SPOT]];
    const isAmong = (owners: string[], person: Person) =>
      owners.includes(person) ||
      rule("a team's member is an owner", owners.includes(TEAM) && team.has(person));
    const owns = (path: string) => (person: Person) => {
      const [pattern, owners = []] =
        lines.findLast(([start]) => start === "*" || path.startsWith(start)) ?? [];
      if (owners.length === 0) return rule("a writer signs for a path with no owner", writes(person));
      const anyOwner = pattern === "*" && rule("catch-all: any-owner", setup.anyOwner);
      if (!isAmong(anyOwner ? lines.flatMap(([, named]) => named) : owners, person)) return false;
      return (
        !rule("an owner needs write access", !writes(person)) ||
        rule("write-access: false", setup.ownersNeedNoAccess)
      );
    };

    const { signers = "owners" } = setup;
    const inTeam = (person: Person) => team.has(person);
    return [
      ...(signers.startsWith("owners")
        ? this.#paths.map((path) => need("codeowner", "blocks", 1, owns(path)))
        : []),
      ...(signers.endsWith("team")
        ? [need("signers", "waits", signers.startsWith("two") ? 2 : 1, inTeam)]
        : []),
      ...(signers === "any writer" ? [need("signers", "blocks", 1, writes)] : []),
    ];
  }

  // docs/approvals.md, "Each person's newest statement counts" and "A declined item blocks".

  #postsBy(person: Person) {
    return this.#state.posts.filter(({ by, deletedAt }) => by === person && !deletedAt);
  }

  #signoffOf(person: Person) {
    const rule = this.#rule;
    const isDismissed = ({ dismissed, own }: Post) =>
      dismissed &&
      !rule("a push may dismiss a plain approval", dismissed === "by a push" && !isChecklist(own.text));
    const withdraws = (post: Post) =>
      rule("a dismissal withdraws", isDismissed(post)) ||
      rule("a request for changes withdraws", post.kind === "request for changes" && !post.dismissed) ||
      rule("another's edit withdraws", post.editedByAnother && (opens(post.text) || opens(post.own.text)));
    const signs = ({ text }: Post) => isChecklist(text) && !rule("a sign-off needs the opener", !opens(text));
    const statements = this.#postsBy(person).filter((post) => withdraws(post) || signs(post));
    const newest = statements.at(rule("the newest statement counts", statements.length > 1) ? -1 : 0);
    if (!newest || withdraws(newest)) return undefined;
    return rule("a lost post withdraws", this.#hasLostPost(person)) ? undefined : newest;
  }

  #hasLostPost(person: Person) {
    const signedAt = this.#postsBy(person).findLast(({ own, erased }) => opens(own.text) && !erased)?.at ?? 0;
    return this.#state.posts.some(
      ({ by, at, erased, deletedAt }) => by === person && (deletedAt ?? (erased ? at : 0)) > signedAt,
    );
  }

  #hasDeclined(person: Person) {
    const rule = this.#rule;
    const checklists = this.#postsBy(person).filter(({ own, erased }) => isChecklist(own.text) && !erased);
    const newestAt = checklists.findLast(({ own }) => opens(own.text))?.at ?? 0;
    return checklists.some(
      (post) =>
        this.#declined(post).length > 0 &&
        (post.at === newestAt ||
          rule(
            "a later checklist without the opener declines",
            post.at > newestAt && post === checklists.at(-1),
          ) ||
          rule(
            "an older checklist that was edited later declines",
            post.at < newestAt && post.own.at > newestAt,
          )),
    );
  }

  // docs/reviewers.md, "An empty box".

  #requiredItems({ at }: Post) {
    const rule = this.#rule;
    const added = this.#state.branches[this.#state.target].find(({ tree }) => TEMPLATE_SPOT in tree);
    return ITEMS.filter(
      (item) =>
        !rule("an item is required only for its paths", item === "script" && !this.#touches("bin/")) &&
        (item !== "licence" || (added && !rule("an item that was added later only warns", added.at > at))),
    );
  }

  #declined(post: Post) {
    const rule = this.#rule;
    const { setup, head } = this.#state;
    const checkDoesNotApply = {
      changelog: !this.#touches("lib/"),
      risk: setup.probe && !head.tree[PROBE_SPOT],
    };
    return this.#requiredItems(post).filter((item) => {
      const mark = markOn(post, item);
      if (mark === "ticked" || mark === "left out") return false;
      if (mark === "turned round") return rule("an item turned round is declined", true);
      if (rule("an optional item may stay empty", item === "docs")) return false;
      // The item's own `unticked: warn` goes before the checklist's.
      if (rule("unticked: fail", setup.untickedFails && item !== "precision")) return true;
      if (rule("N/A excuses", mark === "n/a")) return false;
      if (rule("a box with no words is declined", mark === "empty")) return true;
      if (rule("other words excuse where the check does not apply", checkDoesNotApply[item])) return false;
      if (rule("other words excuse under unticked: warn", item === "precision")) return false;
      return rule("other words decline", true);
    });
  }

  #hasTick(post: Post) {
    return this.#requiredItems(post).some((item) => item !== "docs" && markOn(post, item) === "ticked");
  }

  #isComplete(post: Post) {
    const rule = this.#rule;
    return (
      !rule("approving-review", this.#state.setup.approvingReview && post.kind !== "approval") &&
      !rule("a sign-off needs a tick", !this.#hasTick(post)) &&
      !rule(
        "an item may not be left out",
        this.#requiredItems(post).some((item) => markOn(post, item) === "left out"),
      )
    );
  }

  // docs/reviewers.md, "How long a sign-off holds", and docs/approvals.md, "Overrides".

  #isFresh(signoff: Post) {
    const confirm = this.#commands(signoff.by, ({ is }) => is === "confirm").at(-1);
    return (
      this.#covers(signoff) ||
      this.#rule("a confirm renews", confirm?.at > signoff.at && this.#covers(confirm))
    );
  }

  #covers({ at, saw }: Post) {
    const rule = this.#rule;
    if (rule("a retarget makes it stale", at < this.#state.retargetedAt)) return false;
    return pathsOf({ ...saw, ...this.#change }).every((path) => {
      const [then, now] = [editsTo(path, saw), editsTo(path, this.#change)];
      const wasTaken =
        now.length === 0 &&
        then.every(([spot, [, after]]) => (this.#state.head.tree[spot] ?? null) === after);
      if (rule("the target branch may take a whole file", wasTaken)) return true;
      const differs = (edits: typeof then, other: Change) =>
        edits.filter(([spot, edit]) => String(edit) !== String(other[spot]));
      const spots = [...differs(then, this.#change), ...differs(now, saw)].map(([spot]) => spot);
      return !spots.some((spot) =>
        rule(`another ${spot.endsWith("#mode") ? "mode" : "edit"} makes it stale`, true),
      );
    });
  }

  #commands(person: Person, wanted: (text: Text) => boolean) {
    const rule = this.#rule;
    return this.#postsBy(person).filter(
      ({ text, dismissed, editedByAnother }) =>
        wanted(text) &&
        !rule("a dismissed command is void", dismissed) &&
        !rule("a command that another edited is void", editedByAnother),
    );
  }

  #isOverridden(check: string) {
    const { setup, author, roles } = this.#state;
    const rule = this.#rule;
    return (Object.keys(roles) as Person[]).some((person) => {
      const newest = this.#commands(person, (text) => text.is === "override" && text.check === check).at(-1);
      return (
        newest &&
        !rule("an override needs the role", !["admin", "maintain"].includes(roles[person])) &&
        !rule("overrides.roles", setup.onlyAdminsOverride && roles[person] === "maintain") &&
        !(
          rule("the author may not override", person === author) &&
          !rule("own-pull-request", setup.overrideOwn)
        ) &&
        !rule("an override must cover the change", !this.#covers(newest))
      );
    });
  }

  // docs/checks.md, "workflow-run".

  #tests(): Result {
    const { setup, head, pushes } = this.#state;
    const rule = this.#rule;
    const commits = pushes.map(({ commit }) => commit.name).filter((name) => head.contains.has(name));
    const judged = rule("commit: any", setup.anyCommit) ? commits : [head.name];
    const results = judged.flatMap((commit) => this.#testsOn(commit) ?? []);
    if (results.length > 0)
      return (["fine", "waits", "blocks"] as const).find((result) => results.includes(result));
    const ranBefore = this.#state.runs.some(({ commit }) => commits.includes(commit));
    if (rule("a run is awaited if an earlier commit had one", ranBefore)) return "waits";
    return rule("no run fails", true) ? "blocks" : "fine";
  }

  #testsOn(commit: string): Result | undefined {
    const rule = this.#rule;
    const runs = this.#state.runs.filter((run) => run.commit === commit);
    if (runs.length === 0) return undefined;
    const isAwaited = runs.some(
      (run) => run.attempts.at(-1).going && (run === runs.at(-1) || run.attempts.length > 1),
    );
    if (rule("a run that is going is awaited", isAwaited)) return "waits";

    const attempts = runs
      .flatMap((run) => run.attempts)
      .filter(({ going }) => !going)
      .sort((one, other) => one.at - other.at);
    let newest: Record<string, string> = {};
    for (const { jobs } of attempts) {
      if (rule("a run that failed to start is not green", Object.keys(jobs).length === 0)) newest = {};
      for (const [job, conclusion] of Object.entries(jobs)) {
        if (
          rule(
            "a skipped or cancelled job keeps its result",
            conclusion === "skipped" || conclusion === "cancelled",
          )
        )
          continue;
        if (!newest[job] || rule("a job's newest result decides", true)) newest[job] = conclusion;
      }
    }
    const expected = attempts
      .flatMap(({ jobs }) => Object.keys(jobs))
      .filter(
        (job) => !rule("only the named jobs count", this.#state.setup.namedJobs && !job.startsWith("unit ")),
      );
    const isRed = (job: string) =>
      newest[job] !== "success" && rule(`a job with ${newest[job] ?? "no result"} is not green`, true);
    return expected.length === 0 || expected.some(isRed) ? "blocks" : "fine";
  }

  // docs/reviewers.md, the rows of a verdict, and docs/policy.md, "Checks".

  #probe(signoffs: Post[]): Result {
    const rule = this.#rule;
    const { setup, head } = this.#state;
    const answer = setup.probe && head.tree[PROBE_SPOT];
    if (!answer || answer === "pass" || answer === "warn") return "fine";
    if (rule("advisory: a failure only warns", setup.probe === "advisory")) return "fine";
    if (answer === "awaited") return rule("an awaited check holds it", true) ? "waits" : "fine";
    if (answer !== "judgement")
      return rule(`a check that ends in ${answer} blocks`, true) ? "blocks" : "fine";
    const isTicked = signoffs.some((post) => markOn(post, "risk") === "ticked");
    return rule("judgement: blocks", setup.probe === "judgement blocks") ||
      rule("a person's word stands only behind a tick", !isTicked)
      ? "blocks"
      : "fine";
  }
}
