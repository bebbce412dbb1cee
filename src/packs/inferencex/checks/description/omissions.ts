import * as z from "zod";
import {
  code,
  type Finding,
  groupBy,
  listed,
  oneOrMany,
  pattern,
  textAt,
} from "../../../../engine/pack-api.ts";
import { bitsOf } from "../../number-formats.ts";
import type { Launch, Point, Source, Submission } from "../../submission/model.ts";
import { fieldOf, formerPoints } from "../../submission/points.ts";
import { argumentName, SERVER_ROLES, serverRolesOf, settingsNamed } from "../../submission/settings.ts";
import { selects } from "../../sweep/plan.ts";
import { deploymentOf } from "../../sweep/results.ts";
import type { ChangelogEntry } from "../changelog/entry.ts";

const names = oneOrMany(z.string().min(1)).default([]);

export const subjectSchema = z.strictObject({
  fields: names.describe("Fields of a config"),
  settings: names.describe("Launch settings; `*` stands for any text"),
  roles: oneOrMany(z.enum(["aggregate", "prefill", "decode"])).default([...SERVER_ROLES]),
  "words-if-set-or-unset": pattern.optional().describe("What is enough where it is only turned on or off"),
  words: pattern.describe("What mentions it, besides the setting's name or its new value"),
  synonyms: z
    .record(z.string(), z.string())
    .default({})
    .describe("Values that mean another; an empty one means unset"),
});
type Subject = z.infer<typeof subjectSchema>;

/** A value that the changelog has to mention; "" is unset. */
interface Change extends Source {
  name: string;
  before: string;
  after: string;
}

type Value = Source & { name: string; value: string | null; role?: string; certain?: boolean };

function valuesOf([point, launch]: [Point, Launch], subject: Subject): Map<string, Value> {
  const fields = subject.fields.map((name): Value => {
    const node = fieldOf(point, name);
    return { name, value: textAt(node) ?? "", path: point.path, line: node?.line ?? point.line };
  });
  const all: Value[] = [...fields, ...settingsNamed(launch, subject.settings, subject.roles)];
  return new Map(all.map((each) => [`${each.role} ${each.name}`, each]));
}

function meaningOf(value: string, { synonyms }: Subject): string {
  return new Map(Object.entries(synonyms)).get(value.toLowerCase()) ?? value.toLowerCase();
}

function changesBetween(old: [Point, Launch], now: [Point, Launch], subject: Subject): Change[] {
  const [before, after] = [valuesOf(old, subject), valuesOf(now, subject)];
  // A setting that cannot be read on one side, or whose role is new or gone, is not shown to have changed.
  const isRead = [old, now].every(([, { gaps }]) => gaps.length === 0);
  const roles: string[] = isRead
    ? serverRolesOf(old[1]).filter((role) => serverRolesOf(now[1]).includes(role))
    : [];
  return [...new Map([...before, ...after])].flatMap(([key, { name, role }]) => {
    const sides = [before.get(key), after.get(key)];
    if (
      (role && !roles.includes(role)) ||
      sides.some((side) => side?.value === null || side?.certain === false)
    )
      return [];
    const [was = "", is = ""] = sides.map((side) => side?.value ?? "");
    const { path, line } = after.get(key) ?? now[0];
    return meaningOf(was, subject) === meaningOf(is, subject)
      ? []
      : [{ name, before: was, after: is, path, line }];
  });
}

/** Holds each launch against the closest one that the config had: the same row if it is still there. */
async function changesOf({ base, head }: Submission, point: Point, subject: Subject): Promise<Change[]> {
  const earlier = formerPoints(base, point);
  if (earlier.length === 0) return [];
  const draftModels = new Set(head.layout.speculation["draft-model"]);
  const olds = await Promise.all(
    earlier.map(async (old) => (await base.launchesOf(old)).map((launch): [Point, Launch] => [old, launch])),
  );
  return (await head.launchesOf(point)).flatMap((launch) => {
    const twins = olds
      .flat()
      .filter(
        ([old, { concurrencies }]) =>
          deploymentOf(old) === deploymentOf(point) &&
          concurrencies.some((each) => launch.concurrencies.includes(each)),
      );
    const candidates = (twins.length > 0 ? twins : olds.flat()).map((old) =>
      changesBetween(old, [point, launch], subject).filter(
        // Where speculation is turned on or off, its draft comes or goes with it.
        ({ name }) => !draftModels.has(name) || Boolean(old[1].speculation) === Boolean(launch.speculation),
      ),
    );
    return candidates.sort((one, other) => one.length - other.length)[0] ?? [];
  });
}

