import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  notApplicable,
  oneOrMany,
  pattern,
} from "../../../engine/pack-api.ts";
import { PROGRAM } from "../submission/launch/trace-settings.ts";
import type { Launch, Setting, Source } from "../submission/model.ts";
import {
  isOn,
  settingsHiding,
  settingsMatching,
  settingsNamed,
  unknownPart,
} from "../submission/settings.ts";
import {
  changedSubjects,
  gapRemark,
  judgeLaunches,
  mayBeSpeculative,
  type Remark,
  type Subject,
  unreadableRemarks,
} from "../submission/subjects.ts";

const options = z.strictObject({
  switches: oneOrMany(z.string()).describe("Client settings that apply the template when they are on"),
  "chat-values": z
    .record(z.string(), pattern)
    .default({})
    .describe("Client settings, and the values that mean a chat endpoint or a client that always applies it"),
  "on-by-default": z
    .record(z.string(), pattern)
    .default({})
    .describe("The same for clients that apply it unless a switch is off"),
  advice: z.string().describe("How to turn the template on, as an imperative sentence"),
});
type Options = z.infer<typeof options>;

const CONFIRM = "Confirm that the benchmark client applies the chat template.";

function doubt(message: string, { path, line }: Source): Remark[] {
  return [{ level: "judgement", message, fix: CONFIRM, path, line }];
}

function applyingIn(launch: Pick<Launch, "settings">, settings: Options): Setting[] {
  return [
    ...settingsNamed(launch, settings.switches, ["client"]).filter(isOn),
    ...settingsMatching(launch, settings["chat-values"], ["client"]),
  ];
}

/** Each client's settings follow its `program`; those before the first are the recipe's, and serve all. */
function rawClient(launch: Launch, settings: Options): Setting | undefined {
  const runs: Setting[][] = [[]];
  for (const setting of launch.settings.filter(({ role }) => role === "client")) {
    if (setting.name === PROGRAM) runs.push([]);
    runs.at(-1)?.push(setting);
  }
  const [shared = [], ...own] = runs;
  return own.find((run) => applyingIn({ settings: [...shared, ...run] }, settings).length === 0)?.[0];
}

function judge(subject: Subject, settings: Options): Remark[] {
  const { launch, agentic } = subject;
  if (!mayBeSpeculative(subject)) return unreadableRemarks(subject);
  const switches = settingsNamed(launch, settings.switches, ["client"]);
  const applying = applyingIn(launch, settings);
  if (applying.some(({ certain }) => certain)) {
    const raw = rawClient(launch, settings);
    return raw
      ? doubt("one of its clients applies the chat template, but this one sends raw prompts.", raw)
      : [];
  }
  const unsure = applying[0] ?? switches.find(({ value }) => value === null);
  if (unsure)
    return doubt(`whether ${code(unsure.name)} reaches the client cannot be told from the script.`, unsure);

  const [off] = switches;
  const [program] = settingsNamed(launch, PROGRAM, ["client"]);
  const replays = agentic && !program;
  if (!off && (replays || settingsMatching(launch, settings["on-by-default"], ["client"]).length > 0)) {
    return unreadableRemarks(subject);
  }
  const [hiding] = settingsHiding(launch, settings.switches, ["client"]);
  if (hiding)
    return doubt(`${unknownPart(hiding)} cannot be told, and may turn the chat template on.`, hiding);
  const [command] = settingsNamed(launch, "command", ["client"]);
  if (command && !off && !program)
    return doubt("it speculates, and following its own command led to no benchmark client.", command);
  const client = off ?? program ?? launch.settings.find(({ role }) => role === "client") ?? launch.recipe;
  if (!client || !launch.speculation) {
    if (launch.gaps.length > 0 || !launch.speculation)
      return launch.gaps.map((gap) => gapRemark(gap, CONFIRM));
    return doubt("it speculates, and no benchmark client could be found.", launch.speculation);
  }
  if (!launch.speculation.certain)
    return doubt("it may speculate, and its client sends raw prompts.", client);
  const { path, line } = launch.speculation;
  const found = off ? `${code(off.name)} is ${code(off.value ?? "")}` : "nothing turns the chat template on";
  return [
    {
      level: "fail",
      message: `it uses speculative decoding, but ${found}, so the client sends raw prompts.`,
      fix: settings.advice,
      path: client.path,
      line: client.line,
      related: [{ path, line }],
    },
  ];
}

export const chatTemplate = defineCheck({
  meta: { id: "chat-template", title: "Chat template" },
  options,
  async run(context, settings) {
    const findings = await judgeLaunches(context, (subject) => judge(subject, settings));
    const labels = new Set(
      (await changedSubjects(context)).filter(mayBeSpeculative).map(({ label }) => label),
    );
    if (labels.size + findings.length === 0)
      return notApplicable("No changed config uses speculative decoding.");
    return conclude(
      findings,
      `The chat template is applied in ${counted(labels.size, "speculative config")}.`,
    );
  },
});
