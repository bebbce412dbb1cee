import type { Finding, Place } from "../../core/outcome.ts";
import type { Evaluation } from "../evaluation.ts";
import { splitSharedCommit } from "../shared-templates.ts";

export function placesOf({ path, line, commit, related = [] }: Finding): Place[] {
  return path ? [{ path, line, commit }, ...related] : related;
}

export function placeLabel({ path, line }: Place): string {
  return line ? `${path}:${line}` : path;
}

export function placeUrl(
  evaluation: Pick<Evaluation, "serverUrl" | "repository" | "head">,
  place: Place,
): string | null {
  if (!evaluation.repository) return null;
  const path = place.path.split("/").map(encodeURIComponent).join("/");
  // GitHub shows Markdown rendered, without line numbers, unless asked for the source.
  const anchor = place.line ? `${path.endsWith(".md") ? "?plain=1" : ""}#L${place.line}` : "";
  const commit = place.commit ?? evaluation.head;
  const { repository, ref } = splitSharedCommit(commit) ?? { repository: evaluation.repository, ref: commit };
  return `${evaluation.serverUrl}/${repository}/blob/${ref}/${path}${anchor}`;
}
