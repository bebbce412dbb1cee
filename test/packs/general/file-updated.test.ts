import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { binary, policyOf, using } from "./fixtures.ts";

const OLD = "# Changes\n\n- First.\n- Second one.\n";
const updated = (options: object) => using("file-updated", options, { "CHANGELOG.md": OLD });
const changelog = (text: string | null) => ({ "src/app.js": "two\n", "CHANGELOG.md": text });
const packages = updated({ files: "**/CHANGELOG.md", when: "**/src/**", "per-folder": "packages/*" });
const fragments = updated({ files: "news/{number}.*" });

checkTable("file-updated", smallGate({ base: updated({ files: ["CHANGELOG.md", "news/**"] }) }), [
  { name: "one of the files gains a line", head: changelog(`${OLD}- Third.\n`), status: "pass" },
  { name: "a new file", head: { "news/a.md": "新功能" }, status: "pass" },
  { name: "no such file changes", status: "fail", says: "adds nothing to `CHANGELOG.md` or `news/**`" },
  ...Object.entries({
    "a blank line": `${OLD}\n`,
    "an empty bullet": `${OLD}- \n`,
    "a comment": `${OLD}<!-- later\nperhaps -->\n`,
    "an entry is lost": "# Changes\n\n- First.\n",
    "entries swap": "# Changes\n\n- Second one.\n- First.\n",
    "spacing and line ends": OLD.replaceAll(" ", "  ").replaceAll("\n", "\r\n"),
  }).map(([name, text]) => ({ name, head: changelog(text), status: "fail" as const, says: "gains no text" })),
  { name: "the file is deleted", head: changelog(null), status: "fail" },
  {
    name: "the file only moves",
    head: { "CHANGELOG.md": null, "news/all.md": OLD },
    renames: { "news/all.md": "CHANGELOG.md" },
    status: "fail",
  },
  {
    name: "only a picture",
    policy: policyOf("file-updated", { files: "news/**" }),
    head: { "news/a.png": "x" },
    evidence: binary("news/a.png"),
    status: "unverified",
    cause: "judgement",
  },
  { name: "its own fragment", base: fragments, head: { "news/7.fix": "Fixed." }, status: "pass" },
  {
    name: "another's fragment",
    base: fragments,
    head: { "news/77.fix": "Fixed." },
    status: "fail",
    says: "news/7.*",
  },
  {
    name: "no number is known",
    base: fragments,
    pull: { number: null },
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "each package has its entry",
    base: packages,
    head: { "packages/a/src/x": "1", "packages/a/CHANGELOG.md": "A", "packages/b/test/x": "1" },
    status: "pass",
  },
  {
    name: "the entry is in another package",
    base: packages,
    head: { "packages/a/src/x": "1", "packages/ab/CHANGELOG.md": "B" },
    status: "fail",
    says: "in `packages/a`",
  },
  { name: "nothing that needs it changes", base: packages, head: { "a.txt": "1" }, status: "not-applicable" },
  {
    name: "a test beside the code",
    base: updated({ files: "tests/**", "or-line": "#\\[test\\]" }),
    head: { "src/lib.rs": "#[test]\nfn parses() {}\n" },
    status: "pass",
  },
]);
