/** Marks a value from the repository or from a person as code in a message. */
export function code(value: string | number, maxLength = 160): string {
  const text = String(value).replaceAll("`", "'").replace(/\s+/g, " ").trim();
  return `\`${text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text || " "}\``;
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b and 4 more". */
export function listed(words: readonly string[], { most = 4, joiner = "and" } = {}): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function sameLogin(one: string | null, other: string | null): boolean {
  return one !== null && one.toLowerCase() === other?.toLowerCase();
}
