import type { ArithmeticFor, CompoundList, For, Select, While, Word } from "unbash";
import { evaluateArithmetic } from "./arithmetic.ts";
import { branch, choose, earlyLeavers, land, negated } from "./branches.ts";
import { MAX_LOOP_ROUNDS } from "./limits.ts";
import type { Shell, Status } from "./shell.ts";
import { ARGUMENTS, isVariableName } from "./store.ts";
import { isKnown, oneOf, type Text } from "./text.ts";
import { itemsOf, required } from "./values.ts";
import { expandItems } from "./words.ts";

function runRound(shell: Shell, body: CompoundList): Status {
  return land(shell, ["continue"], () => shell.run(body));
}

/** Stands for any number of rounds: a number that the round changes may go on changing. */
function runUndecidedRounds(shell: Shell, round: () => Status): Status {
  function repeatedly(): Status {
    const mark = shell.store.mark();
    round();
    for (const name of shell.store.changesSince(mark).keys()) {
      const variable = isVariableName(name) ? shell.store.find(name) : undefined;
      if (variable?.value.kind !== "text" || !/^\d+$/.test(variable.value.text.text)) continue;
      shell.setText(name, oneOf([variable.value.text, shell.unknown(`$${name}`)], `$${name}`, shell.origin));
    }
    return undefined;
  }
  return branch(shell, [repeatedly, () => true]);
}

function repeat(shell: Shell, test: () => Status, round: () => Status): Status {
  return land(shell, ["break"], () => {
    const waiting = (): number => shell.landings.reduce((sum, { arrivals }) => sum + arrivals.length, 0);
    const [before, leavers] = [waiting(), earlyLeavers(shell)];
    for (let count = 0; ; count++) {
      const goesOn = test();
      if (shell.jumped || goesOn === false) return true;
      // A loop that may have been left is polling for something; more rounds would tell nothing new.
      const polling = earlyLeavers(shell) > leavers || waiting() > before + MAX_LOOP_ROUNDS / 8;
      if (goesOn === undefined || polling || count === MAX_LOOP_ROUNDS)
        return runUndecidedRounds(shell, round);
      round();
      if (shell.jumped) return true;
    }
  });
}

export function runWhileLoop(shell: Shell, { kind, clause, body }: While): Status {
  const test = (): Status => (kind === "while" ? shell.run(clause) : negated(shell.run(clause)));
  return repeat(shell, test, () => runRound(shell, body));
}

export function runCountedLoop(shell: Shell, { initialize, test, update, body }: ArithmeticFor): Status {
  evaluateArithmetic(shell, initialize);
  function goesOn(): Status {
    const value = test ? evaluateArithmetic(shell, test) : 1;
    return value === undefined ? value : value !== 0;
  }
  return repeat(shell, goesOn, () => {
    const status = runRound(shell, body);
    evaluateArithmetic(shell, update);
    return status;
  });
}

/** Beyond other words, `{a,b}` gives a round for each choice, and `{1..9}` an unknown number of them. */
function loopItems(shell: Shell, word: Word): Text[] {
  if (word.parts?.length !== 1 || word.parts[0]?.type !== "BraceExpansion") return expandItems(shell, word);
  if (/\.\.|\$/.test(word.text)) return [shell.unknown(word.text)];
  return word.text
    .slice(1, -1)
    .split(",")
    .map((item) => shell.literal(item));
}

export function runForLoop(shell: Shell, { name, wordlist, body }: For | Select): Status {
  const items =
    wordlist?.flatMap((word) => loopItems(shell, word)) ?? itemsOf(shell.store.get(ARGUMENTS, shell.origin));
  const roundFor = (item: Text) => (): Status => {
    shell.setText(name.value, required(item));
    return runRound(shell, body);
  };
  return land(shell, ["break"], () => {
    for (const item of items.slice(0, MAX_LOOP_ROUNDS)) {
      if (shell.jumped) return true;
      if (!isKnown(item) && item.text.length === 1) runUndecidedRounds(shell, roundFor(item));
      else choose(shell, item.optional ? undefined : true, roundFor(item), () => true);
    }
    if (items.length <= MAX_LOOP_ROUNDS || shell.jumped) return true;
    return runUndecidedRounds(shell, roundFor(shell.unknown(`$${name.value}`, items.slice(MAX_LOOP_ROUNDS))));
  });
}
