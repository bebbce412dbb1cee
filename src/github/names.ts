export interface PullRef {
  /** `owner/name`. */
  repository: string;
  number: number;
}

export function ownerAndRepo(repository: string): { owner: string; repo: string } {
  const [owner = "", repo = ""] = repository.split("/");
  return { owner, repo };
}
