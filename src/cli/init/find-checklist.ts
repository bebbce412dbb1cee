import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { MarkdownLimitError } from "../../signoff/checklist/markdown.ts";
import { extractTemplate, type Template } from "../../signoff/checklist/template.ts";
import type { WorkTree } from "../work-tree.ts";

export interface FoundChecklist {
  path: string;
  template: Template;
}

const FOLDERS = [".github", "docs", "", ".github/PULL_REQUEST_TEMPLATE"];

/** Best first: a review checklist, any checklist, then a pull request template. */
const NAMES = [/(?:review|sign-?off).*check-?list|sign-?off/i, /check[-_]?list/i, /pull_request_template/i];

/** The names of a folder's files; none if there is no such folder. */
export async function filesIn({ root }: WorkTree, folder: string): Promise<string[]> {
  const names = await readdir(join(root, folder)).catch(() => []);
  return names.sort().map((name) => posix.join(folder, name));
}

function templateOf(text: string): Template | null {
  try {
    return extractTemplate(text);
  } catch (error) {
    if (error instanceof MarkdownLimitError) return null;
    throw error;
  }
}

/** The repository's likeliest Markdown file with boxes to tick. */
export async function findChecklist(tree: WorkTree): Promise<FoundChecklist | null> {
  const paths = (await Promise.all(FOLDERS.map((folder) => filesIn(tree, folder)))).flat();
  const markdown = paths.filter((path) => /\.(?:md|markdown|txt)$/i.test(path));
  for (const path of NAMES.flatMap((name) => markdown.filter((each) => name.test(each)))) {
    const template = templateOf((await tree.readFirst([path]))?.text ?? "");
    if (template && template.items.length > 0) return { path, template };
  }
  return null;
}
