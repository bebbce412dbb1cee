import type { PullContext } from "../checks/context.ts";
import type { SignoffSearch } from "./signoff.ts";

export async function findSignoffs(context: PullContext): Promise<SignoffSearch> {
  const [checklist = ""] = Object.keys(context.policy.checklists);
  const signoffs = (await context.evidence.posts())
    .filter((post) => post.declaredSignoff)
    .map((post) => ({
      post,
      signer: post.author ?? "",
      checklist,
      links: [...post.body.matchAll(/https?:\/\/[^\s)>]+/g)].map(([url]) => ({ url, item: null })),
      words: post.body,
      answers: {},
    }));
  return { signoffs, hints: [], items: [], templateDate: null };
}
