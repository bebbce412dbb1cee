import { escapeRegExp } from "../../text/regex/index.ts";
import { URL_PATTERN } from "./visible-lines.ts";

/** Stands for the phrase in a sentence. It is a private-use character, which is removed from what people write. */
export const PHRASE = "\uE000";

/** One sentence of a remark, with `PHRASE` wherever the writer says outright that something does not apply. */
export interface Sentence {
  text: string;
  /** Which line of the remarks it is from. */
  line: string;
}

const PLAIN = String.raw`n ?[/\\] ?a|n\. ?a\b\.?|(?:not[ -]|non-?|in|(?:is|are)n['’]?t )applicable|不[适適]用`;
/** These also occur in other senses ("does not apply cleanly", "NA region"), so only some words may follow. */
const AMBIGUOUS = String.raw`(?:does(?: not|n['’]?t) apply|(?<=\S )do(?: not|n['’]?t) apply|na)`;
const AFTER_AMBIGUOUS = String.raw`(?= ?(?:$|[^\p{L}\p{N} ])| (?:to|for|here|because|since|as|given|due|in this|this time|any ?more|at all|either|and|so)\b)`;
const LATIN = String.raw`[\p{sc=Latin}\p{N}/]`;
const QUOTATION =
  /"[^"]*"|[“„][^“”„]*[”“]|`[^`]*`|[「『][^「」『』]*[」』]|«[^«»]*»|(?<!\w)['‘][^'‘’]*['’](?!\w)/;
/** The phrase alone is no sentence: it concludes the one before. */
const SENTENCE_END = /(?:(?<=[.!?;])\s+|(?<=。))(?!\uE000[.。]?$)/;
const CLAUSE_END = /[,:;.!()—–。]| - |(?=\b(?:because|since|as|given|due)\b)/i;

const DOUBT = [
  "maybe|perhaps|probably|possibly|presumably|apparently|supposedly|allegedly|hopefully",
  "i(?: do not| don['’]?t)? (?:think|guess|hope|assume|suppose|believe|doubt|wish)|afaik|afaict|iirc|as far as i",
  "not (?:sure|certain)|unsure|according to|per the author|(?:author|they|he|she) (?:says?|said|claims?|claimed|writes?|wrote)",
].join("|");
const CONDITION = "if|unless|until|whether|assuming|except|for now";
/** These are harmless within a reason ("no reads or writes"), but not straight after the phrase. */
const QUALIFIER =
  "or|and/or|yet(?! another)|once(?! again)|when|provided|likely|in theory|in part|says|said|claims";
const DENIAL =
  "mostly|partly|partially|no|not|nope|hardly|not really|not at all|(?:(?:that|this|which)(?: is|['’]s) )?(?:wrong|false|untrue|not true)|i disagree|just kidding|tbd|todo|(?:actually|wait),? no|no,? it(?: is ?n[o'’]?t|['’]s not| does)|scratch that|is(?:n['’]?t)? it|not (?:yet )?(?:checked|verified|done)";

