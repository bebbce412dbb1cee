import * as z from "zod";
import { code, conclude, defineCheck, listed, notApplicable, oneOrMany } from "../../../engine/pack-api.ts";
import type { Setting } from "../submission/model.ts";
import { isNamed, isServerRole } from "../submission/settings.ts";
import {
  changedSubjects,
  coverage,
  formerSubjects,
  judgeLaunches,
  type Remark,
  type Subject,
} from "../submission/subjects.ts";
import { submissionOf } from "../submission/submission.ts";
import type { RecipeRules } from "./recipes/recipe-rules.ts";

const MAX_NAMED = 12;

const options = z.strictObject({
  "harness-only": oneOrMany(z.string().min(1)).default([]).describe("Besides those that `recipes` lists"),
});

/** Names the added settings that `recipes` cannot look up: another engine's, a router's and the client's. */
export const otherSettings = defineCheck({
  meta: { id: "other-settings", title: "Other added settings" },
  options,
  async run(context, own) {
    const submission = await submissionOf(context);
    const rules = context.policy.checks.find(({ check }) => check.meta.id === "recipes")?.options as
      | RecipeRules
      | undefined;
    const isHarness = isNamed([...own["harness-only"], ...(rules?.["harness-only"] ?? [])]);

    async function added(subject: Subject): Promise<Remark[]> {
      const former = await formerSubjects(submission, subject);
      const known = new Set(former.flatMap(({ launch }) => launch.settings.map(({ name }) => name)));
      const hasUpstream = Object.hasOwn(rules?.upstreams ?? {}, subject.engine ?? "");
      // Every field of a new recipe is new, so there only the servers and the router count.
      const isLeft = ({ role }: Setting): boolean =>
        isServerRole(role) ? !hasUpstream : role === "frontend" || former.length > 0;
      const settings = subject.launch.settings.filter(
        (each) =>
          context.paths.includes(each.path) &&
          each.value !== "" &&
          !known.has(each.name) &&
          isLeft(each) &&
          !isHarness(each),
      );
      const [first] = settings;
      if (!first) return [];
      const names = listed([...new Set(settings.map(({ name }) => code(name)))], { most: MAX_NAMED });
      const message = `It gains ${names}, which no upstream recipe is compared with.`;
      return [
        {
          level: "judgement",
          message,
          fix: "Confirm that a production user would serve the model so.",
          path: first.path,
          line: first.line,
        },
      ];
    }

    const subjects = (await changedSubjects(context, () => false)).filter(
      ({ edited, point }) => edited && point,
    );
    const findings = await judgeLaunches(context, subjects, added);
    if (subjects.length === 0) return { ...notApplicable("The change edits no config or recipe."), findings };
    return conclude(findings, `No other setting is added in ${coverage(subjects)}.`);
  },
});
