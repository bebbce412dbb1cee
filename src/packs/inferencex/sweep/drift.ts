import {
  type Change,
  entriesAt,
  fingerprint,
  itemsAt,
  mapVersions,
  nodeAt,
  type PullContext,
  parseYaml,
  type SourceFile,
  sameEdits,
  snapshotAt,
  type Versions,
  type YamlNode,
} from "../../../engine/pack-api.ts";
import type { Entry } from "../submission/model.ts";
import { configsAt } from "../submission/submission.ts";

/** Who changed something after the sweep: the pull request, or the target branch through a merge. */
export type Origin = "pull" | "merge";

async function commitsAround({ evidence, pull }: PullContext, swept: string): Promise<Versions<string>> {
  const { mergeBase } = await evidence.change(swept);
  return { signedBase: mergeBase, signedHead: swept, base: pull.mergeBase, head: pull.head };
}

async function awaitVersions<Value>(versions: Versions<Promise<Value>>): Promise<Versions<Value>> {
  const [signedBase, signedHead, base, head] = await Promise.all([
    versions.signedBase,
    versions.signedHead,
    versions.base,
    versions.head,
  ]);
  return { signedBase, signedHead, base, head };
}

/** A line for each value, so that layout, comments and the order of keys make no difference. */
function valueLines(node: YamlNode | undefined, path = ""): string[] {
  if (node === undefined) return [];
  if (node.kind === "scalar") return [`${path}=${fingerprint(node)}`];
  if (node.kind === "list") return itemsAt(node).map((item) => `${path}[]=${fingerprint(item)}`);
  return entriesAt(node)
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .flatMap(([key, value]) => valueLines(value, `${path}.${key}`));
}

function effectiveLines(file: SourceFile | null): string[] {
  if (!file) return [];
  if (/\.ya?ml$/.test(file.path)) return valueLines(parseYaml(file));
  return file.text.split("\n").filter((line) => !/^\s*(?:#(?!SBATCH)|$)/.test(line));
}

/** The bases are read only when the swept commit and the head differ. */
async function originOf(
  context: PullContext,
  swept: string,
  linesAt: (commit: string) => Promise<string[]>,
): Promise<Origin | null> {
  const [then, now] = await Promise.all([linesAt(swept), linesAt(context.pull.head)]);
  if (then.join("\n") === now.join("\n")) return null;
  const versions = await awaitVersions(mapVersions(await commitsAround(context, swept), linesAt));
  return sameEdits(versions) ? "merge" : "pull";
}

export interface FieldDrift {
  /** Keys from the entry down, such as `scenarios`, `fixed-seq-len`. */
  field: string[];
  origin: Origin;
  /** Undefined where the swept commit lacks the field. */
  swept: YamlNode | undefined;
}

/** The entry as it was swept; null if it was added later. */
export async function sweptEntry(context: PullContext, swept: string, { key }: Entry): Promise<Entry | null> {
  return (await configsAt(context, swept)).entry(key);
}

/** Those of an entry's fields that are not as they were at the swept commit. */
export async function driftedFields(
  context: PullContext,
  swept: string,
  entry: Entry,
  fields: string[][],
): Promise<FieldDrift[]> {
  const drifts = fields.map(async (field): Promise<FieldDrift[]> => {
    const valueAt = async (commit: string): Promise<YamlNode | undefined> =>
      nodeAt((await sweptEntry(context, commit, entry))?.fields, ...field);
    const origin = await originOf(context, swept, async (commit) => valueLines(await valueAt(commit)));
    return origin ? [{ field, origin, swept: await valueAt(swept) }] : [];
  });
  return (await Promise.all(drifts)).flat();
}

function isKnownToBeSame(path: string, then: Change, now: Change): boolean {
  const [before, after] = [then, now].map(({ files }) => files.find((file) => file.path === path));
  if (!before && !after) return then.mergeBase === now.mergeBase;
  return before?.blob !== undefined && before.blob === after?.blob;
}

export async function fileDrift(context: PullContext, swept: string, path: string): Promise<Origin | null> {
  const { evidence, pull } = context;
  const [then, now] = await Promise.all([evidence.change(swept), evidence.change(pull.head)]);
  if (isKnownToBeSame(path, then, now)) return null;
  return originOf(context, swept, async (commit) =>
    effectiveLines(await snapshotAt(evidence, commit).read(path)),
  );
}
