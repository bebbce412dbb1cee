import { EvidenceError } from "../../evidence/evidence-error.ts";
import type { ChangedFile } from "../../evidence/facts.ts";
import type { Alteration } from "./alteration.ts";
import type { Scanner } from "./scanner.ts";

export interface Scanned {
  file: ChangedFile;
  alterations: Alteration[];
}

export interface Novelty extends Alteration {
  /** Its own code was there before; what is new is that the scanned file reaches it. */
  reused: boolean;
}

/** A base that cannot be read excuses nothing, but one that cannot be fetched is waited for. */
function scanBase(base: Scanner, path: string): Promise<Alteration[]> {
  return base.scan(path).catch((error: unknown) => {
    if (error instanceof EvidenceError && error.kind === "unreadable") return [];
    throw error;
  });
}

function linesOf(alterations: readonly Alteration[]): Set<string> {
  return new Set(
    alterations.flatMap(({ level, content }) =>
      content.flatMap((line) => [`${level} ${line}`, `judgement ${line}`]),
    ),
  );
}

function isWithin(lines: ReadonlySet<string>): (alteration: Alteration) => boolean {
  return ({ level, content }) => content.every((line) => lines.has(`${level} ${line}`));
}

/**
 * The alterations that the change brings. One that a file already had is not new, however it is indented or guarded,
 * and neither is one that left another file of the change. A copy is.
 */
export async function newAlterations(
  scanned: readonly Scanned[],
  base: Scanner,
  isActive: (path: string) => boolean,
  changed: ReadonlySet<string>,
): Promise<Novelty[]> {
  if (scanned.every(({ alterations }) => alterations.length === 0)) return [];
  const sides = await Promise.all(
    scanned.map(async ({ file: { path, previousPath = path, status }, alterations: after }) => {
      const before = status === "added" || !isActive(previousPath) ? [] : await scanBase(base, previousPath);
      return { path, previousPath, before, after };
    }),
  );
  const departed = sides.flatMap(({ before, after }) => {
    const stays = isWithin(linesOf(after));
    return before.filter((each) => !stays(each));
  });
  const hasMoved = isWithin(linesOf(departed));
  const oldIn = new Map(sides.map(({ path, before }) => [path, isWithin(linesOf(before))]));
  return sides.flatMap(({ path, after }) =>
    after
      .filter((each) => !oldIn.get(path)?.(each) && !hasMoved(each))
      .map((each) => ({
        ...each,
        reused: !changed.has(each.path) || (oldIn.get(each.path)?.(each) ?? false),
      })),
  );
}
