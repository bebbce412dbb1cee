import { globMatcher, type Snapshot, type SourceFile } from "../../../engine/pack-api.ts";
import { folderOf, isBelow } from "../paths.ts";
import type { Layout } from "./layout-schema.ts";
import type { Entry } from "./model.ts";

export type Remembered<Value> = (key: string) => Value;

/** Computes each key's value once. */
export function remembered<Value>(compute: (key: string) => Value): Remembered<Value> {
  const known = new Map<string, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

/** One commit under a layout. Each file and folder is asked for once, however many points need it. */
export class Repository {
  readonly commit: string;
  readonly layout: Layout;
  readonly read: (path: string) => Promise<SourceFile | null>;
  readonly list: (folder: string) => Promise<Set<string>>;
  readonly isRetired: (path: string) => boolean;

  readonly #copies: Map<string, SourceFile>;

  /** The repositories of one evaluation share their `copies`. */
  constructor(snapshot: Snapshot, layout: Layout, copies = new Map<string, SourceFile>()) {
    this.#copies = copies;
    this.commit = snapshot.commit;
    this.layout = layout;
    this.isRetired = globMatcher(layout.retired);
    this.read = remembered((path) => snapshot.read(path));
    this.list = remembered(async (folder) => new Set((await snapshot.list(folder)).map(({ path }) => path)));
  }

  /** The same file as another commit has given it, so that what was parsed of it is used again. */
  firstCopyOf(file: SourceFile): SourceFile {
    const key = `${file.blob} ${file.path}`;
    const first = this.#copies.get(key) ?? file;
    this.#copies.set(key, first);
    return first;
  }

  /** All files beside the scripts and recipes, in one listing. */
  launchTree(): Promise<Set<string>> {
    return this.list(this.layout["launch-folder"]);
  }

  /** A file by its path below the folder that scripts see, or by its full path. */
  readonly readAsScript = (path: string): Promise<SourceFile | null> => {
    const folder = this.layout.scripts["root-folder"];
    const isFull = folder === undefined || isBelow(path, folder);
    return this.read(isFull ? path : `${folder}/${path}`);
  };

  async readAll(paths: Iterable<string>): Promise<SourceFile[]> {
    return (await Promise.all([...paths].map(this.read))).filter((file) => file !== null);
  }

  /** The launcher named after the runner, or else all those for its hardware. */
  async launchersOf({ runner, hardware }: Entry): Promise<SourceFile[]> {
    const start = this.layout.launchers;
    if (start === undefined) return [];
    const paths = [...(await this.list(folderOf(start)))];
    const named = (name: string): string[] => paths.filter((path) => path.startsWith(start + name));
    const own = named(runner.replace(/^\w+:/, ""));
    return this.readAll(own.length > 0 || hardware === null ? own : named(hardware));
  }
}
