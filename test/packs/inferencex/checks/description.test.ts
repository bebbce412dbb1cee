import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, changelog, entry, master, recipe, script, TODAY, todayEntry } from "../fixtures.ts";

const BUMP = { image: "vllm/vllm-openai:v2.0.0@sha256:abc123" };
const note = (text: string) => changelog({ "config-keys": ["lynx"], description: [text] });
const head = {
  [AUGUST.master]: master({ lynx: entry(BUMP) }),
  [AUGUST.script]: script({ before: "export USE_FAST_PATH=1", flags: "--block-size 32 --eager" }),
};
const saying = (body: string) => ({ pull: { body } });

checkTable(
  "description",
  {
    policy: AUGUST.policy,
    base: { [AUGUST.master]: master({ lynx: entry() }), [AUGUST.script]: script() },
    head,
  },
  [
    { name: "nothing definite", ...saying("Make it faster."), status: "not-applicable" },
    {
      name: "true statements",
      ...saying(
        "Use `vllm/vllm-openai:v2.0.0` at concurrency [4, 8].\nAdd --eager, --block-size=32 and USE_FAST_PATH=1.",
      ),
      status: "pass",
      says: "5 statements",
    },
    {
      name: "a stale image in the title",
      pull: { title: "Bump to vllm/vllm-openai:v1.9.0" },
      status: "warn",
      at: `${AUGUST.master}:2`,
      says: "The title says `vllm/vllm-openai:v1.9.0`",
    },
    {
      name: "the old image, as the old one",
      ...saying(
        "From vllm/vllm-openai:v1.0.0 to vllm/vllm-openai:v2.0.0\nvllm/vllm-openai:v1.0.0 -> vllm/vllm-openai:v2.0.0",
      ),
      status: "pass",
    },
    {
      name: "a concurrency that no row has",
      ...saying("Concurrency 4, 8 and 16"),
      status: "warn",
      says: "no row has concurrency 16",
    },
    {
      name: "another value of a flag",
      ...saying("Set --block-size 64"),
      status: "warn",
      at: `${AUGUST.script}:3`,
      says: "its value is `32`",
    },
    { name: "another value of a variable", ...saying("USE_FAST_PATH=0"), status: "warn" },
    {
      name: "a flag that is nowhere",
      ...saying("Add --compile"),
      status: "warn",
      says: "no script or recipe",
    },
    {
      name: "the past, code blocks and comments",
      ...saying("Drop --block-size 64.\n```\nrun --block-size 64\n```\n<!-- --block-size 64 -->"),
      status: "not-applicable",
    },
    {
      name: "a false changelog entry",
      head: { ...head, [AUGUST.changelog]: note("Set --block-size 64") },
      status: "warn",
      at: `${AUGUST.changelog}:4`,
    },
  ],
  "description, in August's layout",
);

const today = (text: string) => ({
  [TODAY.recipe]: recipe({ args: { "block-size": 32 } }),
  [TODAY.changelog]: note(text),
});

checkTable(
  "description",
  {
    policy: TODAY.policy,
    base: { [TODAY.master]: master({ lynx: todayEntry() }), [TODAY.recipe]: recipe() },
  },
  [
    { name: "a true changelog entry", head: today("Set --block-size 32"), status: "pass" },
    {
      name: "a false changelog entry",
      head: today("Set --block-size 64"),
      status: "fail",
      at: `${TODAY.changelog}:4`,
    },
    { name: "a flag that may be set elsewhere", head: today("Add --compile"), status: "warn" },
    { name: "a false description", head: today("Tune it"), ...saying("Set --block-size 64"), status: "warn" },
  ],
  "description, in today's layout",
);
