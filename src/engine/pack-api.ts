// All that a pack may import, ours included. It is published as `signoff-bot/pack`, so names here stay.
export {
  type Check,
  type CheckContext,
  defineCheck,
  type LoadedPolicy,
  oncePerEvaluation,
  type PullContext,
} from "../core/check.ts";
export { isAuthorsChecklist } from "../core/checklist-schema.ts";
export { conditionSchema } from "../core/condition-schema.ts";
export { partOfPull, testCondition } from "../core/conditions.ts";
export type { Evidence } from "../core/evidence/evidence.ts";
export type {
  Artifact,
  Change,
  ChangedFile,
  CiResult,
  CommitMessage,
  LabelEvent,
  LinkedPull,
  Run,
} from "../core/evidence/facts.ts";
export { type Snapshot, snapshotAt } from "../core/evidence/snapshot.ts";
export { day, globs, oneOrMany, pattern, places, workflowFile } from "../core/fields.ts";
export {
  conclude,
  type Finding,
  findingFromError,
  type Level,
  notApplicable,
  type Outcome,
  type Place,
} from "../core/outcome.ts";
export { defineField, definePack, type Pack } from "../core/pack.ts";
export {
  commandOutcome,
  commandRuleSchema,
  findCommand,
  type PostedCommand,
} from "../core/posted-command.ts";
export { readRulesFile } from "../core/rules-file.ts";
export type { Signoff } from "../core/signoff.ts";
export { readWaiver, type WaiverRule, waiverMatcher, waiverRuleShape } from "../core/waiver-file.ts";
export {
  type CommitRunResult,
  commitRunsUntilGreen,
  type ExpectedJob,
  type JobRules,
  runFailure,
  runOn,
} from "../core/workflow-runs/commit-runs.ts";
export { runsBehind } from "../core/workflow-runs/job-results.ts";
export {
  linkedRunFaults,
  linkFault,
  linkFindings,
  linkRuleShape,
  type RunSearch,
  withLinkedRuns,
} from "../core/workflow-runs/linked-runs.ts";
export { readTemplate } from "../signoff/read-template.ts";
export { addedLines, type NumberedLine } from "../text/added-lines.ts";
export { addDays, findDay, hasBegun, requireDay, startOfEarliest } from "../text/dates.ts";
export { EvidenceError, isUnreadable } from "../text/evidence-error.ts";
export { globMatcher, type PathMatcher } from "../text/globs.ts";
export { groupBy } from "../text/group-by.ts";
export {
  type Block,
  codeSpans,
  columnOf,
  namesIn,
  type Prose,
  type Row,
  type Table,
} from "../text/markdown-blocks.ts";
export { atLine, LineError, type MarkdownSource, readDocument } from "../text/markdown-document.ts";
export { type MarkdownLine, proseLines, scanLines, withoutComments } from "../text/markdown-lines.ts";
export { suggestName } from "../text/nearest.ts";
export { code, codeList, counted, listed, sameLogin, shortCommit } from "../text/phrases.ts";
export { normalizeText, type SourceFile } from "../text/source-file.ts";
export { mapVersions, sameEdits, type Versions } from "../text/text-edits.ts";
export { parseUrl, plainHost } from "../text/urls.ts";
export { fitsWildcard } from "../text/wildcard.ts";
export {
  entriesAt,
  fingerprint,
  firstDifference,
  itemsAt,
  nodeAt,
  plainValue,
  type RepeatedKey,
  repeatedKeys,
  textAt,
  type YamlNode,
} from "../text/yaml-node.ts";
export { parseYaml } from "../text/yaml-parse.ts";
export { differingBlocks, splitYaml, type YamlBlock } from "../text/yaml-split.ts";
