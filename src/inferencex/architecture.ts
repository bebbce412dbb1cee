import { z } from "zod";
import { defineCheck } from "../checks/check.ts";
import type { PullContext } from "../checks/context.ts";
import { conclude, notApplicable } from "../checks/outcome.ts";
import { oneOrMany } from "../policy/fields.ts";
import { code, listed } from "../text/phrases.ts";
import { fitsWildcard } from "../text/wildcard.ts";
import type { Setting } from "./submission/model.ts";
import { argumentName, isNamed } from "./submission/settings.ts";
import {
  changedSubjects,
  formerSubjects,
  gapRemark,
  judgeLaunches,
  type Remark,
  type Subject,
} from "./submission/subjects.ts";
import { submissionOf } from "./submission/submission.ts";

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
    .describe("By model prefix, keys that its checkpoint may set itself"),
  doubtful: names.describe("Other server settings that a person must weigh"),
});
type Options = z.infer<typeof options>;

/** The key of the model's config that a setting overrides; null if it is no override, or only holds others. */
function overriddenKey(setting: Setting, { overrides }: Options): string | null {
  if (setting.role === "model") return setting.name;
  const parts = setting.name.split(".");
  const at = parts.findIndex((part) => overrides.map(argumentName).includes(part));
  if (setting.kind !== "argument" || at < 0 || setting.value === "") return null;
  return parts.slice(at + 1).join(".");
}

type Weight = "removes" | "native" | "unknown";

function weigh(setting: Setting, prefix: string | null, settings: Options): Weight | null {
  const key = overriddenKey(setting, settings);
  if (key === null)
    return isNamed(settings.doubtful)(setting) && !/^(?:0|false|)$/i.test(setting.value ?? "?")
      ? "unknown"
      : null;
  const parts = key.split(".");
  const isAmong = (patterns: string[], candidates: string[]): boolean =>
    patterns.some((name) => candidates.some((part) => fitsWildcard(argumentName(name), part)));
  const last = parts.slice(-1);
  if (!isAmong(settings.removes, last)) return isAmong(settings.harmless, parts) ? null : "unknown";
  const off = Object.entries(settings["off-values"]).find(([name]) => isAmong([name], last))?.[1];
  if (off !== undefined && off === setting.value?.toLowerCase()) return null;
  const native = Object.entries(settings.native).find(([model]) => model === prefix)?.[1] ?? [];
  return isAmong(native, last) ? "native" : "removes";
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

const SAYINGS: Record<Weight, Pick<Remark, "level" | "message" | "fix">> = {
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

function remarkOn(weight: Weight, inherited: boolean, settings: Setting[]): Remark[] {
  const [first] = settings;
  if (!first || (inherited && weight !== "removes")) return [];
  const shown = new Set(settings.map(({ name, value }) => code(value === null ? name : `${name}=${value}`)));
  const { level, message, fix } = SAYINGS[weight];
  const said = `setting ${listed([...shown])} ${message}.${inherited ? " It was there before this change." : ""}`;
  return [{ level: inherited ? "warn" : level, message: said, fix, path: first.path, line: first.line }];
}

async function judge(context: PullContext, subject: Subject, settings: Options): Promise<Remark[]> {
  const weighed = subject.launch.settings.flatMap((setting) => {
    const weight = weigh(setting, subject.prefix, settings);
    return weight ? [{ setting, weight }] : [];
  });
  const inherited = await Promise.all(weighed.map(({ setting }) => isInherited(context, subject, setting)));
  const remarks = (["removes", "native", "unknown"] as const).flatMap((weight) =>
    (subject.edited ? [false, true] : [false]).flatMap((old) => {
      const group = weighed.filter((each, index) => each.weight === weight && inherited[index] === old);
      return remarkOn(
        weight,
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
  async run(context, settings) {
    const findings = await judgeLaunches(context, (subject) => judge(context, subject, settings));
    const subjects = await changedSubjects(context);
    if (subjects.length + findings.length === 0)
      return notApplicable("The change touches no server settings.");
    return conclude(findings, "No override removes computation from a model.");
  },
});
