import * as z from "zod";
import {
  addDays,
  code,
  conclude,
  defineCheck,
  hasBegun,
  listed,
  notApplicable,
  places,
  readRulesFile,
  startOfEarliest,
} from "../../../../engine/pack-api.ts";
import type { Catalogue } from "../../catalogue/catalogue.ts";
import { readCatalogue } from "../../catalogue/read.ts";
import { everyConfig, submissionOf } from "../../submission/submission.ts";
import { looseOffences, type Offence, pointOffences } from "./offences.ts";
import { reportOffences, subjectOf } from "./report.ts";

const options = z.strictObject({ catalogue: places.describe("The model catalogue, on the target branch") });

function forewarning(offence: Offence, catalogue: Catalogue): string {
  const { from } = offence.retirement;
  return from ? ` The last day for ${subjectOf(offence, catalogue)} is ${addDays(from, -1)}.` : "";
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
    const offences = [
      ...(await pointOffences(context, catalogue, submission)),
      ...looseFiles.flatMap((loose) => looseOffences(context, catalogue, loose)),
    ];
    const isDue = ({ retirement }: Offence): boolean => hasBegun(retirement.from, context.now);
    const ahead = offences.filter((offence) => !isDue(offence));
    const notes = [...new Set(ahead.map((offence) => forewarning(offence, catalogue)))].slice(0, 3).join("");
    const findings = [...reportOffences(offences.filter(isDue), catalogue, file), ...problems];
    const prefixes = [...points.map(({ entry }) => entry), ...looseFiles].flatMap(
      ({ prefix }) => prefix ?? [],
    );
    const models = listed([...new Set(prefixes)].map((prefix) => code(prefix)));
    return {
      ...conclude(
        findings,
        `${code(file.path)} retires nothing that the change submits${models && ` for ${models}`}.${notes}`,
      ),
      recheckAt: startOfEarliest(ahead.flatMap(({ retirement }) => retirement.from ?? [])),
    };
  },
});
