import type { Colors } from "picocolors/types";
import { oneLine } from "../engine/render/escape.ts";
import { counted, listed, shortCommit } from "../text/phrases.ts";
import type { Difference } from "./differences.ts";
import type { Replay, ReplayedVerdict } from "./replay.ts";

const OUTCOMES = {
  same: "same",
  "other-details": "same verdict, other details",
  "lacks-evidence": "cannot be judged again",
  differs: "differs",
};

export function differenceLine({ check, before, after, summary }: Difference, colors: Colors): string {
  const change = before === after ? `${after}, with other findings` : `${before} -> ${after}`;
  return `  ${colors.bold(check ?? "verdict")}: ${colors.yellow(change)}  ${oneLine(summary)}`.trimEnd();
}

function verdictLines(replayed: ReplayedVerdict, release: string, colors: Colors): string[] {
  const { record, outcome, differences, unanswered } = replayed;
  const { seq, at, head, verdict, engine } = record.entry;
  const by = outcome === "same" || engine === release ? "" : ` (recorded by ${oneLine(engine)})`;
  const said = (outcome === "same" ? colors.green : colors.yellow)(OUTCOMES[outcome] + by);
  const lacking = unanswered.map(({ question, args }) => [question, ...args.slice(-1)].join(" "));
  return [
    `Record ${seq}  ${at.slice(0, 19)}Z  ${oneLine(shortCommit(head))}  ${verdict.padEnd(12)}  ${said}`,
    ...differences.map((difference) => differenceLine(difference, colors)),
    ...(outcome !== "same" && lacking.length > 0
      ? [colors.dim(`  Not in the record, and so left waiting: ${oneLine(listed(lacking))}`)]
      : []),
  ];
}

function range(from: number, to: number): string {
  return from === to ? `record ${from}` : `records ${from} to ${to}`;
}

function coverageLine({ head, coverage }: Replay, colors: Colors): string {
  if (!coverage) return "No --digest was given, so a chain that was rewritten as a whole would not show.";
  const { through, after } = coverage;
  if (through === head.seq) return `The given digest covers the whole chain: ${range(1, through)}.`;
  return colors.yellow(
    `The given digest covers only ${range(1, through)}, and not ${range(through + 1, head.seq)} ` +
      `(${listed([...new Set(after)])}). The digest on the pull request's page covers them all.`,
  );
}

/** Tells a change of release from damage, which would have stopped the replay. */
function releaseLines({ release, verdicts }: Replay): string[] {
  const older = verdicts.filter(({ record }) => record.entry.engine !== release);
  const count = (outcome: ReplayedVerdict["outcome"]): number =>
    older.filter((each) => each.outcome === outcome).length;
  const effects = [
    count("differs") > 0 && `judges ${counted(count("differs"), "verdict")} differently`,
    count("lacks-evidence") > 0 &&
      `asks for evidence that was not recorded for ${counted(count("lacks-evidence"), "verdict")}`,
    count("other-details") > 0 && `reaches ${counted(count("other-details"), "verdict")} with other details`,
  ].filter((effect) => typeof effect === "string");
  if (effects.length === 0) return [];
  const releases = oneLine(listed([...new Set(older.map(({ record }) => record.entry.engine))]));
  return [
    `Release ${releases} made these records, and they are intact. This release, ${release}, ${listed(effects)}.`,
    `To get the results as they were recorded, replay with release ${releases}.`,
  ];
}

export function replayReport(replay: Replay, colors: Colors): string {
  const { head, breaks, verdicts, release } = replay;
  if (breaks.length > 0)
    return [colors.bold(colors.red("The record is not intact.")), ...breaks.map((each) => `  ${each}`)].join(
      "\n",
    );
  const differing = verdicts.filter(({ differences }) => differences.length > 0).length;
  const all = counted(verdicts.length, "verdict");
  const entry = verdicts.at(-1)?.record.entry;
  const subject = entry ? ` of ${oneLine(entry.repository)}#${entry.pr}` : "";
  return [
    `The chain${subject} is intact: ${counted(head.seq, "record")}, ending in ${head.digest}.`,
    coverageLine(replay, colors),
    "",
    ...verdicts.flatMap((verdict) => verdictLines(verdict, release, colors)),
    "",
    colors.bold(
      differing === 0
        ? `${all} replayed with no difference.`
        : `${differing} of ${all} replayed differently.`,
    ),
    ...(replay.otherPolicy ? [] : releaseLines(replay)),
  ].join("\n");
}
