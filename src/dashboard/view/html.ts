import type { JSX } from "hono/jsx/jsx-runtime";

export type Html = JSX.Element;

/** The colour that a result is shown in. A mark or a word always goes with it. */
export type Tone = "good" | "bad" | "caution" | "accent" | "special" | "quiet";
