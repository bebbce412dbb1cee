import { EvidenceError } from "../text/evidence-error.ts";
import { codeList } from "../text/phrases.ts";
import type { SourceFile } from "../text/source-file.ts";
import type { PullContext } from "./check.ts";

/** A file that a check cannot do without, from the target branch. `what` names it for people. */
export async function readRulesFile(
  context: PullContext,
  places: string[],
  what: string,
): Promise<SourceFile> {
  const file = await context.rules.readFirst(places);
  if (file) return file;
  const where = codeList(places, { joiner: "or" });
  throw new EvidenceError("unreadable", `The target branch has no ${what} at ${where}.`);
}
