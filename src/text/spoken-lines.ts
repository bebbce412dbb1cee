const FENCE = /^ {0,3}(?<marks>`{3,}|~{3,})(?<rest>.*)$/;

/** The lines that a post's author says outright: not quoted, shown as code or hidden in an HTML comment. */
export function spokenLines(body: string): string[] {
  const spoken: string[] = [];
  let fence: string | null = null;
  let hidden = false;
  for (const line of body.split(/\r\n?|\n/)) {
    const { marks, rest = "" } = FENCE.exec(line)?.groups ?? {};
    if (fence) {
      if (marks?.startsWith(fence) && rest.trim() === "") fence = null;
    } else if (hidden) {
      hidden = !line.includes("-->");
    } else if (marks && !(marks.startsWith("`") && rest.includes("`"))) {
      fence = marks;
    } else {
      hidden = line.lastIndexOf("<!--") > line.lastIndexOf("-->");
      if (!/^(?: {4}|\t| *>)/.test(line) && line.trim()) spoken.push(line.trim());
    }
  }
  return spoken;
}
