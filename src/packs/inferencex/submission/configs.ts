import { code, type Finding } from "../../../engine/pack-api.ts";
import { readEntry } from "./entry.ts";
import { Launcher } from "./launch/launcher.ts";
import { type MasterBlock, type Masters, problemFrom } from "./masters.ts";
import type { Configs, Entry, Point } from "./model.ts";
import { readPoints } from "./points.ts";
import type { Repository } from "./repository.ts";
import { launchFilesOf } from "./routes.ts";

export function openConfigs(repository: Repository, masters: Masters): Configs {
  const problems: Finding[] = [...masters.broken.values()];
  const entries = new Map<string, Entry | null>();
  const points = new WeakMap<Entry, Point[]>();
  const launcher = new Launcher(repository);

  function parse(key: string, { path, block }: MasterBlock): Entry | null {
    try {
      const fields = block.value();
      if (fields.kind === "map") return readEntry(key, fields, path, repository.layout);
      const message = `The entry ${code(key)} has no fields; expected \`image\`, \`model\` and so on.`;
      problems.push({ level: "unreadable", message, path, line: block.line });
    } catch (error) {
      problems.push({ ...problemFrom(error), commit: repository.commit });
    }
    return null;
  }

  function entry(key: string): Entry | null {
    const found = masters.blocks.get(key);
    if (found && !entries.has(key)) entries.set(key, parse(key, found));
    return entries.get(key) ?? null;
  }

  return {
    commit: repository.commit,
    layout: repository.layout,
    keys: [...masters.blocks.keys()],
    problems,
    entry,
    entriesMentioning: (...words) =>
      [...masters.blocks]
        .filter(([, { block }]) => words.every((word) => block.text.includes(word)))
        .flatMap(([key]) => entry(key) ?? []),
    pointsOf(owner: Entry): Point[] {
      const found = points.get(owner) ?? readPoints(owner, repository.layout);
      points.set(owner, found);
      return found;
    },
    launchFilesOf: (point) => launchFilesOf(repository, point),
    launchesOf: (point) => launcher.ofPoint(point),
    evalLaunchesOf: (point) => launcher.ofEvals(point),
    launchesOfLoose: (file) => launcher.ofLooseFile(file),
  };
}
