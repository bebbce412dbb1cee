import type { PullContext } from "../../../../engine/pack-api.ts";
import type { Configs, Entry, Launch, Point, Source, Submission } from "../../submission/model.ts";
import type { Claim } from "./claims.ts";

/** What the configs have in place of a claim. */
export interface Contradiction extends Source {
  actual: string;
  /** False where the claim may be about something that no config or setting shows. */
  proven: boolean;
}

/** `null`: the configs neither bear the claim out nor contradict it. */
export type ClaimResult = Contradiction | "true" | null;

/** The points that a text is about. */
export interface Topic {
  context: PullContext;
  submission: Submission;
  points: Point[];
}

export type ClaimOf<Kind> = Extract<Claim, { kind: Kind }>;

/** The text of the files that launch the points, for what no setting shows, such as a sidecar's image. */
export async function launchTexts({ context, submission, points }: Topic): Promise<string[]> {
  const own = await Promise.all(points.map((point) => submission.head.launchFilesOf(point)));
  const files = await Promise.all(
    [...new Set([...own.flat(), ...submission.sharedFiles])].map((path) => context.head.read(path)),
  );
  const variables = points.flatMap((point) =>
    [...point.variables].map(([name, { value }]) => `${name}=${value}`),
  );
  return [...files.flatMap((file) => file?.text.replace(/^[ \t]*#.*/gm, "") ?? []), ...variables];
}

export type Launched = { point: Point; launch: Launch };

/** None if any of them cannot be read in full. */
export async function launchesIn(configs: Configs, points: Point[]): Promise<Launched[]> {
  const all = await Promise.all(
    points.map(async (point) => (await configs.launchesOf(point)).map((launch) => ({ point, launch }))),
  );
  return all.flat().some(({ launch }) => launch.gaps.length > 0) ? [] : all.flat();
}

/** A text about a new config, or one that is only rerun, may be comparing it with anything. */
export function formerEntries({ points, submission }: Topic): Entry[] {
  const keys = new Set(points.map(({ entry }) => entry.key));
  const isChanged = submission.points.some(
    ({ entry, causes }) => keys.has(entry.key) && causes.some(({ kind }) => kind !== "rerun"),
  );
  const entries = [...keys].flatMap((key) => submission.base.entry(key) ?? []);
  return isChanged && entries.length === keys.size ? entries : [];
}

export function formerLaunches(topic: Topic): Promise<Launched[]> {
  const { base } = topic.submission;
  return launchesIn(base, formerEntries(topic).flatMap(base.pointsOf));
}
