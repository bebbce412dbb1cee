import { code } from "../../../../engine/pack-api.ts";
import { judgeWrite } from "./edits.ts";
import type { Observation } from "./patch.ts";
import type { Stack } from "./stack.ts";

/** Bind mounts, written `source:destination`, that cover part of the installed stack. */
export function scanMounts(stack: Stack, text: string): Observation[] {
  return text.split(/[\s,"']+/).flatMap((mount) => {
    const [source = "", destination = ""] = mount.split(":");
    const target = stack.installedAt(destination);
    if (!target?.part || source === "" || stack.installedAt(source)) return [];
    return judgeWrite(stack, "A mount covers", [target], [`mount ${destination}`]);
  });
}

/** Folders on `PYTHONPATH` that are named after part of the stack, but are not where the image has it. */
export function scanImportPath(stack: Stack, value: string): Observation[] {
  return value.split(":").flatMap((folder) => {
    const part = stack.partIn(
      folder
        .split("/")
        .slice(-2)
        .join("/")
        .replace(/\$\w+|\$\(.*/g, ""),
    );
    if (part?.group.rebuilt !== "fail" || stack.installedAt(folder) || stack.options.clients.test(folder))
      return [];
    const what = `${code(folder)} is put on ${code("PYTHONPATH")}, ahead of the image's ${code(part.name)}`;
    return [
      { level: "judgement", what, part: part.name, content: [`import from ${folder}`], needsSource: true },
    ];
  });
}

/** Libraries on `LD_PRELOAD` that are not the image's own, and so may replace any of its functions. */
export function scanPreload(stack: Stack, value: string): Observation[] {
  return value
    .split(/[\s:]+/)
    .filter((library) => /^\/(?!usr\/|lib|opt\/)/.test(library) && !stack.installedAt(library))
    .map((library) => ({
      level: "judgement",
      what: `${code(library)} is loaded ahead of the image's libraries`,
      content: [`preload ${library}`],
    }));
}

/** Whether the code, outside its comments, holds the address of that part's repository. */
export function fetchesSource(stack: Stack, text: string, part: string | undefined): boolean {
  const lines = text.split("\n").filter((line) => !line.trimStart().startsWith("#"));
  const addresses = lines.flatMap((line) => line.match(/github\.com[/:][\w.-]+\/[\w.-]+/g) ?? []);
  return addresses.some((address) => stack.partIn(address.split("/").at(-1) ?? "")?.name === part);
}
