import * as z from "zod";
import {
  type CheckContext,
  type CiResult,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  EvidenceError,
  type Finding,
  isUnreadable,
  oneOrMany,
  shortCommit,
} from "../../engine/pack-api.ts";
import { coversJob } from "./job-names.ts";

const MAX_FINDINGS = 20;
/** These say nothing about the code. */
const NOT_EXECUTED = ["skipped", "cancelled", "stale"];

const optionsSchema = z.strictObject({
  name: oneOrMany(z.string().min(1))
    .refine((names) => names.length > 0, "expected at least one name")
    .describe("Check runs or commit statuses that must each be green on the head; * is a wildcard"),
  source: oneOrMany(z.string().min(1))
    .default([])
    .describe("The App's slug or the login that must have reported them; by default, anyone"),
});

/** An App has its slug on a check run, and `slug[bot]` on a status. */
function accountOf(source: string): string {
  return source.toLowerCase().replace(/^@|\[bot\]$/g, "");
}

/** Two workflows may each have a job of one name, so a later success does not hide a failure. */
function withoutReplaced(results: CiResult[]): CiResult[] {
  const keyOf = ({ source, name }: CiResult): string => `${source} ${name}`;
  const wasExecuted = ({ conclusion }: CiResult): boolean => !NOT_EXECUTED.includes(conclusion ?? "");
  const executed = new Set(results.filter(wasExecuted).map(keyOf));
  return results.filter((result) => wasExecuted(result) || !executed.has(keyOf(result)));
}

function judge({ name, conclusion, url }: CiResult): Finding[] {
  if (conclusion === "success") return [];
  const link = url?.startsWith("http") ? url : undefined;
  if (conclusion === null)
    return [{ level: "awaited", message: `${code(name)} is still running.`, url: link }];
  const message = `${code(name)} ended as ${code(conclusion)}, not as \`success\`.`;
  return [{ level: "fail", message, url: link, fix: "Fix the cause, or run it again." }];
}

/** An App from before this check may lack the permission for statuses. Check runs still count then. */
async function readResults({ evidence, pull }: CheckContext): Promise<{ all: CiResult[]; refusal?: string }> {
  const [runs, statuses] = await Promise.all([
    evidence.checkRuns(pull.head),
    evidence.commitStatuses(pull.head).catch((error: unknown) => {
      if (isUnreadable(error)) return error;
      throw error;
    }),
  ]);
  return statuses instanceof EvidenceError
    ? { all: runs, refusal: statuses.message }
    : { all: [...runs, ...statuses] };
}

export const ciResult = defineCheck({
  meta: { id: "ci-result", title: "CI result" },
  options: optionsSchema,
  async run(context, { name: names, source: sources }) {
    const { all, refusal } = await readResults(context);
    const isTrusted = ({ source }: CiResult): boolean =>
      sources.length === 0 ||
      sources.some((each) => source !== null && accountOf(each) === accountOf(source));
    const results = withoutReplaced(
      all.filter(
        (result) =>
          result.name !== context.policy["check-name"] &&
          isTrusted(result) &&
          names.some((name) => coversJob(name, result.name)),
      ),
    );
    const head = shortCommit(context.pull.head);
    const from = sources.length > 0 ? ` from ${codeList(sources, { joiner: "or" })}` : "";
    const absent = names
      .filter((name) => !results.some((result) => coversJob(name, result.name)))
      .map(
        (name): Finding => ({
          level: refusal ? "unreadable" : "awaited",
          message: `${code(name)}${from} has not reported on the head, ${head}. ${refusal ?? ""}`.trim(),
          fix: "Wait for it, or start it. If it has another name, a maintainer must correct the policy.",
        }),
      );
    const findings = results.flatMap(judge).sort((one, other) => other.level.localeCompare(one.level));
    const unread: Finding[] = refusal && absent.length === 0 ? [{ level: "warn", message: refusal }] : [];
    const green = codeList(names);
    const summary = `${green} passed on ${head} (${counted(results.length, "result")}).`;
    return conclude([...findings.slice(0, MAX_FINDINGS), ...absent, ...unread], summary);
  },
});
