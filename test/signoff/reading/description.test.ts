import { describe, expect, test } from "vitest";
import { renderComment } from "../../../src/engine/render/comment.ts";
import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { loadPolicy } from "../../support/all-packs.ts";
import { checkTable } from "../../support/check-table.ts";
import { evaluateScenario, type Scenario } from "../../support/scenario.ts";

const TEMPLATE = `## ✅ Kind

- [ ] Repair
- [ ] Addition

## Questions

- Does it change the wire format?
  - [ ] Yes
    - Can old clients still connect?
      - [ ] Yes
      - [ ] No
  - [ ] No
- Does it need a restart?
  - [ ] Yes
  - [ ] No

If it needs a restart:

- [ ] The runbook says so

### Storage

- [ ] The backup was restored once

## Before merging

- [ ] Resolves #NNN
- [ ] I ran \`make check <PACKAGE>\` on <machine>
- [ ] I wrote a test for it
- [ ] I revised the handbook, if needed
- [ ] I accept the licence terms

<details>
<summary><b>For the reviewer</b></summary>

- [ ] I tried it myself
</details>
`;

const policy = ({ reviewer = "", more = "" } = {}) => `
checklists:
  pull:
    template: PULL.md
    filled-by: author
    placeholders: ["#NNN", "<PACKAGE>", "<machine>"]
    items:
      tests: { match: wrote a test }
      handbook: { match: handbook, conditional: true }
      licence: { match: licence terms, required: true }
      restart: { match: "Yes", under: need a restart }
    sections:
      kind: { under: Kind, tick: exactly-one }
      wire: { under: wire format, tick: exactly-one }
      clients: { under: [wire format, old clients], tick: exactly-one }
      restart: { under: Does it need a restart, tick: at-most-one }
      runbook: { under: If it needs a restart, tick: all, if-ticked: restart }
      storage: { under: Storage, tick: all, paths: db/** }
      reviewer: { under: For the reviewer, ticked-by: reviewer, ${reviewer} }
${more}
checks:
  codeowner: {}
  tests: { uses: changed-together, verifies: tests, only-if-ticked: true, with: { when: "**", also: test/** } }
  handbook: { uses: changed-together, verifies: handbook, only-if-ticked: true, with: { when: "**", also: docs/** } }
`;

/** Ticks the boxes on these lines of a text. */
const ticking = (text: string, ...lines: number[]) =>
  text
    .split("\n")
    .map((line, index) => (lines.includes(index + 1) ? line.replace("[ ]", "[x]") : line))
    .join("\n");
const HONEST = ticking(TEMPLATE, 3, 13, 32);
const tick = (words: string, text = HONEST) => text.replace(`[ ] ${words}`, `[x] ${words}`);

const approval = (author = "owner", more = {}) => ({
  kind: "review" as const,
  author,
  reviewState: "approved" as const,
  ...more,
});
const SHARED: Scenario = {
  policy: policy(),
  base: { "PULL.md": TEMPLATE, CODEOWNERS: "* @owner @second\n/db/ @keeper\n" },
  head: { "src/app.js": "new\n" },
  roles: { second: "write", keeper: "write" },
  posts: [approval()],
};
const judge = (body: string, more: Scenario = {}) =>
  evaluateScenario({
    ...SHARED,
    ...more,
    base: { ...SHARED.base, ...more.base },
    pull: { body, ...more.pull },
  });

const row = (status: "pass" | "fail" | "warn", name: string, body: string, says?: string | RegExp) => ({
  status,
  name,
  pull: { body },
  says,
});

