import type { Jump, Landing, Shell, Status } from "./shell.ts";
import { outlastsProcess } from "./store.ts";

const EVERY_JUMP: readonly Jump[] = ["exit", "return", "break", "continue"];

export function agreed(statuses: readonly Status[]): Status {
  return statuses.every((status) => status === statuses[0]) ? statuses[0] : undefined;
}

export function negated(status: Status): Status {
  return status === undefined ? undefined : !status;
}

/** Paths that left early without an error: what comes after them may not run. */
export function earlyLeavers(shell: Shell): number {
  let count = 0;
  for (const { leavers } of shell.landings) count += leavers;
  return count;
}

/** Runs each arm from the present state, then merges those that go on. */
export function branch(shell: Shell, arms: readonly (() => Status)[]): Status {
  const { store, origin, reached } = shell;
  const mark = store.mark();
  const ends = arms.map((arm) => {
    const [first, leavers] = [reached.length, earlyLeavers(shell)];
    shell.openBranches++;
    const status = arm();
    shell.openBranches--;
    const { jumped } = shell;
    const failed = jumped && earlyLeavers(shell) === leavers;
    const end = { status, jumped, failed, changes: store.changesSince(mark), first, last: reached.length };
    shell.spend(store.mark().count - mark.count);
    shell.jumped = false;
    store.undo(mark);
    return end;
  });
  const [sole, ...rivals] = ends.filter((end) => !end.failed);
  if (sole && rivals.length === 0) for (const entry of reached.slice(sole.first, sole.last)) entry.doubts--;
  const going = ends.filter((end) => !end.jumped);
  store.merge(
    going.map((end) => end.changes),
    origin,
  );
  shell.jumped = going.length === 0;
  return agreed(going.map((end) => end.status));
}

/** Takes the arm that `condition` selects, or both. */
export function choose(shell: Shell, condition: Status, then: () => Status, otherwise: () => Status): Status {
  if (shell.jumped) return undefined;
  if (condition === undefined) return branch(shell, [then, otherwise]);
  return condition ? then() : otherwise();
}

export function jump(shell: Shell, kind: Jump, status: Status): Status {
  const landing = shell.landings.findLastIndex(({ jumps }) => jumps.includes(kind));
  const arrival = { end: shell.store.mark(), status, origin: shell.origin };
  shell.apply({ kind: "jump", jump: kind, landing, arrival });
  if (landing >= 0) shell.jumped = true;
  return status;
}

/**
 * Runs `body`, then merges its end with the paths that jumped. Those that left with an error only count if no other
 * is left. With `matters`, the other names are left as they were.
 */
export function land(
  shell: Shell,
  jumps: readonly Jump[],
  body: (landing: Landing) => Status,
  matters?: (name: string) => boolean,
): Status {
  const { store, origin } = shell;
  const mark = store.mark();
  const landing: Landing = { jumps, arrivals: [], leavers: 0 };
  shell.landings.push(landing);
  const status = body(landing);
  shell.landings.pop();
  const { arrivals } = landing;
  if (arrivals.length === 0) return status;
  const ends = shell.jumped ? [] : [{ end: store.mark(), status }];
  const sound = [...arrivals.filter((arrival) => arrival.status !== false), ...ends];
  const paths = (sound.length > 0 ? sound : arrivals).map(({ end }, index) => {
    shell.spend((end.count - mark.count) / 8 + index);
    return store.changesSince(mark, end, matters);
  });
  store.undo(mark);
  store.merge(paths, origin);
  shell.jumped = false;
  return agreed([...arrivals, ...ends].map((path) => path.status));
}

/** Runs `body` in a process of its own: only its output and the files that it writes outlast it. */
export function subshell(shell: Shell, body: () => Status): Status {
  const { store } = shell;
  const mark = store.mark();
  const hidden = shell.frame.hidden && new Map();
  const status = shell.within({ hidden }, () => land(shell, EVERY_JUMP, body, outlastsProcess));
  const changes = store.changesSince(mark, store.mark(), outlastsProcess);
  store.undo(mark);
  for (const [name, variable] of changes) store.update(name, variable);
  return status;
}
