import type { Origin } from "../../shell/text.ts";
import type { Ruling } from "./options.ts";

/** Something that makes the serving stack differ from the image, or that may. */
export interface Patch extends Origin {
  level: Exclude<Ruling, "pass">;
  /** A sentence without its full stop. */
  what: string;
  /** The part of the stack, where it is known. */
  part?: string;
  /** What it does, line by line, without layout or comments. It is new if one of these lines is. */
  content: readonly string[];
  /** The places through which the scanned file reaches it, outermost first. */
  via: readonly Origin[];
  /** It comes with a file that is sourced as a whole; nothing asks for it by name. */
  incidental?: boolean;
  /** It is proven, and fails, if the change also fetches the source of `part`. */
  needsSource?: boolean;
}

/** What a detector says of the place that it was given. */
export type Observation = Omit<Patch, "path" | "line" | "via"> & Partial<Origin>;

export function contentLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) =>
      line
        .replace(/\s+/g, " ")
        .replace(/mktemp #\d+/g, "mktemp")
        .trim(),
    )
    .filter((line) => line !== "" && !line.startsWith("#"));
}

export function placed({ path, line }: Origin, observation: Observation): Patch {
  return { path, line, via: [], ...observation };
}

export function reachedFrom({ path, line }: Origin, patches: readonly Patch[]): Patch[] {
  return patches.map((each) => ({ ...each, via: [{ path, line }, ...each.via] }));
}
