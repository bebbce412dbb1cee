import * as z from "zod";
import { type Membership, type Role, roleSchema } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { onRefusal } from "../github-error.ts";
import { allNodes, PAGE_INFO, type Page, pageOf } from "../graphql-pages.ts";
import type { Source } from "./source.ts";

// `permission` folds maintain into write and triage into read. `role_name` does not, but may be a custom role's.
const permissionSchema = z
  .object({ permission: roleSchema, role_name: z.string().optional() })
  .transform(({ permission, role_name }): Role => {
    if (permission === "write" && role_name === "maintain") return role_name;
    return permission === "read" && role_name === "triage" ? role_name : permission;
  });

export async function readRole({ github, names }: Source, login: string): Promise<Role> {
  const route = "GET /repos/{owner}/{repo}/collaborators/{login}/permission";
  return (await github.restOrNull(route, { ...names, login }, permissionSchema)) ?? "none";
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
