import { EvidenceError } from "../text/evidence-error.ts";
import { code, codeList, listed, sameLogin } from "../text/phrases.ts";
import { fitsWildcard } from "../text/wildcard.ts";
import type { PullContext } from "./check.ts";
import type { Condition } from "./condition-schema.ts";
import { atLeast, type Pull, type Role } from "./evidence/facts.ts";

export interface ConditionResult {
  holds: boolean;
  /** What was found, as a sentence. */
  reason: string;
  /** The label is there, but from someone whose label does not count. */
  refused?: boolean;
}

const PARTS = { title: "title (--title)", body: "description (--description)", labels: "labels (--label)" };

/** A part of the pull request. Where a local run was not told it, the check waits. */
export function partOfPull<Part extends keyof typeof PARTS>(pull: Pull, part: Part): Pull[Part] {
  if (!pull.notGiven?.includes(part)) return pull[part];
  throw new EvidenceError("awaited", `A clone does not hold the pull request's ${PARTS[part]}.`);
}

async function testAdder({ evidence }: PullContext, label: string, least: Role): Promise<ConditionResult> {
  const event = (await evidence.labelEvents()).findLast((each) => each.label === label);
  // The timeline can lag behind the list of labels.
  if (!event?.added) throw new EvidenceError("awaited", `GitHub does not show yet who added ${code(label)}.`);
  if (event.declared) return { holds: true, reason: `The pull request has the label ${code(label)}.` };
  const added = `${event.by ? code(event.by) : "An unknown account"} added the label ${code(label)}`;
  if (event.by && atLeast(await evidence.role(event.by), least)) return { holds: true, reason: `${added}.` };
  return { holds: false, refused: true, reason: `${added}, which counts only with ${code(least)} access.` };
}

async function testLabel(context: PullContext, wanted: string[], role?: Role): Promise<ConditionResult> {
  const found = partOfPull(context.pull, "labels").filter((label) =>
    wanted.some((name) => fitsWildcard(name.toLowerCase(), label.toLowerCase())),
  );
  if (found[0] && !role) return { holds: true, reason: `The pull request has the label ${code(found[0])}.` };
  const results = role ? await Promise.all(found.map((label) => testAdder(context, label, role))) : [];
  const names = codeList(wanted, { joiner: "or" });
  return (
    results.find(({ holds }) => holds) ??
    results[0] ?? { holds: false, reason: `The pull request has no label ${names}.` }
  );
}

function testTitle({ pull }: PullContext, patterns: NonNullable<Condition["title"]>): ConditionResult {
  const title = partOfPull(pull, "title");
  const match = patterns.find((each) => each.test(title));
  const sources = listed(
    (match ? [match] : patterns).map(({ source }) => code(source)),
    { joiner: "or" },
  );
  return { holds: !!match, reason: `The title ${match ? "matches" : "does not match"} ${sources}.` };
}

/** Whether all of a condition holds. The reason names the first part that does not. */
export async function testCondition(
  context: PullContext,
  { label, role, title, draft, author }: Condition,
): Promise<ConditionResult> {
  const results: ConditionResult[] = [];
  if (draft !== undefined) {
    const reason = `The pull request is ${context.pull.draft ? "" : "not "}a draft.`;
    results.push({ holds: draft === context.pull.draft, reason });
  }
  if (author) {
    const login = context.pull.author;
    const holds = author.some((each) => sameLogin(each.replace(/^@/, ""), login));
    results.push({ holds, reason: `The author is ${login ? code(login) : "not known"}.` });
  }
  if (title) results.push(testTitle(context, title));
  if (label && results.every(({ holds }) => holds)) results.push(await testLabel(context, label, role));
  return (
    results.find(({ holds }) => !holds) ?? {
      holds: true,
      reason: results.map(({ reason }) => reason).join(" "),
    }
  );
}

/** The first of several conditions that holds, or else the most telling reason why none does. */
export async function testAnyCondition(
  context: PullContext,
  conditions: readonly Condition[],
): Promise<ConditionResult> {
  const results = await Promise.all(conditions.map((condition) => testCondition(context, condition)));
  return (
    results.find(({ holds }) => holds) ??
    results.find(({ refused }) => refused) ?? {
      holds: false,
      reason: results.map(({ reason }) => reason).join(" "),
    }
  );
}
