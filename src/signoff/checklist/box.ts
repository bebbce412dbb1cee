const TICK = String.raw`[✓✔✅☑☒√🗹]\uFE0F?|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):`;
const TICKED = new RegExp(`^(?:x+|v|y|yes|ok|done|×|${TICK})$`, "iu");
const MARK = String.raw`x{1,2}|[vyno×?~/_.–-]|yes|no|ok|done|n/?a|not applicable|does(?: not|n['’]t) apply|不[适適]用|n\.a\.?|${TICK}|[❌✗✘]`;
const BULLET = String.raw`(?:[-*+•–]|\d{1,3}[.)])`;
const BOX = new RegExp(
  String.raw`^\s*(?:${BULLET}\s*)?(?:[[［【] {0,3}(?<mark>${MARK})? {0,3}[\]］】]|(?<symbol>${TICK}|[☐⬜❌]))`,
  "iu",
);

export interface Box {
  ticked: boolean;
  mark: string;
  /** How many characters of the line it takes up. */
  length: number;
}

/** The box that a line starts with, however it was typed: `[x]`, `[ X]`, `[]`, `-[x]`, `[N/A]` or a tick. */
export function leadingBox(line: string): Box | null {
  const match = BOX.exec(line);
  if (!match) return null;
  const mark = match.groups?.mark ?? match.groups?.symbol ?? "";
  const ticked = TICKED.test(mark);
  return { ticked, mark: /^(?:n(?:ot |\W)?a|does|不)/i.test(mark) ? "N/A" : "", length: match[0].length };
}

/** The same for a line of source, which may still have its quote marks or the start of a comment. */
export function boxInSource(line: string): (Box & { text: string }) | null {
  const content = line.replace(/^[\s>]*(?:<!--\s*)?/, "");
  const box = leadingBox(content);
  return box && { ...box, text: content.slice(box.length).replace("-->", "").trim() };
}
