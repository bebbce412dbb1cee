import type { Finding, YamlNode } from "../../../engine/pack-api.ts";
import type { Layout } from "./layout-schema.ts";

export interface Source {
  path: string;
  line: number;
}

/** One key of a master config. A field that is missing is "". */
export interface Entry extends Source {
  key: string;
  image: string;
  model: string;
  prefix: string;
  precision: string;
  /** As written, such as `dynamo-vllm`. */
  framework: string;
  /** What serves underneath, by the policy's `engines`; else the framework itself. */
  engine: string;
  runner: string;
  /** The policy's `hardware` name inside the runner's. */
  hardware: string | null;
  multinode: boolean;
  disaggregated: boolean;
  /** Every field with its line: `nodeAt(entry.fields, "image")?.line`. */
  fields: YamlNode;
}

export interface Scenario {
  /** The key under `scenarios`, such as `fixed-seq-len`. */
  type: string;
  /** `8k1k` for fixed lengths, `agentic`, or else the type. */
  name: string;
  agentic: boolean;
  isl: number | null;
  osl: number | null;
  line: number;
  /** The block that holds `search-space`. */
  fields: YamlNode;
}

export type ServerRole = "aggregate" | "prefill" | "decode";
/** `recipe` holds a recipe's other fields, such as `frontend.type`; `model`, edits to its `config.json`. */
export type Role = ServerRole | "frontend" | "client" | "recipe" | "model";

export interface Workers {
  role: ServerRole;
  count: number;
  tp: number;
  ep: number;
  pp: number;
  /** Context parallelism for decode, which reuses the GPUs of `tp`, and for prefill, which adds to them. */
  dcp: number;
  pcp: number;
  /** For each worker: as the row states it, or else `tp` × `pp` × `pcp`. */
  gpus: number;
  dpAttention: boolean;
  line: number;
}

/** One row of a search space: a benchmark point at each of its concurrencies. */
export interface Point extends Source {
  entry: Entry;
  scenario: Scenario;
  row: YamlNode;
  concurrencies: number[];
  /** One `aggregate` for a single node; else `prefill` and `decode` as the row has them. */
  workers: Workers[];
  /** What the row declares; "none" by default. The launch may differ. */
  speculation: string;
  /** The row's `additional-settings`. */
  variables: Map<string, Source & { value: string }>;
}

export type CauseKind =
  | "new-entry"
  | "new-scenario"
  /** A field of the entry, or of the scenario's block, such as `image`. */
  | "entry-field"
  /** The row is new or changed. */
  | "row"
  | "script"
  | "recipe"
  /** A file that many launches share, such as a shared block, or a script that its own script or recipe names. */
  | "helper"
  /** A new changelog entry names its key. */
  | "rerun";

/** Why a point is affected, at the changed file and line. */
export interface Cause extends Source {
  kind: CauseKind;
  /** For `entry-field`, which one. */
  field?: string;
  /**
   * For a shared block or a cluster, the settings that it adds, changes or drops; the point's recipe may override them.
   * A check that reads none of them need not read the launch. Absent if the file may have any other effect.
   */
  changed?: Setting[];
}

export interface AffectedPoint extends Point {
  /** Never empty; in the order of `CauseKind`. */
  causes: Cause[];
}

/** A changed script or recipe that no row reaches, with what its path says of it. */
export interface LooseFile {
  path: string;
  kind: "script" | "recipe";
  added: boolean;
  prefix: string | null;
  precision: string | null;
  hardware: string | null;
  engine: string | null;
  agentic: boolean;
  speculation: string;
}

export interface Setting extends Source {
  role: Role;
  kind: "argument" | "environment";
  /** Arguments: small letters and dashes, no leading ones; nested keys joined by dots. Variables: as written. */
  name: string;
  /** Null if it cannot be determined. A bare flag is "true"; a map is "" and has a setting for each key. */
  value: string | null;
  /** Of a value that cannot be determined, the parts that can, with `…` for the rest. */
  partly?: string;
  /** False if it is made only on a branch that could not be decided. */
  certain: boolean;
}

export interface RecipeUse extends Source {
  /** The override that was merged onto the base; null for a plain recipe or the base alone. */
  selector: string | null;
  /** After merging. A value that comes from a shared block has a `path`. */
  readonly value: YamlNode;
}

/** How the role that generates tokens drafts them, at the setting that turns drafting on. */
export interface Speculation extends Source {
  role: ServerRole;
  certain: boolean;
  /** What the engine's word may mean by the policy's `method-names`, such as `mtp`; the likeliest first. */
  methods: string[];
  /** Each of these is null where it is not stated or not known. */
  length: number | null;
  sampling: string | null;
  /** The draft model's name or path on each undecided branch, as far as it is known. */
  draftModels: string[];
}

/** How a point is started for a throughput run, at the concurrencies that share these settings. */
export interface Launch {
  concurrencies: number[];
  settings: Setting[];
  /** The files of this repository that it reads, with its own script or recipe first. */
  files: string[];
  recipe: RecipeUse | null;
  /** Null if no setting turns it on, whatever the row declares. */
  speculation: Speculation | null;
  /** Why settings may be missing. With a gap, the absence of a setting proves nothing. */
  gaps: Gap[];
}

export interface Gap extends Source {
  /** `missing`: a file or selector that must be here is not. `external`: it lives in another repository. */
  kind: "missing" | "external" | "unreadable" | "unresolved";
  message: string;
}

/** The master configs and launch files at one commit. Entries are parsed when they are first asked for. */
export interface Configs {
  commit: string;
  layout: Layout;
  /** Every active key. Parses nothing. */
  keys: string[];
  entry(key: string): Entry | null;
  /** The entries whose text has all the words, such as a model prefix. With none, all are parsed: slow. */
  entriesMentioning(...words: string[]): Entry[];
  pointsOf(entry: Entry): Point[];
  /** The point's own recipe and script, then the helpers of its family. Parses none of them. */
  launchFilesOf(point: Point): Promise<string[]>;
  /** Never empty: one launch for each group of concurrencies with the same settings. */
  launchesOf(point: Point): Promise<Launch[]>;
  /** How its evals are started, if the row has an `eval-srt-recipe`; else empty. */
  evalLaunchesOf(point: Point): Promise<Launch[]>;
  launchesOfLoose(file: LooseFile): Promise<Launch[]>;
  /** What could not be read so far. */
  problems: Finding[];
}

/** What a change does to the benchmarks. */
export interface Submission {
  head: Configs;
  base: Configs;
  /** Entries whose value differs; a side is null where the key is new or gone. */
  changedEntries: { key: string; before: Entry | null; after: Entry | null }[];
  /** Added or affected, at the head. */
  points: AffectedPoint[];
  /** Rows at the base that the head no longer has as they were. */
  removedPoints: Point[];
  looseFiles: LooseFile[];
  /** Changed files that any launch may read: the launcher, the client, shared blocks, and files of no known kind. */
  sharedFiles: string[];
  /** For each changed shared block, and the file of clusters: the settings that it adds, changes or drops. */
  sharedSettings: Map<string, Setting[]>;
  /** Master configs that do not parse, conflict markers, repeated keys. Report these with your findings. */
  problems: Finding[];
}
