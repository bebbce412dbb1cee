import { baseName } from "../../shell/paths.ts";
import type { Command } from "../../shell/trace.ts";

const LAUNCHER = /^(?:srun|ssh|docker|podman|enroot|kubectl|mpirun|flock)$/;
const EDITOR = /^(?:sed|perl|cp|mv|ln|rm|rsync|tee|curl|wget|tar|unzip|find|patch|git)$/;

/** The editing command that a launcher runs with no shell between, as in `srun sed -i ...`; else the command itself. */
export function launched(command: Command): Command {
  if (command.isFunction || !LAUNCHER.test(command.name)) return command;
  const start = command.words.findIndex(({ text }) => EDITOR.test(baseName(text)));
  const program = command.words[start];
  return program ? { ...command, name: baseName(program.text), words: command.words.slice(start) } : command;
}
