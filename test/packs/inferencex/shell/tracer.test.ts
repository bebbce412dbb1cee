import { describe, expect, test } from "vitest";
import * as limits from "../../../../src/packs/inferencex/shell/limits.ts";
import { display, originAt } from "../../../../src/packs/inferencex/shell/text.ts";
import { shown, traced } from "./traced.ts";

test.each([
  ["quotes", `A='x y'; show $A "$A" '$A' \\$A`, "<x><y><x y><$A><$A>"],
  ["empty words", `A=; show $A "$A"`, "<>"],
  ["appending", "A=x; A+=y; show $A", "<xy>"],
  ["defaults", "A=; unset B; show ${A:-a} ${A-b} ${B-c} ${A:+d} ${B:=e} $B", "<a><c><e><e>"],
  ["trimming", "A=a/b/c.d; show ${A#*/} ${A##*/} ${A%/*} ${A%%/*}", "<b/c.d><c.d><a/b><a>"],
  ["replacing", "A=a-b-c; show ${A/-/_} ${A//-} ${A^^} ${#A}", "<a_b-c><abc><A-B-C><5>"],
  ["slices", `A=abcde; show \${A:1:2} \${A: -2} "\${A: -9}"`, "<bc><de><>"],
  ["editing what is unset", `unset A; B=; show "\${A/%*/x}" "\${B/*/x}"`, "<><x>"],
  ["indirection", "A=B; B=x; show ${!A}", "<x>"],
  ["arrays", `A=(a 'b c'); A+=(d); show "\${A[@]}" \${#A[@]} \${A[-1]}`, "<a><b c><d><3><d>"],
  ["maps", "declare -A M=([a]=1); M[b]=2; show ${M[a]} ${M[b]}", "<1><2>"],
  ["arithmetic", "A=7; show $((A / 2 + 2 ** 3)) $((A > 3 ? 1 : 0))", "<11><1>"],
  ["bases", "A=010; show $((A)) $((10#$A)) $((0x10))", "<8><10><16>"],
  ["IFS and read", "IFS=, read -r A B <<< 'x,y,z'; show $A $B", "<x><y,z>"],
  ["printf", `printf -v A '%s-%d' x 3; show $A "$(printf '%s,' a b)"`, "<x-3><a,b,>"],
  ["arguments", `f() { shift; show "$@" $#; }; f a 'b c' d`, "<b c><d><2>"],
  ["locals", "A=1; f() { local A=2; B=$A; }; f; show $A $B", "<1><2>"],
  ["a function's output", "f() { echo x$1; }; show $(f y)", "<xy>"],
  ["a subshell", "A=1; (A=2); echo | A=3; show $A", "<1>"],
  ["a child shell", `export A=1; bash -c 'show $A $1; A=2' _ x; show $A`, "<1><x> <1>"],
  ["what a child does not inherit", "A=1; export L=(a); bash -c 'show ${A-no} ${L-no}'", "<$A|no><$L|no>"],
  [
    "a container",
    "export A=1 B=2; docker run -e A -e C=3 image bash -c 'show $A $B $C'; show $B",
    "<1><$B><3> <2>",
  ],
  ["what sbatch prints", "A=$(sbatch bash -c 'echo x'); show $A", "<$(sbatch bash -c echo x)>"],
  ["eval", `A='show x'; eval "$A y"`, "<x><y>"],
  ["wrappers", "nohup env A=1 timeout 5 show x", "<x>"],
  ["a decided branch", "A=2; if [ $A -gt 3 ]; then show a; elif [[ $A == 2* ]]; then show b; fi", "<b>"],
  ["case", "case h200 in b*) show a;; h100|h200) show b;; *) show c;; esac", "<b>"],
  ["a regular expression", "[[ tp8 =~ ^tp([0-9]+)$ ]] && show ${BASH_REMATCH[1]}", "<8>"],
  ["loops", "for A in 1 2 3 4; do [ $A = 2 ] && continue; [ $A = 4 ] && break; show $A; done", "<1> <3>"],
  ["a counted loop", "for ((i = 0; i < 2; i++)); do show $i; done", "<0> <1>"],
  ["exit", "show a; exit; show b", "<a>"],
  ["an unknown variable", `show "x$PORT"`, "<x$PORT>"],
  ["an unknown program", `show "$(nproc)"`, "<$(nproc)>"],
  ["an undecided branch", "A=1; if probe; then A=2; show x; fi; show $A", "<x>? <1|2>"],
  ["a guard that fails", "probe || exit 1; show a", "<a>"],
  ["an early success", "probe && exit 0; show a", "<a>?"],
  ["an endless loop", "while true; do probe && break; done; show a", "<a>"],
])("%s", async (_, code, expected) => {
  expect(await shown(code)).toBe(expected);
});

test("a sourced file shares its variables, and a called one does not", async () => {
  const files = {
    "lib/a.sh": `A=1; source "$(dirname "\${BASH_SOURCE[0]}")/b.sh"`,
    "lib/b.sh": "B=2",
    "c.sh": "A=3",
  };
  expect(await shown("source lib/a.sh; bash c.sh; show $A $B", files)).toBe("<1><2>");
});

