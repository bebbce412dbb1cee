/** Cuts a text to at most `length` characters, and marks the cut with "…". */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Marks a value from the repository or from a person as code in a message. */
export function code(value: string | number, maxLength = 160): string {
  const text = String(value).replaceAll("`", "'").replace(/\s+/g, " ").trim();
  return `\`${clip(text, maxLength) || " "}\``;
}

/** "1 file", or "3 files". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

interface ListStyle {
  /** How many are named. By default, 4. */
  most?: number;
  /** The word before the last one. By default, "and". */
  joiner?: string;
}

/** "a, b and c", or "a, b and 4 more". */
export function listed(words: readonly string[], { most = 4, joiner = "and" }: ListStyle = {}): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}`;
}

/** Like `listed`, with each value marked as code. */
export function codeList(values: readonly string[], style?: ListStyle): string {
  return listed(
    values.map((value) => code(value)),
    style,
  );
}

/** The first seven characters of a commit's id, as GitHub shows it. */
export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** Compares logins or repository names, whose letter case GitHub ignores. Null equals nothing. */
export function sameLogin(one: string | null, other: string | null): boolean {
  return one !== null && one.toLowerCase() === other?.toLowerCase();
}
