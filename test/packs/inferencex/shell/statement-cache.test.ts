import fc from "fast-check";
import { expect, test } from "vitest";
import { StatementCache } from "../../../../src/packs/inferencex/shell/statement-cache.ts";
import { literal } from "../../../../src/packs/inferencex/shell/text.ts";
import { createTracer } from "../../../../src/packs/inferencex/shell/tracer.ts";
import { sha256Of } from "../../../../src/text/sha256.ts";
import { propertyRuns } from "../../../support/property.ts";
import { launchScripts } from "./scripts.ts";

const OPTIONS = { lists: ({ name }) => name === "show", isUnset: (name) => name !== "C" };

const file = (path: string, text: string) => ({ commit: "c", path, blob: path, text });

function tracerOf(files: Record<string, string>) {
  const tracer = createTracer(async (path) => (Object.hasOwn(files, path) ? file(path, files[path]) : null));
  return (options) => tracer.trace(file("run.sh", files["run.sh"]), options);
}

/** Everything in a trace, in its order, or else the error. */
function described(trace: Promise<unknown>) {
  // Holes share what they were computed from, so writing each out in full could take exponential time.
  const digests = new Map();
  const digestOf = (hole) => {
    if (!digests.has(hole))
      digests.set(hole, hole.label + sha256Of(JSON.stringify([hole.options, hole.inputs], plain)));
    return digests.get(hole);
  };
  const plain = (key: string, value: unknown) => {
    if (key === "hole" && value) return digestOf(value);
    if (key === "pipedTo" || key === "pipedFrom") return value?.line;
    return value instanceof Map ? [...value] : value;
  };
  return trace.then(
    (whole) => JSON.parse(JSON.stringify(whole, plain)),
    ({ message, details }) => ({ message, details }),
  );
}

async function expectNoDifference(files: Record<string, string>, launches: object[]) {
  const [trace, cache] = [tracerOf(files), new StatementCache()];
  for (const launch of launches) {
    // The cache goes first, so that it also meets the runs that still lack files.
    const cached = await described(trace({ ...OPTIONS, ...launch, cache }));
    expect(cached).toEqual(await described(trace({ ...OPTIONS, ...launch })));
  }
}

const table = (variable: string, text: string | null) => (name: string) =>
  name === variable && text !== null ? literal(text, { path: "table", line: 1 }) : undefined;

const value = fc.constantFrom("", "a", "ab", "7", "a b");
const launch = fc
  .record({
    environment: fc.record({ A: value, B: value, N: fc.constantFrom("1", "3") }, { requiredKeys: [] }),
    args: fc.array(value, { maxLength: 2 }),
    fromTable: fc.option(value),
  })
  .map(({ fromTable, ...rest }) => ({ ...rest, given: table("B", fromTable) }));

test("a trace is the same with the cache as without, whatever went before it", async () => {
  await fc.assert(
    fc.asyncProperty(launchScripts, fc.array(launch, { minLength: 4, maxLength: 6 }), expectNoDifference),
    propertyRuns,
  );
});

// The first `:` gives both ways the same status, so that the status is not what tells them apart.
const either = (one: string, other = ":") => `if [ "$A" = 1 ]; then :; ${one}; else :; ${other}; fi`;

