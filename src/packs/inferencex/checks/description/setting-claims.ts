import { code, listed } from "../../../../engine/pack-api.ts";
import { bitsOf } from "../../number-formats.ts";
import { rowIdentity } from "../../submission/entry-causes.ts";
import type { Setting } from "../../submission/model.ts";
import { argumentName, settingsNamed } from "../../submission/settings.ts";

import {
  type ClaimOf,
  type ClaimResult,
  type Contradiction,
  formerEntries,
  formerLaunches,
  type Launched,
  launchesIn,
  launchTexts,
  type Topic,
} from "./topic.ts";

/** `fp8` is a fair way to say `fp8_e4m3`, and `BF16` to say `bfloat16`. */
function sameValue(actual: string, claimed: string): boolean {
  const plain = (value: string): string =>
    value
      .toLowerCase()
      .replace(/^true$/, "1")
      .replace(/^false$/, "0");
  const [one, other] = [plain(actual), plain(claimed)];
  if (one === other || Number(one) === Number(other)) return true;
  if (bitsOf(other) !== null && !other.includes("_")) return bitsOf(one) === bitsOf(other);
  return one.split(/[^a-z0-9.]+/).includes(other) || other.startsWith(`${one}_`);
}

/** Engines take `--tp-size 4` for `--tensor-parallel-size 4`, and `--no-x` for `x: false`. */
function mayBeAlias(setting: Setting, name: string, value: string | null): boolean {
  if (!name.startsWith("--") || setting.kind !== "argument") return false;
  const stem = (text: string): string => argumentName(text).replace(/^(?:(?:no|enable|disable)-)+/, "");
  return stem(setting.name) === stem(name) || (value !== null && setting.value === value);
}

async function againstSetting(
  { names, marked, isAdded, role, value, isSure }: ClaimOf<"setting">,
  topic: Topic,
): Promise<ClaimResult> {
  const launches = (
    await Promise.all(topic.points.map((point) => topic.submission.head.launchesOf(point)))
  ).flat();
  if (launches.some(({ gaps }) => gaps.length > 0)) return null;
  const named = (name: string): Setting[] =>
    launches.flatMap((launch) => settingsNamed(launch, [name, `*.${argumentName(name)}`]));
  const name = names.find((each) => named(each).length > 0) ?? (marked ? names[0] : undefined);
  if (name === undefined) return null;
  const all = named(name);
  const ofRole = all.filter((setting) => setting.role === role);
  const settings = ofRole.length > 0 ? ofRole : all;
  const agrees = (setting: Setting): boolean =>
    value === null || (setting.value !== null && sameValue(setting.value, value));
  if (settings.some(agrees)) return "true";
  // A switch or a map has no value to quote, so the word after it belongs to the sentence.
  const isSwitch =
    settings.some((setting) => setting.value === "true" || setting.value === "") &&
    !/^(?:false|0)$/i.test(value ?? "");
  if (isSwitch || settings.some((setting) => setting.value === null)) return null;
  const lines = (await launchTexts(topic))
    .flatMap((text) => argumentName(text).split("\n"))
    .filter((line) => line.includes(argumentName(name)));
  const [first] = settings;
  if (!first) {
    const [point] = topic.points;
    const actual = "no script or recipe of these configs sets it";
    // With only recipes changed, nothing else can have added it. The launcher does work out the acceptance length.
    const proven =
      isAdded &&
      !launches.some(({ settings }) => settings.some((each) => mayBeAlias(each, name, value))) &&
      !/acc(?:ept|[_-]len)/i.test(name) &&
      formerEntries(topic).length > 0 &&
      topic.submission.sharedFiles.length === 0 &&
      launches.every(({ recipe }) => recipe);
    return point && lines.length === 0 ? { path: point.path, line: point.line, actual, proven } : null;
  }
  // A branch that the throughput run does not take may still set it.
  const isWritten = lines.some((line) => line.split(/:-|[^\w.-]+/).includes(argumentName(value ?? "")));
  if (isWritten && !all.some(agrees)) return null;
  // A word after a setting that holds numbers, or the other way round, is not its value.
  const isNumber = (text: string | null): boolean => /^-?\d/.test(text ?? "");
  if (
    !/^(?:true|false)$/i.test(value ?? "") &&
    value !== "0" &&
    settings.every((setting) => isNumber(setting.value) !== isNumber(value))
  )
    return null;
  const values = [...new Set(settings.map((setting) => code(setting.value ?? "")))];
  const where = ofRole.length > 0 ? ` for ${role}` : "";
  return {
    path: first.path,
    line: first.line,
    actual: `its value${where} is ${listed(values, { joiner: "or" })}`,
    proven: isSure,
  };
}

