import type { Finding } from "../core/outcome.ts";
import type { Excuse, FilledBox, ItemAnswer, ItemReport, Signoff } from "../core/signoff.ts";
import { nameItems, pasteOf } from "../signoff/reading/box-findings.ts";
import { currentVersion, type RequiredChecklist } from "../signoff/required-checklists.ts";
import { groupBy } from "../text/group-by.ts";
import { code, listed } from "../text/phrases.ts";

const QUOTED_LENGTH = 400;

/** Whether a check's rule touches the change. It is unknown while GitHub cannot be reached. */
export type Applicability = boolean | "unknown";

type BoxDecision = Excuse | "ticked" | "missing" | "not-required" | "undecided" | "declined";

/** A post that fills in a checklist: a sign-off, or the description. */
export interface FilledPost extends Pick<Signoff, "checklist" | "boxes"> {
  signer: string | null;
  post: Pick<Signoff["post"], "id" | "url">;
  /** Opens each finding about it, where there are several posts. */
  lead: string;
}

type DecidedBox = FilledBox & { decision: BoxDecision };

export interface DecidedPost extends FilledPost {
  boxes: DecidedBox[];
}

/** The table "An empty box" of docs/reviewers.md, row by row. */
async function decideBox(
  box: FilledBox,
  applies: (check: string) => Promise<Applicability>,
): Promise<BoxDecision> {
  if (box.state === "ticked" || box.state === "missing") return box.state;
  if (!box.required) return "not-required";
  if (box.state === "reversed" || box.unticked === "fail") return "declined";
  if (box.saysNotApplicable) return "marked-not-applicable";
  if (box.words === "") return "declined";
  const answers = await Promise.all(box.checks.map(applies));
  if (answers.length > 0 && answers.every((answer) => answer === false)) return "checks-not-applicable";
  if (box.unticked === "warn") return "any-reason";
  return answers.length > 0 && !answers.includes(true) ? "undecided" : "declined";
}

/** Decides which empty boxes are excused, and which are declined. */
export async function decideBoxes(
  filled: FilledPost,
  applies: (check: string) => Promise<Applicability>,
): Promise<DecidedPost> {
  const boxes = filled.boxes.map(async (box) => ({ ...box, decision: await decideBox(box, applies) }));
  return { ...filled, boxes: await Promise.all(boxes) };
}

function describe({ state, words, unticked, decision }: DecidedBox): Omit<Finding, "path"> | null {
  const fault = state === "struck" ? "struck through" : "not ticked";
  const quoted = code(words, QUOTED_LENGTH);
  if (decision === "any-reason")
    return { level: "warn", message: `${fault}, and so not attested: ${quoted}` };
  if (decision === "undecided")
    return {
      level: "awaited",
      message: `${fault}, and it is not yet known whether its check applies: ${quoted}`,
    };
  if (decision !== "declined") return null;
  if (state === "reversed") {
    const fix = "Restore this wording. If the claim does not hold, leave its box empty.";
    return { level: "fail", message: "reworded to say something else.", fix };
  }
  const tick = `If it holds, ${state === "struck" ? "remove the strike-through and " : ""}tick the box.`;
  const excuse = {
    fail: "The policy accepts no excuse for it.",
    warn: "If not, write the reason after it.",
    explain: "If it does not apply, write `N/A` straight after it, and then the reason.",
  }[unticked];
  const message = words ? `${fault}, and so declined: ${quoted}` : `${fault}, and no reason is given.`;
  return { level: "fail", message, fix: `${tick} ${excuse}` };
}

/** What the `template` check says about a post's empty boxes. Items that are alike share a finding. */
export function emptyBoxFindings({ boxes, lead, post }: DecidedPost): Finding[] {
  const groups = groupBy(boxes, (box) => JSON.stringify(describe(box)));
  return groups.flatMap((alike) => {
    const [first] = alike;
    const finding = describe(first);
    if (!finding) return [];
    return {
      ...finding,
      ...first.place,
      message: `${lead}${nameItems(alike, boxes.length)} ${finding.message}`,
      url: post.url ?? undefined,
      ...(first.state === "reversed" && { paste: pasteOf(alike) }),
    };
  });
}

function answerOf({ signer, post }: FilledPost, box: DecidedBox): ItemAnswer {
  const { decision, words, tickedBy = signer } = box;
  const answer = { signer: tickedBy, postId: post.id, words };
  if (decision === "ticked" || decision === "missing" || decision === "declined")
    return { ...answer, state: decision };
  if (decision === "not-required" || decision === "undecided") return { ...answer, state: "empty" };
  return { ...answer, state: "excused", excuse: decision };
}

/** A sign-off may copy an earlier template, in which an item had another place. */
function placeOf(box: FilledBox, items: readonly Required<ItemReport>[]): Required<ItemReport> | undefined {
  const alike = items.filter(({ text }) => text === box.text);
  return alike.find(({ number }) => number === box.number) ?? alike[0];
}

/** Each item of a checklist, with what each post says about it. */
export function reportItems(required: RequiredChecklist, posts: readonly DecidedPost[]): ItemReport[] {
  const blank = (text: string, number: number, checks: string[]): Required<ItemReport> => ({
    checklist: required.id,
    number,
    text,
    ticked: null,
    checks,
    answers: [],
  });
  const items = (currentVersion(required)?.items ?? []).map(({ text, checks }, index) =>
    blank(
      text,
      index + 1,
      checks.map(({ id }) => id),
    ),
  );
  for (const filled of posts.filter(({ checklist }) => checklist === required.id))
    for (const box of filled.boxes) {
      const item = placeOf(box, items) ?? blank(box.text, box.number, box.checks);
      if (!items.includes(item)) items.push(item);
      item.answers.push(answerOf(filled, box));
    }
  return items.map((item) => {
    const states = item.answers.map(({ state }) => state).filter((state) => state !== "missing");
    return {
      ...item,
      ticked: states.length > 0 ? states.includes("ticked") && !states.includes("declined") : null,
    };
  });
}

/** What a check leaves to a person stands only behind a tick. This says which tick is lacking, if one is. */
export function missingTickFindings(
  check: string,
  required: RequiredChecklist,
  signoffs: readonly Signoff[],
): Finding[] {
  const boxes = signoffs.filter(({ checklist }) => checklist === required.id).flatMap((each) => each.boxes);
  if (boxes.length === 0) return [];
  const items = (currentVersion(required)?.items ?? []).flatMap(({ text, entries, checks }, index) => {
    if (!checks.some(({ id }) => id === check)) return [];
    const own = boxes.filter(({ ids }) => ids.some((id) => entries.has(id)));
    const stands = own.some(({ state, unticked }) => state === "ticked" || unticked === "warn");
    return { number: index + 1, text, stands, mayStayEmpty: own.some(({ required }) => !required) };
  });
  const hasTick = items.some(({ stands }) => stands);
  const lacking = items.filter(({ stands, mayStayEmpty }) => !stands && !(mayStayEmpty && hasTick));
  if (lacking.length === 0) return [];
  const message = `${nameItems(lacking)} not ticked, so nobody vouches for what this check leaves to a person.`;
  const numbers = listed(lacking.map(({ number }) => String(number)));
  return [{ level: "exception", message, fix: `Look into it, and tick item ${numbers} if it holds.` }];
}
