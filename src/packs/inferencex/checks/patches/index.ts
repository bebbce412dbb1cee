import pLimit from "p-limit";
import {
  type CheckContext,
  code,
  conclude,
  counted,
  defineCheck,
  EvidenceError,
  type Finding,
  findingFromError,
  globMatcher,
  groupBy,
  listed,
  notApplicable,
  type Place,
  readWaiver,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import type { Layout } from "../../submission/layout-schema.ts";
import { submissionField } from "../../submission/layout-schema.ts";
import { everyConfig } from "../../submission/submission.ts";
import { newInLaunches, reachedByNewConfigs, weighReused } from "./inherited.ts";
import { type NewPatch, newPatches } from "./new-patches.ts";
import { type Options, optionsSchema } from "./options.ts";
import type { Patch } from "./patch.ts";
import { isScannable, Scanner } from "./scanner.ts";
import { fetchesSource } from "./shadowing.ts";
import { Stack } from "./stack.ts";

const MAX_RELATED = 10;

function placeOf({ path, line }: Patch | Patch["via"][number]): Place {
  return { path, line };
}

function distinct(places: readonly Place[]): Place[] {
  return [...new Map(places.map((place) => [`${place.path}:${place.line}`, place])).values()];
}

/** Its own place if the change touches that file; else the last place on the way there that it does. */
function shownAt(patch: Patch & { reused?: boolean }, changed: ReadonlySet<string>): Place {
  const callers = patch.via.filter(({ path }) => changed.has(path) && path !== patch.path);
  return placeOf((patch.reused && callers.at(-1)) || patch);
}

/** One finding for each file that patches, and one for each kind of doubt. */
function findingsFor(
  patches: readonly Patch[],
  changed: ReadonlySet<string>,
  absence: string,
  remedy: string,
): Finding[] {
  const failing = new Set(patches.filter(({ level }) => level === "fail").map(({ path }) => path));
  const shown = patches.filter(({ level, path }) => level === "fail" || !failing.has(path));
  return groupBy(shown, ({ level, path, what }) => (level === "fail" ? path : what)).flatMap((group) => {
    const [first] = group;
    const [place, ...others] = distinct(group.map((each) => shownAt(each, changed)));
    if (!place) return [];
    const related = distinct([place, ...others, placeOf(first), ...first.via.map(placeOf)]).slice(
      1,
      MAX_RELATED + 1,
    );
    const found = `${first.what}${others.length > 0 ? ` (and ${counted(others.length, "more place")})` : ""}.`;
    const advice =
      first.level === "fail"
        ? {
            message: `${found} The pinned image must run as shipped. ${absence}`,
            fix: `Use an image that has the change, or ${remedy}.`,
          }
        : {
            message: found,
            fix: `Check that the serving stack still runs as shipped; if it does not, ${remedy}.`,
          };
    return [{ level: first.level, ...advice, ...place, related }];
  });
}

/** Enough to fill a round of reads, and few enough that their traces fit in memory. */
const SCANS_AT_ONCE = 240;

interface Search {
  addedPatches: NewPatch[];
  problems: Finding[];
}

async function search(
  context: CheckContext,
  options: Options,
  layout: Layout,
  isActive: (path: string) => boolean,
): Promise<Search> {
  const stack = new Stack(options);
  const [head, base] = [new Scanner(stack, context.head, layout), new Scanner(stack, context.base, layout)];
  const problems: Finding[] = [];
  const noted = (error: unknown): never[] => {
    problems.push(findingFromError(error));
    return [];
  };
  const files = context.files.filter(
    ({ path, previousPath = path }) => isActive(path) || isActive(previousPath),
  );
  const live = files.filter(({ path, status }) => status !== "removed" && isActive(path));
  const limit = pLimit(SCANS_AT_ONCE);
  const [scanned, inherited, inLaunches] = await Promise.all([
    Promise.all(
      files.map(async (file) => ({
        file,
        patches: live.includes(file) ? await limit(() => head.scan(file.path)).catch(noted) : [],
      })),
    ),
    context.paths.some(globMatcher(layout.masters)) ? reachedByNewConfigs(context, head).catch(noted) : [],
    newInLaunches(context, head, base).catch(noted),
  ]);
  // A doubt about a variable's value is settled once a launch gives the value.
  const isSettled = ({ level, path, line }: NewPatch): boolean =>
    level === "judgement" && inLaunches.some(({ via: [at] }) => at?.path === path && at.line === line);
  const found = (await newPatches(scanned, base, isActive, new Set(context.paths))).filter(
    (each) => !isSettled(each),
  );
  const sources = found.some(({ needsSource }) => needsSource)
    ? await Promise.all(live.map(({ path }) => head.read(path)))
    : [];
  const proven = found.map((each): NewPatch => {
    const isProven =
      each.needsSource && sources.some((file) => file && fetchesSource(stack, file.text, each.part));
    return isProven
      ? { ...each, level: "fail", what: `${each.what}, whose source this change fetches` }
      : each;
  });
  return {
    addedPatches: await weighReused(context, options.waiver, [...proven, ...inherited, ...inLaunches]),
    problems,
  };
}

/** Whether prose covers a patch takes a person, but a waiver that never names a patched part cannot. */
function unmentioned(waiver: SourceFile, addedPatches: readonly NewPatch[]): Finding[] {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");
  const text = plain(waiver.text);
  const missed = addedPatches.filter(
    ({ level, part }) => level === "fail" && part && !text.includes(plain(part)),
  );
  if (!missed[0]) return [];
  const parts = listed([...new Set(missed.map(({ part = "" }) => code(part)))]);
  const message = `The change patches ${parts}, which the waiver ${code(waiver.path)} never mentions.`;
  return [
    {
      level: "judgement",
      message,
      path: missed[0].path,
      line: missed[0].line,
      fix: "Check that the waiver covers this patch.",
    },
  ];
}

function passingSummary(paths: string[]): string {
  const names = listed(
    paths.map((path) => code(fileNameOf(path))),
    { most: 3 },
  );
  return `The change brings no patch to the serving stack in ${names}, or in what ${paths.length === 1 ? "it runs" : "they run"}.`;
}

export const patches = defineCheck({
  meta: { id: "patches", title: "Engine patches" },
  options: optionsSchema,
  dryRun: everyConfig,
  async run(context, options) {
    const layout = submissionField.read(context.policy);
    if (!layout)
      throw new EvidenceError("unreadable", "This check needs a `submission` section in the policy.");
    const [isWatched, isRetired] = [globMatcher(options.files), globMatcher(layout.retired)];
    const isActive = (path: string): boolean => isWatched(path) && !isRetired(path) && isScannable(path);
    const isMaster = globMatcher(layout.masters);
    if (!context.paths.some(isActive) && !context.paths.some(isMaster))
      return notApplicable("The change touches no launch script, recipe or config.");
    const [{ addedPatches, problems }, waiver] = await Promise.all([
      search(context, options, layout, isActive),
      readWaiver(context, options.waiver),
    ]);
    if (addedPatches.length === 0)
      return conclude(
        problems,
        passingSummary(context.paths.filter((path) => isActive(path) || isMaster(path))),
      );
    if (!waiver.file)
      return conclude(
        [...findingsFor(addedPatches, new Set(context.paths), waiver.absence, waiver.fix), ...problems],
        "",
      );
    return conclude(
      [...waiver.findings, ...unmentioned(waiver.file, addedPatches), ...problems],
      `The change patches the serving stack, and its waiver ${code(waiver.file.path)} is filled in.`,
    );
  },
});
