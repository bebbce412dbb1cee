// Hundreds of launches go through the same helpers, and most statements there read nothing that differs between them.
// So a statement is remembered with all that it read. Where it would read the same again, its effects are repeated.

import { jump } from "./branches.ts";
import { MAX_STEPS } from "./limits.ts";
import { isRunning, type NetWrites, type Outcome, Recording, type Start } from "./outcome.ts";
import type { Node, Question, Shell, Status } from "./shell.ts";
import { passedOn, type Store } from "./store.ts";
import { sameText } from "./text.ts";
import { sameValue } from "./values.ts";

const MAX_OUTCOMES_OF_A_STATEMENT = 8;
/** Each recording goes through all that happened inside it once more, and no step counts that work. */
const MAX_NESTED_RECORDINGS = 20;
/** The sum of the outcomes' sizes at which all are forgotten. */
const MAX_SIZE = 300_000;

function startsAlike({ frame, status, exportsAll }: Shell, start: Start): boolean {
  return (
    status === start.status &&
    exportsAll === start.exportsAll &&
    frame.output === start.output &&
    frame.file === start.file &&
    frame.program === start.program &&
    frame.calls.length <= start.depth &&
    sameText(frame.input, start.input)
  );
}

function hasSameAnswer(shell: Shell, question: Question): boolean {
  if (question.kind === "given") return sameText(shell.given(question.name), question.answer);
  if (question.kind === "file") return shell.lookUp(question.paths, question.sourced) === question.answer;
  const definition = shell.findFunction(question.name);
  return definition?.node === question.answer?.node && definition?.file === question.answer?.file;
}

/** Whether running the statement now would give this outcome. */
function holds(shell: Shell, outcome: Outcome): boolean {
  if (!startsAlike(shell, outcome.start) || shell.steps + outcome.steps > MAX_STEPS) return false;
  for (const { name, variable: then, whole } of outcome.variables) {
    const now = shell.store.find(name, whole);
    if (now === then) continue;
    if ((now?.exported ?? false) !== (then?.exported ?? false)) return false;
    if ((passedOn(now) === undefined) !== (passedOn(then) === undefined)) return false;
    if (whole && !(now && then && sameValue(now.value, then.value))) return false;
  }
  for (const question of outcome.questions) if (!hasSameAnswer(shell, question)) return false;
  return !isRunning(shell.frame, outcome.enters);
}

function applyWrites(store: Store, { writes, count }: NetWrites): void {
  const end = store.mark().count + count;
  for (const { name, variable, restores } of writes) {
    if (restores) store.restore(name, store.save(name), end);
    // A new object, since the store takes the same one to mean that nothing was assigned.
    else store.replace(name, variable && { value: variable.value, exported: variable.exported }, end);
  }
}

function repeat(shell: Shell, outcome: Outcome): Status {
  const { store } = shell;
  for (const effect of outcome.effects) {
    if (effect.kind !== "jump") {
      shell.apply(effect);
      continue;
    }
    const mark = store.mark();
    applyWrites(store, effect.writes);
    shell.origin = effect.origin;
    jump(shell, effect.jump, effect.status);
    store.undo(mark);
  }
  applyWrites(store, outcome.writes);
  shell.steps += outcome.steps;
  shell.origin = outcome.origin;
  shell.jumped = outcome.jumped;
  shell.exportsAll = outcome.exportsAll;
  return outcome.status;
}

/**
 * Makes traces quicker, and changes none. Those that share one must have the same options, apart from `environment`,
 * `args` and `given`, and must use neither `enterUncalled` nor `takeEveryBranch`.
 */
export class StatementCache {
  /** Null for a statement that has reached a listed command. That takes in the whole environment, so it always runs. */
  #outcomes = new WeakMap<Node, Outcome[] | null>();
  #size = 0;

  run(shell: Shell, node: Node): Status {
    // Inside a function, a statement may add to the function's locals.
    const outcomes = shell.frame.hidden || node.type === "Function" ? null : this.#outcomes.get(node);
    if (outcomes === null) return shell.runNode(node);
    if (outcomes) for (const outcome of outcomes) if (holds(shell, outcome)) return repeat(shell, outcome);
    const { observer } = shell;
    if (observer && observer.nesting >= MAX_NESTED_RECORDINGS) return shell.runNode(node);
    const [listed, recording] = [shell.reached.length, new Recording(shell)];
    shell.observer = recording;
    const status = shell.runNode(node);
    shell.observer = observer;
    if (observer) recording.passOn(observer);
    if (shell.reached.length > listed) this.#outcomes.set(node, null);
    else this.#keep(node, recording.outcome(status));
    return status;
  }

  #keep(node: Node, outcome: Outcome | undefined): void {
    if (!outcome) return;
    const outcomes = this.#outcomes.get(node) ?? [];
    if (outcomes.unshift(outcome) > MAX_OUTCOMES_OF_A_STATEMENT) this.#size -= outcomes.pop()?.size ?? 0;
    this.#outcomes.set(node, outcomes);
    this.#size += outcome.size;
    if (this.#size > MAX_SIZE) [this.#outcomes, this.#size] = [new WeakMap(), 0];
  }
}
