import {
  type CheckContext,
  code,
  conclude,
  defineCheck,
  type Finding,
  findingFromError,
  groupBy,
  listed,
  notApplicable,
} from "../../../../engine/pack-api.ts";
import { PROGRAM } from "../../submission/launch/trace-settings.ts";
import type { Configs, Launch, Point, Setting, Submission } from "../../submission/model.ts";
import { isNamed, isServerRole, UNKNOWN_OPTIONS } from "../../submission/settings.ts";
import { editedPoints, submissionOf } from "../../submission/submission.ts";
import { isAmount } from "./compare-setting.ts";
import { coverageFindings, type LaunchedConfig, recipeFor } from "./coverage.ts";
import { type FollowedLink, followLink, recipeLinks, unknownLinks } from "./links.ts";
import type { RecipeSource } from "./recipe-files.ts";
import { recipeRulesSchema } from "./recipe-rules.ts";

/** No event tells of a merge in another repository. */
const RECHECK_MILLISECONDS = 30 * 60 * 1000;

const FAULTS: Record<FollowedLink["state"], string> = {
  published: "is a recipe for another model",
  open: "is not merged",
  closed: "was closed without a merge",
  absent: "leads to no recipe",
  unrelated: "changes no recipe",
};

interface Coverage {
  findings: Finding[];
  /** An open pull request may yet fix what fails. */
  mayMerge: boolean;
}

const fails = ({ level }: Finding): boolean => level === "fail";

interface Links {
  followed: FollowedLink[];
  /** Those that may be meant as a recipe, in a place that the policy does not list. */
  unknown: string[];
}

function noRecipe(
  { entry }: LaunchedConfig,
  { followed, unknown }: Links,
  { upstream }: RecipeSource,
): Finding {
  const faults = [
    ...followed.map(({ link, state }) => `${link.label} ${FAULTS[state]}`),
    ...unknown.map((label) => `${label} is not where the policy knows recipes to be`),
  ];
  const wanted = `${code(entry.model)} on ${code(entry.engine)}`;
  return {
    level: "fail",
    message: `The sign-off links no merged or published recipe for ${wanted}${faults.length > 0 ? `: ${listed(faults)}` : ""}.`,
    fix: `Link a merged pull request of ${code(upstream.repository)}, or the model's published page.`,
    path: entry.path,
    line: entry.line,
  };
}

/** An unmerged recipe is compared too, so that its author learns at once whether a merge will be enough. */
function judge(served: LaunchedConfig, links: Links, source: RecipeSource): Finding[] {
  const { followed } = links;
  const recipeIn = (...states: FollowedLink["state"][]): ReturnType<typeof recipeFor> =>
    recipeFor(
      served.entry,
      followed.flatMap(({ state, recipes }) => (states.includes(state) ? recipes : [])),
    );
  const [published, proposed] = [recipeIn("published"), recipeIn("published", "open")];
  const onceMerged = proposed ? coverageFindings(served, proposed, source) : [];
  if (!published) return [noRecipe(served, links, source), ...onceMerged.filter(fails)];
  const findings = coverageFindings(served, published, source);
  if (onceMerged.some(fails)) return findings;
  const open = listed(followed.filter(({ state }) => state === "open").map(({ link }) => link.label));
  return findings.map((finding) => (fails(finding) ? { ...finding, fix: `Get ${open} merged.` } : finding));
}

async function launchedConfig(
  context: CheckContext,
  { upstream, rules }: RecipeSource,
  points: [Point, ...Point[]],
): Promise<LaunchedConfig> {
  const { head, base } = await submissionOf(context);
  const { entry } = points[0];
  const launchesIn = async (configs: Configs, some: Point[]): Promise<Launch[]> =>
    (await Promise.all(some.map((point) => configs.launchesOf(point)))).flat();
  const before = base.entry(entry.key);
  const [launches, former] = await Promise.all([
    launchesIn(head, points),
    launchesIn(base, before ? base.pointsOf(before) : []),
  ]);
  const isJudgedOtherwise = isNamed([
    ...upstream.major.flatMap(({ names }) => names),
    ...rules["harness-only"],
    ...Object.keys(head.layout.scripts.environment),
    PROGRAM,
    UNKNOWN_OPTIONS,
  ]);
  const identity = ({ name, value }: Setting): string =>
    `${name}=${value === null || isAmount(value) ? "" : value}`;
  const known = new Set(former.flatMap(({ settings }) => settings.map(identity)));
  const added = launches.flatMap(({ settings, files }) =>
    settings.filter(
      (setting) =>
        isServerRole(setting.role) &&
        // What an unchanged helper or shared block sets is not this config's to document.
        (setting.path === files[0] || context.paths.includes(setting.path)) &&
        // A map is judged through its keys.
        setting.value !== "" &&
        !known.has(identity(setting)) &&
        !isJudgedOtherwise(setting),
    ),
  );
  return { entry, launches, added };
}