checkTable(
  "template",
  SHARED,
  [
    row("pass", "empty boxes with no excuse", HONEST),
    row("pass", "every empty box deleted", HONEST.replace(/^ *- \[ \].*\n/gm, "")),
    row("pass", "Windows line ends", HONEST.replaceAll("\n", "\r\n")),
    row("pass", "a remark after an answer", HONEST.replace("[x] No", "[x] No, only the log changes")),
    row("pass", "a list that someone appended", `${HONEST}\n## Summary\n\n- [ ] Try it\n- [x] Generated`),
    row(
      "fail",
      "the untouched template",
      TEMPLATE,
      "In `✅ Kind`, exactly one box must be ticked, and none is",
    ),
    row("fail", "no template at all", "Just a fix.", "- [ ] Repair\n- [ ] Addition"),
    row("fail", "two of one kind", tick("Addition"), "and 2 are: `Repair` and `Addition`"),
    row("fail", "both answers", ticking(HONEST, 15, 16, 20), "`Does it need a restart?`, at most one"),
    row(
      "fail",
      "an answer under another question",
      ticking(TEMPLATE, 3, 16, 32).replace(/^ *- \[ \].*\n/gm, ""),
      "wire format",
    ),
    row("fail", "a nested question left open", ticking(TEMPLATE, 3, 9, 32), "old clients"),
    row("pass", "a nested question answered", ticking(TEMPLATE, 3, 9, 12, 32)),
    row(
      "fail",
      "a section that another box asks for",
      ticking(HONEST, 15),
      /runbook says so`\) is not ticked/,
    ),
    row("pass", "that section ticked", ticking(HONEST, 15, 20)),
    { ...row("fail", "a section that a path asks for", HONEST, "backup"), head: { "db/1.sql": "x" } },
    row("fail", "a required box left empty", HONEST.replace("[x] I accept", "[ ] I accept"), "is not ticked"),
    row("fail", "a required box deleted", HONEST.replace(/.*I accept.*\n/, ""), "is missing"),
    row("pass", "a required box marked N/A", HONEST.replace(/\[x\] (I accept.*)/, "[ ] $1 N/A: staff")),
    row("pass", "a placeholder filled", tick("Resolves").replace("#NNN", "#41")),
    row(
      "pass",
      "a placeholder filled with a link",
      tick("Resolves").replace("#NNN", "https://example.com/41"),
    ),
    row(
      "pass",
      "two placeholders filled",
      tick("I ran").replace("<PACKAGE>", "core").replace("<machine>", "Linux"),
    ),
    row("fail", "a placeholder left", tick("Resolves"), "placeholder `#NNN` is not filled in"),
    row("fail", "a placeholder left in other words", tick("Resolves").replace("Resolves", "Fixes"), "`#NNN`"),
    row(
      "fail",
      "a second kind beside its empty copy",
      HONEST.replace("- [ ] Addition", "$&\n- [x] Addition"),
      "2 are",
    ),
    row("pass", "a kind beside its empty copy", HONEST.replace("- [x] Repair", "$&\n- [ ] Repair")),
    row("fail", "a placeholder only removed", tick("Resolves").replace("NNN", ""), "`#NNN`"),
    row(
      "fail",
      "a placeholder that GitHub hides left",
      tick("I ran").replace("<PACKAGE>", "core"),
      "`<machine>`",
    ),
    {
      ...row(
        "fail",
        "a placeholder that is partly hidden",
        tick("Resolves").replace("#NNN", "#<n> at last"),
        "`#<n>`",
      ),
      policy: policy().replace("#NNN", "#<n>"),
      base: { "PULL.md": TEMPLATE.replace("#NNN", "#<n>") },
    },
    row(
      "warn",
      "a claim in other words",
      HONEST.replace("[ ] I wrote a test for it", "[x] Fully covered"),
      "`Fully covered`",
    ),
    row("warn", "a claim turned round", HONEST.replace("[ ] I wrote a", "[x] I never wrote a"), "reworded"),
    {
      ...row("warn", "a section that the template has lost", HONEST, "section `storage`"),
      base: { "PULL.md": TEMPLATE.replace("### Storage", "### Disks") },
    },
    {
      name: "a clone with no description",
      pull: { notGiven: ["body"] },
      status: "unverified",
      cause: "awaited",
    },
    { name: "too deep to parse", pull: { body: ">".repeat(99) }, status: "unverified", blocks: true },
  ],
  "an author's checklist",
);

describe("a claim", () => {
  test.each<[string, string, string, Scenario?]>([
    ["is not made", "not-applicable", HONEST],
    ["is false, beside an empty copy", "fail", `${tick("I wrote")}\n- [ ] I wrote a test for it`],
    ["is false", "fail", tick("I wrote")],
    ["is true", "pass", tick("I wrote"), { head: { "test/app.js": "new\n" } }],
    [
      "is struck through",
      "not-applicable",
      HONEST.replace("[ ] I wrote a test for it", "[x] ~~I wrote a test for it~~"),
    ],
    [
      "cannot be found in the template",
      "fail",
      HONEST,
      { base: { "PULL.md": TEMPLATE.replace("wrote a test", "added specs") } },
    ],
  ])("that %s gives %s", async (_, status, body, more) => {
    expect((await judge(body, more)).checks.find(({ id }) => id === "tests").status).toBe(status);
  });

  test("that is false is quoted, and only warns where it is conditional", async () => {
    const evaluation = await judge(tick("I revised"));
    expect(evaluation.summary).toBe("The approval holds, with 1 warning.");
    expect(renderComment(evaluation)).toContain("> ☑ I revised the handbook, if needed (ticked by `author`)");
    expect(renderComment(evaluation)).toContain("Or untick the box.");
    expect(renderComment(evaluation)).toContain("Attested only — Does it change the wire format? — No");
  });

  test("in a reviewer's sign-off runs its check too, and an empty box is not excused by that", async () => {
    const scenario = {
      policy: policy()
        .replace(/ {4}filled-by[\s\S]*?items:/, "    items:")
        .replace(/ {6}handbook: \{ match[\s\S]*?checks:/, "checks:")
        .replace(/ {2}handbook: .*/, ""),
      base: { "PULL.md": "- [ ] I read it all\n- [ ] I wrote a test for it" },
    };
    const blocking = async (line: string) =>
      (await judge("", { ...scenario, signoff: `- [x] I read it all\n- ${line}` })).checks
        .filter(({ blocks }) => blocks)
        .map(({ id }) => id);
    expect(await blocking("[x] I wrote a test for it")).toEqual(["tests"]);
    expect(await blocking("[ ] I wrote a test for it - next week")).toEqual(["template"]);
    expect(await blocking("[ ] I wrote a test for it - N/A")).toEqual([]);
  });
});

describe("the approval", () => {
  const OLD = "d".repeat(40);
  const TWO_AREAS = { head: { "src/app.js": "new\n", "db/1.sql": "x\n" } };
  test.each<[string, string, Scenario["posts"], Scenario?]>([
    ["an owner's", "APPROVED", [approval()]],
    ["none", "PENDING", []],
    ["a stranger's", "PENDING", [approval("visitor")]],
    ["the author's own", "PENDING", [approval()], { pull: { author: "owner" } }],
    ["a bot's", "PENDING", [approval("owner", { authorIsBot: true })]],
    ["a comment that ticks the template", "PENDING", [{ body: HONEST }]],
    ["one of an earlier change", "PENDING", [approval("owner", { commit: OLD })]],
    ["a stale one beside a fresh one", "APPROVED", [approval("second", { commit: OLD }), approval()]],
    ["one before a remark", "APPROVED", [approval(), approval("owner", { reviewState: "commented" })]],
    [
      "one before a dismissed review",
      "PENDING",
      [approval(), approval("owner", { reviewState: "dismissed" })],
    ],
    [
      "one before a request for changes",
      "PENDING",
      [approval(), approval("owner", { reviewState: "changes-requested" })],
    ],
    [
      "one beside another owner's request",
      "PENDING",
      [approval(), approval("second", { reviewState: "changes-requested" })],
    ],
    [
      "one beside a stranger's request",
      "APPROVED",
      [approval(), approval("visitor", { reviewState: "changes-requested" })],
    ],
    ["one of two that are needed", "PENDING", [approval()], TWO_AREAS],
    ["both that are needed", "APPROVED", [approval(), approval("keeper")], TWO_AREAS],
  ])("%s: %s", async (_, verdict, posts, more) => {
    const commits = { [OLD]: { "src/app.js": "earlier\n" } };
    expect((await judge(tick("The backup"), { posts, commits, ...more })).verdict).toBe(verdict);
  });
});

describe("a reviewer's box", () => {
  const TRIED = tick("I tried");
  const NOTED = `${TRIED}\nA summary.`;
  /** The description's revisions, oldest first. */
  const edited = (...revisions: [string, string | null][]): Scenario => ({
    policy: policy({ reviewer: "tick: all" }),
    posts: [{ kind: "description", author: "author", editors: revisions.map(([by]) => by) }, approval()],
    evidence: {
      descriptionEdits: async () => revisions.map(([by, body]) => ({ by, body, at: "" })).reverse(),
    },
  });

  test.each<[string, string, ...[string, string | null][]]>([
    ["left empty", "PENDING", ["author", HONEST]],
    ["marked N/A by the author", "PENDING", ["author", HONEST.replace("myself", "myself N/A")]],
    ["ticked by the author", "PENDING", ["author", TRIED]],
    ["ticked by the author before an owner's edit", "PENDING", ["author", TRIED], ["owner", NOTED]],
    ["ticked by someone who may not sign", "PENDING", ["author", HONEST], ["keeper", TRIED]],
    ["ticked by an owner", "APPROVED", ["author", HONEST], ["owner", TRIED]],
    [
      "ticked by an owner before a bot's edit",
      "APPROVED",
      ["author", HONEST],
      ["owner", TRIED],
      ["notes[bot]", NOTED],
    ],
    [
      "unticked by an owner, and ticked again by the author",
      "PENDING",
      ["author", HONEST],
      ["owner", TRIED],
      ["owner", HONEST],
      ["author", TRIED],
    ],
    ["ticked where the history is erased", "PENDING", ["author", HONEST], ["author", null], ["owner", NOTED]],
  ])("%s: %s", async (_, verdict, ...revisions) => {
    expect((await judge(revisions.at(-1)[1], edited(...revisions))).verdict).toBe(verdict);
  });

  test("each tick is reported as its maker's", async () => {
    const { items } = await judge(TRIED, edited(["author", HONEST], ["owner", TRIED]));
    expect(items.filter(({ ticked }) => ticked).map(({ answers }) => answers[0].signer)).toEqual([
      "author",
      "author",
      "author",
      "owner",
    ]);
  });

  test("a history that cannot be read holds up only a box that depends on it", async () => {
    const evidence = {
      descriptionEdits: () => Promise.reject(new EvidenceError("awaited", "GitHub is down.")),
    };
    const scenario = { ...edited(["author", HONEST], ["owner", TRIED]), evidence };
    expect((await judge(TRIED, scenario)).verdict).toBe("PENDING");
    expect((await judge(HONEST, { ...scenario, policy: policy() })).verdict).toBe("APPROVED");
  });
});

describe("several templates", () => {
  const SECOND = "## Release\n\n- [ ] The version is raised\n- [ ] I wrote a test of the upgrade\n";
  const scenario = {
    policy: policy({
      more: "  release: { template: RELEASE.md, filled-by: author, items: { tests: { match: wrote a test } } }",
    }),
    base: { "RELEASE.md": SECOND },
  };

  test.each([
    ["the first", HONEST, "APPROVED", ["pull"]],
    ["the second", tick("The version", SECOND), "APPROVED", ["release"]],
    ["the second, with a false claim", tick("I wrote", SECOND), "REJECTED", ["release"]],
    ["both", HONEST + tick("The version", SECOND), "APPROVED", ["pull", "release"]],
    ["neither", "A fix.", "REJECTED", ["pull"]],
  ])("a copy of %s", async (_, body, verdict, checklists) => {
    const evaluation = await judge(body, scenario);
    expect([evaluation.verdict, [...new Set(evaluation.items.map(({ checklist }) => checklist))]]).toEqual([
      verdict,
      checklists,
    ]);
  });
});

test("`heading` may name a summary", async () => {
  const { items } = await judge("", {
    policy: "checklists: { review: { template: PULL.md, heading: For the reviewer } }",
  });
  expect(items).toMatchObject([{ text: "I tried it myself" }]);
});

test.each([
  ["if-ticked: restart }", "if-ticked: reboot }", "not `reboot`"],
  ["verifies: tests, ", "", "`verifies`"],
  ["codeowner: {}", "codeowner: { verifies: tests, only-if-ticked: true }", "only-if-ticked"],
  ["{ under: Kind,", "{", "`under` or `items`"],
  ["filled-by: author", "filled-by: reviewer", "only with `filled-by: author`"],
])("a policy with %j as %j is refused", (from, to, says) => {
  expect(() => loadPolicy(policy().replace(from, to))).toThrow(says);
});
