import { code } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { resolvePath } from "../../shell/paths.ts";
import { alternatives, display, slice, type Text } from "../../shell/text.ts";
import type { Command, Trace } from "../../shell/trace.ts";
import type { Layout } from "../layout-schema.ts";
import type { Gap, Launch, Role, Setting } from "../model.ts";
import { argumentName } from "../settings.ts";
import { argumentSettings, environmentSettings, type Owner } from "./command-line.ts";
import { settingsOfWrittenFile } from "./nested-settings.ts";

/** The setting that says which program a role runs, such as `vllm serve`. */
export const PROGRAM = "program";

/** Commands that start the program which their arguments name. An unknown first word may be one. */
const STARTER = /^(?:python[\d.]*|mpirun|numactl|taskset|torchrun|uv|nsys|trtllm-llmapi-launch|.*\uE000.*)$/;
/** How many words may come before the program's name. */
const MAX_LEADING_WORDS = 24;

interface Program {
  kind: "server" | "frontend" | "client";
  name: string;
  words: readonly Text[];
}

export function programOf(
  { name, words }: Pick<Command, "name" | "words">,
  { scripts }: Layout,
): Program | null {
  const reach = STARTER.test(name) ? Math.min(words.length, MAX_LEADING_WORDS) : 1;
  for (let index = 0; index < reach; index++) {
    const start = `${fileNameOf(words[index]?.text ?? "")} ${words[index + 1]?.text ?? ""}`;
    for (const kind of ["server", "frontend", "client"] as const) {
      const found = scripts.programs[kind]?.exec(start);
      if (found?.index !== 0) continue;
      const rest = words.slice(index + 1);
      return rest.some(({ text }) => text === "--help") ? null : { kind, name: found[0].trim(), words: rest };
    }
  }
  return null;
}

function roleOf(program: Program, layout: Layout, multinode: boolean): Role {
  if (program.kind !== "server") return program.kind;
  const line = [program.name, ...program.words.map(({ text }) => text)].join(" ");
  const marked = (["decode", "prefill"] as const).find((role) => layout.scripts.roles[role]?.test(line));
  return (multinode ? marked : undefined) ?? "aggregate";
}

/** The file of settings that a command names. It is the option's own word if no path follows. */
export function configPathIn(words: readonly Text[], layout: Layout): Text | undefined {
  const options = layout.scripts["config-options"].map(argumentName);
  const at = words.findIndex(({ text }) => options.includes(argumentName(text.split("=")[0] ?? "")));
  const word = words[at];
  if (!word) return undefined;
  const equals = word.text.indexOf("=");
  return equals < 0 ? (words[at + 1] ?? word) : slice(word, equals + 1);
}

/** TensorRT-LLM takes most settings from a YAML file that the script writes first. */
function configFile(
  trace: Trace,
  command: Command,
  owner: Owner,
  layout: Layout,
): Pick<Launch, "settings" | "gaps"> {
  const target = configPathIn(command.words, layout);
  if (!target) return { settings: [], gaps: [] };
  const contents = trace.written.get(display(resolvePath(command.directory, target)));
  const versions = contents ? alternatives(contents) : [];
  const stem = { ...owner, kind: "argument" as const, name: "", certain: owner.certain };
  const found = versions.map((version) => settingsOfWrittenFile(stem, version));
  if (found.length === 0 || found.includes(null)) {
    const message = `The settings in ${code(display(target))} cannot be determined without running the script.`;
    return { settings: [], gaps: [{ kind: "unresolved", message, path: owner.path, line: owner.line }] };
  }
  const isInAll = ({ name, value }: Setting): boolean =>
    found.every((version) => version?.some((other) => other.name === name && other.value === value));
  const settings = found.flatMap((version) => version ?? []);
  return {
    settings: settings.map((each) => ({ ...each, certain: each.certain && isInAll(each) })),
    gaps: [],
  };
}

/** The settings of the servers, routers and clients that a script starts. */
export function traceSettings(
  trace: Trace,
  layout: Layout,
  multinode: boolean,
): { settings: Setting[]; gaps: Gap[] } {
  const started = trace.commands.flatMap((command) => {
    const program = programOf(command, layout);
    return program ? [{ command, program, role: roleOf(program, layout, multinode) }] : [];
  });
  const settings: Setting[] = [];
  const gaps: Gap[] = [];
  for (const { command, program, role } of started) {
    // Each role of a multi-node script is on a branch that only the node's rank decides.
    const certain =
      command.certain || multinode || started.filter((other) => other.role === role).length === 1;
    const owner = { role, certain, path: command.path, line: command.line };
    const file =
      program.kind === "server" ? configFile(trace, command, owner, layout) : { settings: [], gaps: [] };
    const { path, line } = owner;
    settings.push({ role, kind: "argument", name: PROGRAM, certain, path, line, value: program.name });
    const parts = [
      argumentSettings(owner, program.words),
      file.settings,
      environmentSettings(owner, command.environment),
    ];
    for (const part of parts) for (const setting of part) settings.push(setting);
    gaps.push(...file.gaps);
  }
  return { settings, gaps };
}
