import { code, type Finding, listed } from "../../../../engine/pack-api.ts";
import { firstAtEachPlace } from "../../first-at-each-place.ts";
import type { AffectedPoint, Configs, Point, Submission } from "../../submission/model.ts";
import { pointLabel } from "../../submission/settings.ts";
import { describeChange, fileCauses, settingChanges } from "../../sweep/setting-changes.ts";
import { imagesInRecipes, masterImages, type UsedImage } from "../images/used-images.ts";
import { violation } from "./additions.ts";

async function changedLaunch(
  { base, head, sharedFiles }: Submission,
  point: AffectedPoint,
): Promise<Finding[]> {
  const causes = fileCauses(point);
  const [cause] = causes;
  const changes = cause && (await settingChanges(base, head, point));
  if (!changes) return [];
  const proven = changes.find((change) => change.proven);
  if (proven) {
    const message = `This pull request changes ${describeChange(proven)} for the existing point of ${pointLabel(point)} at concurrency ${proven.concurrency}.`;
    return [
      { ...violation(message, proven.after ?? cause), fix: "Make the change apply to the new points only." },
    ];
  }
  const fix = "Confirm that the change reaches only the new points.";
  if (changes.length > 0) {
    const names = listed([...new Set(changes.map(({ name }) => code(name)))]);
    const message = `${names} could not be shown to stay the same for the existing points of ${pointLabel(point)}.`;
    return [{ level: "judgement", message, fix, path: cause.path, line: cause.line }];
  }
  // A recipe holds nothing but settings. Shared files get a finding of their own.
  const script = causes.find(({ kind, path }) => kind !== "recipe" && !sharedFiles.includes(path));
  if (!script) return [];
  const message = `Existing points run the changed ${code(script.path)}. Their launch settings stay the same; its other commands were not compared.`;
  return [{ level: "warn", message, fix, path: script.path, line: script.line }];
}

async function servingImages(configs: Configs, point: Point): Promise<UsedImage[]> {
  return [...masterImages(point), ...(await imagesInRecipes(configs, point))].filter(({ serves }) => serves);
}

/** A curve has one image, so a row or a recipe may not give a new point's server another. */
export async function imageFindings({ base, head }: Submission, grown: Point[]): Promise<Finding[]> {
  const found = grown.map(async (point) => {
    const entry = base.entry(point.entry.key);
    const former = await Promise.all(
      (entry ? base.pointsOf(entry) : []).map((old) => servingImages(base, old)),
    );
    const known = new Set([point.entry, ...former.flat()].map(({ image }) => image));
    return (await servingImages(head, point))
      .filter(({ image }) => !known.has(image))
      .map((use) =>
        violation(`${pointLabel(point)} would run ${code(use.image)}, which its curve does not.`, use),
      );
  });
  return firstAtEachPlace((await Promise.all(found)).flat());
}

/** Changed scripts and recipes must launch every existing point as before. */
export async function isolationFindings(submission: Submission): Promise<Finding[]> {
  const findings = await Promise.all(submission.points.map((point) => changedLaunch(submission, point)));
  return firstAtEachPlace(findings.flat());
}
