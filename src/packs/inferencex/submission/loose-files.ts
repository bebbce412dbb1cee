import type { ChangedFile } from "../../../engine/pack-api.ts";
import { fileNameOf, folderOf, isBelow } from "../paths.ts";
import { engineOf, hardwareIn } from "./entry.ts";
import type { Layout } from "./layout-schema.ts";
import type { LooseFile } from "./model.ts";

const SCRIPT_NAME = /^(?<prefix>[^_]+)_(?<precision>[a-z]+\d+)_(?<rest>.+)\.sh$/;

/** Which scenarios' scripts a file's folder holds; null for any other folder. */
function scriptFolderKind(path: string, { scripts }: Layout): "agentic" | "other" | null {
  const folder = folderOf(path);
  for (const { agentic, other } of Object.values(scripts.places ?? {})) {
    if (other.includes(folder)) return "other";
    if (agentic.includes(folder)) return "agentic";
  }
  return null;
}

export function launchFileKind(path: string, layout: Layout): LooseFile["kind"] | null {
  if (/\.ya?ml$/.test(path)) {
    const { folders, directories = {}, "setup-scripts": setup } = layout.recipes;
    if (setup.some((folder) => isBelow(path, folder))) return null;
    return [...folders, ...Object.values<string>(directories)].some((folder) => isBelow(path, folder))
      ? "recipe"
      : null;
  }
  return SCRIPT_NAME.test(fileNameOf(path)) && scriptFolderKind(path, layout) !== null ? "script" : null;
}

type Facts = Pick<LooseFile, "prefix" | "precision" | "engine" | "agentic">;

function firstEngine(words: string[], layout: Layout): string | null {
  return words.map((word) => engineOf(word, layout)).find((engine) => engine !== undefined) ?? null;
}

function scriptFacts(path: string, layout: Layout): Facts {
  const { prefix = null, precision = null, rest = "" } = SCRIPT_NAME.exec(fileNameOf(path))?.groups ?? {};
  const agentic = scriptFolderKind(path, layout) === "agentic";
  return { prefix, precision, agentic, engine: firstEngine(rest.split("_"), layout) };
}

function recipeFacts(path: string, layout: Layout): Facts {
  const directory = Object.values(layout.recipes.directories ?? {}).find((folder) => isBelow(path, folder));
  return {
    prefix: directory === undefined ? null : (path.slice(directory.length + 1).split("/")[0] ?? null),
    precision: /(?:fp|bf|int)\d+/.exec(path)?.[0] ?? null,
    agentic: /agent(?:ic|x)/i.test(path),
    engine: firstEngine(path.split("/"), layout),
  };
}

/** What a changed script's or recipe's path says of it; null for any other file. */
export function looseFile({ path, status }: ChangedFile, layout: Layout): LooseFile | null {
  const kind = launchFileKind(path, layout);
  if (kind === null || status === "removed") return null;
  return {
    path,
    kind,
    added: status === "added",
    hardware: hardwareIn(path, layout),
    speculation: /[/_-]mtp/i.test(path) ? "mtp" : "none",
    ...(kind === "script" ? scriptFacts(path, layout) : recipeFacts(path, layout)),
  };
}
