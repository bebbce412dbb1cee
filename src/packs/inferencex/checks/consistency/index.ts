import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  listed,
  notApplicable,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import { firstAtEachPlace } from "../../first-at-each-place.ts";
import { speculationSettings } from "../../submission/launch/speculation.ts";
import type { Point, Submission } from "../../submission/model.ts";
import { isNamed } from "../../submission/settings.ts";
import { everyConfig, isEdited, submissionOf } from "../../submission/submission.ts";
import { agreementFindings, evalFindings } from "./agreement.ts";
import { imageTagFindings } from "./image-tags.ts";
import { comparedSettings, type Options, optionsSchema } from "./options.ts";
import { recipePinFindings, scriptPinFindings } from "./pins.ts";
import { staleComments } from "./stale-comments.ts";

/** The edited points, and those under a shared block that changes something which is compared. */
function comparedPoints({ points, head }: Submission, { agreement, pins }: Options): Point[] {
  if (!agreement && !pins) return [];
  const isCompared = isNamed([
    ...(agreement ? [...comparedSettings(agreement), ...speculationSettings(head.layout)] : []),
    ...(pins?.settings ?? []),
  ]);
  return points.filter(
    (point) => isEdited(point) || point.causes.some(({ changed }) => changed?.some(isCompared)),
  );
}

async function pointFindings(
  context: PullContext,
  { head }: Submission,
  point: Point,
  { agreement, pins }: Options,
): Promise<Finding[]> {
  const [launches, evals] = await Promise.all([head.launchesOf(point), head.evalLaunchesOf(point)]);
  return [
    ...[...launches, ...evals].flatMap((launch) => [
      ...(agreement ? agreementFindings(point, launch, agreement, head.layout) : []),
      ...(pins ? recipePinFindings(context, launch, pins) : []),
    ]),
    ...evals.flatMap((launch) => (agreement ? evalFindings(point, launches, launch, agreement) : [])),
  ];
}

/** An entry without rows gives the other checks nothing to judge, so that they would all stay silent. */
function rowlessEntries({ changedEntries, head }: Submission): Finding[] {
  return changedEntries.flatMap(({ after }): Finding[] => {
    if (!after || head.pointsOf(after).length > 0) return [];
    const message = `No \`search-space\` row could be found in ${code(after.key)}, so nothing of it was checked.`;
    return [
      {
        level: "judgement",
        message,
        fix: "Confirm that it generates no point.",
        path: after.path,
        line: after.line,
      },
    ];
  });
}

function passingSummary(points: Point[]): string {
  if (points.length === 0) return "No comment still states a value that changed.";
  const keys = [...new Set(points.map(({ entry }) => code(entry.key)))];
  return `Rows, recipes and comments agree in ${counted(points.length, "row")} of ${listed(keys, { most: 2 })}.`;
}

export const consistency = defineCheck({
  meta: { id: "consistency", title: "Consistency" },
  options: optionsSchema,
  dryRun: everyConfig,
  async run(context, options) {
    const submission = await submissionOf(context);
    const { changedEntries, points, looseFiles, sharedFiles, problems } = submission;
    const compared = comparedPoints(submission, options);
    const parts = await Promise.all([
      staleComments(context, submission),
      Promise.all(compared.map((point) => pointFindings(context, submission, point, options))).then((found) =>
        firstAtEachPlace(found.flat()),
      ),
      options.agreement ? rowlessEntries(submission) : [],
      options["images-exist"] && !context.dryRun ? imageTagFindings(context, submission) : [],
      options.pins ? scriptPinFindings(context, options.pins) : [],
    ]);
    const findings = [...parts.flat(), ...problems];
    if ([changedEntries, points, looseFiles, sharedFiles].every((list) => list.length === 0)) {
      return { ...notApplicable("The change touches no config, script or recipe."), findings };
    }
    return conclude(findings, passingSummary(compared));
  },
});
