import { fitsWildcard } from "../../../../engine/pack-api.ts";
import type { Layout } from "../layout-schema.ts";
import type { Launch, ServerRole, Setting, Speculation } from "../model.ts";
import { serverRolesOf, settingsNamed } from "../settings.ts";

type Settings = Pick<Launch, "settings">;

const OFF = /^(?:0|false|none|null)$/i;

/** The one value of the first name that is set; null if undecided branches disagree. */
function valueAt(plan: Settings, names: readonly string[], role: ServerRole): string | null {
  const found = names.map((name) => settingsNamed(plan, name, [role])).find((each) => each.length > 0) ?? [];
  return found.every(({ value }) => value === found[0]?.value) ? (found[0]?.value ?? null) : null;
}

function methodsNamed(written: string, { speculation }: Layout): string[] {
  const known = Object.entries(speculation["method-names"])
    .filter(([, names]) => names.some((name) => fitsWildcard(name, written)))
    .map(([method]) => method);
  return known.length > 0 ? known : [written];
}

function draftLength(
  plan: Settings,
  role: ServerRole,
  method: string | null,
  { speculation }: Layout,
): number | null {
  const special = Object.entries(speculation["length-by-method"]).find(([name]) => name === method)?.[1];
  const own = special ? valueAt(plan, [special.setting], role) : null;
  const length =
    own === null
      ? Number(valueAt(plan, speculation.length, role) ?? Number.NaN)
      : Number(own) - (special?.less ?? 0);
  return Number.isInteger(length) ? length : null;
}

/** Only the role that generates counts: prefill often drafts fewer tokens. */
export function speculationOf(whole: Settings, layout: Layout): Speculation | null {
  const roles = serverRolesOf(whole);
  const role = roles.includes("decode") ? "decode" : roles[0];
  if (role === undefined) return null;
  // A launch has hundreds of settings, and each look-up below would go through them all.
  const plan = { settings: settingsNamed(whole, speculationSettings(layout), [role]) };
  const isOn = ({ value }: Setting): boolean => !OFF.test(value ?? "");
  const signs = settingsNamed(plan, layout.speculation.signs, [role]).filter(isOn);
  const sign = signs.find(({ certain }) => certain) ?? signs[0];
  if (!sign) return null;
  const written = valueAt(plan, layout.speculation.method, role)?.toLowerCase();
  const methods = written === undefined ? [] : methodsNamed(written, layout);
  const length = draftLength(plan, role, methods[0] ?? null, layout);
  if (length === 0) return null;
  const sampling = valueAt(plan, layout.speculation.sampling, role);
  const draftModels = settingsNamed(plan, layout.speculation["draft-model"], [role]).map(
    ({ value, partly }) => value ?? partly ?? "…",
  );
  const { path, line, certain } = sign;
  return { role, path, line, certain, methods, length, sampling, draftModels };
}

const settingsByLayout = new WeakMap<Layout, readonly string[]>();

/** The settings that decide whether and how a launch speculates. */
export function speculationSettings(layout: Layout): readonly string[] {
  const known = settingsByLayout.get(layout);
  if (known) return known;
  const {
    signs,
    method,
    length,
    sampling,
    "length-by-method": special,
    "draft-model": draft,
  } = layout.speculation;
  const byMethod = Object.values(special).map(({ setting }) => setting);
  const names = [...signs, ...method, ...length, ...byMethod, ...sampling, ...draft];
  settingsByLayout.set(layout, names);
  return names;
}
