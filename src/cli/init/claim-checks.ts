// Chooses the check for each kind of claim, from what the repository has.
import { posix } from "node:path";
import type { CheckGuess, Purpose } from "./find-ci.ts";
import { type Layout, literalGlob } from "./repository-layout.ts";
import { DOC_COMMENTS, type Topic } from "./wording.ts";

export interface Repository extends Layout {
  ci: Record<Purpose, CheckGuess | null>;
}

/** A check with the id that it should get, or why the claim cannot be verified. */
export type Verification = (CheckGuess & { id: string }) | string;

const DOC_FILES = "**/*.{md,mdx,rst,adoc}";
const DOC_COMMENT_LINE = String.raw`^\s*(///|//!|/\*\*|\* \w|""")`;
const INLINE_TEST_LINE = String.raw`#\[(\w+::)?test\b|^\s*assert(_\w+)?!`;
const TODO_LINE = String.raw`(#|//|/\*|<!--|--|^\s*\*)\s*(TODO|FIXME)\b`;

/** The repository's files that a text names, by their path or by a name that only one has. */
export function filesNamedIn(text: string, { paths }: Layout): string[] {
  const names = text.match(/[\w./-]*\w\.[a-z]\w*/gi) ?? [];
  return [...new Set(names)].flatMap((written) => {
    const name = written.replace(/^\.?\//, "");
    const found = paths.includes(name) ? [name] : paths.filter((path) => path.endsWith(`/${name}`));
    return found.length === 1 ? found : [];
  });
}

function namedFilesCheck(files: string[]): Verification {
  const name = posix.basename(files[0] ?? "");
  return {
    id: posix.parse(name).name,
    title: name,
    uses: "file-updated",
    with: { files: files.map(literalGlob) },
    comment: "the item names this file.",
  };
}

function testsCheck({ tests, hasInlineTests }: Layout): Verification {
  return {
    id: "tests",
    title: "Tests",
    uses: "file-updated",
    with: { files: tests, ...(hasInlineTests && { "or-line": INLINE_TEST_LINE }) },
    comment: `tests are in these places${hasInlineTests ? ", or beside the Rust code" : ""}.`,
  };
}

function docsCheck(text: string, layout: Layout): Verification {
  const { docFolders, changelog } = layout;
  const named = filesNamedIn(text, layout);
  // "README.md or other docs" is about more than that file.
  if (named.length > 0 && !/\bor\b|\betc\b|\be\.g\b|\band\b.*\bdoc|\bdoc\w*,? and\b/i.test(text))
    return namedFilesCheck(named);
  const inCode = docFolders.length === 0 || DOC_COMMENTS.test(text);
  const excluded = [...changelog, ".github/**"].map((glob) => `!${glob}`);
  return {
    id: inCode && docFolders.length > 0 ? "docs-or-comments" : "docs",
    title: "Documentation",
    uses: "file-updated",
    with: { files: [...docFolders, DOC_FILES, ...excluded], ...(inCode && { "or-line": DOC_COMMENT_LINE }) },
    comment: `documentation is in these places${inCode ? ", or in doc comments" : ""}.`,
  };
}

function changelogCheck(text: string, { changelog, packages, tests }: Layout): Verification {
  if (changelog.length === 0) return "no changelog was found";
  const check = { id: "changelog", title: "Changelog", uses: "file-updated" };
  if (packages.length > 0) {
    const when = ["**", ...[...tests, "**/*.md"].map((glob) => `!${glob}`)];
    const comment = "each package has its own changelog, which a change to its code must update.";
    return { ...check, with: { files: changelog, "per-folder": packages, when }, comment };
  }
  const fragments = changelog.filter((glob) => glob.endsWith("/**"));
  if (fragments.length > 0 && /\b(?:PR|pull[-_ ]request)[-_ ]?(?:number|id|no\b|#)/i.test(text)) {
    const files = fragments.map((glob) => `${glob}/{,*[-_.]}{number}{,[-_.]*}`);
    return {
      ...check,
      with: { files },
      comment: "each entry is a file that is named after its pull request.",
    };
  }
  return { ...check, with: { files: changelog }, comment: "the changelog is here." };
}

function labelCheck(text: string, spans: string[]): Verification {
  if (spans.some((span) => /^labels?$/i.test(span))) return "it may not mean a label of the pull request";
  const named = spans.filter((span) => text.includes(`${span} label`) || text.includes(`label ${span}`));
  return {
    id: named[0] ? `label-${named[0]}` : "label",
    title: "Label",
    uses: "pull-state",
    with: { label: named.length > 0 ? named : "*" },
    comment: named.length > 0 ? "the item names this label." : "the item names no label, so any will do.",
  };
}

function formatCheck(part: "title" | "commits", { conventional }: Layout): Verification {
  return {
    id: part,
    title: part === "title" ? "Title" : "Commit messages",
    uses: "message-format",
    with: { in: part, format: "conventional-commits" },
    comment: `the format is Conventional Commits${conventional ? `: ${conventional}` : ""}.`,
  };
}

const FIXED_CHECKS = {
  dco: {
    title: "Signed-off-by",
    uses: "message-format",
    with: { in: "commits", format: "dco" },
    comment: "each commit needs its author's Signed-off-by line.",
  },
  "title-tag": {
    title: "Title",
    uses: "message-format",
    with: { in: "title", "must-match": String.raw`^\[[^\]]+\]` },
    comment: "the title starts with something in square brackets.",
  },
  issue: { title: "Linked issue", uses: "issue-link", with: {}, comment: "the description links an issue." },
  description: {
    title: "Description",
    uses: "section-filled",
    with: { words: 3 },
    comment: "the author adds some words to the template.",
  },
  "no-todo": {
    title: "TODO comments",
    uses: "added-lines",
    with: { in: ["**", "!**/*.md"], "must-not-match": TODO_LINE },
    comment: "no comment that starts with TODO or FIXME is added.",
  },
  "no-debugging": {
    title: "Debugging code",
    uses: "added-lines",
    with: {
      in: "**/*.{js,jsx,ts,tsx,vue,svelte}",
      "must-not-match": String.raw`^\s*(console\.log\(|debugger\b)`,
    },
    comment: "no console.log or debugger statement is added.",
  },
  ready: {
    title: "Ready for review",
    uses: "pull-state",
    with: { draft: false },
    comment: "it is not a draft.",
  },
} satisfies Partial<Record<Topic, CheckGuess>>;

/** `spans` are the parts of the item's text that are in backticks. */
export function checkFor(topic: Topic, text: string, spans: string[], repository: Repository): Verification {
  switch (topic) {
    case "tests":
      return testsCheck(repository);
    case "docs":
      return docsCheck(text, repository);
    case "changelog":
      return changelogCheck(text, repository);
    case "file":
      return namedFilesCheck(filesNamedIn(text, repository));
    case "label":
      return labelCheck(text, spans);
    case "title":
    case "commits":
      return formatCheck(topic, repository);
    case "tests-pass":
    case "lint": {
      const check = repository.ci[topic];
      return check ? { ...check, id: topic } : "no CI job for it was found";
    }
    default:
      return { ...FIXED_CHECKS[topic], id: topic };
  }
}
