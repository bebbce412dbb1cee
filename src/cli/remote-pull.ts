import type { Evidence } from "../evidence/evidence.ts";
import type { Evaluation } from "../verdict/evaluation.ts";
import type { SourceOptions } from "./pull-source.ts";

export async function remoteEvidence(_url: string, _options: SourceOptions): Promise<Evidence> {
  throw new Error("Not built yet.");
}

export async function publishRemotely(
  _url: string,
  _options: SourceOptions,
  _evaluation: Evaluation,
): Promise<void> {
  throw new Error("Not built yet.");
}
