import { code, fingerprint, listed, type PullContext } from "../../../../engine/pack-api.ts";
import { parseImage } from "../../image-name.ts";
import { bitsOf } from "../../number-formats.ts";
import { rowIdentity } from "../../submission/entry-causes.ts";
import type { Configs, Entry, Launch, Point, Setting, Source, Submission } from "../../submission/model.ts";
import { argumentName, settingsNamed } from "../../submission/settings.ts";
import { byImage, masterImages } from "../images/used-images.ts";
import type { Claim } from "./claims.ts";

/** What the configs have in place of a claim. */
export interface Contradiction extends Source {
  actual: string;
  /** False where the claim may be about something that the model does not hold. */
  proven: boolean;
}

/** `null`: the configs neither bear the claim out nor contradict it. */
export type Ruling = Contradiction | "true" | null;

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

/** People shorten long tags and leave digests out, but `v0.5.2` is no short form of `v0.5.22`. */
function holdsTag(text: string, written: string): boolean {
  const tag = written.replace(/^v(?=\d)/, "");
  const endsInHash = /[0-9a-f]{7}$/.test(tag);
  return text
    .split(tag)
    .slice(1)
    .some((after) => endsInHash || !/^\d/.test(after));
}

/** A tag with its numbers and hashes blanked, which the tags of one image have in common. */
function formOf(tag: string): string {
  return tag
    .replace(/^v(?=\d)/, "")
    .replace(/[0-9a-f]{7,}/g, "H")
    .replace(/\d+/g, "#");
}

function tagOf({ image }: { image: string }): string {
  return parseImage(image)?.tag ?? "";
}

async function againstTag(claim: Of<"image" | "tag">, topic: Topic): Promise<Ruling> {
  const { points, submission } = topic;
  const tag = claim.kind === "tag" ? claim.tag : (claim.image.tag ?? "");
  const used = byImage(points.flatMap(masterImages));
  const isImageWord = claim.kind === "tag" && /^(?:image|container)s?$/.test(claim.owner);
  const candidates =
    claim.kind === "image"
      ? used.filter(({ image }) => parseImage(image)?.name === claim.image.name)
      : used.filter(() => isImageWord || points.some(({ entry }) => entry.engine === claim.owner));
  const former = points.flatMap(({ entry }) => submission.base.entry(entry.key) ?? []).map(tagOf);
  const isReplaced = former.includes(tag) && !used.map(tagOf).includes(tag);
  if (!isReplaced && used.some(({ image }) => holdsTag(image, tag))) return "true";
  const [first] = candidates;
  if (!first) return null;
  const texts = [...(await launchTexts(topic)), ...points.map(({ entry }) => fingerprint(entry.fields))];
  if (!isReplaced && texts.some((text) => holdsTag(text, tag))) return "true";
  // A version in another form, such as that of the engine inside a nightly image, may well be true.
  const proven =
    claim.kind === "image" ||
    [...candidates.map(tagOf), ...former].some((each) => formOf(each).includes(formOf(tag)));
  if (!proven) return null;
  return {
    path: first.path,
    line: first.line,
    actual: `the image is ${listed(candidates.map(({ image }) => code(image)))}`,
    proven,
  };
}

function againstConcurrencies({ values }: Of<"concurrencies">, { points, submission }: Topic): Ruling {
  const present = new Set(points.flatMap(({ concurrencies }) => concurrencies));
  const absent = values.filter((value) => !present.has(value));
  const [first] = points;
  if (!first || absent.length === 0) return "true";
  const dropped = new Set(submission.removedPoints.flatMap(({ concurrencies }) => concurrencies));
  if (absent.every((value) => dropped.has(value))) return null;
  return {
    path: first.path,
    line: first.line,
    actual: `no row has concurrency ${listed(absent.map(String), { joiner: "or" })}`,
    proven: true,
  };
}

/** `fp8` is a fair way to say `fp8_e4m3`, and `BF16` to say `bfloat16`. */
function sameValue(actual: string, claimed: string): boolean {
  const plain = (value: string): string =>
    value
      .toLowerCase()
      .replace(/^true$/, "1")
      .replace(/^false$/, "0");
  const [one, other] = [plain(actual), plain(claimed)];
  if (one === other || Number(one) === Number(other)) return true;
  if (bitsOf(other) !== null && !other.includes("_")) return bitsOf(one) === bitsOf(other);
  return one.split(/[^a-z0-9.]+/).includes(other) || other.startsWith(`${one}_`);
}

