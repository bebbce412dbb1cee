import type { PullContext } from "../../core/check.ts";
import { code, codeList } from "../../text/phrases.ts";
import { neededChecklists } from "../required-checklists.ts";
import { adviceIfOnlyAuthor, withoutAuthor } from "./authorization.ts";
import { describeSigners, type Requirement, requirementsOf } from "./requirements.ts";

function describe(requirement: Requirement): string {
  const { group, count, paths = [] } = requirement;
  const signers = describeSigners(requirement);
  if (group !== undefined) return `${count} of the group ${code(group)}: ${signers}`;
  return paths.length > 0 ? `for ${codeList(paths, { most: 2 })}: ${signers}` : signers;
}

/** One line for each signature that the change needs. Only `code spans` are markup. */
export async function whoCanSign(context: PullContext): Promise<string[]> {
  const checklists = neededChecklists(context);
  const lines = await Promise.all(
    checklists.map(async ([id, checklist]) => {
      const needed = (await requirementsOf(context, checklist)).map(
        (each) =>
          adviceIfOnlyAuthor(context, checklist, each) ?? describe(withoutAuthor(context, checklist, each)),
      );
      const all = needed.length > 0 ? needed : ["the author, in the description"];
      return all.map((line) => (checklists.length > 1 ? `${code(id)}, ${line}` : line));
    }),
  );
  return lines.flat();
}
