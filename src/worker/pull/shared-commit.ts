import type { CheckRunReport } from "../../engine/render/check-run.ts";
import { listed } from "../../text/phrases.ts";
import type { Peer } from "../messages.ts";
import { passes } from "./passing.ts";

/** A check run belongs to a commit, so it passes only if every pull request that the commit stands for does. */
export function reportForAll(own: CheckRunReport, peers: readonly Peer[], relation: string): CheckRunReport {
  const holding = peers.filter(({ verdict }) => !passes(verdict));
  if (own.conclusion !== "success" || holding.length === 0) return own;
  const rejected = holding.some(({ verdict }) => verdict === "REJECTED");
  const names = listed(holding.map(({ number }) => `#${number}`));
  const title = `${rejected ? "REJECTED" : "PENDING"}: held up by ${names}, ${relation}`;
  const lines = holding.map(({ number, verdict }) => `- #${number}: ${verdict ?? "not evaluated yet"}`);
  const summary = ["This check passes once every pull request in the commit does.", "", ...lines].join("\n");
  const output = { title, summary, annotations: [] };
  return rejected
    ? { status: "completed", conclusion: "failure", output }
    : { status: "in_progress", output };
}
