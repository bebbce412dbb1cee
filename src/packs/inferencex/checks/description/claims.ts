import { proseLines } from "../../../../engine/pack-api.ts";
import { type ImageName, parseImage } from "../../image-name.ts";

/** Something definite that a text says about the configs as they now are. */
export type Claim = { written: string } & (
  | { kind: "image"; image: ImageName }
  | { kind: "concurrencies"; values: number[] }
  | { kind: "setting"; name: string; value: string | null }
);

export const MAX_CLAIMS = 200;
const MAX_CLAUSE_LENGTH = 1000;

const CLAUSE_END = /\n|[.;] |\|/;
/** Words of a clause about the past, about other work, or about what is not done. */
const NOT_A_CLAIM =
  /\b(?:remov|drop|delet|disabl|revert|without|previous|former|earlier|old|was|were|had|no|not|never|cannot|unset|instead|rather|replac|supersed|unlike|compar|vs|versus|baseline|default|upstream|fail|crash|oom|would|could|should|if|unless|until|todo|follow-?up|e\.g|eval|exclud|omit|skip|prun|trim|retir|deprecat)(?:e|es|s|ed|d|ing|ped|ping|med|ly|al|ure)?\b|n't\b|~~|^\s*(?:- )?\[ \]/i;
/** What stands between "from" and "to", or before an arrow, is the old value. */
const TRANSITION = /\bfrom\b.*?\bto\b|[^\s,(]+(?: ?\([^()]*\))?\s*(?:->|→|=>|⇒)/gi;
const IMAGE = /(?<![\w/.:#@-])\w[\w.-]*(?:[/#][\w.-]+)+:\w[\w.+-]*\w(?![\w<{$*…]|-|\.\.)/g;
const CONCURRENCIES =
  /\bconc(?:urrenc(?:y|ies)|-list|s)?(?: list| points)?(?: of| to|:| ?=)? ?[[({]?(?<list>\d+(?:(?:, ?(?:and )?| and |\/)\d+\b)+)(?![\w.-]\w| ?[a-z%]*(?:GPU|node|point))/gi;
const FLAG =
  /(?<![\w-])--(?<name>[a-z][\w-]{3,})(?:(?:=| to | )(?<value>\d+(?:\.\d+)?)(?![\w/x*-]|[.,]\d|, \d| (?:and|or) \d| ?[*×x] )|=(?<word>[a-z]\w+)\b(?![/|-]))?/g;
const VARIABLE =
  /(?<![\w$])(?<name>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)=(?<value>\d+(?:\.\d+)?|[A-Za-z]\w*)(?![\w/|*-]|[.,]\d)/g;
const ADDS = /\b(?:add|enabl|pass|set|us)(?:e|es|s|ed|ing)?:? $/i;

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

/** A flag without a value is a claim only where the text says that it is added. */
function settingsIn(clause: string): Claim[] {
  return [...clause.matchAll(FLAG), ...clause.matchAll(VARIABLE)].flatMap(
    ({ 0: written, index, groups = {} }): Claim[] => {
      const value = groups.value ?? groups.word ?? null;
      if (value === null && !ADDS.test(clause.slice(Math.max(0, index - 12), index))) return [];
      return [{ kind: "setting", written, name: groups.name ?? "", value }];
    },
  );
}

/** Only plain statements count, since a false alarm costs more than a missed slip. */
export function claimsIn(text: string): Claim[] {
  return proseLines(text)
    .join("\n")
    .replace(/[`"']|\*\*/g, "")
    .split(CLAUSE_END)
    .filter(
      (clause) => clause.length <= MAX_CLAUSE_LENGTH && !NOT_A_CLAIM.test(clause.replace(/--[\w-]+/g, "")),
    )
    .map((clause) => clause.replace(TRANSITION, " ; "))
    .flatMap((clause) => [...imagesIn(clause), ...concurrenciesIn(clause), ...settingsIn(clause)])
    .slice(0, MAX_CLAIMS);
}
