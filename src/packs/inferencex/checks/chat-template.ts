import * as z from "zod";
import { code, conclude, defineCheck, notApplicable, oneOrMany, pattern } from "../../../engine/pack-api.ts";
import { CLIENT_COMMAND } from "../submission/launch/recipe-settings.ts";
import { speculationSettings } from "../submission/launch/speculation.ts";
import { PROGRAM } from "../submission/launch/trace-settings.ts";
import { mentionsInSharedCode } from "../submission/mentions.ts";
import type { Launch, Setting, Source } from "../submission/model.ts";
import {
  isNamed,
  isOn,
  settingsHiding,
  settingsMatching,
  settingsNamed,
  unknownPart,
} from "../submission/settings.ts";
import {
  changedSubjects,
  coverage,
  gapRemark,
  judgeLaunches,
  mayBeSpeculative,
  type Remark,
  type Subject,
  unreadableRemarks,
} from "../submission/subjects.ts";
import { everyConfig, submissionOf } from "../submission/submission.ts";

const options = z.strictObject({
  switches: oneOrMany(z.string()).describe("Client settings that apply the template when they are on"),
  "agentic-switches": oneOrMany(z.string())
    .optional()
    .describe("Those that count in agentic points, if not all do"),
  "chat-values": z
    .record(z.string(), pattern)
    .default({})
    .describe("Client settings, and the values that mean a chat endpoint or a client that always applies it"),
  "on-by-default": z
    .record(z.string(), pattern)
    .default({})
    .describe("The same for clients that apply it unless a switch is off"),
  clients: pattern.optional().describe("A recipe's client commands that are known to obey the switches"),
  advice: z.string().describe("How to turn the template on, as an imperative sentence"),
});
type Options = z.infer<typeof options>;

const OWN_COMMAND = "it speculates, and following its own command led to no benchmark client.";
const CONFIRM = "Confirm that the benchmark client applies the chat template.";

function doubt(message: string, { path, line }: Source): Remark[] {
  return [{ level: "judgement", message, fix: CONFIRM, path, line }];
}

/** Here and below, a launch has only its client's settings. */
function applyingIn(launch: Pick<Launch, "settings">, settings: Options): Setting[] {
  return [
    ...settingsNamed(launch, settings.switches).filter(isOn),
    ...settingsMatching(launch, settings["chat-values"]),
  ];
}

/** Each client's settings follow its `program`; those before the first are the recipe's, and serve all. */
function rawClient(launch: Launch, settings: Options): Setting | undefined {
  const runs: Setting[][] = [[]];
  for (const setting of launch.settings) {
    if (setting.name === PROGRAM) runs.push([]);
    runs.at(-1)?.push(setting);
  }
  const [shared = [], ...own] = runs;
  return own.find((run) => applyingIn({ settings: [...shared, ...run] }, settings).length === 0)?.[0];
}

function judge(subject: Subject, settings: Options): Remark[] {
  if (!mayBeSpeculative(subject)) return unreadableRemarks(subject);
  const { agentic } = subject;
  const launch = {
    ...subject.launch,
    settings: subject.launch.settings.filter(({ role }) => role === "client"),
  };
  const switches = settingsNamed(launch, settings.switches);
  const applying = applyingIn(launch, settings);
  const [program] = settingsNamed(launch, PROGRAM);
  const [command] = settingsNamed(launch, CLIENT_COMMAND);
  const isOwnCommand = command && !program && settings.clients?.test(command.value ?? "") === false;
  if (isOwnCommand && switches.every(isOn)) return doubt(OWN_COMMAND, command);
  if (applying.some(({ certain }) => certain)) {
    const raw = rawClient(launch, settings);
    return raw
      ? doubt("one of its clients applies the chat template, but this one sends raw prompts.", raw)
      : [];
  }
  const unsure = applying[0] ?? switches.find(({ value }) => value === null);
  if (unsure)
    return doubt(
      `whether ${code(unsure.name)} reaches the client cannot be determined from the script.`,
      unsure,
    );

  const [off] = switches;
  const replays = agentic && !program;
  if (!off && (replays || settingsMatching(launch, settings["on-by-default"]).length > 0)) {
    return unreadableRemarks(subject);
  }
  const [hiding] = settingsHiding(launch, settings.switches, ["client"]);
  if (hiding)
    return doubt(`${unknownPart(hiding)} cannot be determined, and may turn the chat template on.`, hiding);
  if (command && !off && !program) return doubt(OWN_COMMAND, command);
  const client = off ?? program ?? launch.settings[0] ?? launch.recipe;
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
  dryRun: everyConfig,
  async run(context, settings) {
    const { layout } = (await submissionOf(context)).head;
    const values = Object.keys({ ...settings["chat-values"], ...settings["on-by-default"] });
    const subjects = await changedSubjects(
      context,
      isNamed([...settings.switches, ...values, ...speculationSettings(layout)]),
    );
    const agentic = { ...settings, switches: settings["agentic-switches"] ?? settings.switches };
    const findings = [
      ...(await judgeLaunches(context, subjects, (subject) =>
        judge(subject, subject.agentic ? agentic : settings),
      )),
      ...(await mentionsInSharedCode(context))
        .filter((each) => each.kind === "environment" && isNamed(settings.switches)(each) && !isOn(each))
        .flatMap((each) => doubt(`Code that launches share may switch ${code(each.name)} off.`, each)),
    ];
    const speculative = subjects.filter(mayBeSpeculative);
    if (speculative.length === 0)
      return { ...notApplicable("No changed config uses speculative decoding."), findings };
    return conclude(findings, `The client applies the chat template in ${coverage(speculative)}.`);
  },
});
