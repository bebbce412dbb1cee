import * as z from "zod";
import {
  code,
  codeList,
  conclude,
  defineCheck,
  type Finding,
  listed,
  notApplicable,
  oneOrMany,
} from "../../../engine/pack-api.ts";
import { allowingException, exceptionOption } from "../claimed-exception.ts";
import type { Configs, Entry, Submission } from "../submission/model.ts";
import { configsAt, everyConfig, submissionOf } from "../submission/submission.ts";

const options = z.strictObject({
  first: oneOrMany(z.string()).describe("The engines of which one must come before any other"),
  exception: exceptionOption,
});

function sameModelAndHardware(one: Entry, other: Entry): boolean {
  return one.prefix === other.prefix && (one.hardware ?? one.runner) === (other.hardware ?? other.runner);
}

function sameModelHardwareAndEngine(one: Entry, other: Entry | null): boolean {
  return other !== null && sameModelAndHardware(one, other) && one.engine === other.engine;
}

function predecessorIn(configs: Configs, entry: Entry, first: string[]): Entry | undefined {
  return configs
    .entriesMentioning(entry.prefix, entry.hardware ?? entry.runner)
    .find((other) => first.includes(other.engine) && sameModelAndHardware(entry, other));
}

/** For an entry that has no predecessor on the target branch. */
function report(entry: Entry, { head, changedEntries }: Submission, first: string[]): Finding {
  const engines = codeList(first, { joiner: "or" });
  const target = `${code(entry.prefix)} on ${entry.hardware?.toUpperCase() ?? code(entry.runner)}`;
  const found = `${code(entry.key)} adds ${code(entry.framework)} for ${target}, and the target branch has no active ${engines} entry for that model and hardware.`;
  const finding = { path: entry.path, line: entry.line, fix: `Merge a ${engines} entry for it first.` };
  const changed = new Set(changedEntries.map(({ key }) => key));
  const alongside = predecessorIn(head, entry, first);
  const replaced = changedEntries.find(
    ({ before, after }) => after === null && sameModelHardwareAndEngine(entry, before),
  );
  if (alongside && changed.has(alongside.key)) {
    return {
      ...finding,
      level: "judgement",
      message: `${found} This pull request adds ${code(alongside.key)} along with it.`,
      fix: "Decide whether the two may merge together.",
    };
  }
  if (replaced)
    return { ...finding, level: "warn", message: `${found} It takes the place of ${code(replaced.key)}.` };
  if (entry.hardware === null) {
    return {
      ...finding,
      level: "judgement",
      message: `${found} The runner names no known hardware.`,
      fix: "Confirm that the hardware is new, or has such an entry under another runner.",
    };
  }
  return { ...finding, level: "fail", message: found };
}

export const engineOrder = defineCheck({
  meta: { id: "engine-order", title: "Engine order" },
  options,
  dryRun: everyConfig,
  async run(context, { first, exception }) {
    const submission = await submissionOf(context);
    const added = submission.changedEntries.flatMap(({ before, after }) =>
      after && !first.includes(after.engine) && !sameModelHardwareAndEngine(after, before) ? [after] : [],
    );
    if (added.length === 0)
      return {
        ...notApplicable("The change adds no entry for another engine."),
        findings: submission.problems,
      };
    const tip = await configsAt(context, context.rules.commit);
    const pairs = added.map((entry) => ({ entry, predecessor: predecessorIn(tip, entry, first) }));
    const early = pairs
      .filter(({ predecessor }) => !predecessor)
      .map(({ entry }) => report(entry, submission, first));
    // The predecessor may be in a master config that could not be read.
    const findings =
      early.length > 0 && tip.problems.length > 0
        ? tip.problems
        : allowingException(context, exception, early);
    const orders = pairs.map(
      ({ entry, predecessor }) => `${code(entry.key)} follows ${code(predecessor?.key ?? "")}`,
    );
    return conclude([...findings, ...submission.problems], `${listed(orders, { most: 2 })}.`);
  },
});
