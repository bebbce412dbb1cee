import * as z from "zod";
import { type Membership, ROLES, type Role, roleSchema } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { onRefusal, refusedWith } from "../github-error.ts";
import { allNodes, PAGE_INFO, type Page, pageOf } from "../graphql-pages.ts";
import type { Source } from "./source.ts";

// `permission` folds maintain into write and triage into read. `role_name` does not, but may be a custom role's.
const permissionSchema = z
  .object({ permission: roleSchema, role_name: z.string().optional() })
  .transform(({ permission, role_name }): Role => {
    if (permission === "write" && role_name === "maintain") return role_name;
    return permission === "read" && role_name === "triage" ? role_name : permission;
  });

/** Past this many people, one list of the collaborators answers for the rest, so a crowd costs little. */
const MAX_ROLES_ASKED = 30;

const collaboratorSchema = z
  .object({ login: z.string(), permissions: z.record(z.string(), z.boolean()) })
  .transform(({ login, permissions: may }): [string, Role] => {
    const held = ROLES.findLast((role) => may[role === "write" ? "push" : role]);
    return [login.toLowerCase(), held ?? "read"];
  });

/** GitHub tells roles only to those who can push. That says nothing about the person, so the verdict waits. */
function waitIfForbidden(error: unknown): never {
  if (!refusedWith(error, 403)) throw error;
  throw new EvidenceError("awaited", `Only a token with push access may ask for roles. ${error.message}`);
}

/** Gives the roles of people for one reading. */
export function roleReader({ github, names }: Source): (login: string) => Promise<Role> {
  const route = "GET /repos/{owner}/{repo}/collaborators";
  let asked = 0;
  let everyone: Promise<Map<string, Role>> | undefined;
  async function read(login: string): Promise<Role> {
    if (++asked <= MAX_ROLES_ASKED)
      return (
        (await github.restOrNull(
          `${route}/{username}/permission`,
          { ...names, username: login },
          permissionSchema,
        )) ?? "none"
      );
    everyone ??= github.list(route, names, z.array(collaboratorSchema)).then((all) => new Map(all));
    // Whoever has posted could read.
    return (await everyone).get(login.toLowerCase()) ?? "read";
  }
  return (login) => read(login).catch(waitIfForbidden);
}

const membersSchema = pageOf(z.object({ login: z.string() }));
const teamSchema = z.object({ team: z.object({ members: membersSchema }).nullable() });

/** Unlike REST's 404, GraphQL tells a team that is hidden from one that lacks the person. Child teams count. */
export async function readMembership({ batch }: Source, team: string, login: string): Promise<Membership> {
  const [org = "", slug = ""] = team.split("/");
  async function search(after?: string): Promise<Page<{ login: string }> | undefined> {
    const members = `members(query: $login, first: 100 ${after ? "after: $after" : ""}) { ${PAGE_INFO} nodes { login } }`;
    const selection = `organization(login: $org) { team(slug: $slug) { ${members} } }`;
    return (await batch(selection, { org, slug, login, ...(after && { after }) }, teamSchema)).team?.members;
  }
  const first = await search().catch(onRefusal([403, 404], undefined));
  if (!first) return "hidden";
  // The search also matches parts of logins and names.
  const matches = await allNodes("team members", first, async (after) => {
    const page = await search(after);
    if (page) return page;
    throw new EvidenceError("awaited", `The team ${code(team)} changed while it was being read.`);
  });
  return matches.some((member) => sameLogin(member.login, login)) ? "member" : "not-member";
}
