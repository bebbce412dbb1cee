import { readdirSync, readFileSync } from "node:fs";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";

function readPage(path: string) {
  const text = readFileSync(path, "utf8");
  const page = { path, text, blocks: [], links: [], headings: [] };
  visit(unified().use(remarkParse).parse(text), (node) => {
    const place = `${path}:${node.position?.start.line}`;
    if (node.type === "code") page.blocks.push({ place, path, language: node.lang, code: node.value });
    if (node.type === "link" || node.type === "image") page.links.push({ place, url: node.url });
    if (node.type === "heading")
      page.headings.push(text.slice(node.position.start.offset, node.position.end.offset));
  });
  return page;
}

const manual = readdirSync("docs").filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)].map(readPage);

export const blocksIn = (language: string) =>
  PAGES.flatMap(({ blocks }) => blocks).filter((block) => block.language === language);
