// What `signoff-bot` exports for writing a pack. In a Worker, where `evaluate` has no clone, it is the whole entry.
export * as z from "zod";
export type {
  Check,
  CheckContext,
  Evidence,
  Finding,
  Level,
  Outcome,
  Pack,
  Snapshot,
} from "./engine/pack-api.ts";
export {
  conclude,
  defineCheck,
  defineField,
  definePack,
  EvidenceError,
  notApplicable,
} from "./engine/pack-api.ts";
