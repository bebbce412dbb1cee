import { type CheckContext, code, type WaiverRule, waiverMatcher } from "../../../../engine/pack-api.ts";
import { baseName, folderOf } from "../../shell/paths.ts";
import { submissionOf } from "../../submission/submission.ts";
import type { NewPatch } from "./new-patches.ts";
import { reachedFrom } from "./patch.ts";
import type { Scanner } from "./scanner.ts";

/** Patches in unchanged scripts and recipes that a new config runs. */
export async function reachedByNewConfigs(context: CheckContext, head: Scanner): Promise<NewPatch[]> {
  const submission = await submissionOf(context);
  const added = submission.points.filter(({ causes }) =>
    causes.some(({ kind }) => kind === "new-entry" || kind === "new-scenario"),
  );
  const found = added.map(async (point) => {
    const [path] = await submission.head.launchFilesOf(point);
    if (path === undefined || context.paths.includes(path)) return [];
    const patches = (await head.scan(path)).filter(
      ({ level, incidental }) => level === "fail" && !incidental,
    );
    return reachedFrom(point.entry, patches).map((patch) => ({ ...patch, reused: true, incidental: true }));
  });
  return (await Promise.all(found)).flat();
}

/**
 * An older patch that the change newly asks for fails like a new one. It is left to a person if it merely comes along
 * with a config or a sourced file, or if a waiver on the target branch names its file.
 */
export async function weighReused(
  context: CheckContext,
  rule: WaiverRule,
  novelties: readonly NewPatch[],
): Promise<NewPatch[]> {
  if (!novelties.some(({ reused, level }) => reused && level === "fail")) return [...novelties];
  const listings = await Promise.all(
    rule.file.map((path) => context.rules.list(folderOf(path.slice(0, path.indexOf("{"))))),
  );
  const paths = listings
    .flat()
    .map(({ path }) => path)
    .filter(waiverMatcher(rule));
  const waivers = await Promise.all(paths.map(context.rules.read));
  return novelties.map((novelty) => {
    if (!novelty.reused || novelty.level !== "fail") return novelty;
    const what = `${novelty.what} in ${code(baseName(novelty.path))}, an older patch that this change newly runs`;
    const waiver = waivers.find((file) => file?.text.includes(baseName(novelty.path)));
    if (waiver)
      return { ...novelty, level: "judgement", what: `${what}; ${code(waiver.path)} may not cover this use` };
    return { ...novelty, level: novelty.incidental ? "judgement" : "fail", what };
  });
}
