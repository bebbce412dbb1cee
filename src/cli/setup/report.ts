import colors from "picocolors";

/** How one part of a set-up turned out. Only `failed` makes the command exit 1. */
export interface Result {
  state: keyof typeof MARKS;
  text?: string;
  /** What to do about it, or what else was noticed. */
  notes?: string[];
}

const MARKS = {
  passed: colors.green("✓"),
  warned: colors.yellow("!"),
  failed: colors.red("✗"),
  skipped: colors.dim("-"),
};

/** Prints it, and says whether all is still well. */
export function report(name: string, { state, text, notes = [] }: Result): boolean {
  // GitHub's words may be among them, and must not steer the terminal.
  const plain = (words: string): string => words.replace(/\p{Cc}+/gu, " ");
  console.log(`${MARKS[state]} ${plain(text ? `${name}: ${text}` : name)}`);
  for (const note of notes) console.log(`    ${plain(note)}`);
  return state !== "failed";
}
