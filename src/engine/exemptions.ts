import { type PullContext, touches } from "../core/check.ts";
import { type ConditionResult, testAnyCondition } from "../core/conditions.ts";
import { readCodeowners } from "../core/evidence/codeowners.ts";
import { findingFromError } from "../core/outcome.ts";
import type { Hint } from "../core/signoff.ts";
import { globMatcher } from "../text/globs.ts";
import { code, codeList, sameLogin } from "../text/phrases.ts";

async function hasOtherOwners(context: PullContext): Promise<boolean> {
  const core = context.policy.required["owners-beyond"];
  if (!core) return false;
  const codeowners = await readCodeowners(context.rules);
  const isCore = (owner: string): boolean => core.some((name) => sameLogin(name, owner));
  // Without the file, nothing shows that a path is the core team's alone.
  if (!codeowners) return true;
  return context.paths.some(
    (path) =>
      codeowners.ruleFor(path)?.owners.every(isCore) === false || codeowners.skippedLinesFor(path).length > 0,
  );
}

function exemptLogin({ policy }: PullContext, login: string | null): string | undefined {
  return policy.required["exempt-authors"].find((name) => sameLogin(name.replace(/^@/, ""), login));
}

/** A condition that cannot be read exempts nothing. */
async function testExemptions(context: PullContext): Promise<ConditionResult | null> {
  const { unless } = context.policy.required;
  if (!unless) return null;
  return testAnyCondition(context, unless).catch((error: unknown) => ({
    holds: false,
    refused: true,
    reason: findingFromError(error).message,
  }));
}

/** Why a pull request with an exempting label or an exempt author needs a sign-off all the same, if it does. */
export async function lostExemption(context: PullContext): Promise<Hint | null> {
  const condition = await testExemptions(context);
  return condition?.refused
    ? { kind: "exemption", message: `It is not exempt from a sign-off. ${condition.reason}` }
    : lostAuthorExemption(context);
}

async function lostAuthorExemption(context: PullContext): Promise<Hint | null> {
  const author = exemptLogin(context, context.pull.author);
  if (!author) return null;
  const lead = `Pull requests by ${code(author)} need no sign-off, but`;
  try {
    const others = (await context.evidence.pushers()).filter((login) => !exemptLogin(context, login));
    if (others.length === 0) return null;
    const message = `${lead} ${codeList(others)} pushed to this one.`;
    return { kind: "exemption", message, by: others[0] };
  } catch (error) {
    return {
      kind: "exemption",
      message: `${lead} who pushed to this one is not known. ${findingFromError(error).message}`,
    };
  }
}

/** Why the target branch, a condition or the author makes a sign-off unnecessary; null if none does. */
export async function exemptionOfPull(context: PullContext): Promise<string | null> {
  const { policy, pull } = context;
  if (pull.baseRef && !globMatcher(policy.required.branches)(pull.baseRef))
    return `The policy does not guard the branch ${code(pull.baseRef)}.`;
  const condition = await testExemptions(context);
  if (condition?.holds) return `The policy asks no sign-off here. ${condition.reason}`;
  const author = exemptLogin(context, pull.author);
  return author && !(await lostAuthorExemption(context))
    ? `The policy asks no sign-off for pull requests by ${code(author)}.`
    : null;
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
