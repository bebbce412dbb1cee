import { code, type Finding, listed, textAt } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { engineOf } from "../../submission/entry.ts";
import { isOfKind, kindOf } from "../../submission/launch/shared-blocks.ts";
import type { Layout } from "../../submission/layout-schema.ts";
import type { Launch, Point, Setting } from "../../submission/model.ts";
import { fieldOf } from "../../submission/points.ts";
import { pointLabel, SERVER_ROLES, settingId, settingsNamed } from "../../submission/settings.ts";
import type { Agreement } from "./options.ts";
import { nodeAtDotted, type Stated, statedAt, topologyFindings } from "./topology.ts";

function contradiction(point: Point, field: string, { name, value, path, line }: Stated): Finding {
  return {
    level: "fail",
    message: `${pointLabel(point)} has ${code(field)}, but its recipe has ${code(`${name}: ${value}`)}.`,
    path: point.path,
    line: point.line,
    fix: "Make the row and the recipe agree, since results are labelled by the row.",
    related: [{ path, line }],
  };
}

/** What a recipe says of the point that it is for: its concurrency, its engine, and whether it speculates. */
function labelFindings(point: Point, launch: Launch, agreement: Agreement, layout: Layout): Finding[] {
  const findings = Object.entries(agreement.labels).flatMap(([field, key]) => {
    const stated = statedAt(launch, [key]);
    const wanted = field === "conc" ? launch.concurrencies.map(String) : [textAt(fieldOf(point, field))];
    const other = wanted.find((value) => value !== undefined && value !== stated?.value);
    return stated && other !== undefined ? [contradiction(point, `${field}: ${other}`, stated)] : [];
  });
  const engine = statedAt(launch, agreement.engine);
  const runs = engineOf(engine?.value ?? "", layout);
  if (engine && runs !== undefined && runs !== point.entry.engine)
    findings.push(contradiction(point, `framework: ${point.entry.framework}`, engine));
  const { speculation } = launch;
  const [sign] = launch.settings.filter(
    ({ path, line }) => path === speculation?.path && line === speculation.line,
  );
  if (sign?.certain && point.speculation === "none")
    findings.push(contradiction(point, "spec-decoding: none", { ...sign, value: sign.value || "…" }));
  return [...findings, ...unseenSpeculation(point, launch), ...otherCheckpoints(point, launch, agreement)];
}

/** Without this, a way to speculate that the policy does not know would escape every rule about drafts. */
function unseenSpeculation(point: Point, launch: Launch): Finding[] {
  if (point.speculation === "none" || launch.speculation || launch.gaps.length > 0) return [];
  const mayBeUnknown =
    settingsNamed(launch, ["*spec*", "*mtp*", "*draft*", "*SPEC*", "*MTP*"], SERVER_ROLES).length > 0;
  return [
    {
      level: mayBeUnknown || point.entry.multinode ? "judgement" : "fail",
      message: `${pointLabel(point)} has ${code(`spec-decoding: ${point.speculation}`)}, but no known setting of its recipe turns that on.`,
      fix: "Make the row and the recipe agree, since results are labelled by the row.",
      path: point.path,
      line: point.line,
    },
  ];
}

function otherCheckpoints(point: Point, launch: Launch, agreement: Agreement): Finding[] {
  const { model } = point.entry;
  const own = fileNameOf(model).toLowerCase();
  return settingsNamed(launch, agreement.checkpoint, SERVER_ROLES)
    .filter(({ value }) => /\w\/\w/.test(value ?? "") && !value?.toLowerCase().includes(own))
    .map(({ name, value, path, line }) => ({
      level: "judgement",
      message: `${pointLabel(point)} is labelled ${code(model)}, but its recipe has ${code(`${name}: ${value}`)}.`,
      fix: "Confirm that it is the same checkpoint.",
      path,
      line,
    }));
}

/** The launcher refuses a recipe that sets one of its own keys, even to the same value. */
function reservedFindings(point: Point, { recipe }: Launch, agreement: Agreement): Finding[] {
  return agreement["launcher-sets"]
    .filter((rule) => isOfKind(kindOf(point), rule))
    .flatMap(({ under, keys }) => {
      const section = under === undefined ? recipe?.value : nodeAtDotted(recipe?.value, under);
      return keys
        .filter((key) => nodeAtDotted(section, key))
        .flatMap((key): Finding[] => {
          const node = nodeAtDotted(section, key);
          if (node?.path !== undefined) return [];
          const name = under === undefined ? key : `${under}.${key}`;
          const message = `The recipe sets ${code(name)}, which the launcher sets itself and refuses in a recipe.`;
          return [
            {
              level: "fail",
              message,
              fix: "Remove it from the recipe.",
              path: recipe?.path,
              line: node?.line,
            },
          ];
        });
    });
}

/** Evals vouch for the throughput run only if they serve the model in the same way. */
export function evalFindings(
  point: Point,
  launches: Launch[],
  evals: Launch,
  agreement: Agreement,
): Finding[] {
  const valuesIn = (launch: Launch): Map<string, Stated> =>
    new Map(
      settingsNamed(launch, agreement["same-in-evals"], SERVER_ROLES).map((setting) => [
        settingId(setting),
        setting,
      ]),
    );
  const own = valuesIn(evals);
  const differing = launches
    .filter(({ recipe }) => recipe && evals.recipe)
    .map(valuesIn)
    .flatMap((swept) =>
      [...own, ...swept]
        .filter(([id]) => own.get(id)?.value !== swept.get(id)?.value)
        .map(([, setting]) => setting),
    );
  const [first] = differing;
  if (!first) return [];
  const names = listed([...new Set(differing.map(({ name }) => code(name)))]);
  return [
    {
      level: "judgement",
      message: `The evals of ${pointLabel(point)} and its throughput run differ in ${names}.`,
      fix: "Confirm that the evals still cover what is benchmarked.",
      path: first.path,
      line: first.line,
    },
  ];
}

function lengthFindings(point: Point, launch: Launch, agreement: Agreement): Finding[] {
  const { isl, osl } = point.scenario;
  if (isl === null || osl === null) return [];
  const under = (names: string[]): Setting[] =>
    settingsNamed(launch, names, SERVER_ROLES).filter(
      ({ value, certain }) => certain && /^[1-9]\d*$/.test(value ?? "") && Number(value) < isl + osl,
    );
  const named = under(agreement["max-length"]);
  // A prefill worker only has to hold the input.
  const others = under(agreement["other-lengths"]).filter(
    ({ role, value }) => role !== "prefill" || Number(value) < isl,
  );
  return [...named, ...others].map(({ name, value, path, line }, index) => ({
    level: index < named.length || Number(value) <= isl ? "fail" : "warn",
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
export function agreementFindings(
  point: Point,
  launch: Launch,
  agreement: Agreement,
  layout: Layout,
): Finding[] {
  const ofRecipe = launch.recipe && [
    ...topologyFindings(point, launch, agreement),
    ...labelFindings(point, launch, agreement, layout),
    ...reservedFindings(point, launch, agreement),
  ];
  return [...gapFindings(launch), ...(ofRecipe ?? []), ...lengthFindings(point, launch, agreement)];
}
