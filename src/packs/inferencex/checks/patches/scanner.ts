import {
  code,
  globMatcher,
  isUnreadable,
  type PathMatcher,
  type Snapshot,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { repositoryPaths } from "../../shell/paths.ts";
import { display, literal, type Origin, originAt, type Text } from "../../shell/text.ts";
import type { Trace, TraceOptions } from "../../shell/trace.ts";
import { createTracer, type Tracer } from "../../shell/tracer.ts";
import type { Environment } from "../../submission/launch/workflow-environment.ts";
import type { Layout } from "../../submission/layout-schema.ts";
import { Repository } from "../../submission/repository.ts";
import { changedLines, diffPaths, stackTargets } from "./diffs.ts";
import { judgeWrite } from "./edits.ts";
import { dockerfileScript, type Field, pythonCodeOf, shellCodeOf, yamlFields } from "./embedded.ts";
import { contentLines, type Observation, type Patch, placed, reachedFrom } from "./patch.ts";
import { isStartupHook, NOTHING_HANDED, scanPython, scanStartupHook } from "./python.ts";
import { scanImportPath, scanMounts, scanPreload } from "./shadowing.ts";
import { scanTrace } from "./shell-scan.ts";
import type { Stack } from "./stack.ts";

const MAY_PATCH =
  /\b(?:sed|perl) +-\w{0,4}i|\b(?:patch|apply|install|cp|rsync) |\bpython3? +-[c ]|(?<!dis)patch\w{0,40}\.(?:sh|py)/;

/** Whether a line that looks like a patch belongs to no command that was reached. */
function mayPatchOffTrace({ path, text }: SourceFile, { commands }: Trace): boolean {
  const reached = new Set<number>();
  for (const command of commands) {
    if (command.path !== path) continue;
    for (let line = command.line; line <= command.endLine; line++) reached.add(line);
  }
  return text
    .split("\n")
    .some((line, index) => !reached.has(index + 1) && !/^\s*#/.test(line) && MAY_PATCH.test(line));
}

/** The patches among `all` that only a branch which is never taken holds. They are left to a person. */
function beyond(reached: readonly Patch[], all: readonly Patch[]): Patch[] {
  const places = new Set(reached.map(({ path, line }) => `${path}:${line}`));
  return all
    .filter(({ level, path, line }) => level === "fail" && !places.has(`${path}:${line}`))
    .map((each) => ({
      ...each,
      level: "judgement",
      what: `${each.what}, on a branch that seems never to be taken`,
    }));
}

const KINDS = {
  shell: /\.(?:sh|bash|slurm|sbatch)(?:\.(?:te?mpl(?:ate)?|tpl|in))?$/,
  python: /\.(?:py|pth)$/,
  diff: /\.(?:patch|diff)$/,
  yaml: /\.ya?ml(?:\.\w+)?$/,
  template: /\.(?:te?mpl(?:ate)?|tpl|j2|jinja2?)$/,
  docker: /(?:^|[/.])Dockerfile[^/]*$/,
};
/** Most recipes are settings alone, and need not be parsed to see that. */
const MAY_ACT =
  /(?<!de)script|PYTHONPATH|LD_PRELOAD|apiVersion|command:\s*[[-]|(?<!dis)patch|customize|\.(?:sh|py)\b|\b(?:sed|perl|cp|bash|source|curl|wget|git|(?:un)?install|python[\d.]*)\s/i;
/** Git stores a symbolic link as its target, with no line break. */
const LINK = /^[\w.-]*(?:\/[\w.-]+)+$|^[\w.-]+\.(?:sh|py)$/;
const MANIFEST = /^\s*apiVersion:/m;
const MAY_ALTER = /patch|install|\bsed\s|write/;

export function isScannable(path: string): boolean {
  return Object.values(KINDS).some((kind) => kind.test(path)) || !fileNameOf(path).includes(".");
}

/** Finds what the files of one commit do to the serving stack. */
export class Scanner {
  readonly stack: Stack;
  readonly isShared: PathMatcher;
  readonly #repository: Repository;
  readonly #tracer: Tracer;
  readonly #isOpaque: PathMatcher;
  readonly #isNotEntered: PathMatcher;
  readonly #scans = new Map<string, Promise<Patch[]>>();
  /** Hooks are scanned by a scanner of their own, which follows no further hooks, so that none waits for itself. */
  readonly #hooks: Scanner | undefined;

  constructor(stack: Stack, snapshot: Snapshot, layout: Layout, followsHooks = true) {
    this.stack = stack;
    this.#repository = new Repository(snapshot, layout);
    this.#tracer = createTracer(this.#readAsScript);
    this.isShared = globMatcher(layout.shared);
    this.#isOpaque = globMatcher(layout.scripts.opaque);
    this.#isNotEntered = globMatcher(stack.options["not-entered"]);
    this.#hooks = followsHooks ? new Scanner(stack, snapshot, layout, false) : undefined;
  }

  read(path: string): Promise<SourceFile | null> {
    return this.#repository.read(path);
  }

  /** Workflows start at the top of the repository, and everything else in the folder that scripts see. */
  readonly #readAsScript = async (path: string): Promise<SourceFile | null> =>
    (await this.#repository.readAsScript(path)) ?? this.read(path);

  scan(path: string): Promise<Patch[]> {
    const scan = this.#scans.get(path) ?? this.read(path).then((file) => (file ? this.#scanFile(file) : []));
    this.#scans.set(path, scan);
    return scan;
  }

  /** The repository's file for a path as a script sees it. Launchers copy files about, so its name is tried too. */
  async find(path: Text, namedIn: string): Promise<SourceFile | undefined> {
    if (!/\.\w{1,6}$/.test(path.text)) return undefined;
    const places = repositoryPaths(path, this.#repository.layout.scripts.roots, namedIn);
    const files = await Promise.all(places.map(this.#readAsScript));
    return files.find(Boolean) ?? this.#findByName(fileNameOf(path.text), namedIn);
  }

  async scanHook(name: string, origin: Origin): Promise<Patch[]> {
    if (name === "" || name.startsWith("$")) return [];
    const file = await this.#findByName(fileNameOf(name), origin.path);
    if (file) return reachedFrom(origin, (await this.#hooks?.scan(file.path)) ?? []);
    const what = `The setup script ${code(name)} runs in the serving containers, but is not in this repository`;
    return [placed(origin, { level: "judgement", what, content: [name] })];
  }

  /** Startup hooks that the repository keeps in the folders of a `PYTHONPATH`. */
  async scanStartupHooks(importPath: string, origin: Origin): Promise<Patch[]> {
    const { roots } = this.#repository.layout.scripts;
    const paths = importPath
      .split(":")
      .flatMap((folder) =>
        repositoryPaths(literal(`${folder}/sitecustomize.py`, origin), roots, origin.path),
      );
    const files = (await Promise.all(paths.map(this.#readAsScript))).filter((file) => file !== null);
    return reachedFrom(origin, (await Promise.all(files.map(({ path }) => this.scan(path)))).flat());
  }

  /** What a setup script does only once it is known what its launch gives to the variables that it names. */
  async scanHookWith(name: string, near: string, given: Environment): Promise<Patch[]> {
    const file = await this.#findByName(fileNameOf(name), near);
    const named = new Set(file?.text.match(/\w+/g));
    const variables = Object.entries(given).filter(([variable]) => named.has(variable));
    if (!file || variables.length === 0) return [];
    const key = JSON.stringify([file.path, variables]);
    const scan = this.#scans.get(key) ?? this.#scanShell(file, file.path, Object.fromEntries(variables));
    this.#scans.set(key, scan);
    const always = new Set((await this.scan(file.path)).flatMap(({ content }) => content));
    return (await scan).filter(({ content }) => content.some((line) => !always.has(line)));
  }

  /** A Kubernetes manifest that a script writes or pipes. */
  async scanManifest(input: Text | undefined): Promise<Patch[]> {
    const origin = input && MANIFEST.test(input.text) && originAt(input);
    if (!origin) return [];
    const text = display(input);
    const file = { commit: this.#repository.commit, path: origin.path, text };
    return this.#unlessUnreadable(text, origin, async () => this.#scanFields(yamlFields(file, origin.line)));
  }

  async #findByName(name: string, near: string): Promise<SourceFile | undefined> {
    const ending = `/${name}`;
    const paths = [...(await this.#repository.launchTree())].filter(
      (path) => path.endsWith(ending) && !this.#repository.isRetired(path),
    );
    const shared = (path: string): number => [...path].findIndex((mark, at) => mark !== near[at]);
    const [nearest] = paths.sort((one, other) => shared(other) - shared(one));
    return (nearest !== undefined && (await this.read(nearest))) || undefined;
  }

  async #scanShell(script: SourceFile | Text, path: string, environment?: Environment): Promise<Patch[]> {
    const { roots } = this.#repository.layout.scripts;
    const options: TraceOptions = {
      roots,
      environment,
      given: (name) =>
        name === "GITHUB_WORKSPACE" && roots[0] ? literal(roots[0], { path, line: 1 }) : undefined,
      isOpaque: (name, file) => file !== path && this.isShared(file) && this.#isOpaque(name),
      skips: this.#isNotEntered,
      enterUncalled: true,
    };
    const trace = await this.#tracer.trace(script, options);
    const reached = await scanTrace(this, trace);
    if (!("blob" in script) || !mayPatchOffTrace(script, trace)) return reached;
    const all = await scanTrace(
      this,
      await this.#tracer.trace(script, { ...options, takeEveryBranch: true }),
    );
    return [...reached, ...beyond(reached, all)];
  }

  /** Code inside another file may be a template, so its syntax errors are no fault of the change. */
  async #unlessUnreadable(text: string, origin: Origin, scan: () => Promise<Patch[]>): Promise<Patch[]> {
    try {
      return await scan();
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      const content = contentLines(text).filter((line) => MAY_ALTER.test(line));
      return content.length > 0
        ? [placed(origin, { level: "judgement", what: "This embedded code cannot be read", content })]
        : [];
    }
  }

  #scanEmbedded(script: Text, origin: Origin): Promise<Patch[]> {
    return this.#unlessUnreadable(script.text, origin, () => this.#scanShell(script, origin.path));
  }

  async #scanFields(fields: Field[]): Promise<Patch[]> {
    return (await Promise.all(fields.map((field) => this.#scanField(field)))).flat();
  }

  async #scanField(field: Field): Promise<Patch[]> {
    const { key, value } = field;
    if (isStartupHook(key) || KINDS.diff.test(key))
      return this.#scanAlone({ path: key, text: value }).map((each) => placed(field, each));
    const python = pythonCodeOf(field);
    if (python) return scanPython(this.stack, python, NOTHING_HANDED, key).map((each) => placed(field, each));
    const script = shellCodeOf(field);
    if (script) return this.#scanEmbedded(script, field);
    if (this.stack.options.hook.test(key)) return this.scanHook(value, field);
    if (key === "LD_PRELOAD") return scanPreload(this.stack, value).map((each) => placed(field, each));
    const isImportPath = key === "PYTHONPATH";
    const observations = isImportPath
      ? scanImportPath(this.stack, value)
      : scanMounts(this.stack, /mount/i.test(key) || !key.includes("/") ? value : `${key}:${value}`);
    return [
      ...observations.map((each) => placed(field, each)),
      ...(isImportPath ? await this.scanStartupHooks(value, field) : []),
    ];
  }

  #scanAlone({ path, text }: Pick<SourceFile, "path" | "text">): Observation[] {
    if (KINDS.diff.test(path))
      return judgeWrite(
        this.stack,
        "This diff changes",
        stackTargets(this.stack, diffPaths(text)),
        changedLines(text),
      );
    if (isStartupHook(path)) return scanStartupHook(this.stack, path, text);
    return KINDS.python.test(path)
      ? scanPython(this.stack, literal(text, { path, line: 1 }), NOTHING_HANDED, path)
      : [];
  }

  async #scanFile(file: SourceFile): Promise<Patch[]> {
    const { path, text } = file;
    const top = { path, line: 1 };
    if (LINK.test(text)) {
      const what = `It seems to be a link to ${code(text)}, which was not followed`;
      return [placed(top, { level: "judgement", what, content: [text] })];
    }
    if (KINDS.shell.test(path) || /^#!.{0,40}\b(?:ba)?sh\b/.test(text)) return this.#scanShell(file, path);
    if (KINDS.yaml.test(path) || MANIFEST.test(KINDS.template.test(path) ? text : "")) {
      if (!MAY_ACT.test(text) && !this.stack.options.installed.test(text)) return [];
      return this.#scanFields(yamlFields(file));
    }
    if (!KINDS.docker.test(path)) return this.#scanAlone(file).map((each) => placed(top, each));
    const steps = await this.#scanEmbedded(dockerfileScript(file), top);
    return steps.map((step) => ({
      ...step,
      level: "judgement",
      what: `${step.what}, in an image that may be the pinned one`,
    }));
  }
}
