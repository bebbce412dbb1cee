import { concat, literal, slice, type Text } from "../../shell/text.ts";
import type { Command } from "../../shell/trace.ts";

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
  if (!words.some(({ text }) => /^(?:-[a-zA-Z0-9]{0,4}i|--in-place|inplace$)/.test(text))) return [];
  const programs = optionValues(words, "-e", "--expression", "-f");
  return each(
    "edits",
    operandsOf(words)
      .filter((word) => !programs.includes(word))
      .slice(programs.length > 0 ? 0 : 1),
  );
}

function copy(command: Command): FileWrite[] {
  const operands = operandsOf(command.words);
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

function download(...options: string[]): (command: Command) => FileWrite[] {
  return ({ words }) => each("downloads over", optionValues(words, ...options));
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
    mv: copy,
    ln: copy,
    install: copy,
    rsync: copy,
    curl: download("-o", "--output", "--output-dir"),
    wget: download("-O", "--output-document", "-P", "--directory-prefix"),
    tar: unpack,
    unzip: unpack,
    tee: ({ words }) => each("overwrites", operandsOf(words)),
    dd: ({ words }) => each("overwrites", optionValues(words, "of")),
    rm: ({ words }) =>
      each(
        "deletes from",
        operandsOf(words).filter(({ text }) => /\.py$|-packages\/[\w-]+\/?$/.test(text)),
      ),
  }),
);

/** The files that a command writes, as far as its own line shows. */
export function fileWrites(command: Command): FileWrite[] {
  const redirected = command.redirections.filter(({ operator }) => /^&?>[>|]?$/.test(operator));
  const own = command.isFunction ? [] : (WRITERS.get(command.name)?.(command) ?? []);
  return [
    ...own,
    ...each(
      "writes into",
      redirected.map(({ target }) => target),
    ),
  ];
}
