import fc from "fast-check";

export const NAMES = ["A", "B", "C", "N"];

const name = fc.constantFrom("A", "B", "C");
const plain = fc.constantFrom("a", "ab", "a.b.c", "x/y/z", "Ab-a", "7");
const glob = fc.constantFrom("a", "*.", ".*", "*/", "?", "[ab]", "[!a]*", "*b*", "*");
const small = fc.integer({ min: 0, max: 9 });
const joined = (...parts: (string | fc.Arbitrary<unknown>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((all) => all.join(""));

const operation = fc.oneof(
  fc.constantFrom("", "^^", ",,", "^"),
  joined(fc.constantFrom(":-", "-", ":+", "+", ":="), plain),
  joined(fc.constantFrom("#", "##", "%", "%%"), glob),
  joined(fc.constantFrom("/", "//", "/#", "/%"), fc.constantFrom("a", "b*", "?", "[ab]", "*"), "/", plain),
  joined(":", small, ":", small),
  joined(": -", small),
);
const operand = fc.oneof(small, fc.constantFrom("N", "$N", "010", "0x1f", "(N - 4)"));
const sum = fc.oneof(
  joined(operand, " ", fc.constantFrom("+", "-", "*", "<", "==", "&&", "||", "&", "^"), " ", operand),
  joined(operand, fc.constantFrom(" / 3", " % 3", " >> 1", " ? 1 : 2")),
);
const expansion = fc.oneof(
  { weight: 4, arbitrary: joined("${", name, operation, "}") },
  joined("${#", name, "}"),
  joined("$((", sum, "))"),
  fc.constantFrom("${L[0]}", "${L[1]}", "${L[*]}", "${#L[@]}", "${L[*]:1}"),
  joined('$(echo "$', name, '")'),
);
const word = fc
  .array(fc.oneof(plain, fc.constantFrom("''", "'p q'"), expansion, joined('"', expansion, '"')), {
    minLength: 1,
    maxLength: 2,
  })
  .map((parts) => parts.join(""));
const decided = fc.oneof(
  joined("[ ", fc.constantFrom("-z", "-n", "! -z"), ' "$', name, '" ]'),
  joined('[ "$', name, '" ', fc.constantFrom("=", "!="), " ", plain, " ]"),
  joined("[[ $", name, " == ", glob, " ]]"),
  joined("[ $N ", fc.constantFrom("-lt", "-eq", "-ge"), " ", small, " ]"),
  joined("(( ", sum, " ))"),
);

/** Stands for a line end, which a layout may write in several ways. */
const END = "¶";

function scriptsWith(condition: fc.Arbitrary<string>) {
  const { list } = fc.letrec<{ list: string; statement: string }>((tie) => ({
    list: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((all) => all.join(END) + END),
    statement: fc.oneof(
      { maxDepth: 2 },
      { weight: 6, arbitrary: joined(name, fc.constantFrom("=", "=", "+="), word) },
      joined("N=$((", sum, "))"),
      joined("unset ", name),
      joined(fc.constantFrom("L=(", "L+=("), word, " ", word, ")"),
      joined(condition, fc.constantFrom(" && ", " || "), name, "=", word),
      joined("if ", condition, END, "then ", tie("list"), "else ", tie("list"), "fi"),
      joined('case "$', name, '" in ', glob, ") ", name, "=", word, ";; *) ", name, "=", word, ";; esac"),
      joined("for ", name, " in ", plain, " ", plain, END, "do ", tie("list"), "done"),
      joined("( ", tie("list"), ")"),
      joined("f() { local ", name, "=$1", END, name, "=", word, END, "}", END, "f ", plain),
    ),
  }));
  return joined("A=a.b.a", END, "B=", END, "unset C", END, "N=3", END, "L=(k)", END, list, list);
}

/** Every value in them can be worked out. */
export const decidedScripts = scriptsWith(decided);
/** They also branch on `probe 1` and `probe 2`, programs whose results are not known. */
export const undecidedScripts = scriptsWith(fc.oneof(decided, fc.constantFrom("probe 1", "probe 2")));

const probe = fc.oneof(decided, fc.constantFrom("probe 1", "probe 2", "g", '[ -n "$1" ]'));
const { list: launchList } = fc.letrec<{ list: string; statement: string }>((tie) => ({
  list: fc.array(tie("statement"), { minLength: 1, maxLength: 4 }).map((all) => `${all.join("\n")}\n`),
  statement: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 4,
      arbitrary: joined(fc.constantFrom("", "", "export ", "local "), name, fc.constantFrom("=", "+="), word),
    },
    joined(fc.constantFrom("export ", "unset ", "local ", "read -r "), name),
    joined(
      fc.constantFrom("echo ", "set -- ", "g ", "show ", "cd "),
      word,
      fc.constantFrom("", "", " >out", " >>out"),
    ),
    fc.constantFrom(
      "N=$((N + 1))",
      "set -a",
      "shift",
      "unset -f g",
      "C=$1$?",
      "B=$(cat out)",
      "L+=($A)",
      "cat >out",
    ),
    joined(
      probe,
      fc.constantFrom(" && ", " || "),
      fc.constantFrom("exit 0", "exit 1", "return", "break", "continue"),
    ),
    joined(
      fc.constantFrom("source", "bash", "A=7 bash", "env -u B bash", "docker run -e A -e B=$N image bash"),
      fc.constantFrom(" /repository/one.sh", " /repository/two.sh $B", " missing.sh"),
    ),
    joined(fc.constantFrom("eval", "bash -c"), ' "', name, "=$", name, '; echo \\$C"'),
    joined("if ", probe, "\nthen ", tie("list"), "else ", tie("list"), "fi"),
    joined(fc.constantFrom("for C in $A b", "while probe"), "\ndo ", tie("list"), "done"),
    joined(fc.constantFrom("", "g() ", "echo $A | "), "{ ", tie("list"), "}"),
    joined(fc.constantFrom("( ", "B=$( "), tie("list"), ")"),
  ),
}));

/** Three files that call each other, with child processes, containers, early ends and written files. */
export const launchScripts = fc.record({
  "run.sh": joined(launchList, launchList, 'show "$A" "$B" "$C" "$N" "${L[@]}"'),
  "one.sh": launchList,
  "two.sh": launchList,
});

export const LINE_ENDS = ["\n", "; ", " ;\n\n\t", " # A=no; don't\n  ", " \\\n ; "];

export function laidOut(script: string, lineEnds = ["\n"]) {
  let count = 0;
  return script.replaceAll(END, () => lineEnds[count++ % lineEnds.length]);
}
