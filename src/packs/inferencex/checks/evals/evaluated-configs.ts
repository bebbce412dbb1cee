import {
  code,
  type Finding,
  type Level,
  nodeAt,
  type PullContext,
  shortCommit,
  textAt,
} from "../../../../engine/pack-api.ts";
import type { Entry } from "../../submission/model.ts";
import { driftedFields, sweptEntry } from "../../sweep/drift.ts";

/** A result row names no image, so the entry at the swept commit has to say what was evaluated. */
export async function evaluatedOtherwise(
  context: PullContext,
  swept: string,
  entry: Entry,
  fields: string[],
  level: Level,
): Promise<Finding[]> {
  if (swept === context.pull.head) return [];
  const { key, path } = entry;
  const ran = `The evals ran on ${shortCommit(swept)}`;
  const fix = "Sweep the head again.";
  if (!(await sweptEntry(context, swept, entry)))
    return [{ level, message: `${ran}, before ${code(key)} was added.`, fix, path, line: entry.line }];
  const drifts = await driftedFields(
    context,
    swept,
    entry,
    fields.map((field) => [field]),
  );
  return drifts.map(({ field, origin, swept: old }) => {
    const present = nodeAt(entry.fields, ...field);
    const by = origin === "merge" ? "a merge of the target branch made it" : "it is now";
    return {
      level: origin === "merge" ? "warn" : level,
      message: `${ran}, where the ${code(field.join())} of ${code(key)} was ${code(textAt(old) ?? "unset")}; ${by} ${code(textAt(present) ?? "unset")}.`,
      fix,
      path,
      line: present?.line ?? entry.line,
    };
  });
}
