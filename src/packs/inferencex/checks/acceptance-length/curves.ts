import {
  code,
  EvidenceError,
  entriesAt,
  listed,
  nodeAt,
  parseYaml,
  plainValue,
  type Snapshot,
  type SourceFile,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import type { Source, Speculation } from "../../submission/model.ts";
import { type Remembered, remembered } from "../../submission/repository.ts";
import { type AcceptanceOptions, type Selection, selectionSchema } from "./options.ts";

export const [THINKING, NOT_THINKING] = ["thinking_on", "thinking_off"];

/** What a curve is chosen by. Null stands for "not known", which any curve fits. */
export interface Drafting extends Pick<Speculation, "draftModels" | "sampling"> {
  prefix: string;
  method: string | null;
  verify: string | null;
  /** `auto` where the launch states none. */
  kvDtype: string | null;
}

export interface Curve {
  path: string;
  commit: string;
  /** Under the model's name: each thinking mode, then each draft length. */
  modes: YamlNode;
  /** The run that measured it, where the file says so. */
  source: string | undefined;
}

export interface Golden extends Source {
  commit: string;
  length: number;
}

interface Identity {
  name: string;
  selection: Selection;
  /** Its `select` has keys that we do not know, so we cannot say which launches it is for. */
  unknown?: EvidenceError;
}

/** A rules file in a form that we do not know is no fault of the author's. */
function unknownForm({ path, commit }: SourceFile, line: number, found: string): EvidenceError {
  const message = `${code(path)} is in a form that this check does not know: ${found}. A maintainer has to correct the file or update the policy.`;
  return new EvidenceError("unreadable", message, { path, line, commit });
}

function identitiesIn(file: SourceFile): Identity[] {
  const root = parseYaml(file);
  if (root.kind !== "map") throw unknownForm(file, root.line, "it is not a map of curve names");
  return entriesAt(root).map(([name, identity]) => {
    const select = nodeAt(identity, "select");
    const parsed = selectionSchema.safeParse(select && plainValue(select));
    const { line } = select ?? identity;
    if (!parsed.success)
      throw unknownForm(file, line, `${code(name)} has no \`select\` with \`model_prefixes\` and \`method\``);
    const others = entriesAt(select).flatMap(([key]) => (key in selectionSchema.shape ? [] : [code(key)]));
    const unknown =
      others.length > 0 ? unknownForm(file, line, `${code(name)} selects by ${listed(others)}`) : undefined;
    return { name, selection: parsed.data, unknown };
  });
}

function curveIn(file: SourceFile, options: AcceptanceOptions): Curve {
  const root = parseYaml(file);
  const models = entriesAt(root).filter(([key]) => !options["reserved-keys"].includes(key));
  const [[, modes] = [], ...others] = models;
  if (!modes || others.length > 0) {
    const found = models.length > 0 ? listed(models.map(([key]) => code(key))) : "none";
    throw unknownForm(file, root.line, `expected one model, and found ${found}`);
  }
  const lengths = [THINKING, NOT_THINKING].flatMap((mode) => entriesAt(modes, mode));
  const odd = lengths.find(([key, value]) => !/^\d+$/.test(key) || value.kind !== "scalar");
  if (lengths.length === 0 || odd)
    throw unknownForm(
      file,
      (odd?.[1] ?? modes).line,
      `expected ${code(THINKING)}, with a number for each draft length`,
    );
  return { path: file.path, commit: file.commit, modes, source: textAt(root, "source_run") };
}

/** How closely a curve is made for a launch; -1 if it is for another. What is not known adds nothing. */
function closeness(selection: Selection, drafting: Drafting): number {
  const { draft_family: family = "default" } = selection;
  const stated = [
    [selection.method, drafting.method],
    [selection.draft_sample, drafting.sampling],
    [selection.verify, drafting.verify],
    [selection.draft_kv_cache_dtype, drafting.kvDtype],
  ].filter(([wanted, actual]) => wanted !== undefined && actual !== null);
  const isNamed =
    family !== "default" && drafting.draftModels.some((name) => name.toLowerCase().includes(family));
  const isOfFamily =
    family === "default" || isNamed || drafting.draftModels.some((name) => name.endsWith("…"));
  if (!selection.model_prefixes.includes(drafting.prefix) || !isOfFamily) return -1;
  return stated.every(([wanted, actual]) => wanted === actual) ? stated.length + Number(isNamed) : -1;
}

/** The golden curves of one commit. Each file is read once. */
export class Curves {
  readonly #options: AcceptanceOptions;
  readonly #identities: Remembered<Promise<Identity[]>>;
  readonly #curve: Remembered<Promise<Curve | null>>;

  constructor(snapshot: Snapshot, options: AcceptanceOptions) {
    this.#options = options;
    this.#identities = remembered(async (name) => {
      const path = `${options.folder}/${name}`;
      const file = await snapshot.read(path);
      if (!file)
        throw new EvidenceError(
          "unreadable",
          `The target branch has no ${code(path)}. A maintainer has to update the policy.`,
        );
      return identitiesIn(file);
    });
    this.#curve = remembered(async (name) => {
      const file = await snapshot.read(`${options.folder}/${name}.yaml`);
      return file && curveIn(file, options);
    });
  }

  /** The curves that fit best: one, unless something about the launch is not known. */
  async fitting(drafting: Drafting): Promise<Curve[]> {
    const { identities, curves, folder } = this.#options;
    const all: Identity[] =
      identities === undefined
        ? Object.entries(curves).map(([name, selection]) => ({ name, selection }))
        : await this.#identities(identities);
    const fitting = all
      .map((identity) => ({ ...identity, score: closeness(identity.selection, drafting) }))
      .filter(({ score }) => score >= 0);
    const unknown = fitting.find((identity) => identity.unknown)?.unknown;
    if (unknown) throw unknown;
    const conventional = { name: `${drafting.prefix}_${drafting.method ?? "mtp"}`, score: 0 };
    const candidates = identities === undefined ? [...fitting, conventional] : fitting;
    const found = await Promise.all(
      candidates.map(async ({ name, score }) => ({ name, score, curve: await this.#curve(name) })),
    );
    // The policy lists curves of every date, but a commit's own list must be true.
    const eligible = found.filter(({ curve }) => curve || identities !== undefined);
    const best = Math.max(...eligible.map(({ score }) => score));
    return eligible
      .filter(({ score }) => score === best)
      .map(({ name, curve }) => {
        if (curve) return curve;
        const message = `${code(identities ?? "")} lists the curve ${code(name)}, which has no file. A maintainer has to add it.`;
        throw new EvidenceError("unreadable", message, { path: `${folder}/${identities}` });
      });
  }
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
