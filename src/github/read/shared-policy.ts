import * as z from "zod";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { FileBlob } from "../../core/evidence/facts.ts";
import { policySchema } from "../../core/policy-schema.ts";
import { EvidenceError, isUnreadable } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { readFile, readHistory } from "./files.ts";
import { inRepository, type Source } from "./source.ts";

/** From the most readers to the fewest. */
const VISIBILITIES = ["PUBLIC", "INTERNAL", "PRIVATE"] as const;
const visibilitySchema = z.object({ visibility: z.enum(VISIBILITIES) });
const POLICY_FIELD = new RegExp(`^\\W{0,2}(?:${Object.keys(policySchema.shape).join("|")})["']? *:`, "m");

async function secrecyOf({ batch, names }: Source): Promise<number> {
  return VISIBILITIES.indexOf((await batch(inRepository("visibility"), names, visibilitySchema)).visibility);
}

/** What is read goes into records, so a file that is neither a template nor a policy is not handed over. */
function onlyShareable(path: string, file: FileBlob | null): FileBlob | null {
  if (!file || /\.md$/i.test(path) || POLICY_FIELD.test(file.text ?? "")) return file;
  throw new EvidenceError("unreadable", `${code(path)} is neither a policy nor a Markdown template.`);
}

/** Reads of a repository whose policy this one extends: of the same owner, and no more secret than this one. */
export function sharedPolicyEvidence(
  own: Source,
  sourceFor: (repository: string) => Source,
): Pick<Evidence, "sharedFile" | "sharedHistory"> {
  const allowed = new Map<string, Promise<boolean>>();

  async function isAllowed(source: Source): Promise<boolean> {
    const hidden = (error: unknown): number => {
      if (isUnreadable(error)) return Number.POSITIVE_INFINITY;
      throw error;
    };
    const [mine, theirs] = await Promise.all([secrecyOf(own), secrecyOf(source).catch(hidden)]);
    return theirs <= mine;
  }

  async function read<Value>(repository: string, ask: (source: Source) => Promise<Value>): Promise<Value> {
    const source = sourceFor(repository);
    if (!sameLogin(source.names.owner, own.names.owner))
      throw new EvidenceError("unreadable", `${code(repository)} has another owner.`);
    if (!allowed.has(repository)) allowed.set(repository, isAllowed(source));
    // Both share one query. One message serves every refusal, so that it does not tell that a private repository exists.
    const answer = ask(source);
    await Promise.allSettled([allowed.get(repository), answer]);
    if (await allowed.get(repository)) return answer;
    throw new EvidenceError(
      "unreadable",
      `${code(repository)} does not exist, the App is not installed on it, or it is less public than this repository.`,
    );
  }

  return {
    sharedFile: (repository, ref, path) =>
      read(repository, async (source) => onlyShareable(path, await readFile(source, ref, path))),
    sharedHistory: (repository, path) => read(repository, (source) => readHistory(source, "HEAD", path)),
  };
}
