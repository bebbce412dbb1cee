import * as z from "zod";
import {
  conclude,
  defineCheck,
  type Finding,
  notApplicable,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import { firstAtEachPlace } from "../../first-at-each-place.ts";
import type { Submission } from "../../submission/model.ts";
import { editedPoints, submissionOf } from "../../submission/submission.ts";
import { agreementFindings, agreementSchema } from "./agreement.ts";
import { imageTagFindings } from "./image-tags.ts";
import { pinsSchema, recipePinFindings, scriptPinFindings } from "./pins.ts";
import { staleComments } from "./stale-comments.ts";

const optionsSchema = z.strictObject({
  agreement: agreementSchema.optional().describe("Rows must resolve to recipes that agree with them"),
  "images-exist": z.boolean().default(false).describe("New images must be in their registries"),
  pins: pinsSchema.optional().describe("Orchestration must be pinned to a commit or a release tag"),
});
type Options = z.infer<typeof optionsSchema>;

async function launchFindings(
  context: PullContext,
  submission: Submission,
  { agreement, pins }: Options,
): Promise<Finding[]> {
  if (!agreement && !pins) return [];
  const findings = editedPoints(submission).map(async (point) =>
    (await submission.head.launchesOf(point)).flatMap((launch) => [
      ...(agreement ? agreementFindings(point, launch, agreement) : []),
      ...(pins ? recipePinFindings(context, launch, pins) : []),
    ]),
  );
  return firstAtEachPlace((await Promise.all(findings)).flat());
}

export const consistency = defineCheck({
  meta: { id: "consistency", title: "Consistency" },
  options: optionsSchema,
  async run(context, options) {
    const submission = await submissionOf(context);
    const { changedEntries, points, looseFiles, sharedFiles, problems } = submission;
    const parts = await Promise.all([
      staleComments(context, submission),
      launchFindings(context, submission, options),
      options["images-exist"] ? imageTagFindings(context, submission) : [],
      options.pins ? scriptPinFindings(context, options.pins) : [],
    ]);
    const findings = [...parts.flat(), ...problems];
    if ([changedEntries, points, looseFiles, sharedFiles].every((list) => list.length === 0)) {
      return { ...notApplicable("The change touches no config, script or recipe."), findings };
    }
    return conclude(
      findings,
      options.agreement
        ? "Rows, recipes and comments agree."
        : "No comment still states a value that changed.",
    );
  },
});