/** Engines take `--tp-size 4` for `--tensor-parallel-size 4`, and `--no-x` for `x: false`. */
function mayBeAlias(setting: Setting, name: string, value: string | null): boolean {
  if (!name.startsWith("--") || setting.kind !== "argument") return false;
  const stem = (text: string): string => argumentName(text).replace(/^(?:(?:no|enable|disable)-)+/, "");
  return stem(setting.name) === stem(name) || (value !== null && setting.value === value);
}

async function againstSetting(
  { names, marked, isAdded, role, value, isSure }: Of<"setting">,
  topic: Topic,
): Promise<Ruling> {
  const launches = (
    await Promise.all(topic.points.map((point) => topic.submission.head.launchesOf(point)))
  ).flat();
  if (launches.some(({ gaps }) => gaps.length > 0)) return null;
  const named = (name: string): Setting[] =>
    launches.flatMap((launch) => settingsNamed(launch, [name, `*.${argumentName(name)}`]));
  const name = names.find((each) => named(each).length > 0) ?? (marked ? names[0] : undefined);
  if (name === undefined) return null;
  const all = named(name);
  const ofRole = all.filter((setting) => setting.role === role);
  const settings = ofRole.length > 0 ? ofRole : all;
  const agrees = (setting: Setting): boolean =>
    value === null || (setting.value !== null && sameValue(setting.value, value));
  if (settings.some(agrees)) return "true";
  // A switch or a map has no value to quote, so the word after it belongs to the sentence.
  const isSwitch =
    settings.some((setting) => setting.value === "true" || setting.value === "") &&
    !/^(?:false|0)$/i.test(value ?? "");
  if (isSwitch || settings.some((setting) => setting.value === null)) return null;
  const lines = (await launchTexts(topic))
    .flatMap((text) => argumentName(text).split("\n"))
    .filter((line) => line.includes(argumentName(name)));
  const [first] = settings;
  if (!first) {
    const [point] = topic.points;
    const actual = "no script or recipe of these configs sets it";
    // With only recipes changed, nothing else can have added it. The launcher does work out the acceptance length.
    const proven =
      isAdded &&
      !launches.some(({ settings }) => settings.some((each) => mayBeAlias(each, name, value))) &&
      !/acc(?:ept|[_-]len)/i.test(name) &&
      formerEntries(topic).length > 0 &&
      topic.submission.sharedFiles.length === 0 &&
      launches.every(({ recipe }) => recipe);
    return point && lines.length === 0 ? { path: point.path, line: point.line, actual, proven } : null;
  }
  // A branch that the throughput run does not take may still set it.
  const isWritten = lines.some((line) => line.split(/:-|[^\w.-]+/).includes(argumentName(value ?? "")));
  if (isWritten && !all.some(agrees)) return null;
  // A word after a setting that holds numbers, or the other way round, is not its value.
  const isNumber = (text: string | null): boolean => /^-?\d/.test(text ?? "");
  if (
    !/^(?:true|false)$/i.test(value ?? "") &&
    value !== "0" &&
    settings.every((setting) => isNumber(setting.value) !== isNumber(value))
  )
    return null;
  const values = [...new Set(settings.map((setting) => code(setting.value ?? "")))];
  const where = ofRole.length > 0 ? ` for ${role}` : "";
  return {
    path: first.path,
    line: first.line,
    actual: `its value${where} is ${listed(values, { joiner: "or" })}`,
    proven: isSure,
  };
}

type Launched = { point: Point; launch: Launch };

/** None if any of them cannot be read in full. */
async function launchesIn(configs: Configs, points: Point[]): Promise<Launched[]> {
  const all = await Promise.all(
    points.map(async (point) => (await configs.launchesOf(point)).map((launch) => ({ point, launch }))),
  );
  return all.flat().some(({ launch }) => launch.gaps.length > 0) ? [] : all.flat();
}

/** A text about a new config, or one that is only rerun, may be comparing it with anything. */
function formerEntries({ points, submission }: Topic): Entry[] {
  const keys = new Set(points.map(({ entry }) => entry.key));
  const isChanged = submission.points.some(
    ({ entry, causes }) => keys.has(entry.key) && causes.some(({ kind }) => kind !== "rerun"),
  );
  const entries = [...keys].flatMap((key) => submission.base.entry(key) ?? []);
  return isChanged && entries.length === keys.size ? entries : [];
}

function formerLaunches(topic: Topic): Promise<Launched[]> {
  const { base } = topic.submission;
  return launchesIn(base, formerEntries(topic).flatMap(base.pointsOf));
}

function settingsIn({ launch }: Launched, name: string): Setting[] {
  return settingsNamed(launch, [name, `*.${argumentName(name)}`]);
}

