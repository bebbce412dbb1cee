import * as z from "zod";
import type { CheckContext } from "../../core/check.ts";
import { defineCheck } from "../../core/check.ts";
import { conclude, type Finding } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { code } from "../../text/phrases.ts";
import { changeSinceSigned, describeDifferences } from "./same-change.ts";

async function judge(context: CheckContext, { post, signer }: Signoff): Promise<Finding[]> {
  const differences = await changeSinceSigned(context, post);
  const [first] = differences;
  if (!first) return [];
  const state = first.isCommitUnknown ? "needs confirming" : "is stale";
  return [
    {
      level: first.isCommitUnknown ? "awaited" : "fail",
      message: `The sign-off by ${code(signer)} ${state}: ${describeDifferences(differences)}.`,
      fix: "Review the change as it is now, then comment `/signoff confirm` or sign again.",
      path: first.path,
      line: first.line,
    },
  ];
}

export const freshness = defineCheck({
  meta: { id: "freshness", title: "Freshness", needsSignoff: true },
  options: z.strictObject({}),
  async run(context) {
    const findings = await Promise.all(context.signoffs.map((signoff) => judge(context, signoff)));
    return conclude(findings.flat(), "The sign-off covers the change as it is now.");
  },
});
