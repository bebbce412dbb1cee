import { code } from "../../../../engine/pack-api.ts";
import type { Observation } from "./patch.ts";
import type { Stack, Target } from "./stack.ts";

/** Judges a write by its targets. `action` starts the sentence, as in "`sed` edits". */
export function judgeWrite(
  stack: Stack,
  action: string,
  targets: readonly Target[],
  content: readonly string[],
): Observation[] {
  const serving = targets.filter((target) => stack.serves(target));
  const target = serving.find(({ part }) => part) ?? serving[0];
  if (!target) return [];
  const { part, path } = target;
  const file = /\.\w{1,4}$/.test(path) ? ` (${code(path, 100)})` : "";
  if (part)
    return [
      { level: "fail", what: `${action} the installed ${code(part.name)}${file}`, part: part.name, content },
    ];
  const what = `${action} the image's packages${file}, and the server may load the result`;
  return [{ level: /^$|^\$|\.pth$/.test(path) ? "fail" : "judgement", what, content }];
}
