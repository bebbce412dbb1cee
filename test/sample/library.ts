import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { register } from "../../src/cli/init/index.ts";
import { POLICY_PATH } from "../../src/core/policy-schema.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { PEOPLE } from "./files.ts";
import type { Step } from "./stories.ts";

// An ordinary repository, whose authors tick a pull request template.

export const LIBRARY_NAME = "example/parser";

const TEMPLATE = `## Summary

<!-- Say what changes, and why. -->

## Kind of change (tick one)

- [ ] Bug fix
- [ ] New feature

## Checklist

- [ ] Fixes #xxx
- [ ] I added tests
- [ ] The tests pass
- [ ] I updated the docs, if needed
- [ ] I added a changelog entry
`;

const FILES = {
  ".github/CODEOWNERS": `* @${PEOPLE.owner}\n`,
  ".github/pull_request_template.md": TEMPLATE,
  ".github/workflows/ci.yml": "on: pull_request\njobs:\n  test:\n    steps:\n      - run: npm test\n",
  "CHANGELOG.md": "# Changes\n",
  "docs/guide.md": "# Guide\n",
  "src/parse.js": "export const parse = (text) => text.split(',');\n",
  "test/parse.test.js": "test('two items', () => parse('a,b'));\n",
};

/** Runs `signoff init` on the files, which prints its table, and gives the policy that it wrote. */
async function initialPolicy() {
  const folder = mkdtempSync(join(tmpdir(), "signoff-sample-"));
  try {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const program = new Command();
    register(program);
    await program.parseAsync(["init", "--repo", folder], { from: "user" });
    return readFileSync(join(folder, POLICY_PATH), "utf8");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Adds the repository, and a pull request whose author claims tests that are not there. */
export async function proposeToLibrary(github: StandIn) {
  const repository = await github.addRepository(LIBRARY_NAME, {
    private: true,
    files: { ...FILES, [POLICY_PATH]: await initialPolicy() },
    roles: { [PEOPLE.maintainer]: "maintain", [PEOPLE.owner]: "write", [PEOPLE.author]: "write" },
  });
  repository.issues.add(41);
  return repository.open({
    number: 42,
    author: PEOPLE.author,
    title: "Parse an empty list",
    body: TEMPLATE.replace(/<!--.*-->/, "An empty text gave one item.")
      .replace(/\[ \] (?=Bug|Fixes|I added|The tests)/g, "[x] ")
      .replace("#xxx", "#41"),
    files: {
      "src/parse.js": "export const parse = (text) => (text ? text.split(',') : []);\n",
      "CHANGELOG.md": "# Changes\n\n- An empty text has no items.\n",
    },
  });
}

function testAndApprove(pull: Pull) {
  pull.repository.addRun({ workflow: "ci.yml", commit: pull.head, jobs: [{ name: "test" }] });
  pull.review(PEOPLE.owner, "");
}

export const LIBRARY_STEPS: Step<null>[] = [
  {
    name: "An owner approves, but the author's tick for tests is false",
    act: (_, pull) => testAndApprove(pull),
    verdict: "REJECTED",
    blocking: ["tests"],
  },
  {
    name: "The author adds the test, and the owner approves again",
    async act(_, pull) {
      await pull.push({ "test/empty.test.js": "test('no items', () => parse(''));\n" });
      testAndApprove(pull);
    },
    verdict: "APPROVED",
  },
];
