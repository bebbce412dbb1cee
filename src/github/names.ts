export interface PullRef {
  /** `owner/name`. */
  repository: string;
  number: number;
}

export function ownerAndRepo(repository: string): { owner: string; repo: string } {
  const [owner = "", repo = ""] = repository.split("/");
  return { owner, repo };
}

/** The id that evidence gives the comment or review of a delivery. A delivery with neither is about the description. */
export function postIdIn(
  event: string,
  { comment, review }: { comment?: { id: string }; review?: { id: string } },
): string {
  if (comment) return `${event === "issue_comment" ? "comment" : "inline"}-${comment.id}`;
  return review ? `review-${review.id}` : "description";
}
