import { parseInteger } from "./arithmetic.ts";
import { MAX_LOOP_ROUNDS } from "./limits.ts";
import { resolvePath } from "./paths.ts";
import type { Shell } from "./shell.ts";
import { readWritten, writeFile } from "./streams.ts";
import { alternatives, concat, EMPTY, isKnown, mapKnown, oneOf, slice, type Text, UNKNOWN } from "./text.ts";
import { joinPieces } from "./words.ts";

/** What a command prints, or undefined if that cannot be determined. */
type Printer = (shell: Shell, args: readonly Text[]) => Text | undefined;

const ESCAPED: Record<string, string> = { n: "\n", t: "\t", "\\": "\\", '"': '"' };

function unescaped(text: Text): Text {
  return mapKnown(text, (known) =>
    known.replace(/\\(?<mark>[nt\\"])/g, (_, mark: string) => ESCAPED[mark] ?? mark),
  );
}

function line(shell: Shell, text: Text): Text {
  return concat([text, shell.literal("\n")]);
}

export function joinWords(shell: Shell, words: readonly Text[]): Text {
  return joinPieces(
    shell,
    words.map((text, index) => ({ text, quoted: true, startsField: index > 0 })),
  );
}

function echo(shell: Shell, args: readonly Text[]): Text {
  const flags = /^-[neE]+$/.exec(args[0]?.text ?? "")?.[0] ?? "";
  const joined = joinWords(shell, flags ? args.slice(1) : args);
  const text = flags.includes("e") ? unescaped(joined) : joined;
  return flags.includes("n") ? text : line(shell, text);
}

function convert(shell: Shell, directive: string, argument: Text): Text {
  if (directive === "%q") {
    const quote = shell.literal("'");
    return concat([quote, mapKnown(argument, (known) => known.replaceAll("'", "'\\''")), quote]);
  }
  const digits = /^%\.(?<digits>\d)f$/.exec(directive)?.groups?.digits;
  if (digits && /^[\d.]+$/.test(argument.text))
    return mapKnown(argument, (known) => Number(known).toFixed(Number(digits)));
  return /^%[sdib]$/.test(directive) ? argument : shell.unknown(directive, [argument]);
}

export function printf(shell: Shell, words: readonly Text[]): Text | undefined {
  const [format, ...args] = words[0]?.text === "--" ? words.slice(1) : words;
  if (!format) return undefined;
  const directives = [...format.text.matchAll(/%[-+ #\d.]{0,12}[a-zA-Z%]/g)];
  const output: Text[] = [];
  let used = 0;
  do {
    shell.spend(directives.length + format.text.length / 64);
    let from = 0;
    for (const { 0: directive, index } of directives) {
      output.push(unescaped(slice(format, from, index)));
      output.push(directive === "%%" ? shell.literal("%") : convert(shell, directive, args[used++] ?? EMPTY));
      from = index + directive.length;
    }
    output.push(unescaped(slice(format, from)));
  } while (used > 0 && used < args.length);
  return concat(output);
}

function cat(shell: Shell, args: readonly Text[]): Text | undefined {
  if (args.length === 0) return shell.frame.input;
  const texts = args.flatMap(
    (path) => (path.text === "-" ? shell.frame.input : readWritten(shell, path)) ?? [],
  );
  return texts.length === args.length ? concat(texts) : undefined;
}

function tee(shell: Shell, args: readonly Text[]): Text | undefined {
  const text = shell.frame.input ?? shell.unknown("$(tee)");
  const appending = args.some((word) => word.text === "-a");
  for (const path of args) if (!path.text.startsWith("-")) writeFile(shell, path, text, appending);
  return text;
}

function seq(shell: Shell, args: readonly Text[]): Text | undefined {
  const bounds = args.map(({ text }) => parseInteger(text));
  const [first, last] = bounds.length === 1 ? [1, bounds[0]] : bounds;
  if (bounds.length > 2 || first === undefined || last === undefined || last - first > MAX_LOOP_ROUNDS / 8)
    return undefined;
  return shell.literal(Array.from({ length: last - first + 1 }, (_, index) => `${first + index}\n`).join(""));
}

function pathPrinter(change: (shell: Shell, path: Text, suffix: string) => Text | undefined): Printer {
  return (shell, args) => {
    const [path, suffix = EMPTY] = args.filter(({ text }) => !text.startsWith("-"));
    const paths = path ? alternatives(path) : [];
    const results = paths.flatMap((each) => change(shell, each, suffix.text) ?? []);
    return path && results.length === paths.length
      ? line(shell, oneOf(results, "…", shell.origin))
      : undefined;
  };
}

const absolute = pathPrinter((shell, path) => resolvePath(shell.text("PWD"), path));

export const PRINTERS: ReadonlyMap<string, Printer> = new Map(
  Object.entries<Printer>({
    echo,
    printf,
    cat,
    tee,
    seq,
    pwd: (shell) => line(shell, shell.text("PWD")),
    realpath: absolute,
    readlink: absolute,
    dirname: pathPrinter((shell, path) => {
      const slash = path.text.lastIndexOf("/");
      if (path.text.includes(UNKNOWN, slash)) return undefined;
      return slash < 0 ? shell.literal(".") : slice(path, 0, slash || 1);
    }),
    basename: pathPrinter((_, path, suffix) => {
      const name = slice(path, path.text.lastIndexOf("/") + 1);
      if (!isKnown(name)) return undefined;
      return name.text.endsWith(suffix) ? slice(name, 0, name.text.length - suffix.length) : name;
    }),
  }),
);
