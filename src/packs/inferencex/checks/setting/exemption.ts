import {
  type CheckContext,
  code,
  EvidenceError,
  type Finding,
  findingFromError,
  shortCommit,
  snapshotAt,
} from "../../../../engine/pack-api.ts";
import { cataloguePrefixes } from "../../catalogue/read.ts";
import { fileNameOf } from "../../paths.ts";
import type { Candidate } from "../../submission/candidates.ts";
import type { Configs, Entry } from "../../submission/model.ts";
import type { Rule } from "./rule-schema.ts";

/** The models that the rule spares, or why they could not be read. */
export interface Exemption {
  prefixes: string[];
  doubt?: Finding;
}

export async function exemptionOf({ evidence }: CheckContext, rule: Rule): Promise<Exemption> {
  const baseline = rule["except-models-in"];
  if (!baseline) return { prefixes: [] };
  try {
    const file = await snapshotAt(evidence, baseline.commit).readFirst(baseline.catalogue);
    if (!file) throw new EvidenceError("unreadable", `It has no ${code(baseline.catalogue.join(", "))}.`);
    return { prefixes: cataloguePrefixes(file) };
  } catch (error) {
    const { level, message } = findingFromError(error);
    const doubt = `Could not check at ${shortCommit(baseline.commit)} whether the model is exempt. ${message}`;
    return { prefixes: [], doubt: { level, message: doubt } };
  }
}

/** A checkpoint's name up to the end of its version, which its quantized copies share. */
function releaseOf(model: string): string {
  const name = fileNameOf(model).toLowerCase();
  return (/^\D*\d+(?:\.\d+)*/.exec(name)?.[0] ?? name).replace(/[-_]/g, "");
}

/** Whether the target branch shows the checkpoint to be another model than its prefix says. */
function borrowsPrefix(base: Configs, { key, prefix, model }: Entry): boolean {
  const before = base.entry(key);
  if (before?.prefix === prefix && before.model === model) return false;
  const ofModel = base.entriesMentioning(model).filter((entry) => entry.model === model);
  if (ofModel.length > 0) return ofModel.every((entry) => entry.prefix !== prefix);
  const ofPrefix = base.entriesMentioning(prefix).filter((entry) => entry.prefix === prefix);
  return ofPrefix.length > 0 && ofPrefix.every((entry) => releaseOf(entry.model) !== releaseOf(model));
}

/** A new release cannot inherit the exemption by taking an old prefix. */
export function sortByExemption(
  candidates: Candidate[],
  { prefixes }: Exemption,
  base: Configs,
): { bound: Candidate[]; borrowing: Candidate[] } {
  const isListed = ({ prefix }: Candidate): boolean => prefixes.includes(prefix?.toLowerCase() ?? "");
  const mayBorrow = (candidate: Candidate): boolean => isListed(candidate) && candidate.causes.length > 0;
  return {
    bound: candidates.filter((candidate) => !isListed(candidate)),
    borrowing: candidates.filter(
      (each) => mayBorrow(each) && each.point && borrowsPrefix(base, each.point.entry),
    ),
  };
}
