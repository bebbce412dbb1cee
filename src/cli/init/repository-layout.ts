// Guesses from a repository's files where it keeps tests, docs and the changelog.
import { posix } from "node:path";
import { Clone } from "../../git/clone.ts";
import { globMatcher } from "../../text/globs.ts";
import { groupBy } from "../../text/group-by.ts";
import { pathsIn, type WorkTree } from "../work-tree.ts";

export interface Layout {
  paths: string[];
  tests: string[];
  /** Rust keeps unit tests in the files that they test. */
  hasInlineTests: boolean;
  docFolders: string[];
  /** Files, and folders of fragments. Empty if there is no changelog. */
  changelog: string[];
  /** The folders of a monorepo that each have a changelog. */
  packages: string[];
  /** Why it seems to use Conventional Commits, if it does. */
  conventional: string | null;
}

const FOREIGN = /(?:^|\/)(?:\.git|node_modules|vendor|third[-_]?party|\.?venv)\//;
const TEST_FOLDER =
  /^(?:__tests__|specs?|e2e|cypress|testdata|testing|(?:.+[-_.]|unit|android)?tests?(?:uite)?)$/i;
const TEST_FILES = [
  "*.test.*",
  "*.spec.*",
  "*_test.*",
  "*_spec.*",
  "*_unittest.*",
  "test_*",
  "*Test.*",
  "*Tests.*",
];
const DOC_FOLDER = /^(?:docs?|documentation|website|guides?|manual|man)$/i;
const CHANGELOG_FILE =
  /^(?:change-?log|changes|history|news|release[-_]?notes|releases|whats[-_]?new)(?:[-_.][\w-]+)??(?:\.(?:md|mdx|rst|txt|adoc))?$/i;
const FRAGMENT_FOLDER =
  /^\.?(?:change-?logs?(?:\.d)?|changes(?:ets?)?|chloggen|news(?:fragments|\.d)?|release[-_]?notes|whatsnew)$/i;
const TEXT_FILE = /^[^.]+$|\.(?:md|mdx|rst|txt|adoc)$/i;
const MAX_GLOBS = 6;

const distinct = (values: string[]): string[] => [...new Set(values)];

/** A path as a glob that matches only itself. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!]/g, "\\$&");
}

/** For each path, the outermost folder whose name matches. */
function foldersNamed(paths: string[], name: RegExp): string[] {
  return distinct(
    paths.flatMap((path) => {
      const parts = path.split("/").slice(0, -1);
      const depth = parts.findIndex((part) => name.test(part));
      return depth < 0 ? [] : parts.slice(0, depth + 1).join("/");
    }),
  );
}

/** `name/**` for a folder at the top, and for one further down that name at any depth. */
function folderGlobs(folders: string[]): string[] {
  const nested = folders.filter((folder) => folder.includes("/")).map((folder) => posix.basename(folder));
  const names = distinct(folders.map((folder) => posix.basename(folder)));
  return names.map((name) => `${nested.includes(name) ? "**/" : ""}${literalGlob(name)}/**`);
}

function testGlobs(paths: string[]): string[] {
  const code = paths.filter((path) => !path.startsWith("."));
  const folders = folderGlobs(foldersNamed(code, TEST_FOLDER));
  const few =
    folders.length > MAX_GLOBS
      ? ["**/*{test,Test}{,s}/**", ...folders.filter((glob) => !/[tT]ests?\/\*\*$/.test(glob))]
      : folders;
  const names = distinct(code.map((path) => posix.basename(path)));
  const files = TEST_FILES.filter((glob) => names.some(globMatcher([glob]))).map((glob) => `**/${glob}`);
  const found = [...few, ...files];
  return found.length > 0 ? found : ["**/{test,tests,spec}/**", "**/*{.,_}{test,spec}.*", "**/test_*"];
}

function changelogsIn(paths: string[]): Pick<Layout, "changelog" | "packages"> {
  const own = paths.filter((path) => !/(?:^|\/)(?:\.github|tests?|fixtures|testdata|examples?)\//.test(path));
  const isNamed = (name: string): boolean => CHANGELOG_FILE.test(name) && TEXT_FILE.test(name);
  const files = own.filter((path) => isNamed(posix.basename(path)));
  // Further down, such a name is as likely a folder of source code.
  const fragments = foldersNamed(own, FRAGMENT_FOLDER).filter((folder) =>
    /^[^/]+$|^(?:docs?|misc)\/|\.d$|fragments$/i.test(folder),
  );
  const fileGlobs = groupBy(files, (path) => posix.basename(path)).map(([path, ...namesakes]) =>
    namesakes.length > 0 ? `**/${posix.basename(path)}` : literalGlob(path),
  );
  const changelog = [...fragments.map((folder) => `${literalGlob(folder)}/**`), ...fileGlobs];

  const folders = distinct(files.map((path) => posix.dirname(path)));
  // With fragments or a changelog at the top, an entry need not be in its package.
  if (fragments.length > 0 || folders.includes(".") || folders.length < 2) return { changelog, packages: [] };
  const packages = folders.map((folder) => {
    const parent = posix.dirname(folder);
    const inside = paths.filter((path) => path.startsWith(`${parent}/`) && posix.dirname(path) !== parent);
    const allHaveOne =
      parent !== "." && inside.every((path) => folders.some((each) => path.startsWith(`${each}/`)));
    return allHaveOne ? `${literalGlob(parent)}/*` : literalGlob(folder);
  });
  return { changelog, packages: distinct(packages) };
}

async function conventionalSign({ root }: WorkTree, paths: string[]): Promise<string | null> {
  const settings = paths.find((path) =>
    /^(?:\.github\/(?:workflows\/)?)?[^/]*(?:commitlint|semantic[-_.](?:pr|pull|ya?ml))[^/]*$/i.test(path),
  );
  if (settings) return `the repository has ${settings}`;
  const log = await new Clone(root).git("log", "-50", "--no-merges", "--format=%s").catch(() => "");
  const subjects = log.split("\n").filter(Boolean);
  const typed = subjects.filter((subject) =>
    /^(?:feat|fix|docs|chore|refactor|test|ci|build|perf|style)(?:\(.+\))?!?: /.test(subject),
  );
  return typed.length >= 10 && typed.length >= subjects.length * 0.8 ? "the latest commits follow it" : null;
}

/** What the paths alone show. */
export function layoutOf(all: string[]): Layout {
  const paths = all.filter((path) => !FOREIGN.test(path));
  return {
    paths,
    tests: testGlobs(paths),
    hasInlineTests: paths.some((path) => path.endsWith(".rs")),
    docFolders: folderGlobs(
      foldersNamed(paths, DOC_FOLDER).filter((folder) => /^[^/]+$|\/docs?$/.test(folder)),
    ),
    ...changelogsIn(paths),
    conventional: null,
  };
}

export async function readLayout(tree: WorkTree): Promise<Layout> {
  const layout = layoutOf(await pathsIn(tree.root));
  return { ...layout, conventional: await conventionalSign(tree, layout.paths) };
}
