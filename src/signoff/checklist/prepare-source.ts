/** Markdown sees no list right after one of these tags, though the writer meant one. */
const LAYOUT_TAGS =
  /^(?<indent>[ \t]*)(?:<\/?(?:details|summary|div|center|p|br|hr|img|h[1-6])\b[^<>\n]*>[ \t]*)+/gim;

/** Evens out what differs between keyboards and editors. Every line keeps its number. */
export function prepareSource(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[\uFEFF\u00AD\u200B\u200E\u200F\u2060]/g, "")
    .replace(/[\u00A0\u2000-\u200A\u202F\u3000]/g, " ")
    .replace(LAYOUT_TAGS, "$<indent>");
}
