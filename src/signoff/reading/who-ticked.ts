import { MAX_DESCRIPTION_EDITS } from "../../core/evidence/evidence.ts";
import { EvidenceError, keepEvidenceError } from "../../text/evidence-error.ts";
import { sameLogin } from "../../text/phrases.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { type Authorization, anyOf, authorizationOf } from "../signers/authorization.ts";
import { requirementsOf } from "../signers/requirements.ts";
import { matchPost, parsePost } from "./parse-post.ts";
import { type TemplateCopy, tickerOf } from "./read-boxes.ts";

/** How much of the description's history is parsed, in characters. Older ticks belong to nobody. */
const MAX_HISTORY_LENGTH = 300_000;

/** A ticked box of the description. */
export interface Tick {
  number: number;
  text: string;
  /** Whose edit ticked it; null if that cannot be determined. */
  by: string | null;
  /** It is from a person whom its section allows. */
  counts: boolean;
  /** What kept us from knowing that. */
  doubt?: EvidenceError;
}

/** For each of the ticked boxes, who ticked it last. A box is left out where that cannot be determined. */
async function findTickers(
  { context, version }: TemplateCopy,
  ticked: number[],
): Promise<Map<number, string | null>> {
  const { evidence, pull } = context;
  const description = (await evidence.posts()).find(({ kind }) => kind === "description");
  const { editors = [], editedAt, authorIsBot } = description ?? {};
  // Of a bot's post, only the last editor is listed.
  const isAuthorsAlone =
    !(authorIsBot && editedAt) && editors.every((editor) => sameLogin(editor, pull.author));
  if (isAuthorsAlone || ticked.length === 0) return new Map(ticked.map((index) => [index, pull.author]));

  // Going back in time, a tick belongs to the last edit that is seen to have it.
  const edits = await evidence.descriptionEdits();
  const tickers = new Map<number, string | null>();
  let [open, newer, length] = [ticked, null as string | null, 0];
  for (const { by, body } of edits) {
    length += body?.length ?? 0;
    const filled = body === null || length > MAX_HISTORY_LENGTH ? null : parsePost(body);
    if (filled === null || filled instanceof MarkdownLimitError) return tickers;
    const { answers } = matchPost(version.template, filled);
    for (const index of open) if (!answers[index]?.hasTick) tickers.set(index, newer);
    [open, newer] = [open.filter((index) => !tickers.has(index)), by];
    if (open.length === 0) return tickers;
  }
  if (edits.length < MAX_DESCRIPTION_EDITS) for (const index of open) tickers.set(index, newer);
  return tickers;
}

async function mayTick(
  { context, checklist, version }: TemplateCopy,
  index: number,
  by: string | null,
): Promise<Authorization> {
  const isAuthor = sameLogin(by, context.pull.author);
  if (tickerOf(version, index) === "author") return isAuthor;
  if (by === null || isAuthor || by.endsWith("[bot]")) return false;
  const requirements = await requirementsOf(context, checklist);
  return anyOf(await Promise.all(requirements.map((each) => authorizationOf(context, each, by))));
}

/** The ticks of a description, each with the person whose edit made it. */
export async function ticksIn(copy: TemplateCopy): Promise<Tick[]> {
  const { version, match } = copy;
  const ticked = [...match.answers.keys()].filter((index) => match.answers[index]?.hasTick);
  const tickers = await findTickers(copy, ticked).catch(keepEvidenceError);
  return Promise.all(
    ticked.map(async (index) => {
      const by = tickers instanceof EvidenceError ? null : (tickers.get(index) ?? null);
      const tick = { number: index + 1, text: version.items[index]?.text ?? "", by };
      if (tickerOf(version, index) === "anyone") return { ...tick, counts: true };
      const answer =
        tickers instanceof EvidenceError ? tickers : await mayTick(copy, index, by).catch(keepEvidenceError);
      return typeof answer === "boolean"
        ? { ...tick, counts: answer }
        : { ...tick, counts: false, doubt: answer };
    }),
  );
}
