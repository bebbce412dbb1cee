import { code, fingerprint, listed } from "../../../../engine/pack-api.ts";
import { parseImage } from "../../image-name.ts";
import { byImage, masterImages } from "../images/used-images.ts";

import {
  type ClaimOf,
  type ClaimResult,
  type Contradiction,
  formerEntries,
  formerLaunches,
  launchTexts,
  type Topic,
} from "./topic.ts";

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

async function againstTag(claim: ClaimOf<"image" | "tag">, topic: Topic): Promise<ClaimResult> {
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

async function againstOldTag({ old }: ClaimOf<"tag">, topic: Topic): Promise<Contradiction | null> {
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

export async function checkImageClaim(claim: ClaimOf<"image" | "tag">, topic: Topic): Promise<ClaimResult> {
  const result = await againstTag(claim, topic);
  return (claim.kind === "tag" && result === "true" && (await againstOldTag(claim, topic))) || result;
}
