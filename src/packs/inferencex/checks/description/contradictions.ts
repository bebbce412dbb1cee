import { code, listed, type PullContext } from "../../../../engine/pack-api.ts";
import { parseImage } from "../../image-name.ts";
import type { Point, Source, Submission } from "../../submission/model.ts";
import { argumentName, settingsNamed } from "../../submission/settings.ts";
import { byImage, masterImages } from "../images/used-images.ts";
import type { Claim } from "./claims.ts";

/** What the configs have in place of a claim. */
export interface Contradiction extends Source {
  actual: string;
  /** False where the claim may be about something that the model does not hold. */
  proven: boolean;
}

/** The points that a text is about. */
export interface Topic {
  context: PullContext;
  submission: Submission;
  points: Point[];
}

type Of<Kind> = Extract<Claim, { kind: Kind }>;

/** The text of the files that launch the points, for what the model does not hold, such as a sidecar's image. */
async function launchTexts({ context, submission, points }: Topic): Promise<string[]> {
  const own = await Promise.all(points.map((point) => submission.head.launchFilesOf(point)));
  const files = await Promise.all(
    [...new Set([...own.flat(), ...submission.sharedFiles])].map((path) => context.head.read(path)),
  );
  const variables = points.flatMap((point) =>
    [...point.variables].map(([name, { value }]) => `${name}=${value}`),
  );
  return [...files.flatMap((file) => file?.text.replace(/^[ \t]*#.*/gm, "") ?? []), ...variables];
}

async function againstImage({ image }: Of<"image">, topic: Topic): Promise<Contradiction | null> {
  const used = byImage(topic.points.flatMap(masterImages));
  const tag = image.tag ?? "";
  // People shorten long tags, and leave digests out.
  if (used.some((each) => each.image.includes(tag))) return null;
  const [first, ...others] = used.filter((each) => parseImage(each.image)?.name === image.name);
  if (!first || (await launchTexts(topic)).some((text) => text.includes(tag))) return null;
  return {
    path: first.path,
    line: first.line,
    actual: `the image is ${listed([first, ...others].map((each) => code(each.image)))}`,
    proven: true,
  };
}

function againstConcurrencies(
  { values }: Of<"concurrencies">,
  { points, submission }: Topic,
): Contradiction | null {
  const present = new Set(points.flatMap(({ concurrencies }) => concurrencies));
  const absent = values.filter((value) => !present.has(value));
  const [first] = points;
  if (!first || absent.length === 0) return null;
  const dropped = new Set(submission.removedPoints.flatMap(({ concurrencies }) => concurrencies));
  if (absent.every((value) => dropped.has(value))) return null;
  return {
    path: first.path,
    line: first.line,
    actual: `no row has concurrency ${listed(absent.map(String), { joiner: "or" })}`,
    proven: true,
  };
}

function sameValue(one: string, other: string): boolean {
  const plain = (value: string): string =>
    value
      .toLowerCase()
      .replace(/^true$/, "1")
      .replace(/^false$/, "0");
  return plain(one) === plain(other) || Number(one) === Number(other);
}

async function againstSetting({ name, value }: Of<"setting">, topic: Topic): Promise<Contradiction | null> {
  const launches = (
    await Promise.all(topic.points.map((point) => topic.submission.head.launchesOf(point)))
  ).flat();
  if (launches.some(({ gaps }) => gaps.length > 0)) return null;
  const settings = launches.flatMap((launch) => settingsNamed(launch, [name, `*.${name}`]));
  if (settings.some((setting) => value === null || setting.value === null || sameValue(setting.value, value)))
    return null;
  const lines = (await launchTexts(topic))
    .flatMap((text) => argumentName(text).split("\n"))
    .filter((line) => line.includes(argumentName(name)));
  const [first] = settings;
  if (!first) {
    const [point] = topic.points;
    return point && lines.length === 0
      ? {
          path: point.path,
          line: point.line,
          actual: "no script or recipe of these configs sets it",
          proven: false,
        }
      : null;
  }
  // A branch that the throughput run does not take may still set it.
  if (lines.some((line) => line.split(/[^\w.]+/).includes(value?.toLowerCase() ?? ""))) return null;
  const values = [...new Set(settings.map((setting) => code(setting.value ?? "")))];
  return {
    path: first.path,
    line: first.line,
    actual: `its value is ${listed(values, { joiner: "or" })}`,
    proven: true,
  };
}

export async function contradictionOf(claim: Claim, topic: Topic): Promise<Contradiction | null> {
  if (claim.kind === "concurrencies") return againstConcurrencies(claim, topic);
  return claim.kind === "image" ? againstImage(claim, topic) : againstSetting(claim, topic);
}
