import type { SourceFile } from "../evidence/snapshot.ts";
import type { Text } from "./text.ts";
import type { Trace, TraceOptions } from "./trace.ts";

export interface Tracer {
  trace(script: SourceFile | Text, options?: TraceOptions): Promise<Trace>;
}

export function createTracer(_read: (path: string) => Promise<SourceFile | null>): Tracer {
  return {
    trace: async () => ({
      commands: [],
      scripts: [],
      unfollowed: [],
      written: new Map(),
      variables: new Map(),
      failedAt: undefined,
    }),
  };
}
