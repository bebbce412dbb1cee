import type { Setting } from "../model.ts";

/** Variants of one name that are searched for a match. */
const MAX_VARIANTS = 24;

function isSame(one: Setting, other: Setting): boolean {
  return (
    one.line === other.line &&
    one.role === other.role &&
    one.value === other.value &&
    one.partly === other.partly &&
    one.certain === other.certain &&
    one.kind === other.kind &&
    one.path === other.path
  );
}

/** Gives one object for equal settings. Hundreds of launches may go through one helper, and share most of theirs. */
export function settingPool(): (setting: Setting) => Setting {
  const byName = new Map<string, Setting[]>();
  return (setting) => {
    const variants = byName.get(setting.name) ?? [];
    for (const each of variants) if (isSame(each, setting)) return each;
    if (variants.unshift(setting) > MAX_VARIANTS) variants.pop();
    byName.set(setting.name, variants);
    return setting;
  };
}