/** In the phrase's sentence, these make it less than the writer's own plain statement. */
const DOUBTS = new RegExp(
  String.raw`[?❓❔]|\b(?:${DOUBT})\b|[吗嗎吧呢]|(?<![不有])可能|也许|大概|应该|是否|作者说`,
  "i",
);
const CONDITIONS = new RegExp(String.raw`\b(?:${CONDITION})\b|如果|除非`, "i");
/** The clause after the phrase takes it back: "N/A, unless ...", "N/A - no", "N/A. Right?" */
const RETRACTS = new RegExp(
  String.raw`^\W*(?:(?:${CONDITION}|${QUALIFIER})\b|(?:${DENIAL}|${DOUBT}) ?(?:$|[^\w -])|(?:right|correct|yes|really|are you sure)\?)`,
  "i",
);
/** "N/A is wrong here" speaks about the phrase. */
const IS_SUBJECT =
  /^ ?(?:(?:here|for this \w+) )?(?:(?:is|was|has|does|would|could|should|must|ca|wo)(?:n['’]?t)?|cannot|can|will|may|might|seems|looks|means|needs|(?:never )?applies|rejected|refused|denied|my|not (?:accept|allow|permit|valid|true|right|correct|justif)\w*|not ?(?:$|[^\w ]))(?![\w'’])|^(?:是|[么麼]|不对|不成立|才怪|(?:的|这个|这种)说法)/i;
/** "N/A on Linux only" holds in part, and "N/A in the description" is what someone else wrote there. */
const IS_LIMITED =
  /^ (?:only (?:for|on|in|if|when)|by (?!design|def)|on \w+ only|(?:in|per) the (?:\w+ )?(?:description|other|last|previous)|(?:on|in|at|for|to|per) (?!this|all).*\b(?:but|however))|^ (?:for|to) \w+ only;/i;
/** Later words by which it applies after all. "It applies only to the API" is a reason. */
const APPLIES =
  /\b(?:it|this|that) (?:(?:does|still|actually) )+appl(?:y|ies)\b(?! (?:to|only|if|when))|\b(?:it|this) (?:applies|is applicable)(?: here| after all|\W*$)/i;
/** Words before the phrase by which it is someone else's, or holds only in some case. */
const REPORTS =
  /\b(?:if|unless|whether|assuming|suppose|says?|said|claim(?:s|ed)?|wr[io]tes?|thinks?|told|quot\w+|wrong|false|untrue|not true|disagree|example|e\.g|normally|usually|as long as|(?:not|cannot|\w+n['’]t) (?:agree|confirm|accept)|in the (?:last|previous|other) (?:pr|pull request))\b|^\W*(?:once(?! again)|when|provided)\b(?!.*\bso\b)|(?:≠|!=|(?<!\S)!) ?$|如果|(?<!我)认为|说(?!明)/i;

/** Matches a quotation, which is passed over, or else the phrase. */
function phrasePattern(extra: readonly string[]): RegExp {
  const literals = extra.map((phrase) => escapeRegExp(phrase.normalize("NFKC").trim().replace(/\s+/g, " ")));
  const plain = [...literals, PLAIN].join("|");
  const edge = `(?:(?<!${LATIN})|(?!${LATIN}))`;
  return new RegExp(
    `${QUOTATION.source}|(?<phrase>${edge}(?:${plain}|${AMBIGUOUS}${AFTER_AMBIGUOUS})${edge})`,
    "giu",
  );
}

const QUOTATIONS = new RegExp(QUOTATION, "g");

/** `next` is the following sentence, if that is in the same line. */
function isPlainStatement(before: string, after: string, next: string): boolean {
  const [ownClause = ""] = after.split(CLAUSE_END, 1);
  const rest = after.slice(ownClause.length);
  return (
    !DOUBTS.test((before + after).replace(QUOTATIONS, "")) &&
    !REPORTS.test(before) &&
    !IS_SUBJECT.test(after) &&
    !IS_LIMITED.test(after) &&
    !APPLIES.test(after) &&
    !CONDITIONS.test(ownClause) &&
    !RETRACTS.test(after) &&
    !RETRACTS.test(/[\p{L}\p{N}]/u.test(rest) ? rest : next)
  );
}

/** Bounds the work on one sentence. Later phrases in it count as other words. */
const MAX_PHRASES = 20;

/**
 * Splits lines into sentences, and marks each phrase such as "N/A" that the writer means.
 * A question, a denial, a doubt, a condition and a quotation are left as they are.
 */
export function sentencesOf(lines: readonly string[], extraPhrases: readonly string[]): Sentence[] {
  const pattern = phrasePattern(extraPhrases);
  const sentences = lines.flatMap((line) =>
    line
      .normalize("NFKC")
      .replaceAll(PHRASE, "")
      .replace(URL_PATTERN, "")
      .replace(/\s+/g, " ")
      .trim()
      .replace(pattern, (found, phrase?: string) =>
        phrase === undefined || phrase === "Na" ? found : PHRASE,
      )
      .split(SENTENCE_END)
      .filter((text) => /[\p{L}\p{N}\uE000]/u.test(text))
      .map((text) => ({ text, line })),
  );
  return sentences.map(({ text, line }, index) => {
    // A label such as "The author wrote:", or a sentence that was wrapped, goes on in the next line.
    const previous = sentences[index - 1]?.text ?? "";
    const lead = previous.endsWith(":") || (/^[a-z]/.test(text) && /\w$/.test(previous)) ? previous : "";
    const next = sentences[index + 1];
    // A sentence with a number is about the item that it names.
    const isTakenBack = next !== undefined && APPLIES.test(next.text) && !/\d/.test(next.text);
    let count = 0;
    return {
      line,
      text: text.replaceAll(PHRASE, (_, at: number) =>
        count++ < MAX_PHRASES &&
        !isTakenBack &&
        isPlainStatement(
          `${lead} ${text.slice(0, at)}`,
          text.slice(at + 1),
          next?.line === line ? next.text : "",
        )
          ? PHRASE
          : "n/a",
      ),
    };
  });
}