test("a script that is not in the repository is listed", async () => {
  const { unfollowed } = await traced("\nbash /opt/other.sh");
  expect(unfollowed).toMatchObject([{ line: 2, target: { text: "/opt/other.sh" } }]);
});

test("logs that are skipped are not among the written files", async () => {
  const code = "echo a >a.log; echo b | tee b.out; echo c | tee c.log c.txt; show $(echo d | tee d.log)";
  const { written, commands } = await traced(code, {}, { skipsLogs: true });
  expect([...written.keys()]).toEqual(["/repository/c.txt"]);
  expect(commands.at(-1).words.map(display)).toEqual(["show", "d"]);
});

test.each(["bash a.log", "source a.log", "bash <a.log", 'eval "$(cat a.log)"'])(
  "a log is not skipped if `%s` reads it",
  async (use) => {
    const { commands } = await traced(`echo show x | tee a.log; ${use}`, {}, { skipsLogs: true });
    expect(commands.at(-1).words.map(display)).toEqual(["show", "x"]);
  },
);

test.each([
  "seq $(probe) >a.log || show fallback",
  "{ basename $(probe) || show fallback; } | tee a.log",
  "cat >a.log <<<x || show fallback",
  "F='a.txt b'; echo x | tee $F.log; show $(cat a.txt)",
  "echo x | tee $(cat >a.txt)b.log; show $(cat a.txt)",
  "echo show x | tee $(bash)b.log",
])("skipping logs changes no command of `%s`", async (code) => {
  const shown = async (skipsLogs: boolean) =>
    (await traced(code, {}, { skipsLogs })).commands.map(({ words, certain }) => [
      words.map(display),
      certain,
    ]);
  expect(await shown(true)).toEqual(await shown(false));
});

test("a value remembers where it was written", async () => {
  const { commands } = await traced("source lib.sh\nshow \\\n  $A", { "lib.sh": "\n\nA=1" });
  const command = commands.at(-1);
  expect(command).toMatchObject({ path: "run.sh", line: 2, endLine: 3 });
  expect(originAt(command.words[1])).toEqual({ path: "lib.sh", line: 3 });
});

test("a heredoc is expanded unless its delimiter is quoted, and what it writes is kept", async () => {
  const { written } = await traced("A=1; cd /tmp\ncat > a <<END\n$A\nEND\ncat >> a <<'END'\n$A\nEND");
  expect(display(written.get("/tmp/a"))).toBe("1\n$A\n");
});

describe("limits", () => {
  const numbered = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index)).join("\n");
  const nested = (depth: number) => `show ${"$(echo ".repeat(depth)}x${")".repeat(depth)}`;
  const calls = (depth: number) => `${numbered(depth, (at) => `f${at}() { f${at + 1}; }`)}\nf0`;
  const chain = Object.fromEntries(
    Array.from({ length: limits.MAX_READ_ROUNDS + 1 }, (_, at) => [`${at}.sh`, `source ${at + 1}.sh`]),
  );

  test.each([
    ["a syntax error", "if true; then", /cannot be read/],
    ["a conflict marker", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs", /conflict marker/],
    ["a long script", "#".repeat(limits.MAX_SCRIPT_LENGTH + 1), /over 512 KB/],
    ["a value that doubles", `A=x\n${"A=$A$A\n".repeat(40)}`, /KB|steps/],
    ["an array that doubles", `A=(x)\n${'A+=("${A[@]}")\n'.repeat(40)}`, /KB|steps/],
    ["many substitutions", "A=$(b)\n".repeat(limits.MAX_SUBSTITUTIONS + 1), /substitutions/],
    ["deep substitutions", nested(limits.MAX_SUBSTITUTION_DEPTH + 1), /substitutions/],
    ["deep calls", calls(limits.MAX_CALL_DEPTH + 1), /calls nest/],
    ["deep groups", `${"{ ".repeat(20_000)}a${"; }".repeat(20_000)}`, /nest/],
    ["calls that multiply", `${numbered(30, (at) => `f${at}() { f${at + 1}; f${at + 1}; }`)}\nf0`, /steps/],
    ["many files", numbered(limits.MAX_FILES + 1, (at) => `bash other${at}.sh`), /other scripts/],
    ["a long chain of files", "source 0.sh", /call each other/],
  ])("%s is refused", async (_, code, message) => {
    await expect(traced(code, chain)).rejects.toMatchObject({
      kind: "unreadable",
      message: expect.stringMatching(message),
      details: { path: "run.sh" },
    });
  });

  test.each([
    ["substitutions at the limit", nested(limits.MAX_SUBSTITUTION_DEPTH)],
    ["calls at the limit", `${calls(limits.MAX_CALL_DEPTH)}\nshow x`],
    ["a function that calls itself", "f() { f; }; f; show x"],
    ["a script that sources itself", "source self.sh; show x"],
  ])("%s is followed", async (_, code) => {
    expect(await shown(code, { "self.sh": "source self.sh" })).toBe("<x>");
  });

  test("a loop past its limit leaves its counter open", async () => {
    const { variables } = await traced("i=0; while ((i < 1000)); do i=$((i + 1)); done");
    expect(display(variables.get("i"))).toBe("$i");
  });
});
