import { stringify } from "yaml";
import type { FoundChecklist } from "./find-checklist.ts";

const MATCH_WORDS = 8;
const FILLER = new Set(
  "a all an and any are be been did do does each every for has have i if in is it ive my new no not of on or that the this to was we were with".split(
    " ",
  ),
);

function idFor(text: string, position: number, taken: Set<string>): string {
  const words =
    text
      .toLowerCase()
      .replaceAll(/['’]/g, "")
      .match(/[a-z][a-z0-9]*/g) ?? [];
  const id =
    words
      .filter((word) => !FILLER.has(word))
      .slice(0, 2)
      .join("-") || "item";
  return taken.has(id) ? `${id}-${position}` : id;
}

/** The item's first words, or all of them where another item begins alike. */
function matchFor(text: string, all: string[]): string {
  const opening = text.split(/\s+/).slice(0, MATCH_WORDS).join(" ");
  return all.filter((other) => other.includes(opening)).length > 1
    ? text.replace(/\s+/g, " ")
    : opening.replace(/[.,;:]$/, "");
}

function scalar(text: string): string {
  return stringify(text, { lineWidth: 0 }).trimEnd();
}

/** A policy that works as it is, and shows how to add to it. */
export function reviewerPolicy({ path, template }: FoundChecklist, workflow: string): string {
  const texts = template.items.map(({ text }) => text).filter((text) => text.trim());
  const ids = new Set<string>();
  const items = texts.map((text, index) => {
    const id = idFor(text, index + 1, ids);
    ids.add(id);
    return `      ${id}:\n        match: ${scalar(matchFor(text, texts))}`;
  });
  const verifies = (topic: RegExp): string => {
    const id = [...ids][texts.findIndex((text) => topic.test(text))];
    return id ? `\n  #   verifies: ${id}` : "";
  };
  return `# The sign-off policy. Run \`signoff validate\` after each edit.
checklists:
  review:
    template: ${scalar(path)}
    items:
${items.join("\n")}

# The sign-off must follow the template and cover the latest change. These must hold as well:
checks:
  codeowner: {}

  # changelog:
  #   uses: changed-together${verifies(/change ?log|release notes/i)}
  #   with:
  #     when: src/**
  #     also: CHANGELOG.md

  # tests:
  #   uses: workflow-run${verifies(/\btests?\b/i)}
  #   with:
  #     workflow: ${scalar(workflow)}
`;
}
