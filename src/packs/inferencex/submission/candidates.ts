import { code } from "../../../engine/pack-api.ts";
import { fileNameOf } from "../paths.ts";
import type {
  Cause,
  CauseKind,
  Configs,
  Launch,
  LooseFile,
  Point,
  Setting,
  Source,
  Submission,
} from "./model.ts";
import { pointLabel } from "./settings.ts";

/** Null where a file's path does not say. */
interface Traits extends Pick<LooseFile, "prefix" | "precision" | "hardware" | "engine" | "agentic"> {
  framework: string | null;
  runner: string | null;
  scenario: string | null;
  multinode: boolean | null;
}

/** A point, or a changed file that no row reaches, before its script or recipe is read. */
export interface Candidate extends Source, Traits {
  label: string;
  /** The row, or the file's name, says that it speculates. */
  declaresSpeculation: boolean;
  point: Point | null;
  /** Without those that only change shared settings. */
  causes: CauseKind[];
  /** The settings that a shared block or its cluster changes under it. */
  sharedChanges: Setting[];
  launches(): Promise<Launch[]>;
  /** Those of a recipe that the row names for its evals alone. */
  evalLaunches(): Promise<Launch[]>;
}

export function candidateOfPoint(configs: Configs, point: Point, causes: Cause[] = []): Candidate {
  const { prefix, precision, hardware, engine, framework, runner, multinode } = point.entry;
  return {
    prefix,
    precision,
    hardware,
    engine,
    framework,
    runner,
    multinode,
    point,
    causes: causes.filter(({ changed }) => !changed).map(({ kind }) => kind),
    sharedChanges: causes.flatMap(({ changed }) => changed ?? []),
    agentic: point.scenario.agentic,
    scenario: point.scenario.name,
    path: point.path,
    line: point.line,
    label: pointLabel(point),
    declaresSpeculation: point.speculation !== "none",
    launches: () => configs.launchesOf(point),
    evalLaunches: () => configs.evalLaunchesOf(point),
  };
}

function candidateOfFile(configs: Configs, file: LooseFile): Candidate {
  const { path, prefix, precision, hardware, engine, agentic } = file;
  return {
    prefix,
    precision,
    hardware,
    engine,
    agentic,
    path,
    framework: engine,
    runner: hardware,
    multinode: null,
    point: null,
    causes: [file.kind],
    sharedChanges: [],
    scenario: agentic ? "agentic" : null,
    line: 1,
    label: `${code(fileNameOf(path))} (used by no row)`,
    declaresSpeculation: file.speculation !== "none",
    launches: () => configs.launchesOfLoose(file),
    evalLaunches: async () => [],
  };
}

const known = new WeakMap<Submission, readonly Candidate[]>();

export function candidatesOf(submission: Submission): readonly Candidate[] {
  const { head, points, looseFiles } = submission;
  const candidates = known.get(submission) ?? [
    ...points.map((point) => candidateOfPoint(head, point, point.causes)),
    ...looseFiles.map((file) => candidateOfFile(head, file)),
  ];
  known.set(submission, candidates);
  return candidates;
}
