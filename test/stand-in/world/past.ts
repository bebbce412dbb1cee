import type { Repository } from "./repository.ts";
import type { World } from "./world.ts";

/** The parts of GitHub that can each be behind by a time of their own. Commits and files never change. */
export const READ_KINDS = [
  /** A pull request's head, state, target, labels, timeline and description. */
  "pull",
  /** Reviews and comments, ours too. */
  "posts",
  "branches",
  /** The log of pushes. */
  "activity",
  "runs",
  "jobs",
  "artifacts",
  /** Check runs and commit statuses. */
  "checks",
  "queue",
  /** Roles and teams. */
  "people",
] as const;
export type ReadKind = (typeof READ_KINDS)[number];

/** In milliseconds: for every read, for some kinds, or drawn anew for each kind in each call. */
export type Lag = number | Partial<Record<ReadKind, number>> | ((kind: ReadKind) => number);

const MAX_LAG_MS = 15 * 60_000;
/** Fields that lead out of the world, or that only gain entries which nothing can ask for early. */
const SHARED = new Set(["world", "git", "trees", "files"]);

interface State {
  repositories: World["repositories"];
  teams: World["teams"];
}

/** A deep copy that keeps classes, and the links between the copied objects. */
function copy<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value) as Value;
  if (value instanceof Set) return new Set(value) as Value;
  if (value instanceof Map)
    return new Map([...value].map(([key, each]) => [key, copy(each, copies)])) as Value;
  if (Array.isArray(value)) return value.map((each) => copy(each, copies)) as Value;
  const made = Object.create(Object.getPrototypeOf(value));
  copies.set(value, made);
  for (const [key, each] of Object.entries(value)) made[key] = SHARED.has(key) ? each : copy(each, copies);
  // A copy has no private fields, so what a getter makes of them is copied instead.
  if ("conclusion" in value) Object.defineProperty(made, "conclusion", { value: value.conclusion });
  return made;
}

const withFields = <Base extends object>(base: Base, fields: object): Base =>
  Object.assign(Object.create(base), fields);

/** The states that the world has been in, so that a read can be answered from an earlier one. */
export class Past {
  readonly #world: World;
  /** Oldest first. Each is the state from its time on. */
  #states: (State & { from: number })[] = [];

  constructor(world: World) {
    this.#world = world;
    this.note(Number.NEGATIVE_INFINITY);
  }

  /** Notes the present state. */
  note(from = Math.max(this.#world.now(), Date.parse(this.#world.stamp({ act: false })))) {
    const { repositories, teams } = this.#world;
    const needed = this.#states.findLastIndex((state) => state.from <= from - MAX_LAG_MS);
    const earlier = this.#states.slice(Math.max(0, needed)).filter((state) => state.from < from);
    this.#states = [...earlier, { ...copy({ repositories, teams }), from }];
  }

  /** The world as one call sees it. */
  view(lag: Lag): World {
    const world = this.#world;
    const stateFor = (kind: ReadKind): State => {
      const ms = typeof lag === "function" ? lag(kind) : typeof lag === "number" ? lag : (lag[kind] ?? 0);
      return (ms > 0 && this.#states.findLast(({ from }) => from <= world.now() - ms)) || world;
    };
    const states = Object.fromEntries(READ_KINDS.map((kind) => [kind, stateFor(kind)]));
    if (Object.values(states).every((state) => state === world)) return world;

    const repositories = new Map<string, Repository>();
    const view = withFields(world, { repositories, teams: states.people?.teams });
    for (const [name, present] of world.repositories) {
      const as = (kind: ReadKind) => states[kind]?.repositories.get(name) ?? present;
      const repository = withFields(present, {
        branches: as("branches").branches,
        activity: as("activity").activity,
        checkRuns: as("checks").checkRuns,
        statuses: as("checks").statuses,
        queue: as("queue").queue,
        roles: as("people").roles,
      });
      const pulls = [...as("pull").pulls].map(([number, pull]) => {
        const source = pull.source.id === present.id ? repository : pull.source;
        const posts = as("posts").pulls.get(number)?.posts ?? [];
        return [number, withFields(pull, { repository, source, posts })] as const;
      });
      const runs = as("runs").runs.map((run) => {
        const at = (kind: ReadKind) => as(kind).runs.find(({ id }) => id === run.id);
        const { conclusion } = run;
        const lists = { jobs: at("jobs")?.jobs ?? [], artifacts: at("artifacts")?.artifacts ?? [] };
        return Object.defineProperty(withFields(run, lists), "conclusion", { value: conclusion });
      });
      repositories.set(name, Object.assign(repository, { pulls: new Map(pulls), runs }));
    }
    return view;
  }
}