function settingsIn({ launch }: Launched, name: string): Setting[] {
  return settingsNamed(launch, [name, `*.${argumentName(name)}`]);
}

async function againstOldValue(
  { names, old }: ClaimOf<"setting">,
  topic: Topic,
): Promise<Contradiction | null> {
  if (old === null || !/^(?:\d+(?:\.\d+)?|[a-z]+[\d_]\w*)$/i.test(old)) return null;
  const former = await formerLaunches(topic);
  const name = names.find((each) => former.some((launched) => settingsIn(launched, each).length > 0));
  const found = former.map((launched) => (name ? settingsIn(launched, name) : []));
  const [point] = topic.points;
  // Where it was not set, the old value is the engine's default.
  if (!point || !name || found.some((settings) => settings.length === 0)) return null;
  const values = [...new Set(found.flat().map(({ value }) => value))];
  if (values.some((value) => value === null || sameValue(value, old))) return null;
  const actual = `its value before was ${listed(
    values.map((value) => code(value ?? "")),
    { joiner: "or" },
  )}`;
  return { path: point.path, line: point.line, actual, proven: true };
}

/** A variable that is called a flag, or the other way round. A script may turn one into the other, and a recipe cannot. */
async function againstSurface(
  { names, surface }: ClaimOf<"setting">,
  topic: Topic,
): Promise<Contradiction | null> {
  const name = argumentName(names.at(-1) ?? "");
  const launched = surface ? await launchesIn(topic.submission.head, topic.points) : [];
  if (launched.some(({ launch }) => !launch.recipe)) return null;
  const namesakes = launched
    .flatMap(({ launch }) => launch.settings)
    .filter((setting) => argumentName(setting.name).split(".").at(-1) === name);
  const [first] = namesakes;
  // The client takes its options from variables.
  if (
    !first ||
    namesakes.some(({ kind, role }) => kind === surface || role === "client" || role === "recipe")
  )
    return null;
  const actual = `${code(first.name)} is ${first.kind === "argument" ? "an option of the server" : "an environment variable"}`;
  return { path: first.path, line: first.line, actual, proven: true };
}

async function againstRemoval({ name }: ClaimOf<"removal">, topic: Topic): Promise<ClaimResult> {
  const uses = (all: Launched[]): { id: string; setting: Setting }[] =>
    all.flatMap((launched) =>
      settingsIn(launched, name).map((setting) => ({
        id: [
          rowIdentity(launched.point),
          launched.launch.concurrencies,
          setting.role,
          setting.value,
          setting.certain,
        ].join(" "),
        setting,
      })),
    );
  const [former, present] = await Promise.all([
    formerLaunches(topic),
    launchesIn(topic.submission.head, topic.points),
  ]);
  const [before, after] = [uses(former), uses(present)];
  if (before.length === 0 || present.length === 0) return null;
  const [kept] = after;
  if (!kept) return "true";
  const ids = new Set(after.map(({ id }) => id));
  if (before.some(({ id }) => !ids.has(id))) return null;
  const { path, line } = kept.setting;
  // A script may have lost it on a branch that no row takes.
  return {
    path,
    line,
    actual: "every launch that had it still does",
    proven: present.every(({ launch }) => launch.recipe),
  };
}

export async function checkSettingClaim(
  claim: ClaimOf<"setting" | "removal">,
  topic: Topic,
): Promise<ClaimResult> {
  if (claim.kind === "removal") return againstRemoval(claim, topic);
  const result = (await againstSurface(claim, topic)) ?? (await againstSetting(claim, topic));
  return (result === "true" && (await againstOldValue(claim, topic))) || result;
}
