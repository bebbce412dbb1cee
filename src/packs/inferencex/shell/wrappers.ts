import { fileNameOf } from "../paths.ts";
import { splitAssignment } from "./assignments.ts";
import type { Text } from "./text.ts";

/** Commands that run the rest of their line, each with its options that take a value. */
const WRAPPERS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    builtin: [],
    command: [],
    env: ["-u", "--unset", "-C"],
    exec: ["-a"],
    nice: ["-n"],
    nohup: [],
    numactl: ["-N", "-m", "-C"],
    setsid: [],
    stdbuf: ["-o", "-e", "-i"],
    sudo: ["-u", "-g"],
    taskset: ["-c"],
    time: [],
    timeout: ["-k", "-s"],
  }),
);

export const CONTAINER_TOOLS = new Set(["docker", "podman"]);
/** Commands that run another one somewhere else. */
export const LAUNCHERS = new Set([
  ...CONTAINER_TOOLS,
  "srun",
  "sbatch",
  "salloc",
  "ssh",
  "enroot",
  "kubectl",
  "mpirun",
  "flock",
  "xargs",
]);

export interface Unwrapped {
  words: readonly Text[];
  /** What `env` sets; undefined for what it unsets. */
  variables: Map<string, Text | undefined>;
  wrappers: string[];
}

export function unwrap(words: readonly Text[]): Unwrapped {
  const variables = new Map<string, Text | undefined>();
  const wrappers: string[] = [];
  let at = 0;
  for (let word = words[0]; word; word = words[at]) {
    const wrapper = wrappers.at(-1);
    const assignment = wrapper && splitAssignment(word);
    if (assignment) variables.set(...assignment);
    else if (wrapper === "command" && /^-[vV]$/.test(word.text)) return { words, variables, wrappers };
    else if (wrapper && word.text.startsWith("-")) {
      if (wrapper === "env" && /^(?:-u|--unset)$/.test(word.text))
        variables.set(words[at + 1]?.text ?? "", undefined);
      if (WRAPPERS.get(wrapper)?.includes(word.text)) at++;
    } else if (wrapper === "timeout") wrappers.push("after the duration");
    else if (WRAPPERS.has(fileNameOf(word.text))) wrappers.push(fileNameOf(word.text));
    else if (!word.optional || words[at + 1] === undefined || !isBlankOrUnknown(word)) break;
    at++;
  }
  return { words: at < words.length ? words.slice(at) : words, variables, wrappers };
}

/** Such as `"${PROFILER[@]}"` before the real command. */
function isBlankOrUnknown({ fragments }: Text): boolean {
  return fragments.every((fragment) => fragment.hole !== undefined && !fragment.hole.options);
}
