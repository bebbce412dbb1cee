import { readdirSync, readFileSync } from "node:fs";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";

function readPage(path: string) {
  const text = readFileSync(path, "utf8");
  const page = { path, text, blocks: [], links: [], headings: [] };
  visit(unified().use(remarkParse).parse(text), (node) => {
    const place = `${path}:${node.position?.start.line}`;
    if (node.type === "code") {
      const file = /^file=(.+)/.exec(node.meta ?? "")?.[1];
      page.blocks.push({ place, path, file, language: node.lang, code: node.value });
    }
    if (node.type === "link" || node.type === "image") page.links.push({ place, url: node.url });
    if (node.type === "heading")
      page.headings.push(text.slice(node.position.start.offset, node.position.end.offset));
  });
  return page;
}

const manual = readdirSync("docs").filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)].map(readPage);

/** Blocks that name a `file` are steps of a walk-through, and are run by its test. */
export const blocksIn = (language: string) =>
  PAGES.flatMap(({ blocks }) => blocks).filter((block) => block.language === language && !block.file);

/** A `$` line is a command, `>` lines continue it, and the others must be among what it prints. */
export function stepsOf(session: string) {
  return session
    .split(/^\$ /m)
    .slice(1)
    .map((step) => {
      const [first, ...rest] = step.trimEnd().split("\n");
      const continued = rest.filter((line) => line.startsWith("> ")).map((line) => line.slice(2));
      return { command: [first, ...continued].join("\n"), prints: rest.slice(continued.length) };
    });
}
