import * as z from "zod";
import {
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  globMatcher,
  globs,
  notApplicable,
} from "../../../../engine/pack-api.ts";
import { sharedCode } from "../../submission/mentions.ts";
import { submissionOf } from "../../submission/submission.ts";
import { newChangelogEntries } from "../changelog/change.ts";
import { judgeAdditions, violation } from "./additions.ts";
import { imageFindings, isolationFindings } from "./isolation.ts";

const options = z.strictObject({
  tooling: globs.default([]).describe("Besides the shared launch files, what can change how any point runs"),
});

function sharedFindings(paths: string[]): Finding[] {
  if (paths.length === 0) return [];
  const message = `This pull request also changes ${codeList(paths)}, which existing points may use.`;
  return [
    {
      level: "judgement",
      message,
      path: paths[0],
      fix: "Confirm that the change reaches only the new points.",
    },
  ];
}

export const appendOnly = defineCheck({
  meta: { id: "append-only", title: "Append-only" },
  options,
  async run(context, { tooling }) {
    const entries = await newChangelogEntries(context);
    const notes = entries.filter((entry) => entry.appendOnly);
    if (notes.length === 0) return notApplicable("No new changelog entry is append-only.");
    const submission = await submissionOf(context);
    const { findings, added } = judgeAdditions(submission, notes);
    const regular = entries.filter((entry) => !entry.appendOnly);
    return conclude(
      [
        ...regular.map((entry) =>
          violation("This entry is not append-only, and cannot share a sweep with one that is.", entry),
        ),
        ...findings,
        ...(await isolationFindings(submission)),
        ...(await imageFindings(submission, [...new Set(added.map(({ point }) => point))])),
        ...sharedFindings([
          ...new Set([...sharedCode(submission), ...context.paths.filter(globMatcher(tooling))]),
        ]),
        ...submission.problems,
      ],
      `The change adds ${counted(added.length, "point")} to existing curves, and leaves every other point as it was.`,
    );
  },
});
