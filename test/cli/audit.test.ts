import { expect, onTestFinished, test, vi } from "vitest";
import { callSignoff, signoff } from "../support/run-cli.ts";
import type { Files } from "../support/scenario.ts";
import { policyWith, SMALL_FILES, SMALL_POLICY } from "../support/small-gate.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const CHANGELOG_RULE = `  changelog:
    uses: changed-together
    with: { when: src/**, also: CHANGELOG.md }
`;
const AUDIT = ["audit", "--repo", ".", "--since", "2025-03-01"];
const AWKWARD_TITLE = '=1+1 <b>bold</b>, "quoted"';

/** The rule arrives on 2 March. Of the merges that skip the changelog, #1 is before it and #2 after. */
function givenHistory() {
  const setDay = (day: number) => vi.stubEnv("GIT_COMMITTER_DATE", `2025-03-0${day}T12:00:00Z`);
  onTestFinished(() => void vi.unstubAllEnvs());
  setDay(1);
  const { directory, git, write, commit } = temporaryRepository(SMALL_FILES);
  function land(day: number, subject: string, files: Files) {
    setDay(day);
    commit(files, subject);
  }
  land(1, "Change the app early (#1)", { "src/app.js": "two\n" });
  land(2, "Ask for a changelog", policyWith(CHANGELOG_RULE));
  land(3, `${AWKWARD_TITLE} (#2)`, { "src/app.js": "three\n" });
  git("switch", "--create", "topic");
  land(4, "Work", { "src/app.js": "four\n", "CHANGELOG.md": "Four.\n" });
  git("switch", "main");
  git("merge", "--no-ff", "topic", "--message", "Merge pull request #3 from example/topic\n\nTell users");

  const audit = (...args: string[]) => callSignoff([...AUDIT, ...args], { cwd: directory });
  const results = async (...args: string[]) =>
    JSON.parse((await audit("--format", "json", ...args)).stdout).pulls.map(
      ({ pr, result }) => `${pr} ${result}`,
    );
  return { directory, audit, results, write };
}

test("each merge is judged by the rules in force then, unless --policy names others", async () => {
  const { results, write } = givenHistory();
  expect(await results()).toEqual(["1 clean", "2 flagged", "3 clean"]);
  write({ "strict.yaml": SMALL_POLICY + CHANGELOG_RULE });
  expect(await results("--policy", "strict.yaml")).toEqual(["1 flagged", "2 flagged", "3 clean"]);
});

test("the text names what failed and what was left out, and includes the day of --until", () => {
  const { status, stdout } = signoff([...AUDIT, "--until", "2025-03-03"], { cwd: givenHistory().directory });
  expect(status).toBe(0);
  expect(stdout).toContain(`#2  2025-03-03  ${AWKWARD_TITLE}\n  changelog: `);
  expect(stdout).toContain("1 of the 2 pull requests merged from 2025-03-01 to 2025-03-03 failed a check.");
  expect(stdout).toContain("Left out: 2 commits");
});

test("the CSV has a row for each finding or bare pull request, with titles as text", async () => {
  expect((await givenHistory().audit("--format", "csv")).stdout.split("\r\n")).toEqual([
    "pr,merged_at,commit,title,result,check,status,level,path,line,message",
    expect.stringMatching(/^1,.*,Change the app early,clean,,,,,,$/),
    expect.stringContaining(`,"'=1+1 <b>bold</b>, ""quoted""",flagged,changelog,fail,fail,src/app.js,`),
    expect.stringMatching(/^3,.*,Tell users,clean,/),
    "",
  ]);
});

test("the HTML has charts, loads and runs nothing, and keeps titles as text", async () => {
  const { stdout } = await givenHistory().audit("--format", "html");
  expect(stdout).toContain("Merges over time");
  expect(stdout).toContain("&lt;b&gt;bold&lt;/b&gt;");
  expect(stdout).toMatch(/Content-Security-Policy" content="default-src &#39;none&#39;/);
  expect(stdout).not.toMatch(/<(script|link|img)\b|<b>bold/);
});

test("--against lists only the results that would change, in every format", async () => {
  const { audit, write } = givenHistory();
  write({ "proposed.yaml": SMALL_POLICY + CHANGELOG_RULE });
  const against = async (format: string) =>
    (await audit("--against", "proposed.yaml", "--format", format)).stdout;
  expect(JSON.parse(await against("json")).pulls.map(({ changes }) => changes)).toMatchObject([
    [{ check: "changelog", after: "fail" }],
    [],
    [],
  ]);
  expect(await against("text")).toMatch(
    /^#1 .*\n {2}changelog: .* -> fail.*\n\n.*for 1 of the 3 pull requests/,
  );
  expect((await against("csv")).trim().split("\r\n").slice(1)).toEqual([
    expect.stringMatching(/^1,.*,changelog,/),
  ]);
  expect((await against("html")).match(/id="pull-\d+"/g)).toEqual(['id="pull-1"']);
});

test.each([
  [["--until", "2025-02-01"], "--until must be later"],
  [["--until", "March"], "ISO 8601"],
  [["--branch", "nowhere"], "nowhere"],
  [["--against", "absent.yaml"], "no such file"],
])("%j exits 2, saying why", async (args, why) => {
  expect(await givenHistory().audit(...args)).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(why),
  });
});
