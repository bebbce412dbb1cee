export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isBelow(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** Joins parts, and resolves `.` and `..`. */
export function joinPath(...parts: string[]): string {
  const kept: string[] = [];
  for (const part of parts.join("/").split("/")) {
    if (part === "..") kept.pop();
    else if (part !== "" && part !== ".") kept.push(part);
  }
  return kept.join("/");
}

export function fillName(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{(?<name>[\w-]+)\}/g, (whole, name: string) => values[name] ?? whole);
}
