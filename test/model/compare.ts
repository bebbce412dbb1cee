// Gives one history to the model and to the product, and makes a history on which they differ as small as it can be.
import * as z from "zod";
import type { LoadedPolicy } from "../../src/core/check.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { conclude, defineCheck, definePack, type Level, notApplicable } from "../../src/engine/pack-api.ts";
import { GitHubClient } from "../../src/github/client.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import { withBuiltInPacks } from "../../src/packs/built-in.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { directEvidence } from "./direct-evidence.ts";
import { randomHistory } from "./generate.ts";
import { describeEvent, type History, inWords } from "./history.ts";
import { Model } from "./model.ts";
import { Player } from "./player.ts";
import { Random } from "./random.ts";
import { policyText } from "./repository.ts";
import { State } from "./state.ts";

/** Whether a rule decided takes another run of the model, so the count stops here. */
const ENOUGH_DECIDED = 200;
const START = Date.parse("2026-08-10T09:00:00Z");

/** How the product reads a history: from the stand-in's objects, or with its own reader through the stand-in's API. */
export type Reader = "direct" | "api";

/** Answers what the pull request's `probe.txt` says, so that a history can hold any result of a check. */
const probe = defineCheck({
  meta: { id: "probe", title: "Probe" },
  options: z.strictObject({}),
  async run({ evidence, pull }) {
    const answer = (await evidence.file(pull.head, "probe.txt"))?.text.trim().split(" ")[1];
    if (!answer) return notApplicable("There is no probe.");
    if (answer === "error") throw new Error("The probe broke.");
    return conclude(answer === "pass" ? [] : [{ level: answer as Level, message: "As asked." }], "As asked.");
  },
});

const packs = withBuiltInPacks([definePack({ name: "probe", checks: [probe] })]);
const policies = new Map<string, Promise<LoadedPolicy>>();

/** An evaluation through the product's reader, with nothing kept or cached from an earlier one. */
function evaluateThroughApi(github: StandIn, { repository, number }: Pull) {
  const token = github.issueToken("ghs", { kind: "installation", login: github.botLogin });
  const client = new GitHubClient({ appId: github.app.id, token: async () => token }, github);
  const { evidence } = gitHubPull(
    client,
    { repository: repository.name, number },
    { now: github.stamp({ act: false }) },
  );
  return evaluate(evidence, { packs });
}

async function productOn(history: History, reader: Reader) {
  const github = new StandIn({ now: () => START });
  github.events = [];
  if (reader === "api") return evaluateThroughApi(github, (await Player.play(github, history)).pull);
  // Only the product's reader can tell when GitHub shows a review with the wrong commit.
  const events = history.events.map((event) =>
    "movesReviews" in event ? { ...event, movesReviews: false } : event,
  );
  const { pull } = await Player.play(github, { ...history, events });
  const text = policyText(history.setup);
  if (!policies.has(text)) policies.set(text, loadPolicy(text, packs));
  return evaluate(directEvidence(pull), { packs, policy: await policies.get(text) });
}

/** The model's verdict, the rules that it met, and those without which it would have been another. */
function modelOn(history: History, isWanted = (_rule: string) => true) {
  const state = new State(history);
  const met = new Map<string, boolean>();
  const verdict = new Model(state, (rule, applies) => {
    met.set(rule, !!applies || !!met.get(rule));
    return !!applies;
  }).verdict();
  const decides = (ignored: string) =>
    new Model(state, (rule, applies) => !!applies && rule !== ignored).verdict() !== verdict;
  return {
    verdict,
    rules: [...met].map(([rule, applied]) => ({
      rule,
      applied,
      decided: applied && isWanted(rule) && decides(rule),
    })),
  };
}

async function differenceOn(history: History, reader: Reader) {
  const expected = new Model(new State(history)).verdict();
  const { verdict } = await productOn(history, reader);
  return verdict === expected ? undefined : `The product says ${verdict}, and the model ${expected}`;
}

const without = <Fields extends object>(fields: Fields, key: string) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => name !== key)) as Fields;

/** Each history that is one step simpler. */
function* simpler(history: History): Generator<History> {
  const { setup, opening, events } = history;
  for (const index of events.keys()) yield { ...history, events: events.toSpliced(index, 1) };
  for (const index of events.keys()) yield { ...history, events: events.toSpliced(index, 2) };
  for (const key of Object.keys(setup)) yield { ...history, setup: without(setup, key) };
  for (const key of Object.keys(opening)) yield { ...history, opening: without(opening, key) };
  for (const [index, event] of events.entries()) {
    const variants: object[] = ["oldPage", "erases", "byPush", "movesReviews", "going"]
      .filter((key) => key in event)
      .map((key) => without(event, key));
    if ("kind" in event && event.kind !== "comment") variants.push({ ...event, kind: "comment" });
    if ("edits" in event)
      variants.push(
        ...Object.keys(event.edits).map((key) => ({ ...event, edits: without(event.edits, key) })),
      );
    if ("text" in event && event.text.is === "checklist") {
      const { text } = event;
      const texts = [
        ...["wording", "noOpener"].filter((key) => key in text).map((key) => without(text, key)),
        ...Object.keys(text.marks).map((key) => ({ ...text, marks: without(text.marks, key) })),
      ];
      variants.push(...texts.map((each) => ({ ...event, text: each })));
    }
    for (const variant of variants) yield { ...history, events: events.with(index, variant as typeof event) };
  }
  if (history.owners !== "one owner") yield { ...history, owners: "one owner" };
}

async function shrink(history: History, reader: Reader, difference: string): Promise<History> {
  for (const candidate of simpler(history))
    if ((await differenceOn(candidate, reader)) === difference) return shrink(candidate, reader, difference);
  return history;
}

/** The smallest history that differs as this seed's does, with what each side made of it. */
export async function explain(seed: number, reader: Reader) {
  const full = randomHistory(new Random(seed));
  const difference = await differenceOn(full, reader);
  const history = difference ? await shrink(full, reader, difference) : full;
  const { verdict, summary, checks } = await productOn(history, reader);
  const model = modelOn(history);
  const { events, ...start } = history;
  return [
    `Seed ${seed} (${reader}): ${difference ?? `Both say ${verdict}`}.`,
    `  ${inWords(start)}`,
    ...events.map((event, index) => `  ${index + 1}. ${describeEvent(event)}`),
    `  Model: ${model.rules
      .filter(({ decided }) => decided)
      .map(({ rule }) => rule)
      .join("; ")}`,
    `  Product: ${summary}`,
    ...checks
      .filter(({ blocks, awaited }) => blocks || awaited)
      .map(({ id, findings }) => `    ${id}: ${findings[0]?.message}`),
  ].join("\n");
}

/** Compares histories, and keeps count of what they reached. */
export class Comparison {
  readonly verdicts: Record<string, number> = {};
  readonly rules: Record<string, { applied: number; decided: number }> = {};

  async agrees(seed: number, reader: Reader) {
    const history = randomHistory(new Random(seed));
    const { verdict, rules } = modelOn(history, (rule) => (this.rules[rule]?.decided ?? 0) < ENOUGH_DECIDED);
    this.verdicts[verdict] = (this.verdicts[verdict] ?? 0) + 1;
    for (const { rule, applied, decided } of rules) {
      this.rules[rule] ??= { applied: 0, decided: 0 };
      this.rules[rule].applied += Number(applied);
      this.rules[rule].decided += Number(decided);
    }
    return (await productOn(history, reader)).verdict === verdict;
  }
}
