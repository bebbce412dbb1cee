import * as z from "zod";
import type { FileBlob } from "../core/evidence/facts.ts";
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
  /** Files on the default branch of a repository whose policy it extends. The name is in lower case. */
  shared: z
    .array(
      z.object({
        repository: z.string(),
        path: z.string(),
        /** The blob that was read; null if there was no file, and absent if the read failed. */
        blob: z.string().nullish(),
      }),
    )
    .default([]),
  /** Commits whose check runs or statuses were read. */
  ciOn: strings.default([]),
});
export type Watch = z.infer<typeof watchSchema>;

export const runNewsSchema = z.object({
  id: z.string(),
  /** The file's name, such as `test.yml`. */
  workflow: z.string(),
  commit: z.string(),
  title: z.string(),
  event: z.string().optional(),
  attempt: z.number(),
  completed: z.boolean(),
  /** Set for a result from another CI, whose `id` is empty. `conclusion` is null while it runs. */
  result: z.object({ name: z.string(), conclusion: z.string().nullable() }).optional(),
});
export type RunNews = z.infer<typeof runNewsSchema>;

/** A number that only grows as a run goes on. */
export function progressOf({ attempt, completed }: Pick<RunNews, "attempt" | "completed">): number {
  return attempt * 2 + (completed ? 1 : 0);
}

export function watchOf(exchanges: readonly Exchange[], rulesCommit: string): Watch {
  const watch: Watch = {
    files: [],
    folders: [],
    runIds: [],
    runsOn: [],
    dispatched: [],
    shared: [],
    ciOn: [],
  };
  for (const { question, args, answer, failure } of exchanges) {
    const [first, second] = [String(args[0]), String(args[1])];
    const atTip = first === rulesCommit;
    if (atTip && (question === "file" || question === "history")) watch.files.push(second);
    if (atTip && question === "tree") watch.folders.push(second.replace(/\/?$/, "/"));
    if (question === "sharedFile" && second === "HEAD") {
      const blob = failure ? undefined : ((answer as FileBlob | null)?.id ?? null);
      watch.shared.push({ repository: first.toLowerCase(), path: String(args[2]), blob });
    }
    const readsCi = question === "checkRuns" || question === "commitStatuses";
    if (readsCi && !watch.ciOn.includes(first)) watch.ciOn.push(first);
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

/** `paths` is null where the push does not list them all. */
export function watchesShared({ shared }: Watch, name: string, paths: ReadonlySet<string> | null): boolean {
  return shared.some(
    ({ repository, path }) => repository === name.toLowerCase() && (!paths || paths.has(path)),
  );
}

/** A fork's run lists no pull request, so runs are matched as the checks looked for them. */
export function watchesRun({ runIds, runsOn, dispatched, ciOn }: Watch, run: RunNews): boolean {
  return (
    runIds.includes(run.id) ||
    ciOn.includes(run.commit) ||
    runsOn.some(({ workflow, commits }) => workflow === run.workflow && commits.includes(run.commit)) ||
    ((run.event ?? "workflow_dispatch") === "workflow_dispatch" &&
      dispatched.some(({ workflow, title }) => workflow === run.workflow && run.title.includes(title)))
  );
}