const CHECKPOINT = /\b(?:to|use|serve) `?[\w-]+\/[A-Z][\w.]*-[\w.-]*\d/;

function isMentioned(
  { name, before, after }: Change,
  sentences: string[],
  subject: Subject,
  point: Point,
): boolean {
  // Such a value as `fp8` is in most descriptions anyway, as the config's precision.
  const values = [after.toLowerCase().replace(/^.*\//, ""), meaningOf(after, subject)].filter(
    (value) =>
      value.length > 2 &&
      value !== "true" &&
      (name === "precision" || value !== point.entry.precision.toLowerCase()),
  );
  const patterns = [subject.words, before && after ? undefined : subject["words-if-set-or-unset"]];
  const ownName = argumentName(name).replace(/^.*\./, "");
  const bits = after.includes("/") ? null : bitsOf(after);
  return sentences.some((sentence) => {
    if (values.some((value) => sentence.toLowerCase().includes(value))) return true;
    const isNamed = ownName.includes("-") && argumentName(sentence).includes(ownName);
    if (!isNamed && !patterns.some((words) => words?.test(sentence))) return false;
    // A sentence that names only other checkpoints, or only other formats, describes another change.
    if (after.includes("/") && CHECKPOINT.test(sentence.replaceAll(before, ""))) return false;
    const named = sentence.split(/\s/).flatMap((word) => bitsOf(word) ?? []);
    return bits === null || named.length === 0 || named.includes(bits);
  });
}

/** The changes that the new changelog entries must mention: a finding for each that they omit, and the others' subjects. */
export async function omissions(
  submission: Submission,
  entries: ChangelogEntry[],
  subjects: Record<string, Subject>,
  level: "warn" | "fail",
): Promise<{ findings: Finding[]; mentioned: string[] }> {
  const found = submission.points.flatMap((point) => {
    const own = entries.filter((entry) => selects(entry, point));
    const [entry] = own;
    if (!entry || point.causes.every(({ kind }) => kind === "rerun")) return [];
    const sentences = own.flatMap(({ description }) =>
      description.flatMap(({ value }) => value.replaceAll(point.entry.key, "").split(/[.;] /)),
    );
    return Object.entries(subjects).map(async ([what, subject]) =>
      (await changesOf(submission, point, subject)).map((change) => ({
        what,
        change,
        entry,
        point,
        isMentioned: isMentioned(change, sentences, subject, point),
      })),
    );
  });
  const changes = (await Promise.all(found)).flat();
  const omitted = groupBy(
    changes.filter((each) => !each.isMentioned),
    ({ what, entry }) => `${what} ${entry.line}`,
  );
  const findings = omitted.map((group): Finding => {
    const [{ what, entry, change }] = group;
    const shown = (value: string): string => (value === "" ? "unset" : code(value));
    const details = new Set(
      group.map(
        ({ change }) => `${code(change.name)} goes from ${shown(change.before)} to ${shown(change.after)}`,
      ),
    );
    const keys = listed([...new Set(group.map(({ point }) => code(point.entry.key)))], { most: 2 });
    return {
      level,
      message: `The changelog entry omits a change of ${what} in ${keys}: ${listed([...details], { most: 3 })}.`,
      fix: "Add that to the entry's description.",
      path: entry.path,
      line: entry.description[0]?.line ?? entry.line,
      related: [{ path: change.path, line: change.line }],
    };
  });
  return {
    findings,
    mentioned: [...new Set(changes.filter((each) => each.isMentioned).map(({ what }) => what))],
  };
}
