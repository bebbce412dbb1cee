// Settings that are written where no launch is put together from them, and that may reach a server all the same.

import { oncePerEvaluation, type PullContext } from "../../../engine/pack-api.ts";
import type { Launch, Role, Setting, Source, Submission } from "./model.ts";
import { remembered } from "./repository.ts";
import { argumentName, SERVER_ROLES } from "./settings.ts";
import { submissionOf } from "./submission.ts";

const VARIABLE = /\b(?<name>[A-Z][A-Z0-9]*_\w+)["'\]]{0,2} ?[=:](?![=-]) ?["']?(?<value>[^\s"',;)}]*)/g;
const OPTION = /(?<![\w-])--(?<name>[a-z][\w.-]+)(?:=| |["'], ?)["']?(?<value>[^\s"',;)\]]*)/g;
const IS_YAML = /\.ya?ml$/;

/** What a line of shell or Python seems to set. None of it is certain. */
function writtenIn(text: string, { path, line }: Source): Setting[] {
  if (!/_|--/.test(text) || text.trimStart().startsWith("#")) return [];
  const found = (form: RegExp, kind: Setting["kind"]): Setting[] =>
    [...text.matchAll(form)].map(({ groups: { name = "", value = "" } = {} }) => ({
      role: "aggregate",
      kind,
      name: kind === "argument" ? argumentName(name) : name,
      value: /^[\w.-]+$/.test(value) ? value : null,
      certain: false,
      path,
      line,
    }));
  return [...found(VARIABLE, "environment"), ...found(OPTION, "argument")];
}

/** The changed files that any launch may run, and whose effect is not worked out. */
export function sharedCode({ sharedFiles, head: { layout } }: Submission): string[] {
  return sharedFiles.filter((path) => !(path in layout.recipes["shared-blocks"]));
}

/** What the new lines of that code seem to set. The clusters' variables are read, and so are left out. */
export const mentionsInSharedCode = oncePerEvaluation(async (context: PullContext): Promise<Setting[]> => {
  const submission = await submissionOf(context);
  const paths = sharedCode(submission).filter((path) => /\.(?:sh|bash|slurm|py|env)$/.test(path));
  const found = paths.map(async (path) => {
    const [after, before] = await Promise.all([context.head.read(path), context.base.read(path)]);
    const old = new Set(before?.text.split("\n").map((row) => row.trim()));
    return (after?.text.split("\n") ?? []).flatMap((row, index) =>
      old.has(row.trim()) ? [] : writtenIn(row, { path, line: index + 1 }),
    );
  });
  return (await Promise.all(found)).flat();
});

/** A field of a recipe outside its roles, such as `services.x.env.a-b`, as the setting that it may become. */
function fromField(field: Setting): Setting[] {
  const keys = field.name.split(".");
  const name = keys.at(-1) ?? "";
  const own: Setting = /^env/.test(keys.at(-2) ?? "")
    ? { ...field, kind: "environment", name: name.toUpperCase().replaceAll("-", "_") }
    : { ...field, name };
  return [{ ...own, certain: false }, ...writtenIn(field.value ?? "", field)];
}

const mentionsByScript = oncePerEvaluation(({ head }: PullContext) =>
  remembered(async (path) => {
    const rows = (await head.read(path))?.text.split("\n") ?? [];
    return rows.flatMap((row, at) => writtenIn(row, { path, line: at + 1 }));
  }),
);

/** What a recipe's other fields and the scripts that it starts seem to set, if a rule about `roles` has not read it. */
export async function mentionsBeside(
  context: PullContext,
  { recipe, settings, files }: Launch,
  roles: readonly Role[],
): Promise<Setting[]> {
  if (!recipe || !SERVER_ROLES.some((role) => roles.includes(role))) return [];
  const fields = settings.filter(
    ({ role }) => (role === "recipe" || role === "frontend") && !roles.includes(role),
  );
  const scripts = await Promise.all(
    files.filter((path) => !IS_YAML.test(path)).map(mentionsByScript(context)),
  );
  return [...fields.flatMap(fromField), ...scripts.flat()];
}
