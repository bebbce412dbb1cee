import { HOUR, MINUTE } from "../../src/worker/durations.ts";
import { isGreen, LargeInstallation } from "../worker/large-installation.ts";
import type { Figures } from "./measure.ts";

const QUOTA = 5000;
const REPOSITORIES = 300;
const PULLS = { open: 2000, signed: 600 };
const IN_THE_LARGEST = { open: 150, signed: 100 };

const minutes = (ms: number) => `${(ms / MINUTE).toFixed(1)} minutes`;
const ofQuota = (spent: number) => `${spent} (${((100 * spent) / QUOTA).toFixed(1)}%)`;

/** One part of a total that is shared out evenly among the other repositories. */
function part(total: number, index: number) {
  const upTo = (count: number) => Math.floor((total * count) / (REPOSITORIES - 1));
  return upTo(index + 1) - upTo(index);
}

/** Every evaluation is a real one, and all times are on the virtual clock. */
export async function benchInstallation(): Promise<Figures> {
  const site = new LargeInstallation(QUOTA);
  const largest = await site.addRepository(IN_THE_LARGEST.open, IN_THE_LARGEST.signed);
  const approved = [];
  for (let index = 0; index < REPOSITORIES - 1; index++) {
    const open = part(PULLS.open - IN_THE_LARGEST.open, index);
    approved.push(
      ...(await site.addRepository(open, part(PULLS.signed - IN_THE_LARGEST.signed, index))).signed,
    );
  }
  const installed = await site.install();
  const green = [...largest.signed, ...approved].filter(isGreen).length;

  // Six hours after the last evaluation every approval is due, so routine rechecks take all that they may.
  await site.pass(HOUR);
  const hours = [await site.costOf(HOUR), await site.costOf(HOUR), await site.costOf(HOUR)];
  const most = (what: keyof (typeof hours)[number]) => Math.max(...hours.map((hour) => hour[what]));

  await site.passCron();
  const lost = approved.at(-1);
  site.dismissUnannounced(lost);
  const lostAt = site.worker.now();
  // The other repository's withdrawals are in the queue when cron finds it.
  await site.pass(9 * MINUTE);
  await site.replaceOwner(largest.repository);
  const changedAt = site.worker.now();
  await site.timeUntil(() => !isGreen(lost));
  const madeUp = site.worker.now() - lostAt;
  await site.timeUntil(() => !largest.signed.some(isGreen));
  const takenBack = site.worker.now() - changedAt;

  const stored = [
    ...site.worker.objects.get(String(site.github.installationId)).storage.list({ prefix: "pull:" }),
  ];
  return {
    "From installing to a check on all 2,000": `${(installed / HOUR).toFixed(1)} hours, with ${green} approved`,
    "Idle, GraphQL points in the busiest of 3 hours": ofQuota(most("points")),
    "Idle, REST calls likewise": ofQuota(most("calls")),
    "Idle, routine rechecks in each hour": hours.map(({ evaluations }) => evaluations).join(", "),
    "100 approvals taken back after a change of CODEOWNERS": minutes(takenBack),
    "A dismissal that was lost just after cron, made up meanwhile": minutes(madeUp),
    "Bytes in the index for each pull request": Math.round(JSON.stringify(stored).length / stored.length),
    "Failures logged": site.worker.logs.filter(({ error }) => error).length,
  };
}
