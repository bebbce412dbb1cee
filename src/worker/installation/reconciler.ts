import * as z from "zod";
import { type InstalledRepository, installationRepositories } from "../../github/installations.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { readPolicyBlob } from "../../github/policy-blob.ts";
import { type OpenPull, openPulls } from "../../github/pulls.ts";
import { HOUR } from "../durations.ts";
import type { Host } from "../host.ts";
import { type PullAddress, UNLISTED } from "../messages.ts";
import { StoredMap } from "../stored.ts";
import { type Entry, type Lane, laneOf, type PullIndex } from "./pull-index.ts";

/** Some changes bring no event at all, such as a signer leaving a team. */
const MAX_VERDICT_AGE = { signed: 6 * HOUR, other: 48 * HOUR };
/** A repository without a policy is looked at this seldom, unless a push or an evaluation tells of one. */
const UNGUARDED_INTERVAL = 24 * HOUR;

const repositorySchema = z.object({
  /** The policy file's blob. */
  policy: z.string().nullable(),
  surveyedAt: z.number(),
});

interface Need {
  lane: Lane;
  cause: string;
  quiet: boolean;
}

function hasMoved({ summary, listed }: Entry, { head, baseRef, updatedAt }: OpenPull): boolean {
  if (summary && (summary.head !== head || summary.baseRef !== baseRef)) return true;
  return updatedAt !== listed?.updatedAt && Date.parse(updatedAt) + USUAL_LAG_MS >= (summary?.readAt ?? 0);
}

/** Why an open pull request should be evaluated, if it should. */
function needOf(entry: Entry | undefined, open: OpenPull, policyChanged: boolean, now: number): Need | null {
  const summary = entry?.summary;
  const lane = entry && summary ? laneOf(entry) : open.hasPosts ? "signed" : "other";
  if (policyChanged) return { lane, cause: "survey.policy", quiet: true };
  if (!entry || hasMoved(entry, open)) return { lane: "signed", cause: "survey.moved", quiet: false };
  if (entry.queued) return null;
  if (summary?.rulesCommit !== open.baseTip) return { lane, cause: "survey.rules", quiet: true };
  const isOld = now - summary.readAt > MAX_VERDICT_AGE[summary.signed ? "signed" : "other"];
  return isOld ? { lane, cause: "survey.age", quiet: true } : null;
}

/** Compares GitHub's list of open pull requests with ours, to find what no delivery told. */
export class Reconciler {
  readonly #host: Host;
  readonly #roster: PullIndex;
  readonly #repositories: StoredMap<z.infer<typeof repositorySchema>>;

  constructor(host: Host, roster: PullIndex) {
    this.#host = host;
    this.#roster = roster;
    this.#repositories = new StoredMap(host.storage, "repository", repositorySchema);
  }

  /** Has the next survey look for the repository's policy, even if it had none. */
  expectPolicy(repositoryId: number): void {
    if (this.#repositories.get(String(repositoryId))?.policy === null)
      this.#repositories.delete(String(repositoryId));
  }

  /** Forgets the repositories that the App is no longer installed on. */
  keepOnly(installed: readonly InstalledRepository[]): void {
    const ids = new Set(installed.map(({ id }) => id));
    for (const { pull } of this.#roster.all()) if (!ids.has(pull.repositoryId)) this.#roster.remove(pull);
    for (const [id] of this.#repositories.entries()) if (!ids.has(Number(id))) this.#repositories.delete(id);
  }

  /** The repositories that are worth a look now. */
  async plan(installationId: number): Promise<InstalledRepository[]> {
    const installed = await installationRepositories(this.#host.app.installation(installationId));
    this.keepOnly(installed);
    return installed.filter(({ id }) => {
      const known = this.#repositories.get(String(id));
      return known?.policy !== null || this.#host.now() - known.surveyedAt > UNGUARDED_INTERVAL;
    });
  }

  async visit(installationId: number, { id: repositoryId, repository }: InstalledRepository): Promise<void> {
    const github = this.#host.app.installation(installationId);
    const policy = await readPolicyBlob(github, repository);
    const open = policy === null ? [] : await openPulls(github, repository);
    const now = this.#host.now();
    const policyChanged = policy !== this.#repositories.get(String(repositoryId))?.policy;
    for (const listed of open) {
      this.#compare(
        { installationId, repositoryId, repository, number: listed.number },
        listed,
        policyChanged,
      );
    }
    const numbers = new Set(open.map(({ number }) => number));
    for (const { pull, summary } of this.#roster.inRepository(repositoryId)) {
      if (numbers.has(pull.number)) continue;
      if (policy === null && summary?.configured === false) this.#roster.remove(pull);
      else this.#roster.enqueue({ ...pull, repository }, "signed", { cause: UNLISTED, quiet: true }, now);
    }
    this.#repositories.put(String(repositoryId), { policy, surveyedAt: now });
  }

  #compare(pull: PullAddress, open: OpenPull, policyChanged: boolean): void {
    const now = this.#host.now();
    const entry = this.#roster.get(pull);
    const need = needOf(entry, open, policyChanged, now);
    const { head, updatedAt } = open;
    if (entry?.listed?.updatedAt !== updatedAt || entry.pull.repository !== pull.repository) {
      this.#roster.update(pull, { listed: { head, updatedAt } });
    }
    if (need) this.#roster.enqueue(pull, need.lane, need, now);
  }
}
