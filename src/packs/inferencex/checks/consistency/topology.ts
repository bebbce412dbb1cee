import {
  code,
  counted,
  type Finding,
  listed,
  nodeAt,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { sourceOf } from "../../submission/launch/recipe-settings.ts";
import type { Launch, Point, ServerRole, Setting, Workers } from "../../submission/model.ts";
import { isOn, pointLabel, serverRolesOf, settingsNamed } from "../../submission/settings.ts";
import type { Agreement } from "./options.ts";

/** A value that a recipe states. */
export type Stated = Pick<Setting, "name" | "value" | "path" | "line">;

/** A field of the row, and what the recipe has instead; none if it is silent. */
interface Mismatch {
  field: string;
  stated: Stated | undefined;
}

export function nodeAtDotted(node: YamlNode | undefined, key: string): YamlNode | undefined {
  if (node?.kind !== "map") return undefined;
  return key.includes(".") ? nodeAt(node, ...key.split(".")) : node.entries.get(key);
}

/** The first of some dotted keys that has a plain value. */
export function statedAt({ recipe }: Launch, keys: string[] = []): Stated | undefined {
  for (const name of keys) {
    const node = nodeAtDotted(recipe?.value, name);
    const value = textAt(node);
    if (recipe && node && value !== undefined) return { name, value, ...sourceOf(node, recipe.path) };
  }
  return undefined;
}

function sizeOf(stated: Stated | undefined): number | undefined {
  return /^\d+$/.test(stated?.value ?? "") ? Number(stated?.value) : undefined;
}

function parallelism(
  point: Point,
  workers: Workers,
  role: ServerRole,
  launch: Launch,
  rules: Agreement,
): Mismatch[] {
  const find = (names: string[]): Setting | undefined =>
    settingsNamed(launch, names, [role]).findLast(({ value, certain }) => certain && value !== null);
  const [tp, dp, ep, attention] = [rules.tp, rules.dp, rules.ep, rules["dp-attn"]].map(find);
  const expertSwitch = find(rules["ep-switch"]);
  const ranks = sizeOf(dp) ?? 1;
  const multiplies = rules["dp-multiplies"].includes(point.entry.engine);
  const { multinode } = point.entry;
  // A recipe that does not place its workers is for a script, which may add sizes of its own.
  const isComplete =
    rules["defaults-to-1"] &&
    launch.gaps.length === 0 &&
    (!multinode || statedAt(launch, rules.nodes[role]) !== undefined);
  // Across nodes an engine may work out expert or attention parallelism from other flags.
  const isStrict = isComplete && !multinode;
  // SGLang takes the ranks of context parallelism out of its TP size.
  const holdsContext = !multiplies && sizeOf(tp) === workers.tp * workers.pcp;
  const size = (field: string, wanted: number, stated: Stated | undefined, mustState: boolean): Mismatch[] =>
    (sizeOf(stated) ?? (mustState && !stated ? 1 : wanted)) === wanted
      ? []
      : [{ field: `${field}: ${wanted}`, stated }];
  const toggle = (field: string, wanted: boolean, stated: Setting | undefined): Mismatch[] =>
    (stated ? isOn(stated) : wanted && !isStrict) === wanted ? [] : [{ field, stated }];
  const tensor = (): Mismatch[] => {
    // Across nodes a row may give the engine's own TP size, and its GPUs apart.
    const sizes = multiplies && !multinode ? [ranks] : [1, ranks];
    const own = sizeOf(tp) ?? (multiplies && isComplete && !tp ? 1 : undefined);
    if (own === undefined || holdsContext || sizes.some((factor) => own * factor === workers.tp)) return [];
    return [tp, ...(multiplies && dp ? [dp] : [])].map((stated) => ({ field: `tp: ${workers.tp}`, stated }));
  };
  const dpAttention = `dp-attn: ${workers.dpAttention}`;
  return [
    ...tensor(),
    ...(ep ? size("ep", workers.ep, ep, false) : toggle(`ep: ${workers.ep}`, workers.ep > 1, expertSwitch)),
    ...(multiplies && dp && !attention
      ? ranks > 1 === workers.dpAttention
        ? []
        : [{ field: dpAttention, stated: dp }]
      : toggle(dpAttention, workers.dpAttention, attention)),
    ...size("pp", workers.pp, find(rules.pp), isComplete),
    ...size("dcp-size", workers.dcp, find(rules.dcp), isComplete),
    ...size("pcp-size", workers.pcp, find(rules.pcp), isComplete && !holdsContext),
    ...size("num-worker", workers.count, statedAt(launch, rules.workers[role]), false),
  ];
}

function mismatchFinding(point: Point, workers: Workers, found: Mismatch[]): Finding[] {
  if (found.length === 0) return [];
  const stated = found.flatMap((each) => each.stated ?? []);
  const said = listed([...new Set(found.map(({ field }) => code(field)))]);
  const run =
    stated.length > 0
      ? `has ${listed([...new Set(stated.map(({ name, value }) => code(`${name}: ${value}`)))])}`
      : "sets no such thing";
  return [
    {
      level: "fail",
      message: `${pointLabel(point)} gives its ${workers.role} workers ${said}, but the recipe ${run}.`,
      path: point.path,
      line: workers.line,
      fix: "Make the row and the recipe agree, since results are labelled by the row.",
      related: stated.map(({ path, line }) => ({ path, line })),
    },
  ];
}

/** Throughput is divided by the row's GPUs, so the recipe may take no more and no fewer. */
function gpuFindings(
  point: Point,
  workers: Workers,
  role: ServerRole,
  launch: Launch,
  rules: Agreement,
): Finding[] {
  const { gpus, count, tp, pp, pcp } = workers;
  const [stated, nodes, perNode] = [rules.gpus[role], rules.nodes[role], rules["gpus-per-node"]].map((keys) =>
    statedAt(launch, keys),
  );
  const finding = (but: string, at: Stated | undefined): Finding[] => [
    {
      level: "fail",
      message: `${pointLabel(point)} has ${counted(count, `${workers.role} worker`)} of ${counted(gpus, "GPU")}, but ${but}.`,
      path: point.path,
      line: workers.line,
      fix: "Make the row and the recipe agree, since throughput is divided by the row's GPUs.",
      related: at && [{ path: at.path, line: at.line }],
    },
  ];
  if (gpus < tp * pp * pcp) return finding(`its own parallelism needs ${tp * pp * pcp} for each`, undefined);
  if (stated && (sizeOf(stated) ?? gpus) !== gpus)
    return finding(`the recipe has ${code(`${stated.name}: ${stated.value}`)}`, stated);
  const [given, size] = [sizeOf(nodes), sizeOf(perNode)];
  if (given === undefined || !size) return [];
  // Small workers may share a node, or have one each.
  const fits = given >= Math.ceil((count * gpus) / size) && given <= count * Math.ceil(gpus / size);
  return fits
    ? []
    : finding(
        `the recipe gives them ${counted(given, "node")} of ${size}, which is ${given * size} GPUs`,
        nodes,
      );
}

/** A row may count each data-parallel rank as a worker, which comes to the same GPUs. */
function asInRecipe(workers: Workers, role: ServerRole, launch: Launch, rules: Agreement): Workers {
  const ranks = sizeOf(settingsNamed(launch, rules.dp, [role]).at(-1)) ?? 1;
  const count = sizeOf(statedAt(launch, rules.workers[role]));
  if (count === undefined || count * ranks !== workers.count) return workers;
  return { ...workers, count, tp: workers.tp * ranks, gpus: workers.gpus * ranks };
}

/** Each group of the row's workers must be what the recipe starts. */
export function topologyFindings(point: Point, launch: Launch, rules: Agreement): Finding[] {
  const roles = serverRolesOf(launch);
  const groups = point.workers
    .filter(({ count }) => count > 0)
    .map((workers) => ({
      workers,
      // A row without decode workers describes one aggregated role under the name `prefill`.
      role: workers.role === "prefill" && !roles.includes("prefill") ? ("aggregate" as const) : workers.role,
    }));
  const expected = groups.map(({ role }) => role);
  const uncounted = roles.filter((role) => !expected.includes(role) && statedAt(launch, rules.nodes[role]));
  if (uncounted.length > 0) {
    const message = `The recipe of ${pointLabel(point)} starts ${listed(uncounted)} workers, which the row does not count.`;
    const fix = "Make the row and the recipe agree, since throughput is divided by the row's GPUs.";
    return [{ level: "fail", message, fix, path: point.path, line: point.line }];
  }
  return groups.flatMap(({ workers: written, role }) => {
    const workers = asInRecipe(written, role, launch, rules);
    // A row that gives only its GPUs, as for video, leaves their use to the recipe.
    const statesParallelism =
      nodeAt(point.row, "tp") !== undefined || nodeAt(point.row, "gpus") === undefined;
    const found = statesParallelism
      ? mismatchFinding(point, workers, parallelism(point, workers, role, launch, rules))
      : [];
    return found.length > 0 ? found : gpuFindings(point, workers, role, launch, rules);
  });
}
