import * as z from "zod";
import { defineField, globs, oneOrMany, pattern, places } from "../../../engine/pack-api.ts";

const names = oneOrMany(z.string().min(1));
const optionalNames = names.default([]);
const byNodes = <T>(value: z.ZodType<T>): z.ZodType<{ "single-node": T; "multi-node": T }> =>
  z.strictObject({ "single-node": value, "multi-node": value });

const byRole = z
  .strictObject({
    aggregate: optionalNames,
    prefill: optionalNames,
    decode: optionalNames,
    frontend: optionalNames,
    client: optionalNames,
  })
  .prefault({});

const scriptPlaces = z.strictObject({
  agentic: names.describe("Folders of agentic scripts, tried in order"),
  other: names.describe("Folders of the other scripts"),
  names: names.describe("File names, with {prefix}, {precision}, {hardware}, {framework} and {suffix}"),
});

const tableSchema = z.strictObject({
  path: z.string().describe("A YAML file of flags by model, which the scripts read through Python"),
  keys: z.strictObject({ agentic: names, other: names }).describe("The model's key, tried in order"),
  prefixes: optionalNames.describe("A shell variable named by one of these and a field holds that field"),
  variables: z.record(z.string(), z.string()).default({}).describe("Other variables, and the field of each"),
  always: optionalNames.describe("Fields that every launch uses"),
});

const familySchema = z.strictObject({
  frameworks: names,
  helpers: globs.describe("Files that every multi-node launch of these frameworks may read"),
  table: tableSchema.optional(),
});

const scriptsSchema = z.strictObject({
  places: byNodes(scriptPlaces).optional().describe("Where a row's script is; `off` if rows have none"),
  "always-named": optionalNames.describe("Frameworks whose script always has the framework in its name"),
  roots: optionalNames.describe("Absolute paths at which scripts see the repository"),
  "root-folder": z.string().optional().describe("The folder that scripts see there, if not the top"),
  environment: z
    .record(z.string(), z.string())
    .default({})
    .describe("What the workflow exports: {field} or {field|default}, from the row, scenario or entry"),
  "set-by-runner": globs.default([]).describe("Variables of unknown value; all others start unset"),
  opaque: globs.default([]).describe("Shell functions that are not entered"),
  programs: z
    .partialRecord(z.enum(["server", "frontend", "client"]), pattern)
    .default({})
    .describe("How each kind of program is started"),
  roles: z
    .partialRecord(z.enum(["prefill", "decode"]), pattern)
    .default({})
    .describe("What marks the role in a multi-node server's command"),
  "config-options": optionalNames.describe("Options that name a YAML file of more settings"),
});

/** Some kinds of point. What is left out is not restricted. */
export const pointKindShape = {
  scenario: z.string().optional().describe("The key under `scenarios`"),
  multinode: z.boolean().optional(),
};

const sharedBlockSchema = z.strictObject({
  ...pointKindShape,
  field: z.string().optional().describe("A field of the row that must be true"),
});

const launcherVariablesSchema = z.strictObject({
  ...pointKindShape,
  speculative: z.boolean().optional(),
  client: z.record(z.string(), z.coerce.string()),
});

const clustersSchema = z.strictObject({
  file: z.string().describe("It holds `labels`, with each label's runners, and `clusters`"),
  environment: optionalNames.describe("Dotted keys of a cluster's variables"),
  preambles: optionalNames.describe("Dotted keys of shell code that runs before every command"),
});

const recipesSchema = z.strictObject({
  folders: optionalNames.describe("Where recipes are kept"),
  variable: z.string().optional().describe("The row's additional setting that names its recipe"),
  "staged-in": z.string().optional().describe("The folder that launchers copy recipes to"),
  directories: byNodes(z.string()).optional().describe("The folders above an entry's `srt-recipe-dir`"),
  "setup-scripts": optionalNames.describe("Folders in which a recipe's `setup_script` may be"),
  arguments: byRole.describe("Dotted keys of each role's arguments; `*` matches within a key"),
  environment: byRole.describe("Dotted keys of each role's environment"),
  "shared-environment": optionalNames.describe("Dotted keys of variables that every server gets"),
  "role-sections": optionalNames.describe("Dotted keys that must belong to a role that is listed above"),
  services: z.string().optional().describe("The key of a list of other programs, of which some are servers"),
  images: byRole.describe("Dotted keys of each role's image"),
  "shared-blocks": z
    .record(z.string(), sharedBlockSchema)
    .default({})
    .describe("Files that are merged under the recipes of some points, in order"),
  "launcher-variables": z
    .array(launcherVariablesSchema)
    .default([])
    .describe("Variables that the launcher gives to the client of some points"),
  fit: z
    .record(z.string(), names)
    .default({})
    .describe("Without a selector: fields of the row, and the settings that must agree with each"),
});

const injectorSchema = z.strictObject({
  switch: z.string().describe("The row's additional setting that turns it on"),
  variable: z.string().describe("The additional setting that holds the value to inject"),
  setting: z.string().describe("The name under which checks find that value"),
  call: z.string().describe("What a launcher that runs it must call"),
  backends: z.string().describe("A folder in which some file must name the framework"),
});

const speculationSchema = z.strictObject({
  signs: optionalNames.describe("Settings that show a server to speculate"),
  method: optionalNames,
  "method-names": z
    .record(z.string(), names)
    .default({})
    .describe("Each method, and what engines call it; of several, the first with a golden curve counts"),
  length: optionalNames.describe("Settings that give the draft length; the first that is set counts"),
  "length-by-method": z
    .record(z.string(), z.strictObject({ setting: z.string(), less: z.int().default(0) }))
    .default({}),
  "draft-model": optionalNames,
  sampling: optionalNames,
});

/** The policy's `submission` section: where benchmark configs live and how they are launched. */
const layoutSchema = z.strictObject({
  masters: globs.describe("The master configs; a wildcard may stand in the file's name only"),
  changelog: places.default(["perf-changelog.yaml"]),
  retired: globs.default([]).describe("Paths that hold nothing active"),
  shared: globs.default([]).describe("Files that any launch may read"),
  "other-inputs": globs.default([]).describe("Paths in which any file of no known kind counts as shared"),
  clusters: clustersSchema.optional().describe("Where a runner's cluster sets variables for its jobs"),
  launchers: z.string().optional().describe("The path of a runner's launcher, up to the runner's name"),
  "launch-folder": z.string().default("benchmarks").describe("The folder above all scripts and recipes"),
  hardware: optionalNames.describe("Names to look for inside a runner's; the longest wins"),
  engines: z.record(z.string(), names).default({}).describe("Each engine, and the frameworks that run it"),
  "agentic-scenarios": optionalNames,
  scripts: scriptsSchema.prefault({}),
  families: z.record(z.string(), familySchema).default({}),
  recipes: recipesSchema.prefault({}),
  speculation: speculationSchema.prefault({}),
  injector: injectorSchema.optional().describe("A tool that rewrites a recipe at a row's request"),
});
export type Layout = z.infer<typeof layoutSchema>;

export const submissionField = defineField("submission", layoutSchema);
