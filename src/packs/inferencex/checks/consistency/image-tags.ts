import {
  code,
  counted,
  type Finding,
  findingFromError,
  isUnreadable,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import { parseImage } from "../../image-name.ts";
import type { Submission } from "../../submission/model.ts";
import { editedPoints } from "../../submission/submission.ts";
import {
  byImage,
  isNewImage,
  masterImages,
  submittedRecipeImages,
  type UsedImage,
} from "../images/used-images.ts";

const MAX_IMAGE_LOOKUPS = 40;

async function lookUp(context: PullContext, { image, path, line }: UsedImage): Promise<Finding[]> {
  const parsed = parseImage(image);
  if (!parsed || !context.policy.lookups.hosts.includes(parsed.host)) {
    const reason = parsed
      ? `the policy's \`lookups.hosts\` does not list ${code(parsed.host)}`
      : "it names no registry";
    return [
      {
        level: "judgement",
        message: `${code(image)} was not looked up: ${reason}.`,
        path,
        line,
        fix: "Confirm that it can be pulled.",
      },
    ];
  }
  try {
    if (await context.evidence.imageExists(parsed.host, parsed.name, parsed.digest ?? parsed.tag ?? "latest"))
      return [];
    return [
      {
        level: "fail",
        message: `The registry ${code(parsed.host)} has no image ${code(image)}.`,
        path,
        line,
        fix: "Use a tag that is published.",
      },
    ];
  } catch (error) {
    const finding = { ...findingFromError(error), path, line };
    // A registry that will not tell us is no fault of the author's, and no proof that the image is missing.
    const isRefusal = isUnreadable(error);
    return [
      isRefusal
        ? { ...finding, level: "judgement", fix: `Confirm that ${code(image)} can be pulled.` }
        : finding,
    ];
  }
}

/** Every image that the change brings in must be in its registry now. */
export async function imageTagFindings(context: PullContext, submission: Submission): Promise<Finding[]> {
  const points = editedPoints(submission);
  const inRecipes = await submittedRecipeImages(submission);
  const uses = byImage([
    ...points.flatMap(masterImages),
    ...inRecipes.filter(({ path }) => context.paths.includes(path)),
  ]);
  // A recipe's image that stood in the file before is not new, though no entry names it.
  const wasThere = await Promise.all(
    uses.map(async ({ image, entry, path }) =>
      path === entry.path ? false : (await context.base.read(path))?.text.split(/[\s"']+/).includes(image),
    ),
  );
  const images = uses.filter(({ image }, index) => !wasThere[index] && isNewImage(submission.base, image));
  const findings = await Promise.all(images.slice(0, MAX_IMAGE_LOOKUPS).map((use) => lookUp(context, use)));
  const rest = images.length - MAX_IMAGE_LOOKUPS;
  if (rest <= 0) return findings.flat();
  const message = `${counted(rest, "new image")} beyond the limit of ${MAX_IMAGE_LOOKUPS} could not be looked up.`;
  return [...findings.flat(), { level: "unreadable", message, fix: "Split the pull request." }];
}
