import * as z from "zod";
import {
  type CheckContext,
  code,
  codeList,
  conclude,
  defineCheck,
  type Finding,
  listed,
  oneOrMany,
  pattern,
} from "../../../engine/pack-api.ts";
import { bitsOf } from "../number-formats.ts";
import { speculationSettings } from "../submission/launch/speculation.ts";
import type { Setting } from "../submission/model.ts";
import { isNamed, SERVER_ROLES, settingsNamed } from "../submission/settings.ts";
import {
  changedSubjects,
  coverage,
  formerSubjects,
  judgeLaunches,
  type Remark,
  type Subject,
} from "../submission/subjects.ts";
import { everyConfig, submissionOf } from "../submission/submission.ts";
import { setting } from "./setting/index.ts";
import { ruleSchema } from "./setting/rule-schema.ts";

const names = oneOrMany(z.string().min(1)).default([]);

const watchedShape = {
  "draft-formats": names.describe("Settings that give the draft's weights a dtype or a quantization"),
  "draft-revisions": names.describe("Settings that choose a revision of the draft's checkpoint"),
  "draft-kv-cache": names.describe("Settings that give the draft's KV cache a dtype"),
  "target-kv-cache": names,
  "target-formats": names.describe("Settings of the target that the draft may inherit"),
  "online-quantization": names.describe("Settings that quantize all that is not excluded"),
  exclusions: names.describe("Settings that list the excluded layers"),
};

const optionsSchema = ruleSchema.extend({
  ...watchedShape,
  evidence: z
    .record(z.string(), pattern)
    .default({})
    .describe("What the sign-off must state, each with a pattern"),
});
type Options = z.infer<typeof optionsSchema>;

const CONFIRM = "Confirm that the draft still runs at the precision that it ships in.";

function valuesOf({ launch }: Subject, wanted: string[]): Setting[] {
  return settingsNamed(launch, wanted, SERVER_ROLES).filter(
    ({ value }) => !/^(?:auto|0|false|)$/.test(value ?? "…"),
  );
}

/** The settings whose value no earlier launch of the config had. */
function newValues(subject: Subject, formers: Subject[], wanted: string[]): Setting[] {
  const old = formers.flatMap((former) => valuesOf(former, wanted));
  return valuesOf(subject, wanted).filter(
    ({ name, value }) => !old.some((each) => each.name === name && each.value === value),
  );
}

function said({ name, value }: Setting): string {
  return `It sets ${code(name)} to ${value === null ? "a value that could not be read" : code(value)}`;
}

function pointOut(found: Setting, why: string): Remark {
  return {
    level: "judgement",
    message: `${said(found)}, ${why}.`,
    fix: CONFIRM,
    path: found.path,
    line: found.line,
  };
}

function violation(found: Setting, why: string): Remark {
  const remark = pointOut(found, why);
  return found.certain ? { ...remark, level: "fail", fix: "Remove that setting." } : remark;
}

function isNarrower({ value }: Setting, other: string | null | undefined): boolean {
  return (bitsOf(value) ?? Infinity) < (bitsOf(other) ?? 0);
}

function weightRemarks(subject: Subject, formers: Subject[], options: Options): Remark[] {
  // A head inside the checkpoint is stored at the checkpoint's precision or above it.
  const isEmbedded = subject.launch.speculation?.draftModels.length === 0;
  const lowered = valuesOf(subject, options["draft-formats"]).filter(
    (each) => isEmbedded && isNarrower(each, subject.precision),
  );
  return [
    ...lowered.map((each) =>
      violation(each, `below the ${code(subject.precision ?? "")} of the checkpoint that holds the draft`),
    ),
    ...newValues(subject, formers, options["draft-formats"])
      .filter((each) => !lowered.includes(each))
      .map((each) => pointOut(each, "which may differ from how the draft ships")),
    ...newValues(subject, formers, options["online-quantization"]).map((each) =>
      pointOut(each, "which reaches the draft unless all its layers are excluded"),
    ),
    ...(formers.length > 0 ? newValues(subject, formers, options["target-formats"]) : []).map((each) =>
      pointOut(each, "which is new, and which the draft may inherit"),
    ),
  ];
}

/** The draft's KV cache may be as narrow as the target's. */
function kvCacheRemarks(subject: Subject, formers: Subject[], options: Options): Remark[] {
  const fresh = newValues(subject, formers, options["draft-kv-cache"]);
  return valuesOf(subject, options["draft-kv-cache"]).flatMap((draft) => {
    const target = valuesOf(subject, options["target-kv-cache"]).findLast(({ role }) => role === draft.role);
    if (isNarrower(draft, target?.value))
      return [violation(draft, `below the target's ${code(target?.value ?? "")}`)];
    const isAllowed =
      bitsOf(draft.value) !== null && (bitsOf(target?.value) !== null || !isNarrower(draft, "bf16"));
    const targetWasSet = formers.some((former) => valuesOf(former, options["target-kv-cache"]).length > 0);
    return isAllowed || !(fresh.includes(draft) || targetWasSet)
      ? []
      : [pointOut(draft, "and nothing shows that the target's KV cache is as narrow")];
  });
}

