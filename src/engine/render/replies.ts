import { fenced } from "./escape.ts";

export function renderHelp(): string {
  return [
    "Write a command at the start of a line in a comment.",
    "",
    "| Command | What it does |",
    "|---|---|",
    "| `/signoff draft` | Replies with the current template, with links and verified facts written in. |",
    "| `/signoff recheck` | Evaluates the pull request again. |",
    "| `/signoff confirm` | Renews your sign-off for the change as it is now. |",
    "| `/signoff override CHECK REASON` | For maintainers: accepts one check, or `all`, until the change differs. |",
    "| `/signoff help` | Shows this table. |",
  ].join("\n");
}

export function renderDraftReply(draft: string): string {
  return `Copy this into your review, and tick each box that you have verified. Write N/A after an item that does not apply.\n\n${fenced(draft)}`;
}
