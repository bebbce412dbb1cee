import { display, originAt, type Text, UNKNOWN } from "../../shell/text.ts";
import type { Command, Trace } from "../../shell/trace.ts";
import type { Setting } from "../model.ts";
import { argumentName } from "../settings.ts";

const MODEL_CONFIG = /(?<![\w-])config\.json/;
const VALUE = String.raw`(?<value>[^\s,;|/)}]*)`;

/** How each tool's program sets a key, and what shows that it writes its result. */
const EDITORS: { name: RegExp; writes: RegExp; sets: RegExp[] }[] = [
  {
    name: /^(?:sed|perl)$/,
    writes: /\s(?:-\w*i|--in-place|>)/,
    sets: [new RegExp(String.raw`[/|#]"(?<key>\w+)" ?: ?${VALUE}(?=[^/|#\n]{0,200}[/|#]\w?(?:;|$))`, "gm")],
  },
  {
    name: /^jq$/,
    writes: /\s(?:>|sponge)/,
    sets: [
      new RegExp(String.raw`\.(?<key>\w+) ?[|/*+-]?=(?!=) ?${VALUE}`, "g"),
      new RegExp(String.raw`[{,] ?"?(?<key>\w+)"?: ?${VALUE}`, "g"),
    ],
  },
  {
    name: /^python[\d.]*$/,
    writes: /json\.dumps?\(/,
    sets: [new RegExp(String.raw`\[["'](?<key>\w+)["']\] ?(?:/?/|[*+-])?=(?!=) ?${VALUE}`, "g")],
  },
];

function editsIn(program: Text, sets: RegExp[], command: Command): Setting[] {
  return sets
    .flatMap((pattern) => [...program.text.matchAll(pattern)])
    .map(({ groups: { key = "", value = "" } = {}, index }) => ({
      role: "model",
      kind: "argument",
      name: argumentName(key),
      value: value.includes(UNKNOWN) ? null : value.replace(/^["']|["']$/g, ""),
      certain: command.certain,
      ...(originAt(program, index) ?? { path: command.path, line: command.line }),
    }));
}

function programsOf({ words, input }: Pick<Command, "words" | "input">): Text[] {
  return input ? [...words.slice(1), input] : words.slice(1);
}

/** Whether `modelConfigEdits` needs to see a command: it sets a key, or may store the result of one that does. */
export function mayEditModelConfig(command: Pick<Command, "name" | "words" | "input">): boolean {
  const { sets } = EDITORS.find(({ name }) => name.test(command.name)) ?? {};
  if (!sets) return command.name.startsWith("sponge");
  return programsOf(command).some(({ text }) => sets.some((pattern) => text.search(pattern) >= 0));
}

/** The keys that a script rewrites in a checkpoint's `config.json` before it is served. */
export function modelConfigEdits({ commands }: Trace): Setting[] {
  return commands.flatMap((command) => {
    const editor = EDITORS.find(({ name }) => name.test(command.name));
    if (!editor) return [];
    const programs = programsOf(command);
    const outputs = command.redirections.map(({ operator, target }) => `${operator} ${display(target)}`);
    const whole = ["", ...programs.map(display), ...outputs, command.pipedTo?.name].join(" ");
    if (!MODEL_CONFIG.test(whole) || !editor.writes.test(whole)) return [];
    return programs.flatMap((program) => editsIn(program, editor.sets, command));
  });
}
