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
    const plain = await described(trace({ ...OPTIONS, ...launch }));
    expect(await described(trace({ ...OPTIONS, ...launch, cache }))).toEqual(plain);
  }
}

const value = fc.constantFrom("", "a", "ab", "7", "a b");
const launch = fc
  .record({
    environment: fc.record({ A: value, B: value, N: fc.constantFrom("1", "3") }, { requiredKeys: [] }),
    args: fc.array(value, { maxLength: 2 }),
    table: fc.option(value),
  })
  .map(({ table, ...rest }) => ({
    ...rest,
    given: (name) =>
      name === "B" && table !== null ? literal(table, { path: "table", line: 1 }) : undefined,
  }));

test("a trace is the same with the cache as without, whatever went before it", async () => {
  await fc.assert(
    fc.asyncProperty(launchScripts, fc.array(launch, { minLength: 4, maxLength: 6 }), expectNoDifference),
    propertyRuns,
  );
});

test.each([
  ["a variable that it only read in a child process", "bash -c 'echo $A >out'"],
  ["a variable that a branch may leave alone", "if probe; then A=new; fi"],
  ["a variable that it hid and then read", "f() { local A=own; }\n{ f; B=$A; }"],
  ["a number that a loop may have changed", "f() { local N; }\nwhile probe; do f; done"],
  ["whether a variable is exported", '[ "$A" = 1 ] && export B\nB=b'],
  ["`set -a`", '[ "$A" = 1 ] && set -a\nB=b'],
  ["the last status", '[ "$A" = 1 ]\nB=$?'],
  ["a function", 'if [ "$A" = 1 ]; then f() { B=one; }; else f() { B=two; }; fi\nf'],
  ["a function that hides a program", '[ "$A" = 1 ] && probe() { B=one; }\nprobe'],
  ["the arguments", 'set -- "$A"\nB=$1'],
  ["standard input", "echo $A | { cat >out; }"],
  ["whether output is read", 'if [ "$A" = 1 ]; then source lib.sh; else B=$(source lib.sh); fi'],
  ["the script that started the process", 'if [ "$A" = 1 ]; then source lib.sh; else bash lib.sh; fi'],
  ["a written file", "echo $A >in\nB=$(cat in)"],
  ["what an early end left behind", "B=$A\n{ probe && { C=early; exit 0; }; C=late; }"],
  [
    "the loop around it",
    'if [ "$A" = 1 ]; then source break.sh; else for _ in 1 2; do source break.sh; B+=x; done; fi',
  ],
  ["how often its file is running", 'if [ "$A" = 1 ]; then source self.sh; else source again.sh; fi'],
])("a statement runs again when this differs: %s", async (_, code) => {
  const files = {
    "run.sh": `${code}\nshow "$A" "$B" "$C" "$N"`,
    "lib.sh": "echo printed\necho $0 >name",
    "break.sh": "{ break; }",
    "self.sh": "B+=s\nsource again.sh",
    "again.sh": "B+=a\nsource self.sh",
  };
  const launches = ["1", "2", "1", "3"].map((A) => ({ environment: { A, N: A } }));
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

test("the limit on steps ends a trace at the same line with the cache", async () => {
  const files = { "run.sh": `B=${"b".repeat(10_000)}\nfor _ in $A; do\n[[ $B =~ a ]]\ndone` };
  const [few, many] = ["1", "1 ".repeat(60)].map((A) => ({ environment: { A } }));
  await expect(tracerOf(files)({ ...OPTIONS, ...many })).rejects.toThrow(/steps/);
  await expectNoDifference(files, [few, many]);
});
