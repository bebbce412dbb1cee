import { groupBy, proseLines } from "../../../../engine/pack-api.ts";
import { type ImageName, parseImage } from "../../image-name.ts";

/** Something definite that a text says about the configs as they now are. */
export type Claim = { written: string } & (
  | { kind: "image"; image: ImageName }
  /** A tag with no image's name. `owner` is the word before it, such as "image" or "vLLM". */
  | { kind: "tag"; tag: string; owner: string; old: string | null }
  | { kind: "removal"; name: string }
  | { kind: "concurrencies"; values: number[] }
  | {
      kind: "setting";
      /** What the words before the value may name, the longest first. */
      names: string[];
      /** Written as a flag or a variable. Other words make a claim only if a launch has a setting of that name. */
      marked: boolean;
      /** A word such as "add" stands straight before it. */
      isAdded: boolean;
      role: "prefill" | "decode" | null;
      value: string | null;
      /** What it is said to have been before. */
      old: string | null;
      /** Where the text says in so many words how it is set. */
      surface: "argument" | "environment" | null;
      /** False for a plain word after a flag, which may belong to the sentence. */
      isSure: boolean;
    }
);

export const MAX_CLAIMS = 200;
const MAX_CLAUSE_LENGTH = 1000;

const CLAUSE_END = /\n|[.;] |\|/;
/** Words of a clause about the past, about other work, or about what is not done. */
const NOT_A_CLAIM =
  /\b(?:remov|drop|delet|disabl|revert|without|previous|former|earlier|old|was|were|had|no|not|never|cannot|unset|instead|rather|replac|supersed|unlike|compar|vs|versus|baseline|default|upstream|fail|crash|oom|would|could|should|if|unless|until|todo|attempt|killed|fell|hang|hung|deadlock|follow-?up|e\.g|eval|eval_only|exclud|omit|skip|prun|trim|retir|deprecat)(?:e|es|s|ed|d|ing|ped|ping|med|ly|al|ure)?\b|n't\b|~~|^\s*(?:- )?\[ \]/i;
