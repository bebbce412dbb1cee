import { type Checklist, isSpoken, withCodeMarks } from "./checklist.ts";
import type { ChecklistMatch } from "./match-checklist.ts";
import { type Sentence, sentencesOf } from "./not-applicable.ts";
import { MAX_CLAUSES, type Named, NoteReader, type Vocabulary } from "./note-reader.ts";
import { bareLinks } from "./visible-lines.ts";

/** What a reviewer says about one item. */
export interface Explanation {
  /** As they wrote it; empty if they say nothing. */
  words: string;
  saysNotApplicable: boolean;
}

/** A sentence, with the items that it names, and those of which it says that they do not apply. */
interface Remark extends Sentence {
  mentioned: Named;
  excused: Named[];
}

/** A remark that starts with the phrase, as "N/A: no migration" does. */
const STARTS_WITH_PHRASE =
  /^\s*(?:[-=]+>|\d\.)?[^\p{L}\p{N}"“„'‘`「«>?¿\uE000]*(?:(?:this(?: item| one)?|it)(?: is|['’]s)? |[此本该][项条])?\uE000/iu;

/** A list that starts at 4 and has one entry gives an item's number. Any other may be the writer's own numbering. */
function withItemNumber(lines: readonly string[]): readonly string[] {
  const [only, ...others] = lines.filter((line) => /^\d+\. /.test(line));
  if (others.length > 0 || only?.startsWith("1.")) return lines;
  return lines.map((line) => (line === only ? line.replace(".", ":") : line));
}

/** Reads a label with the lines below it: "Item 4" above "N/A", or "N/A:" above a list of items. */
function withLabelsJoined(lines: readonly string[], reader: NoteReader): string[] {
  const joined: string[] = [];
  let label: "none" | "item" | "list" = "none";
  for (const line of lines) {
    const previous = joined.at(-1) ?? "";
    const isName = reader.subject(line) !== null && bareLinks(line).length === 0;
    if (label === "item" && reader.mentioned(line).byNumber.length === 0 && !isName)
      joined.splice(-1, 1, `${previous.replace(/:$/, "")}: ${line}`);
    else if (label === "list" && isName) joined.push(`${previous.split(":")[0]}: ${line}`);
    else joined.push(line);
    if (label !== "list" || !isName) label = isName ? "item" : /^[^:]{1,30}:$/.test(line) ? "list" : "none";
  }
  // A name alone, or as the label of a link, says nothing.
  return joined.filter((line) => reader.subject(line) === null);
}

/**
 * What the reviewer says about each item. The nearest words decide: those on or under the item, then notes that
 * give its number, then notes that name it in another way, then those for the item that it is nested in.
 */
export function explanations(
  template: Checklist,
  match: ChecklistMatch,
  vocabulary: Vocabulary,
): Explanation[] {
  const reader = new NoteReader(template, match, vocabulary);
  const read = (lines: readonly string[]): Remark[] =>
    sentencesOf(lines, vocabulary.phrases).map((sentence, index, all) => ({
      ...sentence,
      mentioned: reader.mentioned(sentence.text),
      excused: reader.excused(sentence, all.slice(index + 1, index + 1 + MAX_CLAUSES)),
    }));
  const onItems = match.answers.map(({ remarks }) => read(remarks));
  // In Markdown, notes that follow the list with no blank line belong to its last item.
  const lastLine = Math.max(...match.answers.map(({ line }) => line ?? 0));
  const notes = [
    ...onItems.flatMap((sentences, index) =>
      match.answers[index]?.line === lastLine || !vocabulary.required[index] ? sentences : [],
    ),
    ...read(withLabelsJoined(withItemNumber(match.notes.filter(isSpoken).map(withCodeMarks)), reader)),
  ];
  const wordsIn = (sentences: Remark[]): string => [...new Set(sentences.map(({ line }) => line))].join("\n");

  const found: Explanation[] = [];
  for (const [index, { parent }] of template.items.entries()) {
    const names = (named: Named): boolean => Object.values(named).some((indexes) => indexes.includes(index));
    const excuses = ({ excused }: Remark): boolean => excused.some(names);
    const aboutOthers = new Set(
      onItems[index]
        ?.filter((each) => !excuses(each) && each.excused.some(({ byNumber }) => byNumber.length > 0))
        .map(({ line }) => line),
    );
    const own = onItems[index]?.filter(({ line }) => !aboutOthers.has(line)) ?? [];
    const numbered = notes.filter(({ mentioned }) => mentioned.byNumber.includes(index));
    const others = notes.filter((each) => names(each.mentioned) || excuses(each));
    const inherited =
      parent !== null && match.answers[parent]?.state !== "ticked" ? found[parent] : undefined;
    const [first] = own;
    if (first)
      found.push({
        words: wordsIn([...own, ...numbered]),
        saysNotApplicable: STARTS_WITH_PHRASE.test(first.text) || excuses(first),
      });
    else if (numbered.length > 0)
      found.push({ words: wordsIn(numbered), saysNotApplicable: numbered.every(excuses) });
    else if (others.some(excuses) || !inherited?.words)
      found.push({ words: wordsIn(others), saysNotApplicable: others.some(excuses) });
    else found.push(inherited);
  }
  return found;
}
