export interface PolicyProblem {
  message: string;
  line: number;
  column: number;
}

export class PolicyError extends Error {
  override readonly name = "PolicyError";
  readonly path: string;
  readonly problems: PolicyProblem[];
  /** The shared policies that could be read, nearest first. They may still say how to publish. */
  readonly sharedTexts: string[];

  constructor(path: string, problems: PolicyProblem[], sharedTexts: string[] = []) {
    super(problems.map(({ line, column, message }) => `${path}:${line}:${column}: ${message}`).join("\n"));
    this.path = path;
    this.problems = problems;
    this.sharedTexts = sharedTexts;
  }
}
