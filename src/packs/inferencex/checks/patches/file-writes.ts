import { concat, literal, slice, type Text } from "../../shell/text.ts";
import { type Command, writesToPath } from "../../shell/trace.ts";

export interface FileWrite {
  /** Such as "edits". */
  verb: string;
  path: Text;
  /** The file that is copied there. */
  from?: Text;
}

/** The values of an option, given as `-o value`, `--output=value`, or last in a bundle such as `-sSLo value`. */
export function optionValues(words: readonly Text[], ...names: string[]): Text[] {
  const isOption = (text: string): boolean =>
    names.includes(text) || (/^-[a-zA-Z]{2,6}$/.test(text) && names.includes(`-${text.at(-1)}`));
  return words.flatMap((word, index) => {
    const joined = names.find((name) => word.text.startsWith(`${name}=`));
    if (joined) return [slice(word, joined.length + 1)];
    return isOption(words[index - 1]?.text ?? "") ? [word] : [];
  });
}

export function operandsOf(words: readonly Text[]): Text[] {
  return words.slice(1).filter(({ text }) => !text.startsWith("-"));
}

function each(verb: string, paths: readonly Text[]): FileWrite[] {
  return paths.map((path) => ({ verb, path }));
}

function inPlace({ words }: Command): FileWrite[] {
  if (!words.some(({ text }) => /^(?:-(?![MmI])[a-zA-Z0-9]{0,4}i|--in-place|inplace$)/.test(text))) return [];
  const programs = optionValues(words, "-e", "--expression", "-f");
  return each(
    "edits",
    operandsOf(words)
      .filter((word) => !programs.includes(word))
      .slice(programs.length > 0 ? 0 : 1),
  );
}

function copy(command: Command): FileWrite[] {
  const values = optionValues(command.words, "--exclude", "--include", "--suffix", "--mode");
  const operands = operandsOf(command.words).filter((word) => !values.includes(word));
  const path = optionValues(command.words, "-t", "--target-directory")[0] ?? operands.at(-1);
  if (!path) return [];
  return operands
    .filter((from) => from !== path)
    .map((from) => {
      const name = slice(from, from.text.lastIndexOf("/") + 1);
      const intoFolder = !/\.\w{1,4}$/.test(path.text) && /^[\w.-]+$/.test(name.text);
      return {
        verb: "overwrites",
        from,
        path: intoFolder ? concat([path, literal("/", command), name]) : path,
      };
    });
}

/** Source, or anything of an installed package but what it compiles or caches by itself. */
function deletions(paths: readonly Text[]): FileWrite[] {
  const isShipped = ({ text }: Text): boolean =>
    text.endsWith(".py") || /-packages\/(?!.*\/(?:jit\b|[^/]*cache))./.test(text);
  return each("deletes from", paths.filter(isShipped));
}

function move(command: Command): FileWrite[] {
  const copies = copy(command);
  return [...copies, ...deletions(copies.flatMap(({ from }) => from ?? []))];
}

/** With no option that names a place, a download may keep its name, in the working directory. */
function download({ words }: Command, options: string[], keepsName: boolean): FileWrite[] {
  const named = optionValues(words, ...options);
  if (named.length > 0 || !keepsName) return each("downloads over", named);
  const addresses = words.filter(({ text }) => /^(?:https?:\/|\uE000)\/.*[^/\uE000]$/.test(text));
  return each(
    "downloads over",
    addresses.map((address) => slice(address, address.text.lastIndexOf("/") + 1)),
  );
}

function curl(command: Command): FileWrite[] {
  const keepsName = command.words.some(({ text }) => /^(?:-[a-zA-Z]*O[a-zA-Z]*|--remote-name)$/.test(text));
  return download(command, ["-o", "--output", "--output-dir"], keepsName);
}

function wget(command: Command): FileWrite[] {
  const keepsName = !command.words.some(({ text }) => /^(?:-[a-zA-Z]*[OP]|--spider)/.test(text));
  return download(command, ["-O", "--output-document", "-P", "--directory-prefix"], keepsName);
}

function unpack({ name, words, ...origin }: Command): FileWrite[] {
  if (
    name === "tar" &&
    !words.some(
      ({ text }, at) =>
        /^-[a-zA-Z]*x|^--extract$/.test(at === 1 ? `-${text}` : text) || /^-[a-zA-Z]*x/.test(text),
    )
  )
    return [];
  return each("unpacks over", [optionValues(words, "-C", "--directory", "-d")[0] ?? literal(".", origin)]);
}

function find(command: Command): FileWrite[] {
  const editor = command.words.findIndex(({ text }) => /^(?:sed|perl)$/.test(text));
  const edits = editor > 0 && inPlace({ ...command, words: command.words.slice(editor) }).length > 0;
  return edits ? each("edits", command.words.slice(1, 2)) : [];
}

function xargs({ words, pipedFrom }: Command): FileWrite[] {
  const edits =
    words.some(({ text }) => /^(?:sed|perl)$/.test(text)) &&
    words.some(({ text }) => /^-[a-z]{0,3}i/.test(text));
  return edits && pipedFrom ? each("edits", operandsOf(pipedFrom.words)) : [];
}

const WRITERS: ReadonlyMap<string, (command: Command) => FileWrite[]> = new Map(
  Object.entries<(command: Command) => FileWrite[]>({
    sed: inPlace,
    perl: inPlace,
    awk: inPlace,
    gawk: inPlace,
    ed: ({ words }) => each("edits", operandsOf(words)),
    find,
    xargs,
    cp: copy,
    mv: move,
    ln: copy,
    install: copy,
    rsync: copy,
    curl,
    wget,
    tar: unpack,
    unzip: unpack,
    tee: ({ words }) => each("overwrites", operandsOf(words)),
    dd: ({ words }) => each("overwrites", optionValues(words, "of")),
    truncate: ({ words }) => each("overwrites", operandsOf(words).slice(-1)),
    rm: ({ words }) => deletions(operandsOf(words)),
  }),
);

/** One write for each choice of a path such as `lib/{a,b}.py`. */
function eachChoice(write: FileWrite): FileWrite[] {
  const { path } = write;
  const braces = /\{[\w./-]{0,200}(?:,[\w./-]{0,200}){1,20}\}/.exec(path.text);
  if (!braces) return [write];
  const [before, after] = [slice(path, 0, braces.index), slice(path, braces.index + braces[0].length)];
  return [...braces[0].matchAll(/(?<=[{,])[^,}]*/g)].map(({ 0: choice, index }) => {
    const start = braces.index + index;
    return { ...write, path: concat([before, slice(path, start, start + choice.length), after]) };
  });
}

/** The files that a command writes, as far as its own line shows. */
export function fileWrites(command: Command): FileWrite[] {
  const redirected = command.redirections.filter(writesToPath);
  const own = command.isFunction ? [] : (WRITERS.get(command.name)?.(command) ?? []);
  return [
    ...own.flatMap(eachChoice),
    ...each(
      "writes into",
      redirected.map(({ target }) => target),
    ),
  ];
}