async function coverageOf(context: CheckContext, source: RecipeSource, points: Point[]): Promise<Coverage> {
  const models = [...new Set(points.map(({ entry }) => entry.model))];
  const [followed, served] = await Promise.all([
    Promise.all(
      recipeLinks(context.signoffs, source.upstream).map((link) => followLink(source, link, models)),
    ),
    Promise.all(
      groupBy(points, ({ entry }) => entry.key).map((ofEntry) => launchedConfig(context, source, ofEntry)),
    ),
  ]);
  const unknown = unknownLinks(context, Object.values(source.rules.upstreams));
  const all = served.flatMap((each) => judge(each, { followed, unknown }, source));
  const findings = groupBy(all, ({ message }) => message).map(([first]) => first);
  return { findings, mayMerge: findings.some(fails) && followed.some(({ state }) => state === "open") };
}

/** A shared block or a cluster serves too many models for one sign-off to link, so its new settings are only named. */
function inheritedSettings({ points }: Submission, rules: RecipeSource["rules"]): Finding[] {
  const isHarness = isNamed(rules["harness-only"]);
  const changed = new Set(
    points
      .filter(({ entry }) => entry.engine in rules.upstreams && (rules.multinode || !entry.multinode))
      .flatMap(({ causes }) => causes.flatMap((cause) => cause.changed ?? [])),
  );
  const served = [...changed].filter(
    (setting) => isServerRole(setting.role) && setting.value !== "" && !isHarness(setting),
  );
  return groupBy(served, ({ path }) => path).map((settings) => ({
    level: "judgement",
    message: `The servers of many configs inherit a change of ${listed([...new Set(settings.map(({ name }) => code(name)))])}.`,
    fix: "Confirm that their upstream recipes document it.",
    path: settings[0].path,
    line: settings[0].line,
  }));
}

export const recipes = defineCheck({
  meta: { id: "recipes", title: "Upstream recipe" },
  options: recipeRulesSchema,
  async run(context, rules) {
    const submission = await submissionOf(context);
    const inScope = editedPoints(submission).filter(({ entry }) => rules.multinode || !entry.multinode);
    const due = Object.entries(rules.upstreams)
      .map(([engine, upstream]) => ({
        upstream,
        points: inScope.filter(({ entry }) => entry.engine === engine),
      }))
      .filter(({ points }) => points.length > 0);
    const problems = [...submission.problems, ...inheritedSettings(submission, rules)];
    if (due.length === 0)
      return { ...notApplicable("No changed point needs an upstream recipe."), findings: problems };
    if (context.signoffs.length === 0) {
      const repositories = listed(due.map(({ upstream }) => code(upstream.repository)));
      return conclude(
        [
          { level: "awaited", message: `It waits for a sign-off that links the recipe in ${repositories}.` },
          ...problems,
        ],
        "",
      );
    }
    const coverages = await Promise.all(
      due.map(({ upstream, points }) =>
        coverageOf(context, { evidence: context.evidence, upstream, rules }, points).catch(
          (error: unknown): Coverage => ({ findings: [findingFromError(error)], mayMerge: false }),
        ),
      ),
    );
    const configs = new Set(due.flatMap(({ points }) => points.map(({ entry }) => code(entry.key))));
    const findings = [...coverages.flatMap((coverage) => coverage.findings), ...problems];
    const outcome = conclude(
      findings,
      `The linked recipes state the major settings of ${listed([...configs], { most: 2 })}, and every added one that is not the harness's.`,
    );
    if (!coverages.some(({ mayMerge }) => mayMerge)) return outcome;
    return { ...outcome, recheckAt: new Date(Date.parse(context.now) + RECHECK_MILLISECONDS).toISOString() };
  },
});
