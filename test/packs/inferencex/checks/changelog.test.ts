import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, changelog, entry, master, TODAY } from "../fixtures.ts";

const PULLS = "https://github.com/example/bench/pull";
const note = (fields = {}) => changelog({ "config-keys": ["lynx-fp8"], ...fields });
const OLD = note({ description: ["First"], "pr-link": `${PULLS}/1` });
const THEIRS = note({ description: ["Second"], "pr-link": `${PULLS}/2` });

for (const layout of [AUGUST, TODAY]) {
  const file = (text: string | null) => ({ [layout.changelog]: text });
  const adding = (fields = {}) => file(OLD + note(fields));
  const at = (line: number) => `${layout.changelog}:${line}`;
  const base = { ...file(OLD), [layout.master]: master({ "lynx-fp8": entry() }) };

  checkTable(
    "changelog",
    { policy: layout.policy, base },
    [
      { name: "an untouched changelog", head: { "README.md": "" }, status: "not-applicable" },
      {
        name: "an appended entry",
        head: adding({ evals_only: true, "scenario-type": ["agentic-coding"] }),
        status: "pass",
      },
      {
        name: "CRLF and blank lines in history",
        head: file(`\uFEFF\n${OLD}  \n${note()}`.replaceAll("\n", "\r\n")),
        status: "pass",
      },
      {
        name: "a field that merged entries have, and the policy lacks",
        rules: file(OLD + note({ description: ["Second"], "pr-link": `${PULLS}/2`, "power-only": true })),
        head: adding({ "power-only": true }),
        status: "unverified",
        cause: "unreadable",
        says: "Ask a maintainer",
      },
      { name: "a bare placeholder", head: adding({ "pr-link": "XXX" }), status: "pass" },
      { name: "a placeholder in the URL", head: adding({ "pr-link": `${PULLS}/XXX` }), status: "pass" },
      {
        name: "another placeholder",
        head: adding({ "pr-link": `${PULLS}/TODO` }),
        status: "fail",
        at: at(10),
      },
      {
        name: "another pull request's link",
        head: adding({ "pr-link": `${PULLS}/70` }),
        status: "fail",
        says: "links pull request 70",
      },
      {
        name: "another repository's link",
        head: adding({ "pr-link": "https://github.com/other/bench/pull/7" }),
        status: "fail",
      },
      { name: "a link to a tab", head: adding({ "pr-link": `${PULLS}/7/files` }), status: "warn" },
      {
        name: "a run without a number",
        head: adding(),
        pull: { number: null },
        status: "unverified",
        blocks: false,
        says: "--pr",
      },
      { name: "no link", head: adding({ "pr-link": undefined }), status: "fail", says: "no `pr-link`" },
      {
        name: "two links",
        head: file(`${OLD}${note()}  pr-link: XXX\n`),
        status: "fail",
        at: at(11),
        says: "twice",
      },
      {
        name: "a misspelt field",
        head: adding({ "eval-only": true }),
        status: "fail",
        says: "Did you mean `evals-only`?",
      },
      {
        name: "a description that is no list",
        head: adding({ description: "Tune it" }),
        status: "fail",
        says: "must be a list",
      },
      {
        name: "append-only with evals",
        head: adding({ "append-only": true, "all-evals": true }),
        status: "fail",
        says: "makes no evals",
      },
      {
        name: "an unknown scenario type",
        head: adding({ "scenario-type": ["agentic-code"] }),
        status: "fail",
        says: "`agentic-coding`?",
      },
      { name: "no-evals", head: adding({ "no-evals": true }), status: layout === TODAY ? "pass" : "fail" },
      { name: "a wildcard", head: adding({ "config-keys": ["l*-fp*"] }), status: "pass" },
      {
        name: "part of a key",
        head: adding({ "config-keys": ["lynx-fp"] }),
        status: "fail",
        at: at(7),
        says: "Did you mean `lynx-fp8`?",
      },
      {
        name: "a key that the change adds",
        head: { ...adding({ "config-keys": ["new"] }), [layout.master]: master({ new: entry() }) },
        status: "pass",
      },
      {
        name: "a key that is commented out",
        head: { ...adding(), [layout.master]: master({ "lynx-fp8": entry() }).replace(/^/gm, "# ") },
        status: "fail",
        says: "commented out",
      },
      {
        name: "a master config that does not parse",
        head: { ...adding(), [layout.master]: "<<<<<<< x\n" },
        status: "unverified",
        cause: "unreadable",
      },
      { name: "an entry before the end", head: file(note() + OLD), status: "warn", at: at(1) },
      {
        name: "no final line break",
        head: file((OLD + note()).trimEnd()),
        status: "warn",
        says: "line break",
      },
      {
        name: "evals asked for without the flag",
        head: adding({ description: ["Trigger the H200 evals again"] }),
        status: "warn",
        says: "`evals-only: true`",
      },
      {
        name: "evals asked for with the flag",
        head: adding({ description: ["Trigger evals"], "evals-only": true }),
        status: "pass",
      },
      { name: "an old entry removed", head: file(note()), status: "fail", says: "1 old entry (`pull/1`)" },
      { name: "the file deleted", head: file(null), status: "fail" },
      {
        name: "a line spliced into an old entry",
        head: file(OLD.replace("- First\n", "- First\n    - More\n")),
        status: "fail",
        says: "removes or alters",
      },
      { name: "an old link corrected", head: file(OLD.replace("pull/1", "pull/3")), status: "pass" },
      {
        name: "an old link corrected beside an addition",
        head: file(OLD.replace("pull/1", "pull/3") + note()),
        status: "fail",
        at: at(5),
      },
      {
        name: "an entry copied from the target branch",
        rules: file(OLD + THEIRS),
        head: file(OLD + THEIRS + note()),
        status: "pass",
      },
      { name: "an old entry repeated", head: file(OLD + OLD), status: "fail", says: "links pull request 1" },
      { name: "a conflict marker", head: file(`${OLD}<<<<<<< HEAD\n${note()}`), status: "fail", at: at(6) },
      { name: "an indented dash", head: file(`${OLD} ${note()}`), status: "fail", says: "not valid YAML" },
      { name: "a map in place of the list", head: file("a: 1\n"), status: "fail", says: "not a YAML list" },
    ],
    `changelog, with ${layout.policy}`,
  );
}
