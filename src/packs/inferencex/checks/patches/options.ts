import * as z from "zod";
import { globs, oneOrMany, pattern, waiverRuleShape } from "../../../../engine/pack-api.ts";

const names = oneOrMany(z.string().min(1));
const ruling = z.enum(["pass", "judgement", "fail"]);
export type Ruling = z.infer<typeof ruling>;

const groupSchema = z.strictObject({
  names: names.describe("Packages, modules and repositories; `vllm` is also found in `vllm-0.9.whl`"),
  released: ruling.describe("Installing or removing a published release"),
  rebuilt: ruling.describe("Installing a build of upstream's source. A fork or an edit always fails"),
});
export type Group = z.infer<typeof groupSchema>;

export const optionsSchema = z.strictObject({
  files: globs.describe("Changed files that are read, together with what they call"),
  "not-entered": globs.default([]).describe("Long launch chains, which are read only when they change"),
  stack: z.record(z.string(), groupSchema).describe("The parts of the serving stack, in groups"),
  installed: pattern.describe("Paths inside the image that hold the stack"),
  upstreams: names.describe("GitHub owners and hosts whose code is no fork"),
  clients: pattern.describe(
    "Benchmark and eval tooling, which may be changed, also inside an engine's package",
  ),
  orchestrator: pattern.describe("Tools on the host, which may be changed"),
  "server-ready": pattern.describe("A command after which the server is running"),
  hook: pattern.describe("The recipe key or launcher option that names a container's setup script"),
  "trusted-installers": pattern
    .optional()
    .describe("Addresses that a script may pipe into a shell; with this, others are named"),
  waiver: z.strictObject(waiverRuleShape),
});
export type Options = z.infer<typeof optionsSchema>;