function exclusionsOf(subject: Subject, options: Options, role: Setting["role"]): string[] {
  const lists = settingsNamed(subject.launch, options.exclusions, [role]).map(({ value }) => value ?? "");
  return lists.flatMap((list) => list.match(/(?<=")(?!,")[^"]+(?=")|^[^["].*/g) ?? []);
}

function exclusionRemarks(subject: Subject, formers: Subject[], options: Options): Remark[] {
  return valuesOf(subject, options["online-quantization"]).flatMap(({ role, path, line }): Remark[] => {
    const kept = exclusionsOf(subject, options, role);
    const [lost = []] = formers
      .flatMap((former) => SERVER_ROLES.map((each) => exclusionsOf(former, options, each)))
      .filter((list) => list.length > 0)
      .map((list) => list.filter((layer) => !kept.includes(layer)))
      .sort((one, other) => one.length - other.length);
    if (lost.length === 0) return [];
    const message = `Its online quantization no longer excludes ${codeList(lost, { most: 8 })}.`;
    return [
      {
        level: "judgement",
        message,
        fix: "Confirm that every layer of the draft is still excluded.",
        path,
        line,
      },
    ];
  });
}

function checkpointRemarks(subject: Subject, formers: Subject[], options: Options): Remark[] {
  const { speculation } = subject.launch;
  const drafted = formers.filter(({ launch }) => launch.speculation);
  if (!speculation || drafted.length === 0) return [];
  const label = ({ launch, point }: Subject): string => {
    const models = launch.speculation?.draftModels ?? [];
    return models.length > 0 ? codeList(models) : `the own head of ${code(point?.entry.model ?? "")}`;
  };
  const revisions = newValues(subject, formers, options["draft-revisions"]).map((each) =>
    pointOut(each, "which changes the draft's checkpoint"),
  );
  const before = [...new Set(drafted.map(label))];
  if (before.includes(label(subject))) return revisions;
  const message = `Its draft changes from ${listed(before, { joiner: "or" })} to ${label(subject)}.`;
  const fix = "Confirm that this draft was released for the served checkpoint, and is no converted copy.";
  return [...revisions, { level: "judgement", message, fix, path: speculation.path, line: speculation.line }];
}

/** What an image does with a draft by default cannot be read here, so the reviewer has to record it. */
function missingEvidence({ signoffs }: CheckContext, { evidence }: Options): Finding[] {
  const words = signoffs.map((signoff) => signoff.words.replace(/https?:\S+/g, "")).join("\n");
  const missing = Object.entries(evidence).flatMap(([what, stated]) => (stated.test(words) ? [] : [what]));
  if (signoffs.length === 0 || missing.length === 0) return [];
  return [
    {
      level: "warn",
      message: `The draft's precision could not be verified: the sign-off does not state ${listed(missing)}.`,
      fix: "Add that to the sign-off's notes.",
      url: signoffs[0]?.post.url ?? undefined,
    },
  ];
}

/** The rule of `setting`, and on top of it whatever a change does to a draft. It is quiet about what stays the same. */
export const draftPrecision = defineCheck({
  meta: { id: "draft-precision", title: "Draft precision" },
  options: optionsSchema,
  dryRun: everyConfig,
  async run(context, options) {
    const [outcome, submission] = await Promise.all([setting.run(context, options), submissionOf(context)]);
    const watched = Object.keys(watchedShape).flatMap((key) => options[key as keyof typeof watchedShape]);
    const changed = await changedSubjects(
      context,
      isNamed([...watched, ...speculationSettings(submission.head.layout)]),
    );
    const subjects = changed.filter(({ launch }) => launch.speculation !== null);
    if (!outcome.applicable && subjects.length === 0) return outcome;
    const changes = await judgeLaunches(context, subjects, async (subject) => {
      const formers = await formerSubjects(submission, subject);
      return [weightRemarks, kvCacheRemarks, exclusionRemarks, checkpointRemarks].flatMap((remarks) =>
        remarks(subject, formers, options),
      );
    });
    // In a dry run every setting is new, and nobody is there to confirm one.
    const shown = context.dryRun ? changes.filter(({ level }) => level !== "judgement") : changes;
    const isNamedAlready = ({ path, line }: Finding): boolean =>
      outcome.findings.some((each) => each.level === "fail" && each.path === path && each.line === line);
    return {
      ...(outcome.applicable ? outcome : conclude([], `No draft setting changes in ${coverage(subjects)}.`)),
      findings: [
        ...outcome.findings,
        ...shown.filter((each) => !isNamedAlready(each)),
        ...missingEvidence(context, options),
      ],
    };
  },
});
