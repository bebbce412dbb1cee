import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../text/describe-error.ts";
import { normalizeText } from "../text/source-file.ts";
import { unsafeNestingAt } from "../text/yaml-depth.ts";
import { PolicyError, type PolicyProblem } from "./policy-error.ts";

export const MAX_POLICY_LENGTH = 256 * 1024;
const MAX_ALIASES = 100;
/** What copying from a web page leaves behind, and YAML's own messages do not name. */
const PASTING_MISTAKES = [
  [/^```/m, "Not valid YAML: remove the Markdown code fence."],
  [/:\u00A0|^ *\u00A0/m, "Not valid YAML: replace the no-break space on this line with a plain one."],
] as const;

export type Fields = Record<string, unknown>;
export type KeyPath = readonly PropertyKey[];

export interface PolicyDocument {
  text: string;
  fields: Fields;
  /** Places a message at the deepest part of `keys` that the file itself holds. */
  problemAt(keys: KeyPath, message: string): PolicyProblem;
  /** How many of `keys` the file itself holds. */
  depthOf(keys: KeyPath): number;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parsePolicyDocument(text: string, path: string): PolicyDocument {
  const refusal = (message: string): PolicyError => new PolicyError(path, [{ line: 1, column: 1, message }]);
  if (text.length > MAX_POLICY_LENGTH)
    throw refusal(`A policy may have ${MAX_POLICY_LENGTH} characters at most.`);

  const source = normalizeText(text);
  if (unsafeNestingAt(source) !== null) throw refusal("It nests too deeply.");
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  // After an empty value, the library places the next key at the white space before it.
  function problemAtOffset(offset: number, message: string): PolicyProblem {
    const { line, col } = lineCounter.linePos(offset + Math.max(source.slice(offset).search(/\S/), 0));
    return { line: Math.max(line, 1), column: Math.max(col, 1), message };
  }
  const [error] = document.errors;
  if (error || !isMap(document.contents)) {
    for (const [pattern, message] of PASTING_MISTAKES) {
      const offset = source.search(pattern);
      if (offset >= 0) throw new PolicyError(path, [problemAtOffset(offset, message)]);
    }
  }
  if (error)
    throw new PolicyError(path, [problemAtOffset(error.pos[0], `Not valid YAML: ${error.message}.`)]);

  let fields: unknown;
  try {
    fields = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (cause) {
    throw refusal(`Not valid YAML: ${messageOf(cause)}.`);
  }
  if (!isFields(fields)) throw refusal("Expected fields, such as `extends: starter`.");

  function find(keys: KeyPath): { offset: number; depth: number } {
    let node: unknown = document.contents;
    let [offset, depth] = [0, 0];
    for (const key of keys) {
      const pair =
        isMap(node) && node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
      const marker = pair ? pair.key : isSeq(node) && node.items[Number(key)];
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
      node = pair ? pair.value : marker;
      depth += 1;
    }
    return { offset, depth };
  }
  return {
    text: source,
    fields,
    problemAt: (keys, message) => problemAtOffset(find(keys).offset, message),
    depthOf: (keys) => find(keys).depth,
  };
}
