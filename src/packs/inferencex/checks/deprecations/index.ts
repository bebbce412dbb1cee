import * as z from "zod";
import {
  addDays,
  code,
  codeList,
  conclude,
  defineCheck,
  hasBegun,
  notApplicable,
  places,
  readRulesFile,
  startOfEarliest,
} from "../../../../engine/pack-api.ts";
import type { Catalogue } from "../../catalogue/catalogue.ts";
import { readCatalogue } from "../../catalogue/read.ts";
import { everyConfig, submissionOf } from "../../submission/submission.ts";
import { reportRetiredUses, subjectOf } from "./report.ts";
import { type RetiredUse, retiredUsesInFile, retiredUsesInPoints } from "./retired-uses.ts";

const options = z.strictObject({ catalogue: places.describe("The model catalogue, on the target branch") });

function lastDayNote(use: RetiredUse, catalogue: Catalogue): string {
  const { from } = use.retirement;
  return from ? ` The last day for ${subjectOf(use, catalogue)} is ${addDays(from, -1)}.` : "";
}

export const deprecations = defineCheck({
  meta: { id: "deprecations", title: "Deprecations" },
  options,
  dryRun: everyConfig,
  async run(context, { catalogue: where }) {
    // Started now so as to share the round trip; it is needed only if the change affects a benchmark.
    const [submission] = await Promise.all([
      submissionOf(context),
      Promise.allSettled([context.rules.readFirst(where)]),
    ]);
    const { points, looseFiles, problems } = submission;
    if (points.length + looseFiles.length === 0) {
      return { ...notApplicable("The change adds or changes no benchmark."), findings: problems };
    }
    const file = await readRulesFile(context, where, "model catalogue");
    const catalogue = readCatalogue(file);
    const uses = [
      ...(await retiredUsesInPoints(context, catalogue, submission)),
      ...looseFiles.flatMap((loose) => retiredUsesInFile(context, catalogue, loose)),
    ];
    const isDue = ({ retirement }: RetiredUse): boolean => hasBegun(retirement.from, context.now);
    const ahead = uses.filter((use) => !isDue(use));
    const notes = [...new Set(ahead.map((use) => lastDayNote(use, catalogue)))].slice(0, 3).join("");
    const findings = [...reportRetiredUses(uses.filter(isDue), catalogue, file), ...problems];
    const prefixes = [...points.map(({ entry }) => entry), ...looseFiles].flatMap(
      ({ prefix }) => prefix ?? [],
    );
    const models = codeList([...new Set(prefixes)]);
    return {
      ...conclude(
        findings,
        `${code(file.path)} retires nothing that the change submits${models && ` for ${models}`}.${notes}`,
      ),
      recheckAt: startOfEarliest(ahead.flatMap(({ retirement }) => retirement.from ?? [])),
    };
  },
});
