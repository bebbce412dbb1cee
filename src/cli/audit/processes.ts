// Shares work among cores. Each helper process runs the same command, and does the parts that it is sent.
import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";

const HELPER = "SIGNOFF_AUDIT_HELPER";
/** Neighbouring merges share parsed files, so they go to one process. */
const PART_SIZE = 8;
/** A process takes as long to warm up as about this many merges take to judge. */
const ITEMS_FOR_A_PROCESS = 40;
const MAX_PROCESSES = 4;

type Work<Item, Result> = (part: Item[]) => Promise<Result[]>;

function serve<Item, Result>(work: Work<Item, Result>): Promise<never> {
  process.on("message", async (part: Item[]) => process.send?.(await work(part)));
  process.on("disconnect", () => process.exit());
  process.send?.([]);
  return new Promise(() => {});
}

/** Null once the helper has ended. */
function replyOf<Result>(helper: ChildProcess): Promise<Result[] | null> {
  return new Promise((resolve) => {
    const settle = (reply: Result[] | null): void => {
      helper.removeAllListeners();
      resolve(reply);
    };
    helper
      .once("message", settle)
      .once("exit", () => settle(null))
      .once("error", () => settle(null));
  });
}

/** The results in the order of the items. What a helper fails on is done here, so that its error shows. */
export async function shareOut<Item, Result>(
  items: Item[],
  each: (item: Item) => Promise<Result>,
  onProgress: (done: number, total: number) => void,
): Promise<Result[]> {
  const here: Work<Item, Result> = (part) => Promise.all(part.map(each));
  if (process.env[HELPER] && process.send) return serve(here);

  const results: Result[][] = [];
  let [taken, done] = [0, 0];
  async function drain(work: Work<Item, Result>): Promise<void> {
    while (taken * PART_SIZE < items.length) {
      const index = taken++;
      const part = items.slice(index * PART_SIZE, taken * PART_SIZE);
      results[index] = await work(part);
      done += part.length;
      onProgress(done, items.length);
    }
  }
  async function drainIn(helper: ChildProcess): Promise<void> {
    if (!(await replyOf(helper))) return;
    await drain(async (part) => {
      if (!helper.connected) return here(part);
      const reply = replyOf<Result>(helper);
      helper.send(part);
      return (await reply) ?? here(part);
    });
  }

  const count = Math.min(
    availableParallelism(),
    MAX_PROCESSES,
    Math.floor(items.length / ITEMS_FOR_A_PROCESS),
  );
  const [program = "", ...args] = process.argv.slice(1);
  const helpers = Array.from({ length: Math.max(count - 1, 0) }, () =>
    fork(program, args, {
      env: { ...process.env, [HELPER]: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    }),
  );
  try {
    await Promise.all([drain(here), ...helpers.map(drainIn)]);
    return results.flat();
  } finally {
    for (const helper of helpers) helper.kill();
  }
}
