import { type CheckContext, code, type Finding, pattern } from "../../engine/pack-api.ts";

export const exceptionOption = pattern.optional().describe("Words in which a sign-off claims an exception");

const DENIAL = /\b(?:no|without(?: an)?|not an?)\s+(?:\w+\s+)?(?:exception|new)/i;

/** No claim can be verified, so a failure for which the sign-off makes one waits for a maintainer. */
export function allowingException(
  context: CheckContext,
  claim: RegExp | undefined,
  findings: Finding[],
): Finding[] {
  const sentences = context.signoffs.flatMap(({ words }) => words.split(/\n|\. /));
  const claimed = sentences.find((sentence) => claim?.test(sentence) && !DENIAL.test(sentence));
  if (claimed === undefined) return findings;
  return findings.map((finding) =>
    finding.level === "fail"
      ? {
          ...finding,
          level: "exception",
          message: `${finding.message} The sign-off claims an exception: ${code(claimed)}`,
          fix: "Ask a maintainer to accept the exception with `/signoff override`.",
        }
      : finding,
  );
}
