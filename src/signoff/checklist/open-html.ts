const MARKUP = /<!--|-->|<(?<closing>\/)?(?<tag>blockquote|s|del|strike)(?=[\s>])/gi;

/** What blocks of raw HTML have opened and not closed. GitHub applies it to all the Markdown that follows. */
export class OpenHtml {
  comment = false;
  #depths = { quote: 0, strike: 0 };

  get quoted(): boolean {
    return this.#depths.quote > 0;
  }

  get struck(): boolean {
    return this.#depths.strike > 0;
  }

  read(html: string): void {
    for (const { 0: markup, groups } of html.matchAll(MARKUP)) {
      if (!groups?.tag) this.comment = markup === "<!--";
      else if (!this.comment) {
        const kind = groups.tag.toLowerCase() === "blockquote" ? "quote" : "strike";
        this.#depths[kind] = Math.max(0, this.#depths[kind] + (groups.closing ? -1 : 1));
      }
    }
  }
}
