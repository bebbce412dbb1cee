import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, entry, master, TODAY } from "../fixtures.ts";

const trt = entry({ framework: "dynamo-trt", runner: "cluster:b200-east" });
const vllm = entry({ runner: "b200" });

for (const layout of [AUGUST, TODAY]) {
  const configs = (entries = {}) => ({ [layout.master]: master({ other: entry(), ...entries }) });
  const after = (sibling: object) => ({ base: configs({ sibling }), head: configs({ sibling, trt }) });

  checkTable(
    "engine-order",
    { policy: layout.policy, base: configs() },
    [
      {
        name: "no predecessor on that hardware",
        head: configs({ trt }),
        status: "fail",
        at: `${layout.master}:18`,
        says: "`lynx` on B200",
      },
      {
        name: "a predecessor under another runner and precision",
        ...after({ ...vllm, precision: "fp4" }),
        status: "pass",
        says: "`trt` follows `sibling`",
      },
      {
        name: "a predecessor under a wrapper",
        ...after({ ...vllm, framework: "dynamo-sglang" }),
        status: "pass",
      },
      { name: "GB200 is not B200", ...after({ ...vllm, runner: "gb200" }), status: "fail" },
      {
        name: "a prefix that only starts alike",
        ...after({ ...vllm, "model-prefix": "lynx.1" }),
        status: "fail",
      },
      { name: "only the same engine came before", ...after(trt), status: "fail" },
      {
        name: "a predecessor archived since the branch began",
        ...after(vllm),
        rules: configs(),
        status: "fail",
      },
      {
        name: "a predecessor merged since the branch began",
        head: configs({ trt }),
        rules: configs({ vllm }),
        status: "pass",
      },
      {
        name: "a predecessor in the same pull request",
        head: configs({ trt, vllm }),
        status: "unverified",
        cause: "judgement",
      },
      {
        name: "an entry that turns into another engine",
        head: configs({ other: entry({ framework: "atom" }), trt }),
        status: "fail",
      },
      {
        name: "an existing entry retuned",
        base: configs({ trt }),
        head: configs({ trt: { ...trt, image: "a/b:2" } }),
        status: "not-applicable",
      },
      {
        name: "an existing entry renamed",
        base: configs({ trt }),
        head: configs({ renamed: trt }),
        status: "warn",
        says: "the place of `trt`",
      },
      {
        name: "unknown hardware",
        head: configs({ trt: { ...trt, runner: "lab" } }),
        status: "unverified",
        cause: "judgement",
      },
      {
        name: "a first entry under a wrapper",
        head: configs({ first: { ...vllm, framework: "dynamo-vllm" } }),
        status: "not-applicable",
      },
      {
        name: "a target branch that does not parse",
        head: configs({ trt }),
        rules: { [layout.master]: "<<<<<<< x\n" },
        status: "unverified",
        cause: "unreadable",
      },
    ],
    `engine-order, with ${layout.policy}`,
  );
}
