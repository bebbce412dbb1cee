import * as z from "zod";
import { code, type Finding, listed, nodeAt, oneOrMany, textAt } from "../../../../engine/pack-api.ts";
import type { Launch, Point, ServerRole, Setting, Workers } from "../../submission/model.ts";
import { isOn, pointLabel, SERVER_ROLES, serverRolesOf, settingsNamed } from "../../submission/settings.ts";

const names = oneOrMany(z.string().min(1)).default([]);

export const agreementSchema = z.strictObject({
  tp: names.describe("Settings that hold a role's tensor parallelism"),
  dp: names.describe("Settings that hold its data parallelism, by which a row's `tp` may be multiplied"),
  ep: names.describe("Settings that hold its expert parallelism"),
  "dp-attn": names.describe("Settings that switch data-parallel attention"),
  workers: z
    .partialRecord(z.enum(SERVER_ROLES), oneOrMany(z.string()))
    .default({})
    .describe("Dotted keys of each role's number of workers in a recipe"),
  "max-length": names.describe("Settings that must be at least ISL + OSL"),
});
export type Agreement = z.infer<typeof agreementSchema>;

type Stated = Pick<Setting, "name" | "value" | "path" | "line">;

function workerCount({ recipe }: Launch, keys: string[] = []): Stated | undefined {
  const [found] = keys.flatMap((name) => {
    const node = nodeAt(recipe?.value, ...name.split("."));
    return recipe && node ? [{ name, value: textAt(node) ?? null, path: recipe.path, line: node.line }] : [];
  });
  return found;
}

/** Each field of the row that the recipe states otherwise. What a recipe leaves out is not compared. */
function disagreements(
  workers: Workers,
  role: ServerRole,
  launch: Launch,
  agreement: Agreement,
): [string, Stated][] {
  const [tp, dp, ep, attention] = [agreement.tp, agreement.dp, agreement.ep, agreement["dp-attn"]].map(
    (each) => settingsNamed(launch, each, [role]).findLast(({ value, certain }) => certain && value !== null),
  );
  const differs = (stated: Stated | undefined, ...allowed: number[]): boolean =>
    /^\d+$/.test(stated?.value ?? "") && !allowed.includes(Number(stated?.value));
  const count = workerCount(launch, agreement.workers[role]);
  const fields: [string, Stated | undefined, boolean][] = [
    [`tp: ${workers.tp}`, tp, differs(tp, workers.tp, workers.tp / Number(dp?.value ?? 1))],
    [`ep: ${workers.ep}`, ep, differs(ep, workers.ep)],
    [
      `dp-attn: ${workers.dpAttention}`,
      attention,
      attention !== undefined && isOn(attention) !== workers.dpAttention,
    ],
    [`num-worker: ${workers.count}`, count, differs(count, workers.count)],
  ];
  return fields.flatMap(([field, stated, wrong]) => (stated && wrong ? [[field, stated]] : []));
}

function topologyFindings(point: Point, launch: Launch, agreement: Agreement): Finding[] {
  const roles = serverRolesOf(launch);
  return point.workers.flatMap((workers): Finding[] => {
    // A row without decode workers describes one aggregated role under the name `prefill`.
    const role = workers.role === "prefill" && !roles.includes("prefill") ? "aggregate" : workers.role;
    const found = workers.count > 0 ? disagreements(workers, role, launch, agreement) : [];
    if (found.length === 0) return [];
    const said = listed(found.map(([field]) => code(field)));
    const run = listed(found.map(([, { name, value }]) => code(`${name}: ${value}`)));
    return [
      {
        level: "fail",
        message: `${pointLabel(point)} gives its ${workers.role} workers ${said}, but the recipe has ${run}.`,
        path: point.path,
        line: workers.line,
        fix: "Make the row and the recipe agree, since results are labelled by the row.",
        related: found.map(([, { path, line }]) => ({ path, line })),
      },
    ];
  });
}

function lengthFindings(point: Point, launch: Launch, agreement: Agreement): Finding[] {
  const { isl, osl } = point.scenario;
  if (isl === null || osl === null) return [];
  return settingsNamed(launch, agreement["max-length"], SERVER_ROLES)
    .filter(({ value, certain }) => certain && /^[1-9]\d*$/.test(value ?? "") && Number(value) < isl + osl)
    .map(({ name, value, path, line }) => ({
      level: "fail",
      message: `${code(name)} is ${value}, under the ${isl} + ${osl} tokens that ${pointLabel(point)} needs.`,
      path,
      line,
      fix: `Raise it to at least ${isl + osl}.`,
    }));
}

function gapFindings({ gaps }: Launch): Finding[] {
  return gaps.map(({ kind, message, path, line }) =>
    kind === "missing"
      ? { level: "fail", message, path, line, fix: "Name a recipe and a selector that exist at this commit." }
      : { level: kind === "unreadable" ? "unreadable" : "judgement", message, path, line },
  );
}

/** A row's recipe must resolve, and must run what the row says. */
export function agreementFindings(point: Point, launch: Launch, agreement: Agreement): Finding[] {
  const topology = launch.recipe ? topologyFindings(point, launch, agreement) : [];
  return [...gapFindings(launch), ...topology, ...lengthFindings(point, launch, agreement)];
}
