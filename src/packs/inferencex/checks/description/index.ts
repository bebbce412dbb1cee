import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  listed,
  notApplicable,
  type Place,
} from "../../../../engine/pack-api.ts";
import type { Point } from "../../submission/model.ts";
import { submissionOf } from "../../submission/submission.ts";
import { newChangelogEntries } from "../changelog/change.ts";
import { entrySelects } from "../changelog/entry.ts";
import { type Claim, claimsIn, MAX_CLAIMS } from "./claims.ts";
import { checkImageClaim } from "./image-claims.ts";
import { omissions, subjectSchema } from "./omissions.ts";
import { checkSettingClaim } from "./setting-claims.ts";
import type { ClaimOf, ClaimResult, Contradiction, Topic } from "./topic.ts";

const options = z.strictObject({
  changelog: z
    .enum(["warn", "fail"])
    .default("warn")
    .describe("What a false statement or an omission in a new changelog entry does"),
  "must-mention": z
    .record(z.string(), subjectSchema)
    .default({})
    .describe("Changes that a new changelog entry may not omit"),
});

interface Statement {
  /** Such as "The title". */
  source: string;
  claim: Claim;
  points: Point[];
  level: "warn" | "fail";
  place?: Place;
}

function againstConcurrencies(
  { values }: ClaimOf<"concurrencies">,
  { points, submission }: Topic,
): ClaimResult {
  const present = new Set(points.flatMap(({ concurrencies }) => concurrencies));
  const absent = values.filter((value) => !present.has(value));
  const [first] = points;
  if (!first || absent.length === 0) return "true";
  const dropped = new Set(submission.removedPoints.flatMap(({ concurrencies }) => concurrencies));
  if (absent.every((value) => dropped.has(value))) return null;
  return {
    path: first.path,
    line: first.line,
    actual: `no row has concurrency ${listed(absent.map(String), { joiner: "or" })}`,
    proven: true,
  };
}

async function checkClaim(claim: Claim, topic: Topic): Promise<ClaimResult> {
  if (claim.kind === "concurrencies") return againstConcurrencies(claim, topic);
  if (claim.kind === "image" || claim.kind === "tag") return checkImageClaim(claim, topic);
  return checkSettingClaim(claim, topic);
}

function report({ source, claim, level, place }: Statement, found: Contradiction): Finding {
  const actual = { path: found.path, line: found.line };
  return {
    level: found.proven ? level : "warn",
    message: `${source} says ${code(claim.written)}, but ${found.actual}.`,
    ...(place ? { ...place, related: [actual] } : actual),
    fix: "Correct whichever of the two is wrong.",
  };
}

export const description = defineCheck({
  meta: { id: "description", title: "Description" },
  options,
  async run(context, { changelog, "must-mention": subjects }) {
    const [submission, entries] = await Promise.all([submissionOf(context), newChangelogEntries(context)]);
    const { points } = submission;
    const inPull = (source: string, text: string): Statement[] =>
      claimsIn(text).map((claim) => ({ source, claim, points, level: "warn" }));
    const inChangelog = entries.flatMap((entry) => {
      // An entry lists what to sweep, and may well describe the rest of those configs too.
      const listed = submission.head.keys
        .filter((key) => entrySelects(entry, key))
        .flatMap((key) => submission.head.entry(key) ?? []);
      const own = listed.flatMap((each) => submission.head.pointsOf(each));
      return entry.description.flatMap(({ value, line }) =>
        claimsIn(value).map(
          (claim): Statement => ({
            source: "The changelog entry",
            claim,
            points: own,
            level: changelog,
            place: { path: entry.path, line },
          }),
        ),
      );
    });
    const all = [
      ...inChangelog,
      ...inPull("The title", context.pull.title),
      ...inPull("The description", context.pull.body),
    ];
    const statements = all.filter((statement) => statement.points.length > 0).slice(0, MAX_CLAIMS);
    const [results, omitted] = await Promise.all([
      Promise.all(statements.map(({ claim, points }) => checkClaim(claim, { context, submission, points }))),
      omissions(submission, entries, subjects, changelog),
    ]);
    const findings = statements.flatMap((statement, index) => {
      const result = results[index];
      return result && result !== "true" ? [report(statement, result)] : [];
    });
    const confirmed = results.filter((result) => result === "true").length;
    const covered = [
      confirmed > 0 &&
        `The configs bear out ${counted(confirmed, "statement")} about images, concurrencies and settings.`,
      omitted.mentioned.length > 0 && `The changelog mentions the change of ${listed(omitted.mentioned)}.`,
    ].filter(Boolean);
    if (covered.length + findings.length + omitted.findings.length === 0)
      return notApplicable(
        "No statement about an image, a concurrency or a setting could be compared with the configs.",
      );
    return conclude([...findings, ...omitted.findings], covered.join(" "));
  },
});
