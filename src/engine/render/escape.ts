const ZERO_WIDTH_SPACE = "\u200b";
const CODE_SPAN = /(`[^`]+`)/;
const URL_IN_TEXT = /(https?:\/\/[\w.-]+(?:[\w\-./?=&%#:~+]*[\w/=])?)/;

/** Control and direction characters could repaint a terminal or reorder what a reader sees. */
export function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ")
    .replace(/\s+/g, " ")
    .trim();
}

function escapeProse(text: string): string {
  const escapeMarkup = (words: string): string =>
    words.replace(/[\\`*_[\]<>&#|~$]/g, "\\$&").replaceAll("@", `@${ZERO_WIDTH_SPACE}`);
  return text
    .split(URL_IN_TEXT)
    .map((part, index) => (index % 2 === 1 ? `<${part}>` : escapeMarkup(part)))
    .join("");
}

/** One line of Markdown that shows the text as it is, code spans apart: it mentions nobody and closes no tag. */
export function escapeMarkdown(text: string): string {
  const parts = oneLine(text).split(CODE_SPAN);
  // Two spans with nothing between them would read as one double backtick.
  const escaped = parts.map((part, index) => {
    if (index % 2 === 1) return part;
    return part === "" && index > 0 && index < parts.length - 1 ? " " : escapeProse(part);
  });
  return escaped.join("").replace(/^[/+-]|^\d+[.)]/, `${ZERO_WIDTH_SPACE}$&`);
}

/** A fenced block that the text cannot close, and in which no line reads as a command to another bot. */
export function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => (line.trimStart().startsWith("/") ? ZERO_WIDTH_SPACE + line : line));
  return [`${fence}markdown`, ...lines, fence].join("\n");
}

/** A link, or just its label if the address is not a web address. */
export function link(label: string, url: string | null | undefined): string {
  if (!url || !/^https?:\/\//i.test(url)) return escapeMarkdown(label);
  const address = url.replace(
    /[\s()<>\\`]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  return `[${escapeMarkdown(label)}](${address})`;
}

export function mention(login: string): string {
  return /^[\w-]+$/.test(login) ? `@${login}` : escapeMarkdown(login);
}
