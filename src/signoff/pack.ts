import { definePack } from "../core/pack.ts";
import { freshness } from "./freshness/freshness-check.ts";
import { template } from "./reading/template-check.ts";
import { codeowner } from "./signers/codeowner-check.ts";
import { signers } from "./signers/signers-check.ts";

export default definePack({
  name: "signoff",
  checks: [codeowner, freshness, signers, template],
});