async function againstOldTag({ old }: Of<"tag">, topic: Topic): Promise<Contradiction | null> {
  const { base } = topic.submission;
  const former = byImage(formerEntries(topic).flatMap(base.pointsOf).flatMap(masterImages));
  const tag = old?.replace(/@.*/, "").replace(/^.*:/, "");
  const [now] = topic.points.flatMap(masterImages);
  if (!tag || !now || former.some(({ image }) => holdsTag(image, tag))) return null;
  const alike = former.filter((each) => formOf(tagOf(each)) === formOf(tag));
  if (alike.length === 0) return null;
  // It may be the version of a router, or of an image that a recipe names.
  const others = [
    ...formerEntries(topic).map(({ fields }) => fingerprint(fields)),
    ...(await formerLaunches(topic)).flatMap(({ launch }) => launch.settings.map(({ value }) => value ?? "")),
  ];
  if (others.some((text) => holdsTag(text, tag))) return null;
  const actual = `the tag before it was ${listed(alike.map((each) => code(tagOf(each))))}, not ${code(tag)}`;
  return { path: now.path, line: now.line, actual, proven: true };
}

async function againstOldValue({ names, old }: Of<"setting">, topic: Topic): Promise<Contradiction | null> {
  if (old === null || !/^(?:\d+(?:\.\d+)?|[a-z]+[\d_]\w*)$/i.test(old)) return null;
  const former = await formerLaunches(topic);
  const name = names.find((each) => former.some((launched) => settingsIn(launched, each).length > 0));
  const found = former.map((launched) => (name ? settingsIn(launched, name) : []));
  const [point] = topic.points;
  // Where it was not set, the old value is the engine's default.
  if (!point || !name || found.some((settings) => settings.length === 0)) return null;
  const values = [...new Set(found.flat().map(({ value }) => value))];
  if (values.some((value) => value === null || sameValue(value, old))) return null;
  const actual = `its value before was ${listed(
    values.map((value) => code(value ?? "")),
    { joiner: "or" },
  )}`;
  return { path: point.path, line: point.line, actual, proven: true };
}

/** A variable that is called a flag, or the other way round. A script may turn one into the other, and a recipe cannot. */
async function againstSurface(
  { names, surface }: Of<"setting">,
  topic: Topic,
): Promise<Contradiction | null> {
  const name = argumentName(names.at(-1) ?? "");
  const launched = surface ? await launchesIn(topic.submission.head, topic.points) : [];
  if (launched.some(({ launch }) => !launch.recipe)) return null;
  const namesakes = launched
    .flatMap(({ launch }) => launch.settings)
    .filter((setting) => argumentName(setting.name).split(".").at(-1) === name);
  const [first] = namesakes;
  // The client takes its options from variables.
  if (
    !first ||
    namesakes.some(({ kind, role }) => kind === surface || role === "client" || role === "recipe")
  )
    return null;
  const actual = `${code(first.name)} is ${first.kind === "argument" ? "an option of the server" : "an environment variable"}`;
  return { path: first.path, line: first.line, actual, proven: true };
}

async function againstRemoval({ name }: Of<"removal">, topic: Topic): Promise<Ruling> {
  const uses = (all: Launched[]): { id: string; setting: Setting }[] =>
    all.flatMap((launched) =>
      settingsIn(launched, name).map((setting) => ({
        id: [
          rowIdentity(launched.point),
          launched.launch.concurrencies,
          setting.role,
          setting.value,
          setting.certain,
        ].join(" "),
        setting,
      })),
    );
  const [former, present] = await Promise.all([
    formerLaunches(topic),
    launchesIn(topic.submission.head, topic.points),
  ]);
  const [before, after] = [uses(former), uses(present)];
  if (before.length === 0 || present.length === 0) return null;
  const [kept] = after;
  if (!kept) return "true";
  const ids = new Set(after.map(({ id }) => id));
  if (before.some(({ id }) => !ids.has(id))) return null;
  const { path, line } = kept.setting;
  // A script may have lost it on a branch that no row takes.
  return {
    path,
    line,
    actual: "every launch that had it still does",
    proven: present.every(({ launch }) => launch.recipe),
  };
}

export async function ruleOn(claim: Claim, topic: Topic): Promise<Ruling> {
  if (claim.kind === "concurrencies") return againstConcurrencies(claim, topic);
  if (claim.kind === "removal") return againstRemoval(claim, topic);
  if (claim.kind === "image") return againstTag(claim, topic);
  if (claim.kind === "tag") {
    const ruling = await againstTag(claim, topic);
    return (ruling === "true" && (await againstOldTag(claim, topic))) || ruling;
  }
  const ruling = (await againstSurface(claim, topic)) ?? (await againstSetting(claim, topic));
  return (ruling === "true" && (await againstOldValue(claim, topic))) || ruling;
}
