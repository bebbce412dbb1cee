import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  notApplicable,
  type Place,
} from "../../../../engine/pack-api.ts";
import type { Point } from "../../submission/model.ts";
import { submissionOf } from "../../submission/submission.ts";
import { newChangelogEntries } from "../changelog/change.ts";
import { entrySelects } from "../changelog/keys.ts";
import { type Claim, claimsIn, MAX_CLAIMS } from "./claims.ts";
import { contradictionOf, type Topic } from "./contradictions.ts";

const options = z.strictObject({
  changelog: z
    .enum(["warn", "fail"])
    .default("warn")
    .describe("What a false statement in a new changelog entry does"),
});

interface Statement {
  /** Such as "The title". */
  source: string;
  claim: Claim;
  points: Point[];
  level: "warn" | "fail";
  place?: Place;
}

async function judge(
  { source, claim, points, level, place }: Statement,
  topic: Omit<Topic, "points">,
): Promise<Finding[]> {
  const found = await contradictionOf(claim, { ...topic, points });
  if (!found) return [];
  const actual = { path: found.path, line: found.line };
  return [
    {
      level: found.proven ? level : "warn",
      message: `${source} says ${code(claim.written)}, but ${found.actual}.`,
      ...(place ? { ...place, related: [actual] } : actual),
      fix: "Correct whichever of the two is wrong.",
    },
  ];
}

export const description = defineCheck({
  meta: { id: "description", title: "Description" },
  options,
  async run(context, { changelog }) {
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
    if (statements.length === 0)
      return notApplicable("Nothing definite is stated about images, concurrencies or flags.");
    const findings = await Promise.all(
      statements.map((statement) => judge(statement, { context, submission })),
    );
    return conclude(
      findings.flat(),
      `Nothing in the configs contradicts the ${counted(statements.length, "statement")} about images, concurrencies and flags.`,
    );
  },
});
