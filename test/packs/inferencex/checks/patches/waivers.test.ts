import { checkTable } from "../../../../support/check-table.ts";
import { EDIT, LAYOUTS } from "./layouts.ts";

const UPSTREAM = "https://github.com/example/engine/pull/12";
const SECTIONS = {
  "What is patched": "The graph limit in `vllm/config.py` goes from 256 to 512.",
  "Removal plan": "It goes with the next release of the image.",
  "Why the unmodified image cannot run": "The server stops on any larger batch.",
  "Upstream link": UPSTREAM,
};
const written = (changes: Record<string, string> = {}, form = (title, text) => `## ${title}\n\n${text}`) =>
  Object.entries({ ...SECTIONS, ...changes })
    .map(([title, text]) => form(title, text))
    .join("\n\n");
const labelled = (title: string, text: string) => `**${title}:** ${text}`;
const linking = (path: string) => `- [x] Waiver: https://github.com/example/bench/blob/topic/${path}`;

for (const { name, policy, base, root, file, runs } of LAYOUTS) {
  const [own, another] = [`${root}docs/waiver/7.md`, `${root}docs/waiver/17.md`];
  const patched = { [file]: runs(EDIT) };
  const waived = (text = written()) => ({ ...patched, [own]: text });

  checkTable(
    "patches",
    { policy, base, head: waived(), signoff: linking(own) },
    [
      { name: "filled in and linked", status: "pass" },
      { name: "with labels for headings", head: waived(written({}, labelled)), status: "pass" },
      {
        name: "in Chinese",
        head: waived(
          `## 补丁内容\n提高 vllm 的上限\n## 原因\n批量较大时服务停止\n## 移除计划\n下个版本移除\n\n${UPSTREAM}`,
        ),
        status: "pass",
      },
      { name: "before any sign-off", signoff: undefined, status: "pass" },
      { name: "missing", head: patched, status: "fail", says: `adds no \`${own}\`` },
      {
        name: "an explanation in its place",
        head: patched,
        signoff: "- [ ] No patch\n\nThe patch is tiny, and a maintainer agreed to it.",
        status: "fail",
      },
      {
        name: "under another number",
        head: { ...patched, [another]: written() },
        signoff: linking(another),
        status: "fail",
        says: "belongs to another one",
      },
      {
        name: "another pull request's, amended",
        base: { [another]: written() },
        head: { ...patched, [another]: `${written()}\n\nIt covers this one too.` },
        signoff: linking(another),
        status: "fail",
      },
      { name: "only inherited", base: { [own]: written() }, head: patched, status: "fail" },
      { name: "empty", head: waived(""), status: "fail", at: `${own}:1` },
      { name: "all in a comment", head: waived(`<!--\n${written()}\n-->`), status: "fail" },
      ...["", "TODO", "<say when it goes>", "TBD once we know more about it"].flatMap((text) =>
        [undefined, labelled].map((form) => ({
          name: `a removal plan of "${text}" after a ${form ? "label" : "heading"}`,
          head: waived(written({ "Removal plan": text }, form)),
          status: "fail" as const,
          says: "does not give a removal plan",
        })),
      ),
      {
        name: "a link to the repository itself, for upstream",
        head: waived(written({ "Upstream link": "https://github.com/SemiAnalysisAI/InferenceX/pull/7" })),
        status: "fail",
        says: "an upstream pull request",
      },
      {
        name: "about another package",
        head: waived(written().replace("vllm/", "aiter/")),
        status: "unverified",
        says: "never mentions",
      },
      { name: "not linked", signoff: "- [x] Done", status: "fail", says: "does not link the waiver" },
      { name: "another one linked", signoff: linking(another), status: "fail" },
      { name: "linked in a comment", signoff: `- [x] Done\n\n<!-- ${linking(own)} -->`, status: "fail" },
      { name: "named without a link", signoff: `- [x] See \`${own}\``, status: "warn" },
    ],
    `waivers, ${name}`,
  );
}
