import { argumentsAt, importsOf, type Program, stringsIn } from "./python-source.ts";
import type { Stack, Target } from "./stack.ts";

const PASSES = 6;
const MAX_PATHS = 12;
const MAX_PATH_LENGTH = 300;
const PATH_LIKE = /^[\w./*{}-]{1,200}$/;
const NAME = /(?<![\w."])(?:self\.)?[A-Za-z_]\w*/g;
const CONTENTS = /\.read(?:_text|_bytes|lines)?\(|\.(?:exists|is_file|count|hexdigest)\(|__version__/;
const BINDINGS = [
  /^(?:async )?for (?<names>[\w, ()]{1,200}?) in (?<value>.*)/,
  /^(?<names>[\w.]{1,80})\.(?:append|extend|add|insert|setdefault)\((?<value>.*)/,
  /^(?<names>\w{1,80})\[(?<value>[^=]*)\] ?=/,
  /^(?<names>[\w., ()]{1,200}?)(?::[^=]{1,80})?[+/]?=(?!=)(?<value>.*)/,
];

/** Paths of the stack that the caller hands to a program. */
export interface Handed {
  args: readonly Target[];
  variable(name: string): readonly Target[];
}

/** Which names may hold a path inside the installed stack. Order and scope are ignored, which errs towards finding one. */
export class PythonPaths {
  readonly #program: Program;
  readonly #stack: Stack;
  readonly #handed: Handed;
  readonly #paths = new Map<string, Set<string>>();
  readonly #parameters = new Map<string, string[]>();
  #grew = false;

  constructor(program: Program, stack: Stack, handed: Handed) {
    [this.#program, this.#stack, this.#handed] = [program, stack, handed];
    if (program.statements.some(({ code }) => /[\w)]\.__(?:file|path)__|get(?:source)?file\(/.test(code)))
      for (const [name, modules] of importsOf(program))
        this.#bind(
          name,
          modules.filter((module) => stack.partAt(module)),
        );
    for (let pass = 0; pass < PASSES && (pass < 2 || this.#grew); pass++) this.#propagate();
  }

  targetsOf(expression: string): Target[] {
    return this.#pathsOf(expression).map((path) => this.#stack.target(path));
  }

  #sources(expression: string, strings: readonly string[]): string[] {
    const stack = this.#stack;
    const found = strings.flatMap((text) => (/\s/.test(text) ? [] : (stack.installedAt(text) ?? [])));
    if (/\bargv\b|\bparse_(?:known_)?args\(/.test(expression)) found.push(...this.#handed.args);
    if (/\benviron\b|\bgetenv\(/.test(expression)) found.push(...strings.flatMap(this.#handed.variable));
    if (/\b(?:find_spec|import_module|__import__|distribution|files)\(/.test(expression))
      found.push(
        ...strings.map((text) => stack.target(text.replaceAll(".", "/"))).filter(({ part }) => part),
      );
    return found.map(({ path }) => path);
  }

  #pathsOf(expression: string): string[] {
    const strings = stringsIn(this.#program, expression);
    const sources = this.#sources(expression, strings);
    const named = (expression.match(NAME) ?? []).flatMap((name) => [...(this.#paths.get(name) ?? [])]);
    if (
      /getsitepackages|\bsys\.path\b(?!\.)/.test(expression) ||
      strings.some((text) => /^(?:purelib|platlib)$/.test(text))
    )
      named.push("");
    const steps = strings.filter(
      (text) => PATH_LIKE.test(text) && !/^(?:purelib|platlib|[rwa][bt]?|utf-?8)$/.test(text),
    );
    const below = steps
      .slice(0, MAX_PATHS)
      .join("/")
      .replace(/\{\w*\}\/?/g, "");
    const extend = (path: string): string =>
      below === "" || path.endsWith(below) ? path : `${path}/${below}`;
    return [
      ...sources,
      ...named.slice(0, MAX_PATHS).map((path) => (this.#stack.partAt(below) ? below : extend(path))),
    ];
  }

  #bind(name: string, paths: readonly string[]): void {
    const known = this.#paths.get(name) ?? new Set();
    for (const path of paths) {
      if (known.size === MAX_PATHS || known.has(path) || path.length > MAX_PATH_LENGTH) continue;
      this.#paths.set(name, known.add(path));
      this.#grew = true;
    }
  }

  #passArguments(code: string): void {
    for (const { 0: call, index } of [...code.matchAll(/\b\w+\(/g)].slice(0, MAX_PATHS)) {
      const parameters = this.#parameters.get(call.slice(0, -1));
      for (const [at, argument] of parameters ? argumentsAt(code, index + call.length - 1).entries() : []) {
        const name = /^\w+(?= ?=[^=])/.exec(argument)?.[0] ?? parameters?.[at];
        if (name) this.#bind(name, this.#pathsOf(argument));
      }
    }
  }

  #propagate(): void {
    this.#grew = false;
    let inFunction = "";
    for (const { code } of this.#program.statements) {
      const defined = /^def (?<name>\w+)/.exec(code)?.groups?.name;
      if (defined) {
        inFunction = defined;
        const parameters = argumentsAt(code, code.indexOf("(")).map((each) => /^\w*/.exec(each)?.[0] ?? "");
        this.#parameters.set(
          defined,
          parameters.filter((name) => name !== "self"),
        );
        continue;
      }
      this.#passArguments(code);
      if (CONTENTS.test(code)) continue;
      if (/^(?:return|yield)\b/.test(code)) this.#bind(inFunction, this.#pathsOf(code));
      if (code.includes(".add_argument("))
        this.#bind(/^\w*/.exec(code)?.[0] ?? "", this.#pathsOf(/default=.*/.exec(code)?.[0] ?? ""));
      const { names, value } = BINDINGS.map((binding) => binding.exec(code)).find(Boolean)?.groups ?? {};
      const paths = value === undefined ? [] : this.#pathsOf(value);
      for (const name of names?.match(NAME) ?? []) this.#bind(name, paths);
    }
  }
}
