import { type PullContext, touches } from "../core/check.ts";
import { readCodeowners } from "../core/evidence/codeowners.ts";
import { globMatcher } from "../text/globs.ts";
import { code, sameLogin } from "../text/phrases.ts";

async function hasOtherOwners(context: PullContext): Promise<boolean> {
  const core = context.policy.required["owners-beyond"];
  if (!core) return false;
  const codeowners = await readCodeowners(context.rules);
  const isCore = (owner: string): boolean => core.some((name) => sameLogin(name, owner));
  // Without the file, nothing shows that a path is the core team's alone.
  return (
    !codeowners || context.paths.some((path) => codeowners.ruleFor(path)?.owners.every(isCore) === false)
  );
}

/** Why the target branch or the author needs no sign-off; null if they do. */
export function exemptionOfPull({ policy, pull }: PullContext): string | null {
  const { branches, "exempt-authors": authors } = policy.required;
  if (pull.baseRef && !globMatcher(branches)(pull.baseRef))
    return `The policy does not guard the branch ${code(pull.baseRef)}.`;
  const author = authors.find((login) => sameLogin(login.replace(/^@/, ""), pull.author));
  return author ? `The policy asks no sign-off for pull requests by ${code(author)}.` : null;
}

/** Why the changed paths need no sign-off; null if they do. */
export async function exemptionOfPaths(context: PullContext): Promise<string | null> {
  const { required, checklists } = context.policy;
  const hasChecklist = Object.values(checklists).some(({ paths }) => touches(context, paths));
  const isGuarded = hasChecklist && (touches(context, required.paths) || (await hasOtherOwners(context)));
  if (isGuarded) return null;
  return context.paths.length === 0
    ? "The change touches no file, so it needs no sign-off."
    : "The policy asks no sign-off for the changed paths.";
}
