import { defineCheck } from "./check.ts";
import { commandOutcome, commandRuleSchema, findCommand } from "./posted-command.ts";

export const command = defineCheck({
  meta: { id: "command", title: "Command" },
  options: commandRuleSchema,
  run: async (context, rule) => commandOutcome(await findCommand(context, rule)),
});
