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
import type { Change, Post, Run, State } from "./state.ts";

export type Verdict = "APPROVED" | "REJECTED" | "PENDING" | "NOT REQUIRED";

type Result = "fine" | "waits" | "blocks";

/** Gives `applies` back. A caller may answer false instead, to see whether the verdict depends on that rule. */
export type RuleHook = (rule: string, applies: unknown) => boolean;

/** Something that sign-offs must supply: `count` people whom it `names`. */
interface Need {
  check: "codeowner" | "signers";
  count: number;
  names(person: Person): boolean;
  unmet: Result;
}

const pathsOf = (change: Change) => [...new Set(Object.keys(change).map(pathOf))];
/** A file's content is one thing, and its mode another. So is each top-level key of YAML: `replicas` has its own. */
const partOf = (spot: string) => (/#(mode|replicas)$/.test(spot) ? spot : pathOf(spot));
const isChecklist = (text: Text) => text.is === "checklist";
const opens = (text: Text) => text.is === "checklist" && !text.noOpener;
const markOn = ({ own: { text } }: Post, item: Item) =>
  (text.is === "checklist" && text.marks[item]) || "ticked";

const jobsIn = (runs: Run[]) => runs.flatMap(({ attempts }) => Object.keys(attempts[0].jobs));
const isGoing = ({ attempts }: Run) => attempts.at(-1).going;

/** Whether GitHub concludes a run with `success`. */
function succeeded(run: Run) {
  const results = Object.values(Object.assign({}, ...run.attempts.map(({ jobs }) => jobs)));
  return (
    !isGoing(run) &&
    results.includes("success") &&
    !results.includes("failure") &&
    !results.includes("cancelled")
  );
}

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

  // docs/verdicts.md, and docs/approvals.md, "Several sign-offs".

  verdict(): Verdict {
    const rule = this.#rule;
    if (!this.#isRequired()) return "NOT REQUIRED";
    if (rule("an override of all approves", this.#overrides("all").length > 0)) return "APPROVED";

    const needs = this.#needs();
    const posters = new Set(this.#state.posts.map(({ by }) => by));
    const people = [...posters].filter((by) => !rule("a bot's posts are not read", by === BOT));
    const all = people.flatMap((person) => this.#signoffOf(person) ?? []);

    const valid = all.filter((post) => needs.some((need) => this.#serves(post, need)));
    const counted = valid.length > 0 ? this.#counted(valid, needs) : this.#nearest(all, needs);
    if (rule("nothing is judged without a sign-off", counted.length === 0)) return "PENDING";
    const maySign = (person: Person) => needs.some(({ names }) => names(person)) && !this.#isBarred(person);
    const signers = people.filter((person) => !rule("only signers can hold it up", !maySign(person)));
    const left = this.#results(needs, counted, signers).filter(
      ([check, result]) =>
        result !== "fine" && !rule(`an override accepts ${check}`, this.#overrides(check).length > 0),
    );
    this.objecting = left.map(([check]) => check);
    if (left.length > 0) return left.some(([, result]) => result === "blocks") ? "REJECTED" : "PENDING";

    const ticking = counted.filter((post) => this.#hasTick(post));
    const needsBlank = needs.some((need) => this.#isMet(need, counted) && !this.#isMet(need, ticking));
    return rule("no override makes up for a tick", ticking.length === 0 || needsBlank)
      ? "PENDING"
      : "APPROVED";
  }

  /** Where no sign-off is by someone who may sign, the one that is judged. */
  #nearest(all: Post[], needs: Need[]) {
    const rule = this.#rule;

    const isNamed = ({ by }: Post) => needs.some(({ names }) => names(by));
    const named = all.filter(isNamed);
    const mayHaveBoxes = ({ text, own, erased }: Post) =>
      erased || isChecklist(text) || isChecklist(own.text);
    const ofOthers = this.#state.posts.filter(
      (post) => mayHaveBoxes(post) && !post.deletedAt && post.by !== BOT && !isNamed(post),
    );
    const others = all.filter(
      (post) => !rule("only three posts of outsiders are read", ofOthers.slice(0, -3).includes(post)),
    );
    const onlyGroups = needs.every(({ unmet }) => unmet === "waits");
    const pool = named.length > 0 || rule("groups wait for a member", onlyGroups) ? named : others;
    const allowed = pool.filter((post) => !this.#isRefused(post));
    return this.#best(allowed.length > 0 ? allowed : pool).filter(
      (post) =>
        !rule("no override lets a later visitor sign", named.length === 0 && this.#isLaterVisitor(post)),
    );
  }

  #isLaterVisitor({ by, at }: Post) {
    const overrides = [...this.#overrides("codeowner"), ...this.#overrides("signers")];
    return !this.#writes(by) && overrides.length > 0 && overrides.every((post) => post.at < at);
  }

  #results(needs: Need[], counted: Post[], signers: Person[]) {
    const results: [check: string, Result][] = [
      ["tests", this.#tests()],
      ["probe", this.#probe(counted)],
    ];
    const add = (check: string, result: Result, rule: string, applies: boolean) => {
      if (this.#rule(rule, applies)) results.push([check, result]);
    };
    const isStale = counted.some((post) => !this.#isFresh(post));
    const isIncomplete = counted.some((post) => !this.#isComplete(post));
    const declines =
      signers.some((by) => this.#hasDeclined(by)) || counted.some((post) => this.#declined(post).length > 0);
    const hasLostPost = signers.some((by) => this.#hasLostPost(by));
    add("freshness", "blocks", "a stale sign-off blocks", isStale);
    add("template", "blocks", "an incomplete sign-off blocks", isIncomplete);
    add("template", "blocks", "a declined item blocks", declines);
    add("sign-off", "waits", "a lost post is waited for", hasLostPost);
    add(
      "changelog",
      "blocks",
      "a failed check blocks",
      this.#touches("lib/") && !this.#change["CHANGELOG.md#entry"]?.[1],
    );
    const isRefused =
      counted.some((post) => this.#isRefused(post)) && needs.some(({ check }) => check === "signers");
    add("signers", "blocks", "a refused sign-off blocks where groups sign too", isRefused);
    for (const need of needs)
      add(
        need.check,
        need.unmet,
        `${need.check} ${need.unmet} without its signers`,
        !this.#isMet(need, counted),
      );
    return results;
  }

  #isBarred(person: Person) {
    const { author, setup } = this.#state;
    return (
      this.#rule("the author may not sign", person === author) &&
      !this.#rule("author-may-sign", setup.authorMaySign)
    );
  }

  #isRefused({ by, kind }: Post) {
    return (
      this.#isBarred(by) ||
      this.#rule("approving-review", this.#state.setup.approvingReview && kind !== "approval")
    );
  }

  #serves(post: Post, { names }: Need) {
    return names(post.by) && !this.#isRefused(post);
  }

  #isMet(need: Need, signoffs: Post[]) {
    return signoffs.filter((post) => this.#serves(post, need)).length >= need.count;
  }

  /** All that are flawless, and for each need the best that serve it. */
  #counted(valid: Post[], needs: Need[]) {
    const needed = needs.flatMap((need) =>
      this.#best(
        valid.filter((post) => this.#serves(post, need)),
        need.count,
      ),
    );
    const isSpare = (post: Post) =>
      !needed.includes(post) && !(this.#isComplete(post) && this.#isFresh(post));
    return valid.filter(
      (post) => !this.#rule("a flawed sign-off counts only if it is needed", isSpare(post)),
    );
  }

  /** Fresh before stale, complete before incomplete, then the newest. */
  #best(signoffs: Post[], count = 1) {
    const rank = (post: Post) => 2 * Number(this.#isFresh(post)) + Number(this.#isComplete(post));
    return signoffs.toSorted((one, other) => rank(one) - rank(other) || one.at - other.at).slice(-count);
  }

  // docs/policy.md, "When a sign-off is needed", and docs/approvals.md, "Exemptions".

  #isRequired() {
    const { author, pushes } = this.#state;
    const rule = this.#rule;
    if (rule("an unguarded branch needs none", this.#landsOn() === "scratch")) return false;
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

  #landsOn() {
    return this.#rule("a stack is judged by its base", this.#state.isStacked) ? "main" : this.#state.target;
  }

  #touches(prefix: string) {
    return this.#paths.some((path) => path.startsWith(prefix));
  }

  // docs/approvals.md, "Who may sign".

  #writes(person: Person) {
    return ["write", "maintain", "admin"].includes(this.#state.roles[person]);
  }

  #needs(): Need[] {
    const { setup, team, branches } = this.#state;
    const rule = this.#rule;
    const writes = (person: Person) => this.#writes(person);
    const need = (check: Need["check"], unmet: Result, count: number, names: Need["names"]) => ({
      check,
      unmet,
      count,
      names,
    });

    const lines: [string, string[]][] = OWNERS[branches[this.#landsOn()].at(-1).tree[OWNERS_SPOT]];
    const isAmong = (owners: string[], person: Person) =>
      owners.includes(person) ||
      rule("a team's member is an owner", owners.includes(TEAM) && team.has(person));
    const owns = (path: string) => (person: Person) => {
      const [pattern, owners = []] =
        lines.findLast(([start]) => start === "*" || path.startsWith(start)) ?? [];
      const everyOwner = lines.flatMap(([, named]) => named);
      if (owners.length === 0)
        return (
          rule("a writer signs for a path with no owner", writes(person)) ||
          (everyOwner.includes(person) && rule("write-access: false", setup.ownersNeedNoAccess))
        );
      const anyOwner = pattern === "*" && rule("catch-all: any-owner", setup.anyOwner);
      if (!isAmong(anyOwner ? everyOwner : owners, person)) return false;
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
      !rule("a push may dismiss a plain approval", dismissed === "by a push" && !opens(own.text));
    const withdraws = (post: Post) =>
      rule("a dismissal withdraws", isDismissed(post)) ||
      rule("a request for changes withdraws", post.kind === "request for changes" && !post.dismissed) ||
      rule("another's edit withdraws", post.editedByAnother && opens(post.own.text));
    const signs = ({ own: { text } }: Post) =>
      isChecklist(text) && !rule("a sign-off needs the opener", !opens(text));
    const statements = this.#postsBy(person).filter((post) => withdraws(post) || signs(post));
    const newest = statements.at(rule("the newest statement counts", statements.length > 1) ? -1 : 0);
    if (!newest || withdraws(newest)) return undefined;
    return rule("a lost post withdraws", this.#hasLostPost(person)) ? undefined : newest;
  }

  #hasLostPost(person: Person) {
    const signedAt = this.#postsBy(person).findLast(({ own, erased }) => opens(own.text) && !erased)?.at ?? 0;
    return this.#state.posts.some(
      ({ by, own, erased, deletedAt }) => by === person && (deletedAt ?? (erased ? own.at : 0)) > signedAt,
    );
  }

  #hasDeclined(person: Person) {
    const rule = this.#rule;
    const checklists = this.#postsBy(person).filter(({ own, erased }) => isChecklist(own.text) && !erased);
    const newestAt = checklists.findLast(({ own }) => opens(own.text))?.at ?? 0;
    const isBlank = (post: Post) => !ITEMS.some((item) => /ticked|turned/.test(markOn(post, item)));
    const copy = checklists.findLast(
      (post) => !rule("a pasted blank declines nothing", newestAt === 0 && isBlank(post)),
    );
    return checklists.some(
      (post) =>
        this.#declined(post).length > 0 &&
        (post.at === newestAt ||
          rule("a later checklist without the opener declines", post.at > newestAt && post === copy) ||
          rule(
            "an older checklist that was edited later declines",
            post.at < newestAt && post.own.at > newestAt,
          )),
    );
  }

  // docs/reviewers.md, "An empty box".

  #requiredItems(post: Post) {
    const rule = this.#rule;
    const added = this.#state.branches[this.#landsOn()].find(({ tree }) => TEMPLATE_SPOT in tree);
    return ITEMS.filter(
      (item) =>
        !rule("an item is required only for its paths", item === "script" && !this.#touches("bin/")) &&
        (item !== "licence" ||
          (added &&
            !rule(
              "an item that was added later only warns",
              added.at > post.at && /left out|turned round/.test(markOn(post, item)),
            ))),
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
    const items = new Set<Item>([...this.#requiredItems(post), "script"]);
    return [...items].some((item) => item !== "docs" && markOn(post, item) === "ticked");
  }

  #isComplete(post: Post) {
    const rule = this.#rule;
    return (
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

  #covers({ at, saw, sawTree }: Post) {
    const rule = this.#rule;
    if (rule("a retarget makes it stale", at < this.#state.retargetedAt)) return false;
    const change = this.#change;
    const spots = Object.keys({ ...saw, ...change });
    const { tree } = this.#state.head;
    const wasTaken = (part: string) =>
      Object.keys({ ...saw, ...change, ...sawTree, ...tree }).every(
        (spot) => partOf(spot) !== part || (!change[spot] && tree[spot] === sawTree[spot]),
      );
    return spots.every((spot) => {
      if (String(saw[spot]) === String(change[spot])) return true;
      if (rule("the target branch may take a whole file", wasTaken(partOf(spot)))) return true;
      return !rule(`another ${spot.endsWith("#mode") ? "mode" : "edit"} makes it stale`, true);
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

  #overrides(check: string) {
    const { setup, author, roles } = this.#state;
    const rule = this.#rule;
    const isOfCheck = (text: Text) => text.is === "override" && text.check === check;
    const isBarred = (by: Person) =>
      rule("the author may not override", by === author) && !rule("own-pull-request", setup.overrideOwn);
    return Object.keys(roles)
      .flatMap((person) => this.#commands(person as Person, isOfCheck).at(-1) ?? [])
      .filter(({ by }) => !rule("an override needs the role", !["admin", "maintain"].includes(roles[by])))
      .filter(({ by }) => !rule("overrides.roles", setup.onlyAdminsOverride && roles[by] === "maintain"))
      .filter(
        (post) => !isBarred(post.by) && !rule("an override must cover the change", !this.#covers(post)),
      );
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
    const failedStart = runs.findLastIndex((run) => jobsIn([run]).length === 0);
    const since = rule("a run that failed to start is not green", failedStart >= 0)
      ? runs.slice(failedStart + 1)
      : runs;
    const isOutdone = (run: Run) => {
      const later = runs.slice(runs.indexOf(run) + 1);
      return (
        run.attempts.length === 1 &&
        this.#areGreen(later, later) &&
        this.#matter(jobsIn([run])).every((job) => this.#newest(job, later))
      );
    };
    const isAwaited = (run: Run) =>
      isGoing(run) && !rule("later runs can outdo one that is going", isOutdone(run));
    if (rule("a run that is going is awaited", since.some(isAwaited))) return "waits";
    if (!this.#areGreen(since, runs)) return "blocks";
    return runs.some(isAwaited) ? "waits" : "fine";
  }

  #matter(jobs: string[]) {
    return jobs.filter(
      (job) =>
        !this.#rule("only the named jobs matter", this.#state.setup.namedJobs && !job.startsWith("unit ")),
    );
  }

  /** A job's newest executed result, and the run that gave it. */
  #newest(job: string, runs: Run[]) {
    const rule = this.#rule;
    const results = runs
      .flatMap((run) =>
        run.attempts.map(({ at, jobs, going }) => ({ run, at, result: going ? undefined : jobs[job] })),
      )
      .filter(
        ({ result }) =>
          result && !rule("a job that did not execute keeps its result", /skipped|cancelled/.test(result)),
      )
      .sort((one, other) => one.at - other.at);
    return results.at(rule("a job's newest result decides", results.length > 1) ? -1 : 0);
  }

  /** `recent` must supply what is expected, and no job in `all` may have ended badly. */
  #areGreen(recent: Run[], all: Run[]) {
    const rule = this.#rule;
    const { namedJobs } = this.#state.setup;
    const isRed = (job: string) => {
      const { run, result = "success" } = this.#newest(job, all) ?? {};
      const isAllowed =
        result === "success" ||
        rule("a successful run may hold a job that is not", !namedJobs && succeeded(run));
      return !isAllowed && rule(`a job that ends in ${result} is not green`, true);
    };
    if (this.#matter(jobsIn(all)).some(isRed)) return false;
    const suffices = (later: Run[]) => {
      const cancelled = later.flatMap(({ attempts }) =>
        attempts.flatMap(({ jobs, going }) =>
          Object.keys(jobs).filter((job) => !going && jobs[job] === "cancelled"),
        ),
      );
      const expected = namedJobs ? this.#matter(jobsIn(later)) : cancelled;
      if (
        rule(
          "an expected job must have executed",
          expected.some((job) => !this.#newest(job, later)),
        )
      )
        return false;
      return namedJobs
        ? expected.length > 0
        : !rule("a whole run must have succeeded", !later.some(succeeded));
    };
    return recent.some((_, index) => suffices(recent.slice(index)));
  }

  // docs/verdicts.md, "The rows of a verdict", and docs/policy.md, "Checks".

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
