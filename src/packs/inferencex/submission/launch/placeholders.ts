import type { Fragment } from "../../shell/text.ts";
import type { Source } from "../model.ts";
import type { Environment } from "./workflow-environment.ts";

/** No path of a repository has this character. */
const MARK = "\0";

/**
 * An environment whose values name their variable as the place where they were written. Two rows that both say
 * `tp: 8` then give a script the very same value, and the statements that read it need to be followed only once.
 */
export class Placeholders {
  readonly environment: Environment = {};
  readonly #places = new Map<string, Source>();

  constructor(real: Environment) {
    for (const [name, { text, fragments }] of Object.entries(real)) {
      const hide = (fragment: Fragment, at: number): Fragment => {
        const path = `${MARK}${name} ${at}`;
        this.#places.set(path, fragment);
        const hidden = { text: fragment.text, path, line: 0 };
        return fragment.hole ? { ...hidden, hole: fragment.hole } : hidden;
      };
      this.environment[name] = { text, fragments: fragments.map(hide) };
    }
  }

  /** The same, at the place where it was really written. */
  inPlace<Placed extends Partial<Source>>(placed: Placed): Placed {
    const real = placed.path?.startsWith(MARK) && this.#places.get(placed.path);
    return real ? { ...placed, path: real.path, line: real.line + (placed.line ?? 0) } : placed;
  }
}
