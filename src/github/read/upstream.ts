import * as z from "zod";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { TreeEntry } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { readFile } from "./files.ts";
import { readIssueKind, readLinkedPull } from "./linked-pull.ts";
import { inRepository, type Source } from "./source.ts";
import { readTree } from "./trees.ts";

type UpstreamEvidence = Pick<Evidence, "linkedPull" | "issueKind" | "upstreamFile" | "upstreamTree">;

const visibilitySchema = z.object({ isPrivate: z.boolean() });

async function requirePublic({ batch, names, repository }: Source): Promise<void> {
  if ((await batch(inRepository("isPrivate"), names, visibilitySchema)).isPrivate)
    throw new EvidenceError("unreadable", `${code(repository)} is not public, so the App does not read it.`);
}

/**
 * Reads of other repositories. The App's token opens all that it is installed on, and what it reads goes into
 * records and comments that this repository's readers see. So it reads only public ones.
 */
export function upstreamEvidence(own: Source, sourceFor: (repository: string) => Source): UpstreamEvidence {
  const vetted = new Map<string, Promise<void>>();

  /** A file that was just listed need not be asked for if its text is cached. */
  const listed = new Map<string, string>();

  async function read<Value>(repository: string, ask: (source: Source) => Promise<Value>): Promise<Value> {
    const source = sourceFor(repository);
    const mustVet = own.github.appId && !sameLogin(repository, own.repository);
    if (mustVet && !vetted.has(repository)) vetted.set(repository, requirePublic(source));
    // Both share one query, but a failed read must say nothing of a private repository either.
    const answer = ask(source);
    await Promise.allSettled([vetted.get(repository), answer]);
    await vetted.get(repository);
    return answer;
  }

  return {
    linkedPull: (repository, number) => read(repository, (source) => readLinkedPull(source, number)),
    issueKind: (repository, number) => read(repository, (source) => readIssueKind(source, number)),
    upstreamFile: (repository, ref, path) =>
      read(repository, (source) => readFile(source, ref, path, listed.get(`${repository} ${ref}:${path}`))),
    async upstreamTree(repository, ref, folder): Promise<TreeEntry[]> {
      const entries = await read(repository, (source) => readTree(source, ref, folder));
      for (const { path, blob } of entries) listed.set(`${repository} ${ref}:${path}`, blob);
      return entries;
    },
  };
}
