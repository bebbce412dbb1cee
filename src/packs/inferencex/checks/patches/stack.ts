import { alternatives, display, lineage, slice, type Text, UNKNOWN } from "../../shell/text.ts";
import type { Group, Options } from "./options.ts";

export interface Part {
  name: string;
  group: Group;
}

/** A file or folder of the installed stack. */
export interface Target {
  /** Undefined for the folder that holds all packages, or for a package that the policy does not list. */
  part: Part | undefined;
  /** From the package's folder on, as far as it is known. */
  path: string;
}

const PACKAGES_FOLDER = /getsitepackages|purelib|platlib/;
const LOCATES_MODULE = /__file__|__path__|find_spec|getfile|getsourcefile|pip3? show/;
const MODULE_MENTION = /(?:\bimport\s|\bfrom\s|,|\(\s*["']|\bshow\s)\s*(?<module>[A-Za-z_][\w.-]*)/g;
const MODULE_NAME = /^[A-Za-z_][\w.]*$/;
/** As in `find / -path`. */
const SEARCHED_SOURCE = /^\*\/?(?<path>[\w-]+\/.+\.(?:py|so|cu|cpp|h))$/;
const BY_PRODUCTS = /__pycache__|\.pyc$|\.(?:log|lock|bak|orig|rej)$|\/\.[^/.][^/]*$|\/jit\/build\b/;

function words(text: string): string {
  return `_${text.toLowerCase().replace(/[^a-z0-9]+/g, "_")}_`;
}

/** What the policy knows of the serving stack. */
export class Stack {
  readonly options: Options;
  /** Longest first, so that `vllm-router` is not taken for `vllm`. */
  readonly #parts: (Part & { key: string })[];

  constructor(options: Options) {
    this.options = options;
    this.#parts = Object.values(options.stack)
      .flatMap((group) => group.names.map((name) => ({ name, group, key: words(name) })))
      .sort((one, other) => other.key.length - one.key.length);
  }

  /** The part whose name stands anywhere in the text. */
  partIn(text: string): Part | undefined {
    const keys = words(text);
    return this.#parts.find(({ key }) => keys.includes(key));
  }

  /** The part that a module's name or a package-relative path starts with. */
  partAt(path: string): Part | undefined {
    const first = words(/^[\w-]*/.exec(path)?.[0] ?? "");
    return this.#parts.find(({ key }) => first.startsWith(key));
  }

  isUpstream(url: string): boolean {
    const [host = "", owner = ""] = url
      .toLowerCase()
      .replace(/^.*?(?::\/\/|@)(?:git@)?/, "")
      .split(/[/:]/);
    const name = /(?:^|\.)github(?:usercontent)?\.com$/.test(host) ? owner : host;
    return this.options.upstreams.some((upstream) => upstream.toLowerCase() === name);
  }

  /** Whether writing there changes the server, and not the benchmark's tooling or a by-product. */
  serves({ path }: Target): boolean {
    return !this.options.clients.test(path) && !BY_PRODUCTS.test(path);
  }

  target(path: string): Target {
    const relative = path.replace(/^[./]*\/(?=[^/])|^\/$/, "");
    return { part: this.partAt(relative), path: relative };
  }

  installedAt(path: string): Target | undefined {
    const match = this.options.installed.exec(path);
    return match ? this.target(path.slice(match.index + match[0].length)) : undefined;
  }

  /** What a substituted command finds, such as the folder of a package that it imports or gets as an argument. */
  #locatedBy(sources: readonly string[]): Target | undefined {
    const code = sources.join(" ");
    if (!LOCATES_MODULE.test(code)) return PACKAGES_FOLDER.test(code) ? this.target("") : undefined;
    const modules = [...code.matchAll(MODULE_MENTION)].map((match) => match.groups?.module ?? "");
    const module = [...modules, ...sources.filter((each) => MODULE_NAME.test(each))].find((each) =>
      this.partAt(each),
    );
    return module === undefined ? undefined : this.target(module.replaceAll(".", "/"));
  }

  #searchedFor(sources: readonly string[]): Target | undefined {
    if (!sources.includes("find")) return undefined;
    return sources
      .map((text) => this.target(SEARCHED_SOURCE.exec(text)?.groups?.path ?? ""))
      .find(({ part }) => part);
  }

  #foundAtRunTime(path: Text): Target | undefined {
    const rest = display(slice(path, 1));
    const sources = lineage(slice(path, 0, 1)).map(({ text }) => text);
    const folder =
      this.#locatedBy(sources) ??
      this.#searchedFor(sources) ??
      sources.map((text) => this.installedAt(text)).find(Boolean);
    const below = this.target(rest);
    if (folder) return below.part ? below : this.target(folder.path + rest);
    return below.part && /^[\w-]+\/.+\.(?:py|so|cu|cpp|h)$/.test(below.path) ? below : undefined;
  }

  /** Where in the installed stack an absolute path may be. */
  locate(path: Text): Target[] {
    return alternatives(path).flatMap((each) => {
      const known = this.installedAt(each.text) && this.installedAt(display(each));
      return known ?? (each.text.startsWith(UNKNOWN) ? this.#foundAtRunTime(each) : undefined) ?? [];
    });
  }
}
