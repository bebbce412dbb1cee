import * as z from "zod";
import {
  code,
  conclude,
  defineCheck,
  fitsWildcard,
  listed,
  notApplicable,
  oneOrMany,
  type PullContext,
} from "../../../engine/pack-api.ts";
import { mentionsInSharedCode } from "../submission/mentions.ts";
import type { Setting } from "../submission/model.ts";
import { remembered } from "../submission/repository.ts";
import { argumentName, isNamed, isServerRole, nameMatcher, UNKNOWN_OPTIONS } from "../submission/settings.ts";
import {
  changedSubjects,
  coverage,
  formerSubjects,
  gapRemark,
  judgeLaunches,
  type Remark,
  type Subject,
} from "../submission/subjects.ts";
import { everyConfig, submissionOf } from "../submission/submission.ts";

const names = oneOrMany(z.string().min(1)).default([]);

const options = z.strictObject({
  overrides: names.describe("Options whose keys override the model's config"),
  removes: names.describe("Keys that remove computation; `*` stands for any text"),
  "off-values": z
    .record(z.string(), z.coerce.string())
    .default({})
    .describe("The value at which such a key removes nothing"),
  harmless: names.describe("Keys that leave the computation whole"),
  native: z
    .record(z.string(), names)
    .default({})
    .describe("By model prefix (`*` stands for any text), keys that its checkpoint may set itself"),
  doubtful: names.describe("Other server settings that a person must weigh"),
});
type Options = z.infer<typeof options>;

type Effect = "removes" | "native" | "unknown";
type EffectOf = (setting: Setting, prefix: string | null) => Effect | null;

const DOES_NOTHING = /^(?:0|false|)$/i;

function keyMatcher(keys: readonly string[]): (key: string) => boolean {
  return nameMatcher(keys.map(argumentName));
}

/** The keys, outermost first, that lead to what a setting overrides in the model's config. Null if it is no override. */
function overriddenKeys({ role, kind, name }: Setting, overrides: readonly string[]): string[] | null {
  if (role === "model") return name.split(".");
  if (kind !== "argument" || !overrides.some((option) => name.includes(option))) return null;
  const parts = name.split(".");
  const at = parts.findIndex((part) => overrides.includes(part));
  return at < 0 ? null : parts.slice(at + 1);
}

function effectsBy(settings: Options): EffectOf {
  const overrides = settings.overrides.map(argumentName);
  const [removes, isHarmless] = [keyMatcher(settings.removes), keyMatcher(settings.harmless)];
  const isDoubtful = isNamed(settings.doubtful);
  const isOff = (setting: Setting): boolean =>
    DOES_NOTHING.test(setting.value ?? "?") ||
    Object.entries(settings["off-values"]).some(
      ([name, off]) => off === setting.value && isNamed(name)(setting),
    );
  // Hundreds of launches repeat the same few hundred names, and nearly none of them matters.
  const [isDoubtfulVariable, isDoubtfulOption] = [
    nameMatcher(settings.doubtful),
    keyMatcher(settings.doubtful),
  ];
  const mayMatter = remembered(
    (name) =>
      isDoubtfulVariable(name) || isDoubtfulOption(name) || overrides.some((option) => name.includes(option)),
  );
  return (setting, prefix) => {
    if (setting.name === UNKNOWN_OPTIONS) return isServerRole(setting.role) ? "unknown" : null;
    if (setting.role !== "model" && !mayMatter(setting.name)) return null;
    const keys = overriddenKeys(setting, overrides);
    if (keys === null) return isDoubtful(setting) && !isOff(setting) ? "unknown" : null;
    // It only holds other keys.
    if (setting.value === "" && setting.role !== "model") return null;
    const key = keys.at(-1) ?? "";
    // Such as the layers that a quantization leaves out.
    if (keys.slice(0, -1).some(isHarmless)) return null;
    if (!removes(key)) return isHarmless(key) ? null : "unknown";
    const off = Object.entries(settings["off-values"]).find(([name]) => keyMatcher([name])(key))?.[1];
    if (off !== undefined && off === setting.value?.toLowerCase()) return null;
    if (off !== undefined && setting.value === null) return "unknown";
    const native = Object.entries(settings.native).flatMap(([model, own]) =>
      fitsWildcard(model, prefix ?? "") ? own : [],
    );
    return keyMatcher(native)(key) ? "native" : "removes";
  };
}

