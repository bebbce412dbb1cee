import { code, counted, listed } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import type { Source, Speculation } from "../../submission/model.ts";
import { settingsMatching, settingsNamed, unknownPart } from "../../submission/settings.ts";
import type { Remark, Subject } from "../../submission/subjects.ts";
import {
  type Curve,
  type Curves,
  type Drafting,
  type Golden,
  goldenLength,
  NOT_THINKING,
  THINKING,
} from "./curves.ts";
import type { AcceptanceOptions } from "./options.ts";
import { type Pin, pinnedLength, pinsOf, settingsHidingPin, valueFor } from "./pins.ts";

/** Curves have two decimals, so 2.48 is not 2.49; a rate may be rounded. */
const TOLERANCE = 0.005;
export const CONFIRM = "Compare the pinned acceptance length with the golden curve.";

function remark(level: Remark["level"], message: string, { path, line }: Source, fix = CONFIRM): Remark {
  return { level, message, fix, path, line };
}

function draftingOf(
  subject: Subject,
  speculation: Speculation,
  options: AcceptanceOptions,
): Omit<Drafting, "method"> {
  const byEngine = Object.entries(options["sampling-by-engine"]).find(
    ([engine]) => engine === subject.engine,
  )?.[1];
  const sampling = speculation.sampling ?? byEngine ?? "greedy";
  const verify = Object.entries(options.verifiers).find(
    ([, values]) => settingsMatching(subject.launch, values, [speculation.role]).length > 0,
  )?.[0];
  const [dtype] = settingsNamed(subject.launch, options["draft-kv-dtype"], [speculation.role]);
  return {
    ...speculation,
    kvDtype: dtype
      ? (dtype.value
          ?.toLowerCase()
          .replace(/_e4m3$/, "")
          .replace("bfloat", "bf") ?? null)
      : "auto",
    prefix: subject.prefix ?? "",
    sampling: sampling === "unknown" ? null : sampling,
    verify: verify ?? (byEngine === undefined ? "standard" : null),
  };
}

function describe(goldens: Golden[], draftLength: number): string {
  const values = goldens.map(({ length, path }) => `${length} in ${code(fileNameOf(path))}`);
  return `the golden length for ${counted(draftLength, "draft token")} is ${listed(values, { joiner: "or" })}`;
}

function withRule(found: Remark, goldens: Golden[]): Remark {
  return { ...found, related: goldens.map(({ path, line, commit }) => ({ path, line, commit })) };
}

function judgePin(pin: Pin, draftLength: number, goldens: Golden[], certain: boolean): Remark[] {
  const pinned = pinnedLength(pin, draftLength);
  const expected = describe(goldens, draftLength);
  const unsure = (reason: string): Remark[] => [
    withRule(remark("judgement", `${reason}; ${expected}.`, pin), goldens),
  ];
  if (Number.isNaN(pinned)) return unsure(`the value of ${code(pin.name)} is not known until it runs`);
  const agreeing = goldens.filter(({ length }) => Math.abs(length - pinned) < TOLERANCE);
  const shown = `${code(pin.name)} pins an acceptance length of ${Number(pinned.toFixed(3))}`;
  if (agreeing.length === goldens.length)
    return certain ? [] : unsure(`${shown} only on a branch that cannot be decided`);
  if (agreeing.length > 0) return unsure(`${shown}, and its settings do not say which curve applies`);
  const fix = `Set it to ${valueFor(goldens[0]?.length ?? 0, pin.unit, draftLength)}, and sweep again.`;
  return [withRule(remark("fail", `${shown}, but ${expected}.`, pin, fix), goldens)];
}

function goldensOf(
  subject: Subject,
  curves: Curve[],
  draftLength: number,
  options: AcceptanceOptions,
): Golden[] {
  // The workload thinks; whether a server that is told not to follows the other mode is for a person to say.
  const mayNotThink = settingsMatching(subject.launch, options["thinking-off"]).length > 0;
  const modes = mayNotThink ? [THINKING, NOT_THINKING] : [THINKING];
  return curves.flatMap((curve) => modes.flatMap((mode) => goldenLength(curve, mode, draftLength) ?? []));
}

function unpinned(
  subject: Subject,
  speculation: Speculation,
  expected: string,
  options: AcceptanceOptions,
): Remark {
  const [hiding] = options.injected ? [] : settingsHidingPin(subject, [speculation.role], options);
  if (hiding)
    return remark(
      "judgement",
      `${unknownPart(hiding)} cannot be determined, and may hold the pin; ${expected}.`,
      hiding,
    );
  const isSure = speculation.certain && subject.launch.gaps.length === 0;
  const message = `it ${isSure ? "speculates" : "may speculate"} on an agentic workload with no pinned acceptance length; ${expected}.`;
  const fix = options.injected
    ? "Set `spec-decoding` on the row, so that the launcher pins it."
    : "Pin the golden length on the server that decodes, outside eval runs.";
  return remark(isSure ? "fail" : "judgement", message, speculation, fix);
}

