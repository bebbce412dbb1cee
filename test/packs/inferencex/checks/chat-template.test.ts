import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, agentic, fixed, TODAY, todayRow } from "../fixtures.ts";
import { drafts, SPLIT_RECIPE, scripted, served, split } from "../launches.ts";

const flags = `--speculative-config '${drafts()}'`;
const args = { "speculative-config": drafts() };
const client = (options: string, before = "") =>
  scripted({ before, flags, client: `run_benchmark_serving ${options}` });
const benchmarked = (benchmark: object) => split({ benchmark, backend: { vllm_config: { decode: args } } });

checkTable(
  "chat-template",
  { policy: AUGUST.policy },
  [
    { name: "the client's switch", head: client("--use-chat-template"), status: "pass" },
    { name: "a switch that implies it", head: client("--dsv4"), status: "pass" },
    { name: "a chat endpoint", head: client("--endpoint /v1/chat/completions"), status: "pass" },
    {
      name: "a switch in an array",
      head: client('"${MORE[@]}"', "MORE=(--use-chat-template)"),
      status: "pass",
    },
    {
      name: "raw prompts",
      head: client("--backend vllm"),
      status: "fail",
      says: "--use-chat-template",
      at: `${AUGUST.script}:4`,
    },
    { name: "a switch in a comment", head: client("# --use-chat-template"), status: "fail" },
    { name: "a switch that is never passed", head: client("", "MORE=--use-chat-template"), status: "fail" },
    {
      name: "a switch for another row",
      head: client("$MORE", '[ "$TP" = 4 ] && MORE=--use-chat-template'),
      status: "fail",
    },
    {
      name: "the server's flag",
      head: scripted({ flags: `${flags} --chat-template chat.jinja` }),
      status: "fail",
    },
    {
      name: "ATOM with its default draft length",
      head: scripted({ server: "python3 -m atom.entrypoints.openai_server", flags: "--method mtp" }),
      status: "fail",
    },
    {
      name: "an undecided branch",
      head: client("$MORE", "probe && MORE=--use-chat-template"),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "options from a program",
      head: client("--backend vllm $(plan)"),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "only the first of two clients",
      head: client("--use-chat-template\nrun_benchmark_serving"),
      status: "unverified",
      at: `${AUGUST.script}:5`,
    },
    {
      name: "no client to be found",
      head: scripted({ flags, client: "./measure" }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "agentic replay",
      head: scripted({ flags, client: "build_replay_cmd" }, { scenarios: agentic() }, AUGUST.agenticScript),
      status: "pass",
    },
    { name: "sa-bench's default", head: benchmarked({ type: "sa-bench" }), status: "pass" },
    {
      name: "sa-bench with it off",
      head: benchmarked({ type: "sa-bench", use_chat_template: false }),
      status: "fail",
      at: `${SPLIT_RECIPE}:3`,
    },
    {
      name: "a custom command with it",
      head: benchmarked({ type: "custom", command: "python3 benchmark_serving.py --use-chat-template" }),
      status: "pass",
    },
    {
      name: "a custom command without",
      head: benchmarked({ type: "custom", command: "python3 benchmark_serving.py" }),
      status: "fail",
    },
    {
      name: "a recipe in another repository",
      head: { ...benchmarked({}), [SPLIT_RECIPE]: null },
      status: "unverified",
      says: "not in this repository",
    },
    { name: "no speculation", head: scripted({}), status: "not-applicable" },
    { name: "a script that does not parse", head: client('"'), status: "unverified", cause: "unreadable" },
  ],
  "chat-template in August",
);

const replay = { scenarios: agentic([todayRow({ "spec-decoding": "mtp" })]) };

checkTable(
  "chat-template",
  { policy: TODAY.policy },
  [
    {
      name: "on for fixed lengths",
      head: served({ args, client: { USE_CHAT_TEMPLATE: "true" } }),
      status: "pass",
    },
    { name: "not set for fixed lengths, where the launcher sets it", head: served({ args }), status: "pass" },
    {
      name: "off for fixed lengths",
      head: served({ args, client: { USE_CHAT_TEMPLATE: "false" } }),
      status: "fail",
      says: "Remove that setting",
    },
    {
      name: "off for the server, which sends no prompts",
      head: served({ args, env: { USE_CHAT_TEMPLATE: "false" } }),
      status: "pass",
    },
    {
      name: "on for replay",
      head: served({ args, client: { AIPERF_APPLY_CHAT_TEMPLATE: "true" } }, replay),
      status: "pass",
    },
    {
      name: "off for replay",
      head: served({ args, client: { AIPERF_APPLY_CHAT_TEMPLATE: "false" } }, replay),
      status: "fail",
      at: `${TODAY.recipe}:9`,
    },
    {
      name: "not set for replay, which uses the chat endpoint",
      head: served({ args }, replay),
      status: "pass",
    },
    {
      name: "a command of its own that leads to no known client",
      head: served({ args, base: { benchmark: { type: "custom", command: "./measure --all" } } }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "an override switches it off",
      head: served(
        {
          args,
          client: { USE_CHAT_TEMPLATE: "true" },
          overrides: { override_raw: { benchmark: { env: { USE_CHAT_TEMPLATE: "false" } } } },
        },
        { scenarios: fixed([todayRow({ "srt-recipe": "serve.yaml:override_raw" })]) },
      ),
      status: "fail",
    },
    { name: "no speculation", head: served({ args: { seed: 1 } }), status: "not-applicable" },
    {
      name: "a recipe that does not parse",
      head: { ...served({}, replay), [TODAY.recipe]: "base: {\n" },
      status: "unverified",
      cause: "unreadable",
    },
  ],
  "chat-template today",
);
