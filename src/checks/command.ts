import { code } from "../text/phrases.ts";
import { defineCheck } from "./check.ts";
import { conclude } from "./outcome.ts";
import { commandRuleSchema, findCommand } from "./posted-command.ts";

export const command = defineCheck({
  meta: { id: "command", title: "Command" },
  options: commandRuleSchema,
  async run(context, rule) {
    const found = await findCommand(context, rule);
    if ("missing" in found) return conclude([found.missing], "");
    const { author, line, post } = found.posted;
    return { ...conclude([], `${code(author)} posted ${code(line)}.`), url: post.url ?? undefined };
  },
});
