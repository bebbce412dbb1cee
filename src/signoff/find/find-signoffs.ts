import type { PullContext } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { Post } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Hint, Signoff, SignoffSearch } from "../../core/signoff.ts";
import { isUnreadable } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { changeSinceSigned } from "../freshness/same-change.ts";
import { dayOf, templateHistory } from "../read-template.ts";
import { isComplete, mayDecline, readSignoff } from "../reading/read-signoff.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import { neededChecklists, requiredChecklists } from "../required-checklists.ts";
import {
  type Authorization,
  anyOf,
  authorizationOf,
  ineligibility,
  isExcludedAuthor,
  noSignerHints,
} from "../signers/authorization.ts";
import { type Requirement, requirementsOf } from "../signers/requirements.ts";
import { type Candidate, chooseSignoffs } from "./choose-signoffs.ts";
import { findApprovals } from "./find-approvals.ts";
import { findPeople, hintAbout, type Person, type Statement, statementOf } from "./statements.ts";

/** The newest posts that are parsed: of each person who may sign, and of all others together. */
const MAX_POSTS_PER_SIGNER = 20;
const MAX_POSTS_OF_OUTSIDERS = 3;

interface Search {
  context: PullContext;
  required: RequiredChecklist;
  /** Every checklist that the change needs, and that people post. */
  all: readonly RequiredChecklist[];
  posts: readonly Post[];
}

/** Someone who posted what may be a checklist. One who meets no requirement is an outsider. */
interface Poster extends Person {
  /** For each of the checklist's requirements. */
  authorizations: Authorization[];
}

/** A poster's statement, with its checklists read. */
interface ReadStatement extends Omit<Statement, "signoff" | "objections"> {
  login: string;
  maySign: Authorization;
  candidate?: Candidate;
  objections: Signoff[];
}

async function candidateOf(
  { context, required }: Search,
  post: Post,
  { login, authorizations }: Poster,
): Promise<Candidate> {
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

async function readStatement(search: Search, poster: Poster): Promise<ReadStatement> {
  const { context, required, all } = search;
  const { login, authorizations } = poster;
  const maySign = !isExcludedAuthor(context, required.checklist, login) && anyOf(authorizations);
  const { signoff, objections, ...rest } = statementOf(poster, required, all, MAX_POSTS_PER_SIGNER);
  const [candidate, read] = await Promise.all([
    signoff && candidateOf(search, signoff, poster),
    Promise.all(maySign ? objections.map((post) => readSignoff(context, required, post, login)) : []),
  ]);
  return { ...rest, login, maySign, candidate, objections: read };
}

/** Each outsider with those of their posts that are among the newest of all. */
function withNewestPostsOnly(outsiders: readonly Poster[]): Poster[] {
  const allowed = outsiders
    .flatMap(({ posts }) => posts)
    .sort((one, other) => Date.parse(other.createdAt) - Date.parse(one.createdAt))
    .slice(0, MAX_POSTS_OF_OUTSIDERS);
  return outsiders.map((each) => ({ ...each, posts: each.posts.filter((post) => allowed.includes(post)) }));
}

/** Why a checklist that was not withdrawn counts for nothing. */
function refusalOf(
  { context, required }: Search,
  { signoff, authorizations }: Candidate,
  requirements: readonly Requirement[],
): Hint[] {
  const isOutsider = authorizations.every((each) => each === false);
  const isNamed = requirements.some(({ names }) =>
    names.some((name) => sameLogin(name, `@${signoff.signer}`)),
  );
  const reason = isNamed ? "they have no write access" : "they are not among those who can sign";
  const why =
    ineligibility(context, required.checklist, signoff.post)?.reason ?? (isOutsider ? reason : null);
  return why ? [hintAbout(signoff.post, signoff.signer, required.id, { kind: "not-allowed", why })] : [];
}

/** What keeps us from knowing whether someone who may sign has declined an item. */
function unknownsOf({ login, maySign, lost, objections }: ReadStatement): Finding[] {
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
async function searchChecklist(
  search: Search,
): Promise<Pick<SignoffSearch, "signoffs" | "objections" | "unknowns" | "hints">> {
  const { context, required, posts } = search;
  const requirements = await requirementsOf(context, required.checklist).catch(unlessUnreadable);
  if (isAuthorsChecklist(required.checklist)) return findApprovals(context, required, posts, requirements);
  const posters = await Promise.all(
    findPeople(context.pull, posts, required, requirements.length > 0).map(async (person) => ({
      ...person,
      authorizations: await Promise.all(
        requirements.map((each) => authorizationOf(context, each, person.login)),
      ),
    })),
  );
  const readAll = (people: Poster[]): Promise<ReadStatement[]> =>
    Promise.all(people.map((each) => readStatement(search, each)));
  const isOutsider = ({ authorizations }: Poster): boolean => anyOf(authorizations) === false;

  const statements = await readAll(posters.filter((each) => !isOutsider(each)));
  const isMet = ({ count }: Requirement, index: number): boolean =>
    statements.filter(({ candidate }) => candidate?.isEligible && candidate.authorizations[index] === true)
      .length >= count;
  if (requirements.length === 0 || !requirements.every(isMet))
    statements.push(...(await readAll(withNewestPostsOnly(posters.filter(isOutsider)))));

  const candidates = statements.flatMap(({ candidate }) => candidate ?? []);
  const chosen = chooseSignoffs(candidates, requirements);
  const withObjections = statements.map(({ candidate, objections, ...statement }) => {
    const unused = candidate && !chosen.includes(candidate) ? [candidate.signoff] : [];
    const others = [...unused, ...objections];
    const isUnread = others.some(({ templateFindings }) =>
      templateFindings.some(({ level }) => level === "unreadable"),
    );
    const lost =
      statement.lost ?? (isUnread ? "their checklist is too long or too deeply nested to read" : undefined);
    return { ...statement, lost, objections: others.filter(mayDecline) };
  });
  return {
    signoffs: chosen.map(({ signoff }) => signoff),
    objections: withObjections.flatMap(({ maySign, objections }) => (maySign === true ? objections : [])),
    unknowns: withObjections.flatMap(unknownsOf),
    hints: [
      ...statements.flatMap(({ hints }) => hints),
      ...candidates
        .filter((each) => !chosen.includes(each))
        .flatMap((each) => refusalOf(search, each, requirements)),
      // With a sign-off, the checks say it.
      ...(chosen.length > 0 ? [] : noSignerHints(context, required.checklist, requirements)),
    ],
  };
}

/** The posts that count as sign-offs, for each checklist that the change needs. */
export async function findSignoffs(context: PullContext): Promise<SignoffSearch> {
  const [first] = neededChecklists(context);
  const [posts, needed, history] = await Promise.all([
    context.evidence.posts(),
    requiredChecklists(context),
    // Here it only dates the template, so a failure to read it holds nothing up.
    first ? templateHistory(context, first[1]).catch(() => []) : [],
  ]);
  const all = needed.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  const found = await Promise.all(
    needed.map((required) => searchChecklist({ context, required, all, posts })),
  );
  const signoffs = found.flatMap((each) => each.signoffs);
  const signedAt = Date.parse(signoffs[0]?.post.createdAt ?? context.now);
  const inForce = history.find(({ committedAt }) => Date.parse(committedAt) <= signedAt) ?? history.at(-1);
  return {
    signoffs,
    objections: found.flatMap(({ objections }) => objections),
    unknowns: found.flatMap(({ unknowns }) => unknowns),
    hints: found.flatMap(({ hints }) => hints),
    templateDate: inForce ? dayOf(inForce) : null,
  };
}
