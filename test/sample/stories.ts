import type { Pull } from "../stand-in/world/pull.ts";
import { EARLIER_ITEMS } from "./checklist.ts";
import { type Benchmark, ENGINE_PATCH, PEOPLE, waiver } from "./files.ts";
import type { Sample } from "./sample.ts";

/** Something that people do, and the verdict that it must get. */
export interface Step<Context = Sample> {
  name: string;
  act(sample: Context, pull: Pull): unknown;
  verdict: "APPROVED" | "REJECTED";
  /** The checks that block. */
  blocking?: string[];
}

export interface Story {
  daysAgo: number;
  proposal: Parameters<Sample["propose"]>[0];
  steps: Step[];
  /** A maintainer merges it at the end, whatever the verdict. */
  merged?: boolean;
}

function sweepAndSign(sample: Sample, pull: Pull) {
  sample.sweep(pull);
  sample.sign(pull);
}

const WAIVED: Benchmark = { prefix: "heron", hardware: "b300", setUp: ENGINE_PATCH };

/** Oldest first. */
export const STORIES: Story[] = [
  {
    daysAgo: 6,
    proposal: { prefix: "lynx", hardware: "h200" },
    steps: [{ name: "A sound sign-off", act: sweepAndSign, verdict: "APPROVED" }],
    merged: true,
  },
  { daysAgo: 5, proposal: { prefix: "heron", hardware: "h100" }, steps: [] },
  {
    daysAgo: 5,
    proposal: { prefix: "lynx", hardware: "b200" },
    steps: [
      {
        name: "A stale copy of the template",
        act(sample, pull) {
          sample.sweep(pull);
          sample.sign(pull, { signer: PEOPLE.secondOwner, items: EARLIER_ITEMS });
        },
        verdict: "REJECTED",
        blocking: ["template"],
      },
    ],
  },
  {
    daysAgo: 4,
    proposal: { prefix: "heron", hardware: "h200" },
    steps: [
      {
        name: "A green run whose benchmark jobs were skipped",
        act(sample, pull) {
          sample.sweep(pull, { skipped: true });
          sample.sign(pull);
        },
        verdict: "REJECTED",
        blocking: ["runs", "evals"],
      },
    ],
  },
  {
    daysAgo: 3,
    proposal: { prefix: "otter", hardware: "h200" },
    steps: [
      { name: "A deprecated scenario", act: sweepAndSign, verdict: "REJECTED", blocking: ["deprecations"] },
    ],
    merged: true,
  },
  {
    daysAgo: 2,
    proposal: { prefix: "heron", hardware: "b200", setUp: ENGINE_PATCH },
    steps: [
      {
        name: "An engine patch without a waiver",
        act: sweepAndSign,
        verdict: "REJECTED",
        blocking: ["patches"],
      },
    ],
  },
  {
    daysAgo: 1,
    proposal: { ...WAIVED, also: (pr) => ({ [`docs/waiver/${pr}.md`]: waiver(pr, WAIVED) }) },
    steps: [
      {
        name: "An engine patch with its waiver",
        act(sample, pull) {
          sample.sweep(pull);
          const link = `${sample.repository.url}/blob/${pull.head}/docs/waiver/${pull.number}.md`;
          sample.sign(pull, { signer: PEOPLE.secondOwner, notes: [`Waiver: ${link}`] });
        },
        verdict: "APPROVED",
      },
    ],
    merged: true,
  },
  {
    daysAgo: 0,
    proposal: { prefix: "lynx", precision: "fp4", hardware: "b300" },
    steps: [
      {
        name: "An eval score under the threshold",
        act(sample, pull) {
          sample.sweep(pull, { score: 0.87 });
          sample.sign(pull);
        },
        verdict: "REJECTED",
        blocking: ["evals"],
      },
      {
        name: "A maintainer's override",
        act: (_, pull) =>
          pull.comment(PEOPLE.maintainer, "/signoff override evals FP4 gets its own threshold next week."),
        verdict: "APPROVED",
      },
    ],
  },
];
