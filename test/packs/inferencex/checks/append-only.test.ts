import { checkTable } from "../../../support/check-table.ts";
import {
  AUGUST,
  agentic,
  changelog,
  entry,
  fixed,
  master,
  recipe,
  row,
  script,
  TODAY,
  todayEntry,
  todayRow,
} from "../fixtures.ts";

const NOTE = { "config-keys": ["lynx"], "append-only": true };
const LONGER = row({ "conc-list": [4, 8, 16] });
const change = (fields = {}, notes: object[] = [NOTE], others = {}) => ({
  [AUGUST.changelog]: changelog(...notes),
  [AUGUST.master]: master({ lynx: entry({ scenarios: fixed([LONGER]), ...fields }), ...others }),
});
const rows = (...all: object[]) => change({ scenarios: fixed(all) });
const scripted = (parts: object) => ({ ...change(), [AUGUST.script]: script(parts) });

checkTable(
  "append-only",
  { policy: AUGUST.policy, base: { [AUGUST.master]: master({ lynx: entry() }), [AUGUST.script]: script() } },
  [
    { name: "a regular entry", head: change({}, [{ "config-keys": ["lynx"] }]), status: "not-applicable" },
    { name: "one more concurrency", head: change(), status: "pass", says: "adds 1 point" },
    {
      name: "a list rewritten as a longer range",
      head: rows({ tp: 8, "conc-start": 4, "conc-end": 32 }),
      status: "pass",
      says: "adds 2 points",
    },
    { name: "a new parallelism", head: rows(row(), row({ tp: 4 })), status: "pass" },
    {
      name: "a concurrency dropped",
      head: rows(row({ "conc-list": [8, 16] })),
      status: "fail",
      says: "1 existing point of `lynx` (concurrency 4)",
    },
    { name: "a row altered", head: rows({ ...LONGER, ep: 8 }), status: "fail" },
    {
      name: "a new image",
      head: change({ image: "vllm/vllm-openai:v2" }),
      status: "fail",
      at: `${AUGUST.master}:2`,
      says: "Changing `image`",
    },
    {
      name: "a new scenario",
      head: change({ scenarios: { ...fixed(), ...agentic() } }),
      status: "fail",
      says: "curve of its own",
    },
    {
      name: "a speculative row beside plain ones",
      head: rows(row(), row({ "spec-decoding": "mtp" })),
      status: "fail",
      says: "curve of its own",
    },
    {
      name: "a new config",
      head: change({}, [NOTE], { other: entry() }),
      status: "fail",
      says: "`other` is a new config",
    },
    {
      name: "a config removed",
      base: { [AUGUST.master]: master({ lynx: entry(), other: entry() }) },
      head: change(),
      status: "fail",
      says: "removes `other`",
    },
    {
      name: "points outside the entry's scenarios",
      head: change({}, [{ ...NOTE, "scenario-type": ["agentic-coding"] }]),
      status: "fail",
      says: "no append-only entry selects",
    },
    { name: "nothing added", head: rows(row()), status: "fail", says: "adds no point" },
    {
      name: "mixed entries",
      head: change({}, [NOTE, { "config-keys": ["lynx"] }]),
      status: "fail",
      says: "cannot share a sweep",
    },
    {
      name: "a flag for every point",
      head: scripted({ flags: "--block-size 32" }),
      status: "fail",
      at: `${AUGUST.script}:3`,
      says: "`block-size` from unset to `32`",
    },
    {
      name: "a flag for the new point alone",
      head: scripted({
        before: 'MORE=; if [ "$CONC" -ge 16 ]; then MORE="--block-size 32"; fi',
        flags: "$MORE",
      }),
      status: "warn",
      says: "settings stay the same",
    },
    {
      name: "a guard that an old point meets",
      head: scripted({
        before: 'MORE=; if [ "$CONC" -ge 8 ]; then MORE="--block-size 32"; fi',
        flags: "$MORE",
      }),
      status: "fail",
      says: "at concurrency 8",
    },
    {
      name: "a value that cannot be determined",
      head: scripted({ flags: "--block-size $(nproc)" }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a shared launcher",
      head: { ...change(), "runners/launch_h200.sh": "true\n" },
      status: "unverified",
      cause: "judgement",
    },
  ],
  "append-only, in August's layout",
);

const override = (conc: number, args = {}) => ({
  [`override_c${conc}`]: { roles: { agg: { args } }, benchmark: { env: { CONC: String(conc) } } },
});
const today = (concurrencies: number[], parts: object) => ({
  [TODAY.master]: master({
    lynx: todayEntry({ scenarios: fixed([todayRow({ "conc-list": concurrencies })]) }),
  }),
  [TODAY.recipe]: recipe(parts),
});
const noted = { [TODAY.changelog]: changelog(NOTE) };

checkTable(
  "append-only",
  { policy: TODAY.policy, base: today([4], { overrides: override(4) }) },
  [
    {
      name: "an override for the new point",
      head: { ...noted, ...today([4, 8], { overrides: { ...override(4), ...override(8, { seed: 1 }) } }) },
      status: "pass",
    },
    {
      name: "a change to the base",
      head: {
        ...noted,
        ...today([4, 8], { args: { seed: 1 }, overrides: { ...override(4), ...override(8) } }),
      },
      status: "fail",
      says: "`seed` from unset to `1`",
    },
  ],
  "append-only, in today's layout",
);
