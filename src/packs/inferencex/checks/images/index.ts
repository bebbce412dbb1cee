import * as z from "zod";
import {
  code,
  codeList,
  conclude,
  defineCheck,
  type Finding,
  listed,
  notApplicable,
  oneOrMany,
} from "../../../../engine/pack-api.ts";
import { allowingException, exceptionOption } from "../../claimed-exception.ts";
import { DOCKER_HUB, parseImage } from "../../image-name.ts";
import type { Submission } from "../../submission/model.ts";
import { editedPoints, everyConfig, submissionOf } from "../../submission/submission.ts";
import { byImage, isNewImage, masterImages, submittedRecipeImages, type UsedImage } from "./used-images.ts";

const optionsSchema = z.strictObject({
  hardware: oneOrMany(z.string()).describe("The established hardware, to which the rule applies"),
  upstream: z
    .record(z.string(), oneOrMany(z.string().regex(/^[\w.-]+\/[\w.-]+$/, "expected organisation/repository")))
    .describe(
      "Each engine's own repositories on Docker Hub; another one of the same organisation only warns",
    ),
  "launch-changes": z
    .boolean()
    .default(false)
    .describe("A changed script or recipe counts as submitting the image"),
  "main-branch": z
    .boolean()
    .default(false)
    .describe("A person must confirm the branch that a new image was built from"),
  exception: exceptionOption,
});
type Options = z.infer<typeof optionsSchema>;

/** `fork`: a plain engine on established hardware. The others are forks that the rule does not clearly cover. */
type Provenance =
  "upstream" | "exempt" | "fork" | "other-repository" | "wrapped-fork" | "beside-engine" | "unknown-hardware";

function provenanceOf({ image, entry, serves }: UsedImage, options: Options): Provenance {
  const repositories = Object.hasOwn(options.upstream, entry.engine)
    ? options.upstream[entry.engine]
    : undefined;
  if (!repositories || (entry.hardware !== null && !options.hardware.includes(entry.hardware)))
    return "exempt";
  const parsed = parseImage(image);
  const name = parsed?.host === DOCKER_HUB ? parsed.name : "";
  if (repositories.includes(name)) return "upstream";
  if (repositories.some((repository) => repository.split("/")[0] === name.split("/")[0]))
    return "other-repository";
  if (!serves) return "beside-engine";
  if (entry.framework !== entry.engine) return "wrapped-fork";
  return entry.hardware === null ? "unknown-hardware" : "fork";
}

function report(uses: UsedImage[], provenance: Provenance, options: Options): Finding[] {
  return byImage(uses).map(({ image, entry, keys, path, line }): Finding => {
    const runs = `${codeList(keys)} ${keys.length > 1 ? "run" : "runs"} ${code(image)}`;
    const upstream = codeList(options.upstream[entry.engine] ?? [], { joiner: "or" });
    const messages: Partial<Record<Provenance, string>> = {
      fork: `${runs}, and ${code(entry.framework)} on ${entry.hardware?.toUpperCase()} must run an upstream image.`,
      "other-repository": `${runs}, which is from the upstream organisation but not one of its usual repositories.`,
      "wrapped-fork": `${runs}, which is not an upstream image of ${code(entry.engine)}; the rule does not name ${code(entry.framework)}.`,
      "beside-engine": `${runs} beside its servers, which is not an upstream image of ${code(entry.engine)}.`,
      "unknown-hardware": `${runs}, which is not an upstream image, and the runner ${code(entry.runner)} names no known hardware.`,
    };
    const message =
      messages[provenance] ??
      `${runs}, a new image, and the branch that it was built from cannot be seen here.`;
    if (provenance === "upstream") {
      return {
        level: "judgement",
        message,
        path,
        line,
        fix: "Confirm that it is built from the engine's main branch, or that the model is new.",
      };
    }
    return {
      level: provenance === "fork" ? "fail" : "warn",
      message,
      path,
      line,
      fix: `Use a tag of ${upstream}.`,
    };
  });
}

async function submittedImages(submission: Submission, options: Options): Promise<UsedImage[]> {
  const edited = editedPoints(submission);
  if (options["launch-changes"])
    return [...edited.flatMap(masterImages), ...(await submittedRecipeImages(submission))];
  return edited
    .filter(({ causes, path }) => causes.some((cause) => cause.path === path))
    .flatMap(masterImages);
}

export const images = defineCheck({
  meta: { id: "images", title: "Upstream images" },
  options: optionsSchema,
  dryRun: everyConfig,
  async run(context, options) {
    const submission = await submissionOf(context);
    const submitted = await submittedImages(submission, options);
    const uses = submitted.filter((use) => provenanceOf(use, options) !== "exempt");
    if (uses.length === 0) {
      const engines = codeList(Object.keys(options.upstream), { joiner: "or" });
      const reason = `The change submits no image${submitted.length > 0 ? ` of ${engines} on established hardware` : ""}.`;
      return { ...notApplicable(reason), findings: submission.problems };
    }
    const having = (provenance: Provenance): UsedImage[] =>
      uses.filter((use) => provenanceOf(use, options) === provenance);
    const fresh = (provenance: Provenance): UsedImage[] => {
      const candidates = having(provenance);
      const added = new Set(
        byImage(candidates)
          .map(({ image }) => image)
          .filter((image) => isNewImage(submission.base, image)),
      );
      return candidates.filter(
        ({ image, entry }) =>
          added.has(image) || (provenance !== "upstream" && !submission.base.entry(entry.key)),
      );
    };
    const doubtful: Provenance[] = ["other-repository", "wrapped-fork", "beside-engine", "unknown-hardware"];
    if (options["main-branch"] && !context.dryRun) doubtful.push("upstream");
    const findings = [
      ...allowingException(context, options.exception, report(having("fork"), "fork", options)),
      ...doubtful.flatMap((provenance) => report(fresh(provenance), provenance, options)),
      ...submission.problems,
    ];
    const names = byImage(uses).map(({ image }) => code(image));
    return conclude(findings, `The rule on upstream images holds for ${listed(names, { most: 2 })}.`);
  },
});
