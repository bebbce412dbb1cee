import { code } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { resolvePath } from "../../shell/paths.ts";
import { alternatives, display, lineage, literal, type Text, UNKNOWN } from "../../shell/text.ts";
import type { Command } from "../../shell/trace.ts";
import { optionValues } from "./file-writes.ts";
import type { Ruling } from "./options.ts";
import type { Observation } from "./patch.ts";
import type { Part, Stack } from "./stack.ts";

const URL = /(?:https?|ssh):\/\/[^\s#]+|git@[^\s#]+/;
const VALUE_OPTIONS =
  /^(?:-[rcifCp]|--(?:requirement|constraint|(?:extra-)?index-url|find-links|python|target|prefix|config-settings|cache-dir|no-binary|only-binary))$/;
/** A local version, other than the ones that name a platform. */
const PRIVATE_VERSION = /\d(?:\+|%2B)(?!cu\d|rocm|cpu)[a-z]/i;

/** Where the script put the repositories that it cloned: each folder's address. */
export type Clones = ReadonlyMap<string, string>;

export function clonesIn(commands: readonly Command[]): Clones {
  const clones = new Map<string, string>();
  for (const command of commands) {
    const { name, words, directory } = command;
    const at =
      name === "git" ? words.findIndex((word) => URL.test(display(alternatives(word).at(-1) ?? word))) : -1;
    const word = words[at];
    if (!word) continue;
    const url = display(alternatives(word).at(-1) ?? word);
    const next = words[at + 1]?.text.startsWith("-")
      ? words.slice(at + 3).find(({ text }) => !text.startsWith("-"))
      : words[at + 1];
    const cloned = next ?? literal(fileNameOf(url).replace(/\.git$/, ""), command);
    const folder = words.some(({ text }) => text === "clone")
      ? cloned
      : (optionValues(words, "-C")[0] ?? directory);
    clones.set(display(resolvePath(directory, folder)), url);
  }
  return clones;
}

interface Install {
  removes: boolean;
  specs: Text[];
}

function readInstall(command: Command): Install | undefined {
  const { name, words, isFunction } = command;
  const texts = words.map(({ text }) => text);
  const verb = texts.findIndex((text) => /^(?:install|uninstall|develop|--install)$/.test(text));
  if (isFunction || verb < 1) return undefined;
  const before = texts.slice(0, verb).map(fileNameOf);
  if (before.some((text) => /^(?:setup\.py|make|ninja|cmake|maturin)$/.test(text)))
    return { removes: false, specs: [(name === "cmake" && words[verb + 1]) || literal(".", command)] };
  if (!before.some((text) => /^pip[\d.]*$/.test(text)) && texts[0] !== UNKNOWN) return undefined;
  const specs = words.filter(
    ({ text }, at) => at > verb && !text.startsWith("-") && !VALUE_OPTIONS.test(texts[at - 1] ?? ""),
  );
  return {
    removes: texts[verb] === "uninstall",
    specs: [
      ...specs,
      ...optionValues(words.slice(verb), "--editable").filter((spec) => !specs.includes(spec)),
    ],
  };
}

interface Verdict {
  part: Part;
  ruling: Ruling;
  how: string;
}

function fromAddress(stack: Stack, url: string): Verdict | undefined {
  const part =
    stack.partIn(fileNameOf(url.replace(/(?<=[^/]\/[^/@]{1,100})@.*/, ""))) ??
    stack.partIn(url.split("/")[4] ?? "");
  if (!part) return undefined;
  if (!stack.isUpstream(url) || PRIVATE_VERSION.test(url))
    return { part, ruling: "fail", how: `from the fork ${code(url, 100)}` };
  const isRelease = /\.whl$/.test(url) && !/dev|nightly/.test(url);
  return {
    part,
    ruling: isRelease ? part.group.released : part.group.rebuilt,
    how: `from ${code(url, 100)}`,
  };
}

function fromFolder(stack: Stack, path: Text, clones: Clones): Verdict | undefined {
  const shown = display(path).replace(/\[[\w,-]*\]$/, "");
  const wheel = /\.(?:whl|tar\.gz)$/.test(shown) ? stack.partIn(fileNameOf(shown)) : undefined;
  const clone = [...clones].findLast(([folder]) => `${shown}/`.startsWith(`${folder}/`))?.[1];
  const cloned = clone === undefined ? undefined : fromAddress(stack, clone);
  if (clone !== undefined && !wheel) return cloned;
  const known = lineage(path).map(({ text }) => text.split("/").slice(-3).join("/"));
  const part = wheel ?? known.map((text) => stack.partIn(text)).find(Boolean);
  const fork = [...clones.values()].find((url) => part && !stack.isUpstream(url) && stack.partIn(url));
  if (part && fork) return { part, ruling: "fail", how: `built from the fork ${code(fork, 100)}` };
  if (part) return { part, ruling: part.group.rebuilt, how: `from the local build ${code(shown, 100)}` };
  const hinted = stack.partIn(shown);
  return (
    hinted && {
      part: hinted,
      ruling: "judgement",
      how: `from ${code(shown, 100)}, whose origin cannot be determined`,
    }
  );
}

function judgeSpec(stack: Stack, spec: Text, directory: Text, clones: Clones): Verdict | undefined {
  const shown = display(spec);
  const url = URL.exec(shown)?.[0];
  if (stack.options.clients.test(shown)) return undefined;
  if (url) return fromAddress(stack, url);
  if (/^[.\uE000]|\/|\.whl/.test(spec.text) || clones.has(display(resolvePath(directory, spec))))
    return fromFolder(stack, resolvePath(directory, spec), clones);
  const part = stack.partIn(/^[\w.-]*/.exec(shown)?.[0] ?? "");
  return (
    part && {
      part,
      ruling: PRIVATE_VERSION.test(shown) ? "fail" : part.group.released,
      how: `as ${code(shown)}`,
    }
  );
}

/** `forClient`: the server is already up, so that only an outright replacement of the stack matters. */
export function scanInstall(
  stack: Stack,
  command: Command,
  clones: Clones,
  forClient: boolean,
): Observation[] {
  const install = readInstall(command);
  if (!install) return [];
  const environments = [...command.words.slice(0, 1), ...optionValues(command.words, "--python", "--target")];
  const isolated = environments.some((word) => stack.options.clients.test(display(word)));
  return install.specs.flatMap(alternatives).flatMap((spec) => {
    const verdict = isolated ? undefined : judgeSpec(stack, spec, command.directory, clones);
    if (!verdict || verdict.ruling === "pass" || (forClient && verdict.ruling === "judgement")) return [];
    const { part, ruling: level, how } = verdict;
    const name = code(part.name);
    const act = install.removes
      ? `The image's ${name} is uninstalled`
      : `${name} is installed over the image ${how}`;
    const what = level === "fail" ? act : `${act}, which may replace what the image ships`;
    return [{ level, what, part: part.name, content: [act] }];
  });
}
