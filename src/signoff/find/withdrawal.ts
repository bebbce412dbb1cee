import type { Post } from "../../core/evidence/facts.ts";
import { code, listed, sameLogin } from "../../text/phrases.ts";

export function otherEditors({ author, editors }: Post): string[] {
  return [...new Set(editors.filter((editor) => !sameLogin(editor, author)))];
}

/** A clause that says why a sign-off no longer speaks for its signer; null if it still does. */
export function withdrawal(signoff: Post, posts: readonly Post[]): string | null {
  const editors = otherEditors(signoff).map((editor) => code(editor));
  if (editors.length > 0)
    return `${listed(editors)} edited it, so it is no longer the signer's own. To sign, post it again in a new comment`;
  if (signoff.reviewState === "dismissed") return "the review was dismissed";
  const objects = posts.some(
    ({ author, reviewState, createdAt }) =>
      reviewState === "changes-requested" &&
      sameLogin(author, signoff.author) &&
      Date.parse(createdAt) >= Date.parse(signoff.createdAt),
  );
  return objects ? "its signer has requested changes. To sign, post it again" : null;
}
