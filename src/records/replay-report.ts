import type { Colors } from "picocolors/types";
import { oneLine } from "../engine/render/escape.ts";
import { counted, listed, shortCommit } from "../text/phrases.ts";
import type { Difference } from "./differences.ts";
import type { Replay, ReplayedVerdict } from "./replay.ts";

export function differenceLine({ check, before, after, summary }: Difference, colors: Colors): string {
  const change = before === after ? `${after}, with other findings` : `${before} -> ${after}`;
  return `  ${colors.bold(check ?? "verdict")}: ${colors.yellow(change)}  ${oneLine(summary)}`.trimEnd();
}

function verdictLines({ record, differences, unanswered }: ReplayedVerdict, colors: Colors): string[] {
  const { seq, at, head, verdict, engine } = record.entry;
  const outcome =
    differences.length === 0 ? colors.green("same") : colors.yellow(`differs (recorded by ${engine})`);
  const lacking = unanswered.map(({ question, args }) => [question, ...args.slice(-1)].join(" "));
  return [
    `Record ${seq}  ${at.slice(0, 19)}Z  ${oneLine(shortCommit(head))}  ${verdict.padEnd(12)}  ${outcome}`,
    ...differences.map((difference) => differenceLine(difference, colors)),
    ...(differences.length > 0 && lacking.length > 0
      ? [colors.dim(`  Not in the record, and so left waiting: ${oneLine(listed(lacking))}`)]
      : []),
  ];
}

export function replayReport({ head, breaks, verdicts }: Replay, colors: Colors): string {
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
    "",
    ...verdicts.flatMap((verdict) => verdictLines(verdict, colors)),
    "",
    colors.bold(
      differing === 0
        ? `${all} replayed with no difference.`
        : `${differing} of ${all} replayed differently.`,
    ),
  ].join("\n");
}