/** Whether the point had this setting before, or else whether its line stood in the file. */
async function isInherited(context: PullContext, subject: Subject, setting: Setting): Promise<boolean> {
  const former = await formerSubjects(await submissionOf(context), subject);
  const isSame = ({ name, value }: Setting): boolean => name === setting.name && value === setting.value;
  if (former.some(({ launch }) => launch.settings.some(isSame))) return true;
  if (former.length > 0 && former.every(({ launch }) => launch.gaps.length === 0)) return false;
  const changed = context.files.find(({ path }) => path === setting.path);
  if (!changed) return true;
  const [after, before] = await Promise.all([
    context.head.read(setting.path),
    context.base.read(changed.previousPath ?? setting.path),
  ]);
  const written = after?.text.split("\n")[setting.line - 1]?.trim();
  return before?.text.split("\n").some((row) => row.trim() === written) ?? false;
}

const MESSAGES: Record<Effect, Pick<Remark, "level" | "message" | "fix">> = {
  removes: {
    level: "fail",
    message: "removes computation that the model natively does",
    fix: "Remove the override, and sweep again.",
  },
  native: {
    level: "judgement",
    message: "removes computation, unless it restates the checkpoint's own config",
    fix: "Compare it with the checkpoint's `config.json`.",
  },
  unknown: {
    level: "judgement",
    message: "may change what the model computes",
    fix: "Confirm that it removes no computation.",
  },
};

function describe({ name, value }: Setting): string {
  if (name === UNKNOWN_OPTIONS) return "options that cannot be determined";
  return code(value === null ? name : `${name}=${value}`);
}

function remarkOn(effect: Effect, inherited: boolean, settings: Setting[]): Remark[] {
  const [first] = settings;
  if (!first || (inherited && effect !== "removes")) return [];
  const shown = new Set(settings.map(describe));
  const { level, message, fix } = MESSAGES[effect];
  const said = `setting ${listed([...shown])} ${message}.${inherited ? " It was there before this change." : ""}`;
  return [{ level: inherited ? "warn" : level, message: said, fix, path: first.path, line: first.line }];
}

async function judge(context: PullContext, subject: Subject, effectOf: EffectOf): Promise<Remark[]> {
  const effects = subject.launch.settings
    .filter((setting) => effectOf(setting, subject.prefix))
    .map((setting) => ({ setting, effect: effectOf(setting, subject.prefix) }));
  if (effects.length + subject.launch.gaps.length === 0) return [];
  const inherited = await Promise.all(effects.map(({ setting }) => isInherited(context, subject, setting)));
  const remarks = (["removes", "native", "unknown"] as const).flatMap((effect) =>
    (subject.edited ? [false, true] : [false]).flatMap((old) => {
      const group = effects.filter((each, index) => each.effect === effect && inherited[index] === old);
      return remarkOn(
        effect,
        old,
        group.map(({ setting }) => setting),
      );
    }),
  );
  // A launch file that is not here holds nothing that this change wrote.
  const gaps = subject.launch.gaps.filter(
    ({ kind, path }) =>
      kind === "unreadable" ||
      (kind === "unresolved" && path !== subject.point?.path && context.paths.includes(path)),
  );
  return [
    ...remarks,
    ...gaps.map((gap) => gapRemark(gap, "Confirm that it overrides nothing in the model's config.")),
  ];
}

export const architecture = defineCheck({
  meta: { id: "architecture", title: "Model architecture" },
  options,
  dryRun: everyConfig,
  async run(context, settings) {
    const effectOf = effectsBy(settings);
    const subjects = await changedSubjects(context, (setting) => effectOf(setting, null) !== null);
    const findings = await judgeLaunches(context, subjects, (subject) => judge(context, subject, effectOf));
    const isOverride = isNamed(settings.overrides);
    const mentions = (await mentionsInSharedCode(context)).filter(
      (each) => isOverride(each) || effectOf(each, null) !== null,
    );
    for (const { name, path, line } of mentions) {
      const { level, message, fix } = MESSAGES.unknown;
      if (!findings.some((each) => each.path === path))
        findings.push({
          level,
          message: `Code that launches share sets ${code(name)}, which ${message}.`,
          fix,
          path,
          line,
        });
    }
    const read = subjects.filter(({ launch }) => launch.settings.length > 0);
    if (read.length === 0) return { ...notApplicable("The change touches no server settings."), findings };
    return conclude(findings, `No override removes computation from the model in ${coverage(read)}.`);
  },
});
