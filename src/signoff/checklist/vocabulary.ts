function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** They say nothing about which item is meant. */
export const FUNCTION_WORDS = wordSet(`
  a an the this that these those it its i we my our they their them there here is are was were be been being am
  has have had do does did will would can could may might must should shall of to in on at by for from with as into
  and or but if so than then which who what where when any also just very s please
`);

export const NEGATIONS = wordSet("not no never none neither nor without unable nothing nobody");

/** Added to a claim, each of these turns it round or takes it back. */
export const CONTRARY_WORDS = wordSet(`
  fail fails failed failing skip skips skipped skipping lack lacks lacking miss misses missing break breaks broke
  broken violate violates violated ignore ignores ignored omit omits omitted avoid avoids avoided refuse refused forgot false hardly
  barely partly partially mostly almost maybe probably assume assumed assuming except pending todo
  non instead doubt doubted unsure hope guess
`);

/** Put into the middle of a claim, each of these makes it a forecast, or true only in part. */
export const HEDGES = wordSet(
  "will would should could may might yet hopefully likely supposedly some most few zero",
);

/** A word on one side, in place of a word on the other, changes the claim. */
export const OPPOSITES = [
  ["before", "after"],
  ["above", "below"],
  ["more over", "less fewer under"],
  ["most maximum", "least minimum"],
  ["worse", "better"],
  ["faster", "slower"],
  ["higher raise increase", "lower reduce decrease"],
  ["enable on", "disable off"],
  ["add include", "remove exclude delete"],
  ["allow accept approve", "forbid deny reject prohibit"],
  ["merged", "open opened closed draft"],
  ["latest current new newest", "old older outdated earlier previous stale"],
  ["same", "different another"],
  ["every all each", "some few most"],
  ["upstream official", "downstream fork forked private custom"],
  ["green", "red"],
  ["present", "absent"],
  ["use", "drop disable remove bypass"],
  ["this", "another other previous earlier"],
] as const;

/** Each is read as the first word of its group. */
export const SYNONYMS = [
  ["verify", "verified", "confirm", "confirmed", "checked", "ensure", "ensured"],
] as const;
