import type { PullContext } from "../../core/check.ts";
import type { Post } from "../../core/evidence/facts.ts";
import type { Signoff } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, counted } from "../../text/phrases.ts";
import { changeSinceSigned } from "../freshness/same-change.ts";
import { readSignoff } from "../reading/read-signoff.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import { ineligibility } from "../signers/authorization.ts";
import { type Requirement, requirementsOf } from "../signers/requirements.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { bestFirst, type Contender, chooseSignoffs, isFlawless } from "./choose-signoffs.ts";
import { recognize } from "./recognize.ts";
import { withdrawal } from "./withdrawal.ts";

/** The newest posts that are parsed: of each person who may sign, and of all others together. */
const MAX_POSTS_PER_SIGNER = 10;
const MAX_POSTS_OF_STRANGERS = 3;

interface Search {
  context: PullContext;
  form: RequiredChecklist;
  forms: readonly RequiredChecklist[];
  posts: readonly Post[];
}

/** A person's best sign-off, or else why their newest attempt is none. */
interface Attempt {
  login: string;
  contender?: Contender;
  reason?: string;
}

async function contenderOf(
  { context, form }: Search,
  post: Post,
  { login, standings }: Candidate,
): Promise<Contender> {
  const [signoff, differences] = await Promise.all([
    readSignoff(context, form, post, login),
    // The `freshness` check reports a failure to compare.
    changeSinceSigned(context, post).catch(() => null),
  ]);
  return {
    signoff,
    standings,
    isEligible: ineligibility(context, form.checklist, post) === null,
    isFresh: differences?.length === 0,
    isComplete: signoff.templateFindings.every(({ level }) => level === "warn"),
  };
}

async function bestAttempt(search: Search, candidate: Candidate): Promise<Attempt> {
  const contenders: Contender[] = [];
  let reason: string | undefined;
  for (const post of candidate.posts.slice(0, MAX_POSTS_PER_SIGNER)) {
    const recognition = recognize(post, search.form, search.forms);
    if (recognition === "unrelated") continue;
    const obstacle = recognition === "signoff" ? withdrawal(post, search.posts) : recognition.nearMiss;
    if (obstacle) reason ??= obstacle;
    else contenders.push(await contenderOf(search, post, candidate));
    if (contenders.some(isFlawless)) break;
  }
  return { login: candidate.login, contender: bestFirst(contenders)[0], reason };
}

/** Those whose standing is unknown go first, since they may turn out to be owners. */
function withinAllowance(strangers: readonly Candidate[]): Candidate[] {
  const isUnknown = ({ standings }: Candidate): number =>
    Number(standings.some((standing) => standing !== false));
  const allowed = strangers
    .flatMap((candidate) => candidate.posts.map((post) => ({ post, unknown: isUnknown(candidate) })))
    .sort(
      (one, other) =>
        other.unknown - one.unknown || Date.parse(other.post.createdAt) - Date.parse(one.post.createdAt),
    )
    .slice(0, MAX_POSTS_OF_STRANGERS);
  return strangers.map((each) => ({
    ...each,
    posts: allowed.map(({ post }) => post).filter((post) => each.posts.includes(post)),
  }));
}

function hintFor({ context, form }: Search, { login, contender, reason }: Attempt): string[] {
  const post = contender?.signoff.post;
  const isStranger = contender?.standings.every((standing) => standing === false);
  const why = post
    ? (ineligibility(context, form.checklist, post)?.reason ??
      (isStranger ? "they are not among those who can sign" : null))
    : reason;
  return why ? [`The checklist that ${code(login)} posted does not count: ${why}.`] : [];
}

/** Without a readable CODEOWNERS nobody is known to qualify, which the `codeowner` check reports. */
function unlessUnreadable(error: unknown): Requirement[] {
  if (error instanceof EvidenceError && error.kind === "unreadable") return [];
  throw error;
}

/** The sign-offs that count for one checklist, and hints about the posts that do not. */
export async function searchForm(search: Search): Promise<{ signoffs: Signoff[]; hints: string[] }> {
  const { context, form, posts } = search;
  const requirements = await requirementsOf(context, form.checklist).catch(unlessUnreadable);
  const { candidates, passedOver } = await findCandidates(context, form, posts, requirements);
  const attemptsOf = (people: Candidate[]): Promise<Attempt[]> =>
    Promise.all(people.map((each) => bestAttempt(search, each)));

  const attempts = await attemptsOf(candidates.filter(({ standings }) => standings.includes(true)));
  const isMet = ({ count }: Requirement, index: number): boolean =>
    attempts.filter(({ contender }) => contender?.isEligible && contender.standings[index] === true).length >=
    count;
  if (requirements.length === 0 || !requirements.every(isMet))
    attempts.push(
      ...(await attemptsOf(withinAllowance(candidates.filter(({ standings }) => !standings.includes(true))))),
    );

  const chosen = chooseSignoffs(
    attempts.flatMap(({ contender }) => contender ?? []),
    requirements,
  );
  const hints = attempts
    .filter(({ contender }) => !contender || !chosen.includes(contender))
    .flatMap((attempt) => hintFor(search, attempt));
  if (passedOver > 0)
    hints.push(`Checklists by ${counted(passedOver, "more person", "more people")} were not read.`);
  return { signoffs: chosen.map(({ signoff }) => signoff), hints };
}