test.each([
  ["a variable that it only read in a child process", "bash -c 'echo $A >out'"],
  ["a variable that a branch may leave alone", "if probe; then A=new; fi"],
  ["a variable that it hid and then read", "f() { local A=own; }\n{ f; B=$A; }"],
  ["a variable that it assigned on one path and then read", "{ (A=own); B=$A; }"],
  ["a variable from the table", "B=$TABLE"],
  ["a number that a loop may have changed", "f() { local N; }\nwhile probe; do f; done"],
  ["whether a variable is exported", `${either("export B=a", "B=a")}\nB=b`],
  [
    "whether an exported variable reaches a child process",
    `${either("export B=a", "export B")}\nC=$(bash -c 'B=b; bash -c "echo \\$B"')`,
  ],
  [
    "a variable that a function set, and then hid on a path that returned",
    `f() { ${"N=0; ".repeat(12)}B=$A; local B; probe && return; }\nf\nC=$B`,
  ],
  ["`set -a`", `${either("set -a")}\nB=b`],
  ["the last status", '[ "$A" = 1 ]\nB=$?'],
  ["a function", `${either("f() { B=one; }", "f() { B=two; }")}\nf`],
  ["a function that hides a program", `${either("probe() { B=one; }")}\nprobe`],
  ["the locals of a function", "f() { local B=own; C=$A; }\nf"],
  ["the arguments", 'set -- "$A"\nB=$1'],
  ["standard input", "echo $A | { cat >out; }"],
  ["whether output is read", either("source lib.sh", "B=$(source lib.sh)")],
  ["the script that started the process", either("source lib.sh", "bash lib.sh")],
  ["the file that evaluates it", `CODE='B=$BASH_SOURCE'\n${either("source eval.sh", "source also-eval.sh")}`],
  ["a written file", "echo $A >in\nB=$(cat in)"],
  ["what an early end left behind", "B=$A\n{ probe && { C=early; exit 0; }; C=late; }"],
  ["the place where branches meet", "if\n{\nprobe\n}\nthen B=$A; else B=b; fi"],
  ["the loop around it", either("source break.sh", "for _ in 1; do source break.sh; done")],
  ["how often its file is running", either("source self.sh", "source again.sh")],
  ["whether its function is running", `f() { "$@"; }\n${either("f f bash f.sh", "eval eval bash f.sh")}`],
  ["how deep it is called", either("source deep.sh", `${"eval ".repeat(39)}source deep.sh`)],
])("a statement runs again when this differs: %s", async (_, code) => {
  const files = {
    "run.sh": `${code}\nshow "$A" "$B" "$C" "$N"`,
    "lib.sh": "echo printed\necho $0 >name",
    "eval.sh": 'eval "$CODE"',
    "also-eval.sh": 'eval "$CODE"',
    "break.sh": "{ break; B=after; }",
    "self.sh": "B+=s\nsource again.sh",
    "again.sh": "B+=a\nsource self.sh",
    "f.sh": "f echo ran >out",
    "deep.sh": "eval B=deep",
  };
  const launches = ["1", "2", "1", "3"].map((A) => ({ environment: { A, N: A }, given: table("TABLE", A) }));
  await expectNoDifference(files, launches);
  await expectNoDifference(files, launches.toReversed());
});

test("an assignment that repeats a variable's value still counts as one", () =>
  expectNoDifference(
    {
      "run.sh":
        '[ "$A" = 1 ] && source lib.sh\nif probe; then source lib.sh; else source lib.sh; fi\nshow $B',
      "lib.sh": "B=b",
    },
    ["1", "2"].map((A) => ({ environment: { A } })),
  ));

test("a statement that reads nothing new is not run again", async () => {
  const trace = tracerOf({ "run.sh": 'steady "$B"\nvaried "$A"\nshow' });
  const [cache, ran] = [new StatementCache(), []];
  const lists = ({ name }) => ran.push(name) && name === "show";
  for (const A of ["1", "2", "1"]) await trace({ lists, cache, environment: { A, B: "b" } });
  expect(ran).toEqual(["steady", "varied", "show", "varied", "show", "show"]);
});

test("a deeply nested statement is only remembered as part of those around it", async () => {
  const trace = tracerOf({ "run.sh": `${"{ ".repeat(50)}steady; varied $A${"; }".repeat(50)}` });
  const [cache, ran] = [new StatementCache(), []];
  const lists = ({ name }) => !ran.push(name);
  for (const A of ["1", "2", "1"]) await trace({ lists, cache, environment: { A } });
  expect(ran).toEqual(["steady", "varied", "steady", "varied"]);
});

test("the limit on steps ends a trace at the same line with the cache", async () => {
  const files = { "run.sh": `B=${"b".repeat(10_000)}\nfor _ in $A; do\n[[ $B =~ a ]]\ndone` };
  const [few, many] = ["1", "1 ".repeat(60)].map((A) => ({ environment: { A } }));
  await expect(tracerOf(files)({ ...OPTIONS, ...many })).rejects.toThrow(/steps/);
  await expectNoDifference(files, [few, many]);
});
