import { DateError } from "./dates.ts";

/** Why a document cannot be understood, and at which line. */
export class LineError extends Error {
  override readonly name = "LineError";
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Gives a line to any date in `read` that cannot be understood. */
export function atLine<Value>(line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof DateError ? new LineError(error.message, line) : error;
  }
}
