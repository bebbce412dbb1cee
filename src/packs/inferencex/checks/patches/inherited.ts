import {
  type CheckContext,
  code,
  entriesAt,
  textAt,
  type WaiverRule,
  waiverMatcher,
} from "../../../../engine/pack-api.ts";
import { fileNameOf, folderOf, isBelow } from "../../paths.ts";
import { originAt, type Text } from "../../shell/text.ts";
import { candidatesOf } from "../../submission/candidates.ts";
import { pointEnvironment, variablesOf } from "../../submission/launch/workflow-environment.ts";
import type { Layout } from "../../submission/layout-schema.ts";
import type { Setting } from "../../submission/model.ts";
import { serverRolesOf } from "../../submission/settings.ts";
import { formerSubjects, type Subject, subjectsOf } from "../../submission/subjects.ts";
import { isEdit, submissionOf } from "../../submission/submission.ts";
import { covering, type NewPatch } from "./new-patches.ts";
import { type Patch, placed, reachedFrom } from "./patch.ts";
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
  addedPatches: readonly NewPatch[],
): Promise<NewPatch[]> {
  if (!addedPatches.some(({ reused, level }) => reused && level === "fail")) return [...addedPatches];
  const listings = await Promise.all(
    rule.file.map((path) => context.rules.list(folderOf(path.slice(0, path.indexOf("{"))))),
  );
  const paths = listings
    .flat()
    .map(({ path }) => path)
    .filter(waiverMatcher(rule));
  const waivers = await Promise.all(paths.map(context.rules.read));
  return addedPatches.map((patch) => {
    if (!patch.reused || patch.level !== "fail") return patch;
    const what = `${patch.what} in ${code(fileNameOf(patch.path))}, an older patch that this change newly runs`;
    const waiver = waivers.find((file) => file?.text.includes(fileNameOf(patch.path)));
    if (waiver)
      return { ...patch, level: "judgement", what: `${what}; ${code(waiver.path)} may not cover this use` };
    return { ...patch, level: patch.incidental ? "judgement" : "fail", what };
  });
}

/** What a launch's setup script does with the launch's variables, placed at the variable where one shows in it. */
async function setupPatches(scanner: Scanner, layout: Layout, { launch, point }: Subject): Promise<Patch[]> {
  const { recipe } = launch;
  const [, hook] = entriesAt(recipe?.value).find(([key]) => scanner.stack.options.hook.test(key)) ?? [];
  const name = textAt(hook);
  if (!recipe || name === undefined) return [];
  const ofJob = point ? pointEnvironment(point, launch.concurrencies, layout) : {};
  const scans = serverRolesOf(launch).map(async (role) => {
    const given = { ...ofJob, ...variablesOf(launch, [role]) };
    const longestFirst = Object.values(given).sort((one, other) => other.text.length - one.text.length);
    return (await scanner.scanHookWith(name, recipe.path, given)).map((patch) => {
      const isShown = ({ text }: Text): boolean => text.length > 2 && patch.what.includes(text.slice(0, 80));
      const cause = longestFirst.find(isShown);
      const { path, line } = (cause && originAt(cause)) ?? recipe;
      return { ...patch, path, line, via: [{ path: patch.path, line: patch.line }] };
    });
  });
  return (await Promise.all(scans)).flat();
}

/** The setup scripts that a row names in its own variables. */
async function rowPatches(scanner: Scanner, { point }: Subject): Promise<Patch[]> {
  const hooks = [...(point?.variables ?? [])].filter(([name]) => scanner.stack.options.hook.test(name));
  return (
    await Promise.all(hooks.map(([, variable]) => scanner.scanHook(variable.value ?? "", variable)))
  ).flat();
}

/** Only an address or a package can make a harmless setup script install something. */
function mayBeInstalled({ kind, value }: Setting): boolean {
  return kind === "environment" && /:\/\/|\.whl|==/.test(value ?? "");
}

/**
 * What is new in the changed launches, though in no file by itself: a setup script that a variable sends elsewhere,
 * and a recipe that cannot be read because it is in another repository.
 */
export async function newInLaunches(
  context: CheckContext,
  head: Scanner,
  base: Scanner,
): Promise<NewPatch[]> {
  const submission = await submissionOf(context);
  const { layout } = submission.head;
  const changesHook = context.paths.some((path) =>
    layout.recipes["setup-scripts"].some((folder) => isBelow(path, folder)),
  );
  const candidates = candidatesOf(submission).filter(
    ({ causes, sharedChanges }) =>
      causes.some((kind) => isEdit(kind) || (changesHook && kind === "helper")) ||
      sharedChanges.some(mayBeInstalled),
  );
  const patchesOf = async (scanner: Scanner, subject: Subject): Promise<Patch[]> => [
    ...(await setupPatches(scanner, layout, subject)),
    ...(await rowPatches(scanner, subject)),
    ...subject.launch.gaps
      .filter(({ kind }) => kind === "external")
      .map(({ message, ...gap }) =>
        placed(gap, {
          level: "judgement",
          what: `The recipe of ${subject.label} is in another repository, so what it runs cannot be seen`,
          content: [message],
        }),
      ),
  ];
  const found = (await subjectsOf(candidates)).map(async (subject) => {
    const now = await patchesOf(head, subject);
    const former = now.length > 0 ? await formerSubjects(submission, subject) : [];
    const wasThere = covering((await Promise.all(former.map((each) => patchesOf(base, each)))).flat());
    return now
      .filter((patch) => !wasThere(patch))
      .map((patch) => {
        const reused = ![patch, ...patch.via].some(({ path }) => context.paths.includes(path));
        return { ...patch, reused, incidental: reused };
      });
  });
  return (await Promise.all(found)).flat();
}
