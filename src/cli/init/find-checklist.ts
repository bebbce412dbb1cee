import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { MarkdownLimitError } from "../../signoff/checklist/markdown.ts";
import { extractTemplate, type Template } from "../../signoff/checklist/template.ts";
import type { WorkTree } from "../work-tree.ts";

export interface FoundChecklist {
  path: string;
  template: Template;
}

/** Where GitHub looks for a template, in its order. */
const FOLDERS = [".github", "", "docs"];
const MARKDOWN = /\.(?:md|markdown|txt)$/i;

export const PULL_TEMPLATE = /(?:^|\/)pull_request_template/i;
export const REVIEW_CHECKLIST = /(?:review|sign-?off).*check-?list|sign-?off/i;
export const ANY_CHECKLIST = /check[-_]?list/i;

/** The paths of a folder's entries; none if there is no such folder. */
export async function filesIn({ root }: WorkTree, folder: string): Promise<string[]> {
  const names = await readdir(join(root, folder)).catch(() => []);
  return names.sort().map((name) => posix.join(folder, name));
}

async function filesInAll(tree: WorkTree, folders: string[]): Promise<string[]> {
  return (await Promise.all(folders.map((folder) => filesIn(tree, folder)))).flat();
}

/** Null where there is no such file. */
export async function readChecklist(tree: WorkTree, path: string): Promise<FoundChecklist | null> {
  const file = await tree.readFirst([path]);
  try {
    const template = file && extractTemplate(file.text);
    return template && { path, template };
  } catch (error) {
    if (!(error instanceof MarkdownLimitError)) throw error;
    throw new Error(`${path} cannot be read: ${error.message}. Name another file with --template.`);
  }
}

/** The first Markdown file with boxes whose name matches, other than a pull request template. */
export async function findChecklist(tree: WorkTree, name: RegExp): Promise<FoundChecklist | null> {
  const paths = await filesInAll(tree, FOLDERS);
  for (const path of paths.filter(
    (each) => MARKDOWN.test(each) && name.test(each) && !PULL_TEMPLATE.test(each),
  )) {
    const found = await readChecklist(tree, path).catch(() => null);
    if (found && found.template.items.length > 0) return found;
  }
  return null;
}

/** The default template, and then its translations and those in a folder of templates. */
export async function findPullTemplates(tree: WorkTree): Promise<FoundChecklist[]> {
  const named = (await filesInAll(tree, FOLDERS)).filter((path) => PULL_TEMPLATE.test(path));
  const isDefault = (path: string): boolean => /template(?:\.\w+)?$/i.test(path);
  const others = [...named.filter((path) => !isDefault(path)), ...(await filesInAll(tree, named))];
  const paths = [
    ...named.filter(isDefault),
    ...others.filter((path) => MARKDOWN.test(path) && !/\/readme\./i.test(path)),
  ];
  const found = await Promise.all(paths.map((path) => readChecklist(tree, path)));
  return found.filter((each) => each !== null);
}
