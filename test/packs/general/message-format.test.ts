import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { using } from "./fixtures.ts";

const title = (text: string, status: "pass" | "fail") => ({ name: text, pull: { title: text }, status });
const commits = (...messages: string[]) => ({
  commitMessages: async () =>
    messages.map((message, index) => ({
      id: String(index).repeat(40),
      parents: message.startsWith("Merge") ? ["a", "b"] : ["a"],
      message,
      author: { name: "Dev", email: "dev@example.invalid" },
    })),
});
const dco = using("message-format", { in: "commits", format: "dco" });
const SIGNED = "One\n\nSigned-off-by: Dev <dev@example.invalid>";

checkTable(
  "message-format",
  smallGate({ base: using("message-format", { in: "title", format: "conventional-commits" }) }),
  [
    title("fix: accept an empty list", "pass"),
    title("feat(api/v2)!: drop the old route", "pass"),
    title('Revert "fix: accept an empty list"', "pass"),
    title("Accept an empty list", "fail"),
    title("fix:no space", "fail"),
    title("fix(): empty scope", "fail"),
    title("Fix the parser: lists", "fail"),
    {
      ...title("misc: tidy", "fail"),
      base: using("message-format", { in: "title", format: "conventional-commits", types: ["fix", "feat"] }),
      says: "the type `misc`",
    },
    { ...title("WIP: x", "fail"), base: using("message-format", { in: "title", "must-not-match": "^wip" }) },
    { name: "a clone with no title", pull: { notGiven: ["title"] }, status: "unverified", says: "--title" },
    { name: "signed, and a merge", base: dco, evidence: commits(SIGNED, "Merge main"), status: "pass" },
    {
      name: "one is not signed",
      base: dco,
      evidence: commits(SIGNED, "Two"),
      status: "fail",
      says: "1111111, `Two`",
    },
    {
      name: "signed by someone else",
      base: dco,
      evidence: commits("One\n\nSigned-off-by: Other <other@example.invalid>"),
      status: "fail",
      says: "for its author",
    },
    {
      name: "a trailer in a sentence",
      base: dco,
      evidence: commits(SIGNED.replace("\n\n", " ")),
      status: "fail",
    },
    { name: "only merges", base: dco, evidence: commits("Merge main"), status: "not-applicable" },
    {
      name: "a pattern over each commit",
      base: using("message-format", { in: "commits", "must-match": "^ABC-\\d+" }),
      evidence: commits("ABC-1 One", "Two\n\nABC-2"),
      status: "fail",
    },
  ],
);
