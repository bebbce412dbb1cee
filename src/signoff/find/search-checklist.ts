import type { PullContext } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { Post } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Hint, Signoff, SignoffSearch } from "../../core/signoff.ts";
import { isUnreadable } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { changeSinceSigned } from "../freshness/same-change.ts";
import { isComplete, mayDecline, readSignoff } from "../reading/read-signoff.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import {
  type Authorization,
  anyOf,
  authorizationOf,
  ineligibility,
  isBarredAuthor,
  wayOut,
} from "../signers/authorization.ts";
import { type Requirement, requirementsOf } from "../signers/requirements.ts";
import { type Contender, chooseSignoffs } from "./choose-signoffs.ts";
import { findApprovals } from "./find-approvals.ts";
import { findPeople, hintAbout, type Person, type Statement, statementOf } from "./statements.ts";

/** The newest posts that are parsed: of each person who may sign, and of all others together. */
const MAX_POSTS_PER_SIGNER = 20;
const MAX_POSTS_OF_STRANGERS = 3;

interface Search {
  context: PullContext;
  required: RequiredChecklist;
  /** Every checklist that the change needs, and that people post. */
  all: readonly RequiredChecklist[];
  posts: readonly Post[];
}

interface Candidate extends Person {
  /** For each of the checklist's requirements. */
  authorizations: Authorization[];
}

/** A candidate whose posts have been read. */
interface Speaker extends Omit<Statement, "signoff" | "objections"> {
  login: string;
  maySign: Authorization;
  contender?: Contender;
  objections: Signoff[];
}

async function contenderOf(
  { context, required }: Search,
  post: Post,
  { login, authorizations }: Candidate,
): Promise<Contender> {
  const [signoff, differences] = await Promise.all([
    readSignoff(context, required, post, login),
    // The `freshness` check reports a failure to compare.
    changeSinceSigned(context, post).catch(() => null),
  ]);
  return {
    signoff,
    authorizations,
    isEligible: ineligibility(context, required.checklist, post) === null,
    isFresh: differences?.length === 0,
    isComplete: isComplete(signoff),
  };
}

async function hear(search: Search, candidate: Candidate): Promise<Speaker> {
  const { context, required, all } = search;
  const { login, authorizations } = candidate;
  const maySign = !isBarredAuthor(context, required.checklist, login) && anyOf(authorizations);
  const { signoff, objections, ...rest } = statementOf(candidate, required, all, MAX_POSTS_PER_SIGNER);
  const [contender, read] = await Promise.all([
    signoff && contenderOf(search, signoff, candidate),
    Promise.all(maySign ? objections.map((post) => readSignoff(context, required, post, login)) : []),
  ]);
  return { ...rest, login, maySign, contender, objections: read };
}

/** Each stranger with those of their posts that are among the newest of all. */
function withinAllowance(strangers: readonly Candidate[]): Candidate[] {
  const allowed = strangers
    .flatMap(({ posts }) => posts)
    .sort((one, other) => Date.parse(other.createdAt) - Date.parse(one.createdAt))
    .slice(0, MAX_POSTS_OF_STRANGERS);
  return strangers.map((each) => ({ ...each, posts: each.posts.filter((post) => allowed.includes(post)) }));
}

/** Why a checklist that was not withdrawn counts for nothing. */
function refusalOf(
  { context, required }: Search,
  { signoff, authorizations }: Contender,
  requirements: readonly Requirement[],
): Hint[] {
  const isStranger = authorizations.every((each) => each === false);
  const isNamed = requirements.some(({ names }) =>
    names.some((name) => sameLogin(name, `@${signoff.signer}`)),
  );
  const lack = isNamed ? "they have no write access" : "they are not among those who can sign";
  const why = ineligibility(context, required.checklist, signoff.post)?.reason ?? (isStranger ? lack : null);
  return why ? [hintAbout(signoff.post, signoff.signer, required.id, { kind: "not-allowed", why })] : [];
}

/** What keeps us from knowing whether someone who may sign has declined an item. */
function unknownsOf({ login, maySign, lost, objections }: Speaker): Finding[] {
  if (maySign === false) return [];
  if (lost) {
    const message = `What ${code(login)} last said is not known: ${lost}.`;
    const fix = `Ask ${code(login)} to post the checklist, or a maintainer for \`/signoff override sign-off REASON\`.`;
    return [{ level: "awaited", message, fix }];
  }
  if (maySign === true || objections.length === 0) return [];
  const message = `${code(login)} left a box empty. Could not check whether they may sign. ${maySign.message}`;
  return [{ level: maySign.kind, message, url: objections[0]?.post.url ?? undefined }];
}

/** Without a readable CODEOWNERS nobody is known to qualify, which the `codeowner` check reports. */
function unlessUnreadable(error: unknown): Requirement[] {
  if (isUnreadable(error)) return [];
  throw error;
}

/** The sign-offs that count for one checklist, what others say against it, and hints about the rest. */
export async function searchChecklist(
  search: Search,
): Promise<Pick<SignoffSearch, "signoffs" | "objections" | "unknowns" | "hints">> {
  const { context, required, posts } = search;
  const requirements = await requirementsOf(context, required.checklist).catch(unlessUnreadable);
  if (isAuthorsChecklist(required.checklist)) return findApprovals(context, required, posts, requirements);
  const candidates = await Promise.all(
    findPeople(context.pull, posts, required, requirements.length > 0).map(async (person) => ({
      ...person,
      authorizations: await Promise.all(
        requirements.map((each) => authorizationOf(context, each, person.login)),
      ),
    })),
  );
  const hearAll = (people: Candidate[]): Promise<Speaker[]> =>
    Promise.all(people.map((each) => hear(search, each)));
  const isStranger = ({ authorizations }: Candidate): boolean => anyOf(authorizations) === false;

  const heard = await hearAll(candidates.filter((each) => !isStranger(each)));
  const isMet = ({ count }: Requirement, index: number): boolean =>
    heard.filter(({ contender }) => contender?.isEligible && contender.authorizations[index] === true)
      .length >= count;
  if (requirements.length === 0 || !requirements.every(isMet))
    heard.push(...(await hearAll(withinAllowance(candidates.filter(isStranger)))));

  const contenders = heard.flatMap(({ contender }) => contender ?? []);
  const chosen = chooseSignoffs(contenders, requirements);
  const speakers = heard.map(({ contender, objections, ...speaker }) => {
    const unused = contender && !chosen.includes(contender) ? [contender.signoff] : [];
    const others = [...unused, ...objections];
    const isUnread = others.some(({ templateFindings }) =>
      templateFindings.some(({ level }) => level === "unreadable"),
    );
    const lost =
      speaker.lost ?? (isUnread ? "their checklist is too long or too deeply nested to read" : undefined);
    return { ...speaker, lost, objections: others.filter(mayDecline) };
  });
  const deadEnds = requirements.flatMap((each) => wayOut(context, required.checklist, each) ?? []);
  return {
    signoffs: chosen.map(({ signoff }) => signoff),
    objections: speakers.flatMap(({ maySign, objections }) => (maySign === true ? objections : [])),
    unknowns: speakers.flatMap(unknownsOf),
    hints: [
      ...heard.flatMap(({ hints }) => hints),
      ...contenders
        .filter((each) => !chosen.includes(each))
        .flatMap((each) => refusalOf(search, each, requirements)),
      // With a sign-off, the checks say it.
      ...(chosen.length > 0 ? [] : deadEnds).map((message): Hint => ({ kind: "no-signer", message })),
    ],
  };
}
