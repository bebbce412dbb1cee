import * as z from "zod";
import {
  code,
  conclude,
  defineCheck,
  type Finding,
  globMatcher,
  globs,
  listed,
  notApplicable,
} from "../../engine/pack-api.ts";

export const changedTogether = defineCheck({
  meta: { id: "changed-together", title: "Files that change together" },
  options: z.strictObject({
    when: globs.describe("A change to one of these"),
    also: globs.describe("needs a change to each of these"),
  }),
  async run({ files, paths }, { when, also }) {
    const trigger = paths.find(globMatcher(when));
    if (!trigger)
      return notApplicable(`The change touches none of ${listed(when.map((glob) => code(glob)))}.`);
    // Deleting the companion is not the update that the rule asks for.
    const written = files.filter(({ status }) => status !== "removed").map(({ path }) => path);
    const excluded = also.filter((glob) => glob.startsWith("!"));
    const wanted = also.filter((glob) => !excluded.includes(glob));
    const findings = wanted
      .filter((glob) => !written.some(globMatcher([glob, ...excluded])))
      .map(
        (glob): Finding => ({
          level: "fail",
          message: `${code(trigger)} changes, but ${code(glob)} does not.`,
          path: trigger,
          fix: `Update ${code(glob)} in this pull request.`,
        }),
      );
    return conclude(
      findings,
      `${code(trigger)} changes together with ${listed(wanted.map((glob) => code(glob)))}.`,
    );
  },
});
