import type { Origin, Text } from "./text.ts";

export interface Redirection {
  /** Such as `>`, `>>`, `&>` or `<`. */
  operator: string;
  descriptor: number | undefined;
  target: Text;
}

/** Whether it writes or appends to a path, whichever stream it takes. */
export function writesToPath({ operator }: Redirection): boolean {
  return /^&?>[>|]?$/.test(operator);
}

/** A function call, `source`, child shell or `eval` on the way to a command, at the place of the call. */
export interface Call extends Origin {
  name: string;
}

/** A command that the script reaches. Assignments, tests and builtins that only steer the shell are left out. */
export interface Command extends Origin {
  endLine: number;
  /** The last part of the first word's path: `python3` for `/usr/bin/python3`. */
  name: string;
  /** After expansion, and less leading wrappers such as `exec`, `env A=1`, `nohup` or `timeout 60`. */
  words: readonly Text[];
  /** Exported variables and prefix assignments. One that only some branches set is `optional`. */
  environment: ReadonlyMap<string, Text>;
  redirections: readonly Redirection[];
  /** Standard input: a here-document, a here-string or what a pipe brings. */
  input: Text | undefined;
  pipedFrom?: Command;
  pipedTo?: Command;
  directory: Text;
  /** Outermost first. */
  calls: readonly Call[];
  /** False on an undecided branch. A guard that may exit with an error leaves what follows certain. */
  certain: boolean;
  /** It calls a shell function. Unless that is opaque, the commands of its body come next. */
  isFunction: boolean;
}

/** A script that is sourced or called but is not in the repository, or whose path is unknown. */
export interface UnfollowedScript extends Origin {
  target: Text;
}

export interface Trace {
  commands: Command[];
  /** The repository files that were run or sourced, the script itself first. */
  scripts: string[];
  unfollowed: UnfollowedScript[];
  /** What `cat`, `echo`, `printf` and `tee` left in each file, by the `display` of its absolute path. */
  written: ReadonlyMap<string, Text>;
  /** The script's plain variables when it ended. */
  variables: ReadonlyMap<string, Text>;
  /** Where it certainly stopped with an error, if it did. */
  failedAt: Origin | undefined;
}

export interface TraceOptions {
  /** Exported to the script. A string is placed at the script's first line. */
  environment?: Readonly<Record<string, Text | string>>;
  /** By default they are unknown. */
  args?: readonly (Text | string)[];
  /** The value of a variable that nothing sets, in every shell and container. */
  given?: (name: string) => Text | undefined;
  /** Whether any other variable that nothing sets is unset. By default it is unknown. */
  isUnset?: (name: string) => boolean;
  /** Functions whose calls are listed but not entered. */
  isOpaque?: (name: string, definedIn: string) => boolean;
  /** Repository scripts that are not entered. */
  skips?: (path: string) => boolean;
  /** The absolute paths at which scripts see the repository. The first is where they start. */
  roots?: readonly string[];
  /** The commands to list. By default, all. */
  lists?: (command: Pick<Command, "name" | "words" | "input">) => boolean;
  /** Leave `*.log` and `*.out` out of the written files, unless a script reads one. */
  skipsLogs?: boolean;
  /** The file that a listed command reads, which is then not skipped. */
  fileReadBy?: (words: readonly Text[]) => Text | undefined;
  /** Also enter, at the end and as uncertain, the script's own functions that nothing called. */
  enterUncalled?: boolean;
  /** Leave every `if`, `case`, `&&` and `||` of the script's own file undecided. */
  takeEveryBranch?: boolean;
}

/** Ends the call chain's first link for a function that only `enterUncalled` reached. */
export const UNCALLED = "(uncalled)";
