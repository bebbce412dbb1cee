import {
  code,
  EvidenceError,
  entriesAt,
  nodeAt,
  parseYaml,
  plainValue,
  type Snapshot,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import type { Source, Speculation } from "../../submission/model.ts";
import { type AcceptanceOptions, type Selection, selectionSchema } from "./options.ts";

/** What a curve is chosen by. Null stands for "not known", which any curve fits. */
export interface Drafting extends Pick<Speculation, "draftModels" | "sampling"> {
  prefix: string;
  method: string | null;
  verify: string | null;
}

export interface Curve {
  path: string;
  commit: string;
  /** Under the model's name: each thinking mode, then each draft length. */
  modes: YamlNode;
}

export interface Golden extends Source {
  commit: string;
  length: number;
}

async function readSelections(rules: Snapshot, options: AcceptanceOptions): Promise<[string, Selection][]> {
  if (options.identities === undefined) return Object.entries(options.curves);
  const path = `${options.folder}/${options.identities}`;
  const file = await rules.read(path);
  if (!file) throw new EvidenceError("unreadable", `The target branch has no ${code(path)}.`);
  return entriesAt(parseYaml(file)).flatMap(([name, identity]): [string, Selection][] => {
    const select = nodeAt(identity, "select");
    if (!select) return [];
    const parsed = selectionSchema.safeParse(plainValue(select));
    if (parsed.success) return [[name, parsed.data]];
    const message = `The \`select\` of ${code(name)} needs \`model_prefixes\` and \`method\`.`;
    throw new EvidenceError("unreadable", message, { path, line: select.line, commit: rules.commit });
  });
}

/** How closely a curve is made for a launch; -1 if it is for another. What is not known adds nothing. */
function closeness(selection: Selection, drafting: Drafting): number {
  const { draft_family: family = "default" } = selection;
  const stated = [
    [selection.method, drafting.method],
    [selection.draft_sample, drafting.sampling],
    [selection.verify, drafting.verify],
  ].filter(([wanted, actual]) => wanted !== undefined && actual !== null);
  const isNamed =
    family !== "default" && drafting.draftModels.some((name) => name.toLowerCase().includes(family));
  const isOfFamily =
    family === "default" || isNamed || drafting.draftModels.some((name) => name.endsWith("…"));
  if (!selection.model_prefixes.includes(drafting.prefix) || !isOfFamily) return -1;
  return stated.every(([wanted, actual]) => wanted === actual) ? stated.length + Number(isNamed) : -1;
}

/** The curves on the target branch that fit best: one, unless something about the launch is not known. */
export async function curvesFor(
  rules: Snapshot,
  drafting: Drafting,
  options: AcceptanceOptions,
): Promise<Curve[]> {
  const listed = (await readSelections(rules, options)).map(([name, selection]) => ({
    name,
    score: closeness(selection, drafting),
  }));
  const conventional = { name: `${drafting.prefix}_${drafting.method ?? "mtp"}`, score: 0 };
  const candidates = [
    ...listed.filter(({ score }) => score >= 0),
    ...(options.identities ? [] : [conventional]),
  ];
  const files = await Promise.all(candidates.map(({ name }) => rules.read(`${options.folder}/${name}.yaml`)));
  const present = candidates.flatMap(({ score }, index) =>
    files[index] ? [{ score, file: files[index] }] : [],
  );
  const best = Math.max(...present.map(({ score }) => score));
  return present
    .filter(({ score }) => score === best)
    .map(({ file }) => {
      const root = parseYaml(file);
      return { path: file.path, commit: file.commit, modes: entriesAt(root)[0]?.[1] ?? root };
    });
}

export function goldenLength(
  { path, commit, modes }: Curve,
  mode: string,
  draftLength: number,
): Golden | null {
  const node = nodeAt(modes, mode, String(draftLength));
  const length = Number(textAt(node) ?? Number.NaN);
  return node && Number.isFinite(length) ? { path, commit, line: node.line, length } : null;
}
