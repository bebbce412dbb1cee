import type { Evidence } from "../evidence/evidence.ts";

export async function renderGuide(_source: Evidence): Promise<string | null> {
  return null;
}
