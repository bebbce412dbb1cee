import * as z from "zod";
import {
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  groupBy,
  listed,
  notApplicable,
} from "../../../engine/pack-api.ts";
import { folderOf } from "../paths.ts";
import type { Setting, Submission } from "../submission/model.ts";
import { submissionOf } from "../submission/submission.ts";

const MAX_NAMED = 8;

function changedSettings(path: string, changed: Setting[], { points }: Submission): Finding[] {
  const [first] = changed;
  if (!first) return [];
  const reached = points.filter(({ causes }) => causes.some((cause) => cause.path === path));
  const configs = new Set(reached.map(({ entry }) => entry.key)).size;
  // A map is listed through its keys.
  const leaves = changed.filter(({ name }) => !changed.some((other) => other.name.startsWith(`${name}.`)));
  const names = listed([...new Set(leaves.map(({ name }) => code(name)))], { most: MAX_NAMED });
  return [
    {
      level: "judgement",
      message: `${code(path)} changes ${names} under the recipes of ${counted(configs, "config")}.`,
      fix: "Confirm that it is meant for all of them.",
      path,
      line: first.line,
    },
  ];
}

/** One finding for each folder, so that a large change to the launcher stays readable and every file is listed. */
function unreadFiles(paths: string[]): Finding[] {
  return groupBy(paths, folderOf).map(([path, ...others]) => ({
    level: "judgement",
    message: `${codeList([path, ...others], {
      most: MAX_NAMED,
    })} can reach a launch, and no check can tell with what effect.`,
    fix: "Read the change, and confirm that it alters no result unfairly.",
    path,
    related: others.map((other) => ({ path: other })),
  }));
}

export const sharedFiles = defineCheck({
  meta: { id: "shared-files", title: "Shared launch files" },
  options: z.strictObject({}),
  async run(context) {
    const submission = await submissionOf(context);
    const { sharedFiles: paths, sharedSettings, problems, head } = submission;
    const blocks = paths.filter((path) => path in head.layout.recipes["shared-blocks"]);
    const findings = [
      ...[...sharedSettings].flatMap(([path, changed]) => changedSettings(path, changed, submission)),
      ...unreadFiles(paths.filter((path) => !blocks.includes(path))),
      ...problems,
    ];
    if (paths.length === 0)
      return { ...notApplicable("The change touches no file that launches share."), findings };
    return conclude(findings, `No setting changes in ${codeList(blocks)}.`);
  },
});
