import { code } from "../../text/phrases.ts";
import { fitsWildcard } from "../../text/wildcard.ts";
import type { AffectedPoint, Launch, LooseFile, Source, Submission } from "../submission/model.ts";
import { pointLabel } from "../submission/settings.ts";
import type { Condition, Rule } from "./rule-schema.ts";

/** What a condition can ask about. Null where a file's path does not say. */
type Traits = {
  [Name in keyof Condition]-?: (Condition[Name] extends boolean | undefined ? boolean : string) | null;
};

interface Candidate extends Source, Omit<Traits, "speculative"> {
  label: string;
  declaresSpeculation: boolean;
  launches(): Promise<Launch[]>;
}

/** One launch that a rule judges: of a point, or of a changed file that no row reaches. */
export interface Subject extends Source, Traits {
  label: string;
  launch: Launch;
}

export function fits(traits: Partial<Traits>, condition: Condition): boolean {
  return Object.entries(condition).every(([name, wanted]) => {
    const value = traits[name as keyof Traits];
    if (value === undefined || typeof wanted === "boolean") return value === undefined || value === wanted;
    return (
      typeof value === "string" &&
      wanted.some((pattern) => fitsWildcard(pattern.toLowerCase(), value.toLowerCase()))
    );
  });
}

function ofPoint({ head }: Submission, point: AffectedPoint): Candidate {
  const { prefix, precision, framework, engine, hardware, multinode } = point.entry;
  return {
    prefix,
    precision,
    framework,
    engine,
    hardware,
    multinode,
    scenario: point.scenario.name,
    path: point.path,
    line: point.line,
    label: pointLabel(point),
    declaresSpeculation: point.speculation !== "none",
    launches: () => head.launchesOf(point),
  };
}

function ofLooseFile({ head }: Submission, file: LooseFile): Candidate {
  const { path, prefix, precision, engine, hardware } = file;
  return {
    prefix,
    precision,
    engine,
    hardware,
    path,
    framework: engine,
    multinode: null,
    scenario: file.agentic ? "agentic" : null,
    line: 1,
    label: code(path),
    declaresSpeculation: file.speculation !== "none",
    launches: () => head.launchesOfLoose(file),
  };
}

/** Only candidates that fit the condition have their scripts and recipes read. */
export async function subjectsOf(submission: Submission, rule: Rule): Promise<Subject[]> {
  const points = submission.points.filter(
    ({ causes }) => rule["shared-helpers"] || causes.some(({ kind }) => kind !== "helper"),
  );
  const candidates = [
    ...points.map((point) => ofPoint(submission, point)),
    ...submission.looseFiles.map((file) => ofLooseFile(submission, file)),
  ].filter((candidate) => fits(candidate, rule.when));
  const subjects = await Promise.all(
    candidates.map(async (candidate) =>
      (await candidate.launches()).map((launch) => ({
        ...candidate,
        launch,
        speculative: candidate.declaresSpeculation || launch.speculation !== null,
      })),
    ),
  );
  return subjects.flat().filter((subject) => fits(subject, rule.when));
}