/** What stands between "from" and "to", or before an arrow, is the old value. */
const TRANSITION = /\bfrom\b.*?\bto\b|[^\s,(]+(?: ?\([^()]*\))?\s*(?:->|→|=>|⇒)/gi;
const IMAGE = /(?<![\w/.:#@-])\w[\w.-]*(?:[/#][\w.-]+)+:\w[\w.+-]*\w(?![\w<{$*…]|-|\.\.)/g;
const CONCURRENCIES =
  /\bconc(?!\d+, )(?:urrenc(?:y|ies)|-list|s)?(?: list| points)?(?: of| to|:| ?=)? ?[[({]?(?<list>\d+(?:(?:, ?(?:and )?| and |\/)\d+\b)+)(?![\w.-]\w| ?[a-z%]*(?:GPU|node|point))/gi;
const ARROW = / ?(?:->|→|=>|⇒) ?/g;
const TAG = String.raw`(?<tag>(?=[\w.+-]*\d)(?:\w+(?:[._+-]\w+)+|[0-9a-f]{7,40}))(?![\w/:#<{$*…-]|\.[\w.])`;
const TAGS = [
  String.raw`(?<owner>[\w-]+)(?: tag| version| pin)?:?(?: from (?<old>\S+)(?: \([^()]*\))?| (?<arrowed>\S*\d\S*)(?= →))? (?:to|→) (?:the )?${TAG}`,
  String.raw`\b(?<owner>image|container)(?: tag)?:? (?:is )?${TAG}(?! (?:to|→) )`,
  String.raw`\b(?:the|to|use) ${TAG} (?<owner>image|container)\b`,
].map((source) => new RegExp(source, "gi"));

const MARKED_NAME = /^(?:--[a-z][\w.-]{3,}|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)$/;
const NUMBER = /^\d+(?:\.\d+)?$/;
/** Such as `fp8_e4m3`, which is never a word of the sentence. */
const CODE_WORD = /^(?:[a-z][a-z]*[\d_]\w*|true|false)$/i;
const SENTENCE_WORD =
  /^(?:the|all|both|each|every|prefill|decode|match|avoid|enable|improve|reduce|fix|run|it|them|on|off)$/i;
/** After a number, these make it a factor, a quantity or part of a list. */
const AFTER_NO_VALUE = /^(?:to|→|[*×x/+%]|times|per|[kmg]i?b?|(?:and|or) \d.*|minutes?|hours?)(?: |$)/i;
const ROLE_AFTER = /^(?:on|for|in) (?:the )?(?<role>prefill|decode)(?: (?:workers?|roles?|side|only))*\.?$/i;
/** Straight before or after the setting, for which `#` stands. */
const VARIABLE_WORDS = /\benv(?:ironment)? var(?:iable)? #|# env(?:ironment)? var/i;
const REMOVAL =
  /^\W*(?:remove|drop|delete|unset)s? (?:the )?(?<name>[\w.-]*\w)(?: (?:flag|option|variable|env var))?(?:\.?$| (?:from|on|for|in|and|to|since|because) )/i;
/** An aside about the past, without which the clause is a plain statement. */
const ASIDE = / \((?:was|previously|formerly) [^()]*\)|,? (?:instead of|rather than) [\w.=-]+(?=\.?$)/gi;
const ADDS = /^(?:add|enabl|pass|set|us)(?:e|es|s|ed|ing)?:?$/i;

function imagesIn(clause: string): Claim[] {
  return [...clause.matchAll(IMAGE)].flatMap(([written]): Claim[] => {
    const image = parseImage(written);
    return image ? [{ kind: "image", written, image }] : [];
  });
}

function concurrenciesIn(clause: string): Claim[] {
  return [...clause.matchAll(CONCURRENCIES)].map(({ 0: written, groups }) => ({
    kind: "concurrencies",
    written,
    values: groups?.list?.match(/\d+/g)?.map(Number) ?? [],
  }));
}

function tagsIn(clause: string): Claim[] {
  // Any other tag, as in "the launcher's tag", may be one of git.
  const plain = clause.replace(/\bthe tag\b/gi, "the image");
  const claims = TAGS.flatMap((form) => [...plain.matchAll(form)]).map(
    ({ groups: { tag = "", owner = "", old, arrowed } = {} }): Claim => ({
      kind: "tag",
      written: tag,
      tag,
      owner: owner.toLowerCase(),
      old: old ?? arrowed ?? null,
    }),
  );
  return groupBy(claims, ({ written }) => written).map(([first]) => first);
}

/** The claim whose value is the word at `index`, as in "--a-b 4", "A_B=4", "a_b: 4" or "a b from 2 to 4". */
function settingBefore(words: string[], index: number): Claim[] {
  const value = words[index]?.replace(/[.,:)]+$/, "") ?? "";
  const rest = words[index] === value ? words.slice(index + 1, index + 3).join(" ") : "";
  const link = /^(?:to|=|→|of)$/.exec(words[index - 1] ?? "")?.[0];
  const hasOld = link === "→" || (link === "to" && words[index - 3] === "from");
  const end = index - (link ? 2 : 1) - (hasOld ? (words[index - 3] === "from" ? 2 : 1) : 0);
  const last = words[end]?.replace(/^\(|:$/g, "") ?? "";
  const marked = MARKED_NAME.test(last);

  const isListed = words[index]?.endsWith(",") && /^\d/.test(words[index + 1] ?? "");
  const isPlainWord =
    /^[a-z]{3,}$/i.test(value) &&
    !SENTENCE_WORD.test(value) &&
    (link === "=" ||
      hasOld ||
      ((link === "to" || (!link && last.startsWith("--"))) && /^(?:$|(?:for|on|in|and) )/.test(rest)));
  const isValue = NUMBER.test(value) ? !isListed : CODE_WORD.test(value) || isPlainWord;
  if (!isValue || AFTER_NO_VALUE.test(rest) || words[end - 1] === "from") return [];

  const spaced =
    link && !marked ? [3, 2, 1].map((more) => words.slice(Math.max(0, end - more), end + 1)) : [];
  const names = [...spaced.map((parts) => parts.join("-")), last].filter(
    (name) => /^(?:--)?[a-z][\w.]*[-_][\w.-]+$/i.test(name) || marked,
  );
  if (names.length === 0) return [];
  const after = words[index] === value ? words.slice(index + 1).join(" ") : "";
  const named =
    /^(?:prefill|decode)$/i.exec(words[end - 1] ?? "")?.[0] ?? ROLE_AFTER.exec(after)?.groups?.role;
  const role = named?.toLowerCase() as "prefill" | "decode" | undefined;
  const around = `${words.slice(Math.max(0, end - 2), end).join(" ")} # ${after}`;
  const surface = last.startsWith("--") ? "argument" : VARIABLE_WORDS.test(around) ? "environment" : null;
  const start = marked || /[-_]/.test(last) ? end : Math.max(0, end - 1);
  const written = [...words.slice(start, index), value].join(" ").replace(" = ", "=");
  return [
    {
      kind: "setting",
      written,
      names,
      marked,
      isAdded: ADDS.test(words[end - 1] ?? ""),
      role: /^(?:and|or)$/.test(words[end - 2] ?? "") ? null : (role ?? null),
      value,
      old: hasOld ? (words[index - 2] ?? null) : null,
      surface,
      isSure: link !== undefined || NUMBER.test(value) || CODE_WORD.test(value),
    },
  ];
}

/** A flag without a value is a claim only where the text says that it is added. */
function settingsIn(clause: string): Claim[] {
  const words = clause
    .replace(/(?<=\w) ?= ?(?=\w)/g, " = ")
    .trim()
    .split(/\s+/);
  return words.flatMap((word, index): Claim[] => {
    const name = word.replace(/[.,:)]+$/, "");
    if (!name.startsWith("--") || !MARKED_NAME.test(name)) return settingBefore(words, index);
    const hasValue = [1, 2].some((ahead) => settingBefore(words, index + ahead).length > 0);
    return ADDS.test(words[index - 1] ?? "") && !hasValue
      ? [
          {
            kind: "setting",
            written: name,
            names: [name],
            marked: true,
            isAdded: true,
            role: null,
            value: null,
            old: null,
            surface: "argument",
            isSure: true,
          },
        ]
      : [];
  });
}

function removalIn(clause: string): Claim[] {
  const name = REMOVAL.exec(clause)?.groups?.name ?? "";
  return MARKED_NAME.test(name) ? [{ kind: "removal", written: `remove ${name}`, name }] : [];
}

/** Only plain statements count, since a false alarm costs more than a missed slip. */
export function claimsIn(text: string): Claim[] {
  return proseLines(text)
    .join("\n")
    .replace(/[`"']|\*\*/g, "")
    .split(CLAUSE_END)
    .filter((clause) => clause.length <= MAX_CLAUSE_LENGTH)
    .map((clause) => clause.replace(ASIDE, ""))
    .flatMap((clause) => {
      if (NOT_A_CLAIM.test(clause.replace(/--[\w-]+/g, ""))) return removalIn(clause);
      const [present, whole] = [clause.replace(TRANSITION, " ; "), clause.replace(ARROW, " → ")];
      return [...imagesIn(present), ...tagsIn(whole), ...concurrenciesIn(present), ...settingsIn(whole)];
    })
    .slice(0, MAX_CLAIMS);
}