/** Where golden curves are read. */
export interface Sources {
  target: Curves;
  /** The pull request's own, if it changes any that the launcher reads. */
  own: Curves | null;
  /** All that the sign-offs say. */
  signedText: string;
}

/** Of the methods that the engine's word may mean, the first with a curve counts. */
async function curvesOf(
  source: Curves,
  drafting: Omit<Drafting, "method">,
  methods: string[],
): Promise<Curve[]> {
  const byMethod = await Promise.all(
    (methods.length > 0 ? methods : [null]).map((method) => source.fitting({ ...drafting, method })),
  );
  return byMethod.find((found) => found.length > 0) ?? [];
}

/** The launcher takes the length from the pull request's checkout, so a changed curve changes what is swept. */
function judgeOwnCurve(own: Curve[], goldens: Golden[], draftLength: number, signedText: string): Remark[] {
  return own.flatMap((curve): Remark[] => {
    const used = goldenLength(curve, THINKING, draftLength);
    if (!used || goldens.some(({ length }) => Math.abs(length - used.length) < TOLERANCE)) return [];
    const runs = `it runs at ${used.length}, from this pull request's own ${code(fileNameOf(curve.path))}`;
    const separately = "merge the curve first, in a pull request of its own";
    if (goldens.length > 0) {
      const message = `${runs}, but on the target branch ${describe(goldens, draftLength)}.`;
      return [
        withRule(
          remark("fail", message, used, `Restore the value and sweep again, or ${separately}.`),
          goldens,
        ),
      ];
    }
    const message = `${runs}, and the target branch has no golden length for it.`;
    const isCited = [curve.source, fileNameOf(curve.path)].some(
      (source) => source && signedText.includes(source),
    );
    return [
      isCited
        ? remark(
            "judgement",
            message,
            used,
            "Confirm that the run which the sign-off names measured this value.",
          )
        : remark("fail", message, used, `Link the run that measured it in the sign-off, or ${separately}.`),
    ];
  });
}

/** An agentic launch that speculates must run at the golden acceptance length. */
export async function judgeAgentic(
  sources: Sources,
  subject: Subject,
  speculation: Speculation,
  options: AcceptanceOptions,
): Promise<Remark[]> {
  const { length, methods, role } = speculation;
  const [method = null] = methods;
  const drafting = draftingOf(subject, speculation, options);
  const curves = await curvesOf(sources.target, drafting, methods);
  const goldens = length === null ? [] : goldensOf(subject, curves, length, options);
  const isInjected = options.injected && (subject.point === null || subject.declaresSpeculation);
  // A launcher that injects also strips the pins of the rows that it does not pin.
  const pins = options.injected && !isInjected ? [] : pinsOf(subject, [role], options);
  const model = `${code(subject.prefix ?? "")}${method === null ? "" : ` with ${code(method)}`}`;
  const lacking =
    curves.length === 0
      ? `the target branch has no golden curve for ${model}`
      : `the golden curve for ${model} has no value for ${length === null ? "an unknown draft length" : counted(length, "draft token")}`;
  const [exempt] = settingsMatching(subject.launch, options["not-injected"], [role]);
  if (isInjected && exempt) {
    const message = `with ${code(exempt.name)} the launcher pins nothing, so it runs at its measured acceptance length.`;
    return [
      remark("judgement", message, exempt, "Confirm that this point may run without the golden length."),
    ];
  }
  if (
    isInjected &&
    subject.engine !== null &&
    options["injected-engines"]?.includes(subject.engine) === false
  ) {
    const message = `the policy does not say that the launcher pins the acceptance length of ${code(subject.engine)}.`;
    return [
      remark(
        "judgement",
        message,
        speculation,
        "Confirm in the server's log that it ran at the golden length.",
      ),
    ];
  }
  if (isInjected && sources.own && length !== null) {
    const own = judgeOwnCurve(
      await curvesOf(sources.own, drafting, methods),
      goldens,
      length,
      sources.signedText,
    );
    if (own.length > 0) return own;
  }
  if (pins.length === 0 && !isInjected) {
    const expected = length !== null && goldens.length > 0 ? describe(goldens, length) : lacking;
    return [withRule(unpinned(subject, speculation, expected, options), goldens)];
  }
  const at = pins[0] ?? speculation;
  if (length === null && curves.length > 0)
    return [remark("judgement", "its draft length cannot be determined.", at)];
  if (length === null || goldens.length === 0) {
    return [
      remark(
        "fail",
        `${lacking}.`,
        at,
        "Merge a golden curve that covers it first, in a pull request of its own.",
      ),
    ];
  }
  const certain = pins.some((pin) => pin.certain) || !speculation.certain;
  return pins.flatMap((pin) => judgePin(pin, length, goldens, certain));
}
