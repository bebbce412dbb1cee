/** A line of a file. Lines count from 1. */
export interface NumberedLine {
  line: number;
  text: string;
}

/** The lines of `after` that `before` lacks. A line that only moved or was indented is not added. */
export function addedLines(before: string, after: string): NumberedLine[] {
  const spare = new Map<string, number>();
  for (const text of before.split("\n").map((each) => each.trim()))
    spare.set(text, (spare.get(text) ?? 0) + 1);
  return after.split("\n").flatMap((text, index) => {
    const left = spare.get(text.trim()) ?? 0;
    spare.set(text.trim(), left - 1);
    return left > 0 ? [] : [{ line: index + 1, text }];
  });
}
