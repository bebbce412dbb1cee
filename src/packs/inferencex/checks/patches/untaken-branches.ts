import type { SourceFile } from "../../../../engine/pack-api.ts";
import type { Trace } from "../../shell/trace.ts";
import type { Patch } from "./patch.ts";

const MAY_PATCH =
  /\b(?:sed|perl) +-\w{0,4}i|\b(?:patch|apply|install|cp|rsync) |\bpython3? +-[c ]|(?<!dis)patch\w{0,40}\.(?:sh|py)/;

/** Whether a line that looks like a patch belongs to no command that was reached. */
export function mayPatchOffTrace({ path, text }: SourceFile, { commands }: Trace): boolean {
  const reached = new Set<number>();
  for (const command of commands) {
    if (command.path !== path) continue;
    for (let line = command.line; line <= command.endLine; line++) reached.add(line);
  }
  return text
    .split("\n")
    .some((line, index) => !reached.has(index + 1) && !/^\s*#/.test(line) && MAY_PATCH.test(line));
}

/** The patches among `all` that only a branch which is never taken holds. They are left to a person. */
export function beyond(reached: readonly Patch[], all: readonly Patch[]): Patch[] {
  const places = new Set(reached.map(({ path, line }) => `${path}:${line}`));
  return all
    .filter(({ level, path, line }) => level === "fail" && !places.has(`${path}:${line}`))
    .map((each) => ({
      ...each,
      level: "judgement",
      what: `${each.what}, on a branch that seems never to be taken`,
    }));
}
