export interface PolicyProblem {
  message: string;
  line: number;
  column: number;
}

export class PolicyError extends Error {
  override readonly name = "PolicyError";
  readonly path: string;
  readonly problems: PolicyProblem[];

  constructor(path: string, problems: PolicyProblem[]) {
    super(problems.map(({ line, column, message }) => `${path}:${line}:${column}: ${message}`).join("\n"));
    this.path = path;
    this.problems = problems;
  }
}
