import type { PullContext } from "../core/check.ts";
import type { FileBlob } from "../core/evidence/facts.ts";
import { conclude, type Finding, findingFromError, type Outcome } from "../core/outcome.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { SharedSource } from "../policy/extends.ts";
import { loadPolicy } from "../policy/load.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { PolicyError } from "../policy/policy-error.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code, codeList, counted } from "../text/phrases.ts";
import { coverageOf } from "./coverage.ts";
import type { CheckResult } from "./evaluation.ts";
import { withSharedTemplates } from "./shared-templates.ts";
import { weigh } from "./weigh.ts";

/** A pull request must not make the App read a repository of its own choice. */
function sharedInForce({ pull, policy, evidence }: PullContext): SharedSource {
  return {
    repository: pull.repository,
    async sharedFile(repository, ref, path): Promise<FileBlob | null> {
      if (policy.sharedFrom.includes(repository)) return evidence.sharedFile(repository, ref, path);
      const flag = code(`signoff validate --upstream ${repository}=DIR`);
      throw new EvidenceError(
        "awaited",
        `${code(repository)} is read only after the merge. Check the edit with ${flag}.`,
      );
    },
  };
}

async function validateHead(context: PullContext, packs: PackSet): Promise<Outcome> {
  const editsPolicy = context.paths.includes(POLICY_PATH);
  const file = editsPolicy ? await context.head.read(POLICY_PATH) : null;
  if (editsPolicy && !file)
    return conclude([{ level: "warn", message: "It removes the policy, which switches the gate off." }], "");
  const policy = file
    ? await loadPolicy(file.text, packs, POLICY_PATH, sharedInForce(context))
    : context.policy;
  const coverage = await coverageOf(withSharedTemplates(context.head, policy, context.evidence), policy);
  const items = coverage.flatMap((each) => each.items);
  const verified = items.filter(({ checks }) => checks.length > 0).length;
  const summary = `The edited rules are valid: checks verify ${verified} of ${counted(items.length, "item")}.`;
  const notices = items.map(({ path, line, checks }) => ({
    path,
    line,
    message: checks.length > 0 ? `Verified by ${codeList(checks)}.` : "Attested only: no check verifies it.",
  }));
  return {
    ...conclude(
      coverage.flatMap(({ findings }) => findings),
      summary,
    ),
    notices,
  };
}

function findingsOf(error: unknown): Finding[] {
  if (!(error instanceof PolicyError)) return [{ ...findingFromError(error), level: "warn" }];
  const fix = "Fix it first: once merged, it would fail every pull request.";
  return error.problems.map(({ message, line }) => ({ level: "fail", message, path: error.path, line, fix }));
}

/** Validates an edit of the policy or of a template. It only advises, since the edit is not yet in force. */
export async function reviewPolicyEdits(context: PullContext, packs: PackSet): Promise<CheckResult[]> {
  const watched = [
    POLICY_PATH,
    ...Object.values(context.policy.checklists).flatMap(({ template }) => template),
  ];
  if (!watched.some((path) => context.paths.includes(path))) return [];
  const outcome = await validateHead(context, packs).catch((error: unknown) =>
    conclude(findingsOf(error), ""),
  );
  return [
    weigh({ id: "policy", title: "Policy and template", advisory: true, judgement: "stands" }, outcome),
  ];
}
