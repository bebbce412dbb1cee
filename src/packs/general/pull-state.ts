import { conclude, conditionSchema, defineCheck, testCondition } from "../../engine/pack-api.ts";

export const pullState = defineCheck({
  meta: { id: "pull-state", title: "Labels and state" },
  options: conditionSchema,
  async run(context, condition) {
    const { holds, reason } = await testCondition(context, condition);
    const steps = [
      condition.label &&
        `have ${condition.role ? `someone with \`${condition.role}\` access add ` : ""}the label`,
      condition.author && "have another author",
      condition.title && "have a title that matches",
      condition.draft !== undefined && (condition.draft ? "be a draft" : "be ready for review"),
    ];
    const fix = `Change the pull request: it must ${steps.filter(Boolean).join(", and ")}.`;
    return conclude(holds ? [] : [{ level: "fail", message: reason, fix }], reason);
  },
});
