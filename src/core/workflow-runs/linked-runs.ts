import * as z from "zod";
import { code, listed, sameLogin, shortCommit } from "../../text/phrases.ts";
import { parseUrl, plainHost } from "../../text/urls.ts";
import type { CheckContext } from "../check.ts";
import type { Run } from "../evidence/facts.ts";
import { oneOrMany } from "../fields.ts";
import type { Finding } from "../outcome.ts";
import type { Signoff } from "../signoff.ts";
import { type CommitRunResult, commitRunsUntilGreen, type JobRules } from "./commit-runs.ts";

const MAX_LINKED_RUNS = 20;

interface RunLink {
  id: string;
  /** Null where the link does not say, as on a dashboard. */
  repository: string | null;
}

const RUN_PATH = /^\/(?<repository>[^/]+\/[^/]+)\/actions\/runs\/(?<id>\d{1,20})(?!\w)/i;

function runsIn(address: string, serverUrl: string, parameters: readonly string[]): RunLink[] {
  const url = parseUrl(address);
  if (!url) return [];
  const onServer = plainHost(url) === new URL(serverUrl).host;
  const { id, repository } = (onServer && RUN_PATH.exec(url.pathname)?.groups) || {};
  if (id && repository) return [{ id, repository }];
  return [...url.searchParams]
    .filter(([name]) => parameters.some((each) => each.toLowerCase() === name.toLowerCase()))
    .flatMap(([, ids]) => ids.match(/\d{1,20}/g) ?? [])
    .map((each) => ({ id: each, repository: null }));
}

/** The runs that the sign-offs link, on GitHub or through a dashboard's query parameters. */
function runLinks(signoffs: Signoff[], serverUrl: string, parameters: readonly string[]): RunLink[] {
  const links = signoffs
    .flatMap(({ links }) => links)
    .flatMap(({ url }) => runsIn(url, serverUrl, parameters));
  return [...new Map(links.map((link) => [`${link.repository?.toLowerCase()} ${link.id}`, link])).values()];
}

/** The options on linking a run in the sign-off, to spread into a check's own. */
export const linkRuleShape = {
  link: z
    .enum(["optional", "expected", "required"])
    .default("optional")
    .describe("A sign-off without the run's link passes, warns or fails"),
  "link-parameters": oneOrMany(z.string())
    .default([])
    .describe("Query parameters in which a dashboard's link holds a run's id"),
};
export type LinkRule = z.infer<z.ZodObject<typeof linkRuleShape>>;

/** The runs among which a green one is sought. */
export interface RunSearch {
  workflow: string;
  runs: Run[];
  rules: JobRules;
  /** Runs of the right workflow and commit that were set aside, by id, each with the reason. */
  setAside?: ReadonlyMap<string, string>;
}

async function whyForeign(context: CheckContext, search: RunSearch, id: string): Promise<string> {
  const [run, commits] = await Promise.all([context.evidence.run(id), context.evidence.commits()]);
  if (!run) return "does not exist";
  if (!run.workflowPath.endsWith(`/${search.workflow}`)) return `is a run of ${code(run.workflowPath)}`;
  const inPull = commits.some((commit) => commit.id === run.commit);
  return `ran on ${shortCommit(run.commit)}, which is not ${inPull ? "the head" : "in this pull request"}`;
}

/** Why a linked run is no evidence; null if it is one of the runs that make its commit green. */
export async function linkFault(
  context: CheckContext,
  search: RunSearch,
  { id, repository }: RunLink,
): Promise<string | null> {
  if (repository !== null && !sameLogin(repository, context.pull.repository))
    return `is in another repository, ${code(repository)}`;
  const run = search.runs.find((each) => each.id === id);
  if (!run) return search.setAside?.get(id) ?? whyForeign(context, search, id);
  const onCommit = search.runs.filter(({ commit }) => commit === run.commit);
  const [outcome] = await commitRunsUntilGreen(context.evidence, onCommit, search.rules);
  if (outcome?.state === "running") return "is on a commit whose run is still going";
  if (!outcome?.results.some((result) => result.run.id === id))
    return outcome?.state === "green" ? "is not the run that decides" : "executed none of the expected jobs";
  return outcome.state === "green" ? null : "is not green in every expected job";
}

function linksOf(context: CheckContext, rule: LinkRule): RunLink[] {
  return runLinks(context.signoffs, context.pull.serverUrl, rule["link-parameters"]);
}

/** Adds the linked runs of a workflow on these commits, since GitHub's list comes from an index that can lag. */
export async function withLinkedRuns(
  context: CheckContext,
  { workflow, runs, commits }: { workflow: string; runs: Run[]; commits: readonly string[] },
  rule: LinkRule,
): Promise<Run[]> {
  const isOurs = ({ repository }: RunLink): boolean =>
    repository === null || sameLogin(repository, context.pull.repository);
  const ids = new Set(
    linksOf(context, rule)
      .slice(0, MAX_LINKED_RUNS)
      .filter(isOurs)
      .map(({ id }) => id),
  );
  for (const { id } of runs) ids.delete(id);
  const linked = await Promise.all([...ids].map((id) => context.evidence.run(id)));
  const counts = (run: Run | null): run is Run =>
    run?.workflowPath === `.github/workflows/${workflow}` && commits.includes(run.commit);
  return [...runs, ...linked.filter(counts)];
}

/** A sentence on why no linked run counts ("" if none is linked); null if one does. */
export async function linkedRunFaults(
  context: CheckContext,
  search: RunSearch,
  rule: LinkRule,
): Promise<string | null> {
  const faults = await Promise.all(
    linksOf(context, rule)
      .slice(0, MAX_LINKED_RUNS)
      .map(async (link) => {
        const fault = await linkFault(context, search, link);
        return fault && `run ${link.id} ${fault}`;
      }),
  );
  if (!faults.every((fault) => fault !== null)) return null;
  return faults.length > 0 ? `The linked ${listed(faults, { most: 3 })}.` : "";
}

/** What to say when there is a green run and the sign-off does not link it. */
export async function linkFindings(
  context: CheckContext,
  search: RunSearch,
  rule: LinkRule,
  green: CommitRunResult,
): Promise<Finding[]> {
  if (rule.link === "optional" || context.signoffs.length === 0) return [];
  const isGreen = ({ id, repository }: RunLink): boolean =>
    green.results.some(({ run }) => run.id === id && sameLogin(repository ?? run.repository, run.repository));
  if (linksOf(context, rule).some(isGreen)) return [];
  const faults = await linkedRunFaults(context, search, rule);
  if (faults === null) return [];
  return [
    {
      level: rule.link === "required" ? "fail" : "warn",
      message: `${faults || "The sign-off links no run."} The green run is ${green.run.id}.`,
      fix: "Link that run in the sign-off.",
      url: green.run.url,
      paste: green.run.url,
    },
  ];
}
