import colors from "picocolors";
import type { Pull } from "../stand-in/world/pull.ts";

const MARKER = /^<!-- \S+ verdict=(?<verdict>\w+)/;

/** The live verdict comment, as the Worker posted it. */
export function postedVerdict(pull: Pull) {
  const body = pull.botComments().findLast((post) => MARKER.test(post.body))?.body;
  return body ? { verdict: MARKER.exec(body)?.groups?.verdict ?? "", body } : null;
}

/** The verdict, once it is APPROVED or REJECTED and the check run agrees. */
export function settledVerdict(pull: Pull) {
  const posted = postedVerdict(pull);
  const expected = { APPROVED: "success", REJECTED: "failure" }[posted?.verdict ?? ""];
  return expected && pull.repository.checkRun(pull.head)?.conclusion === expected ? posted : null;
}

/** A comment's Markdown as a terminal should show it: with what GitHub folds away still folded. */
export function forTerminal(markdown: string) {
  const plain = markdown
    .replace(/<!--.*?-->/gs, "")
    .replace(/<details>\s*<summary>(?<summary>.*?)<\/summary>.*?<\/details>/gs, (_, summary) =>
      colors.dim(`▸ ${summary}`),
    )
    .replace(/\[(?<label>(?:\\.|[^\]\\])+)\]\([^)]+\)/g, (_, label) => colors.cyan(label))
    .replace(/`[^`\n]*`|\*\*(?<words>.+?)\*\*/g, (code, words) => (words ? colors.bold(words) : code))
    .replace(/<\/?sub>|^#+ |^\s*```\w*$|\u200b/gm, "")
    .replace(/\\(?<escaped>[^\p{L}\p{N}\s])/gu, "$<escaped>")
    .replace(/`(?<start>[0-9a-f]{12})[0-9a-f]{52}`/g, "$<start>");
  const lines = plain.split("\n").filter((line) => line.trim());
  return lines.map((line) => `  ${line}`).join("\n");
}
