import * as z from "zod";
import type { Exchange } from "../core/evidence/recorded.ts";

const strings = z.array(z.string());

/** What an evaluation read outside the pull request. Only news of these can change its verdict. */
export const watchSchema = z.object({
  /** Files and folders at the tip of the target branch. */
  files: strings,
  folders: strings,
  runIds: strings,
  runsOn: z.array(z.object({ workflow: z.string(), commits: strings })),
  dispatched: z.array(z.object({ workflow: z.string(), title: z.string() })),
});
export type Watch = z.infer<typeof watchSchema>;

export interface RunNews {
  id: string;
  /** The file's name, such as `test.yml`. */
  workflow: string;
  commit: string;
  title: string;
}

export function watchOf(exchanges: readonly Exchange[], rulesCommit: string): Watch {
  const watch: Watch = { files: [], folders: [], runIds: [], runsOn: [], dispatched: [] };
  for (const { question, args } of exchanges) {
    const [first, second] = [String(args[0]), String(args[1])];
    const atTip = first === rulesCommit;
    if (atTip && (question === "file" || question === "history")) watch.files.push(second);
    if (atTip && question === "tree") watch.folders.push(second.replace(/\/?$/, "/"));
    if (question === "run") watch.runIds.push(first);
    if (question === "runsOn") watch.runsOn.push({ workflow: first, commits: strings.parse(args[1]) });
    if (question === "dispatchedRuns") watch.dispatched.push({ workflow: first, title: second });
  }
  return watch;
}

export function watchesPaths({ files, folders }: Watch, paths: ReadonlySet<string>): boolean {
  const holdsOne = (folder: string): boolean =>
    folder === "/" ? paths.size > 0 : [...paths].some((path) => path.startsWith(folder));
  return files.some((file) => paths.has(file)) || folders.some(holdsOne);
}

/** A fork's run lists no pull request, so runs are matched as the checks looked for them. */
export function watchesRun({ runIds, runsOn, dispatched }: Watch, run: RunNews): boolean {
  return (
    runIds.includes(run.id) ||
    runsOn.some(({ workflow, commits }) => workflow === run.workflow && commits.includes(run.commit)) ||
    dispatched.some(({ workflow, title }) => workflow === run.workflow && run.title.includes(title))
  );
}
