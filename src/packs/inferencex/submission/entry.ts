import { textAt, type YamlNode } from "../../../engine/pack-api.ts";
import type { Layout } from "./layout-schema.ts";
import type { Entry } from "./model.ts";

export function isTrue(text: string | null | undefined): boolean {
  return /^(?:true|yes|on|1)$/i.test(text?.trim() ?? "");
}

/** The longest hardware name inside a runner's name or a path, so that `gb200` is not taken for `b200`. */
export function hardwareIn(name: string, layout: Layout): string | null {
  const found = layout.hardware.filter((hardware) => name.toLowerCase().includes(hardware.toLowerCase()));
  return found.sort((one, other) => other.length - one.length)[0] ?? null;
}

export function engineOf(framework: string, layout: Layout): string | undefined {
  return Object.entries(layout.engines).find(([, frameworks]) => frameworks.includes(framework))?.[0];
}

export function readEntry(key: string, fields: YamlNode, path: string, layout: Layout): Entry {
  const text = (field: string): string => textAt(fields, field)?.trim() ?? "";
  const framework = text("framework");
  return {
    key,
    path,
    line: fields.line,
    image: text("image"),
    model: text("model"),
    prefix: text("model-prefix"),
    precision: text("precision"),
    framework,
    engine: engineOf(framework.toLowerCase(), layout) ?? framework,
    runner: text("runner"),
    hardware: hardwareIn(text("runner"), layout),
    multinode: isTrue(text("multinode")),
    disaggregated: isTrue(text("disagg")),
    fields,
  };
}
