import { commandOutcome, commandRuleSchema, defineCheck, findCommand } from "../../engine/pack-api.ts";

export const command = defineCheck({
  meta: { id: "command", title: "Command" },
  options: commandRuleSchema,
  run: async (context, rule) => commandOutcome(await findCommand(context, rule)),
});
