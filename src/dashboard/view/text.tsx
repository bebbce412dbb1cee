import type { Child } from "hono/jsx";
import type { Html } from "./html.ts";

/** A finding's sentence, in which only code spans are markup. */
export function Prose({ text }: { text: string }): Html {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

/** A link to an address that came from outside; anything but a web address leaves only the label. */
export function WebLink({ url, children }: { url: string | null | undefined; children: Child }): Html {
  return url && /^https?:\/\//i.test(url) ? <a href={url}>{children}</a> : <span>{children}</span>;
}

export function Time({ at }: { at: string }): Html {
  return <time datetime={at}>{`${at.slice(0, 10)} ${at.slice(11, 16)}`}</time>;
}

/** A repository's name, which may be broken across lines after `/`, `_` and `.` as it is after `-`. */
export function Name({ text }: { text: string }): Html {
  return <>{text.split(/(?<=[/_.])/).flatMap((part, index) => (index > 0 ? [<wbr />, part] : [part]))}</>;
}
