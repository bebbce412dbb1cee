import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { policyWith, SMALL_POLICY } from "../../support/small-gate.ts";

const entry = (id: string, options: object) => `  ${id}:\n    with: ${JSON.stringify(options)}\n`;
export const using = (id: string, options: object, files = {}) => ({
  ...policyWith(entry(id, options)),
  ...files,
});
export const binary = (name: string) => ({
  file: async (_commit: string, path: string) => ({ id: path, text: path === name ? null : "" }),
});
/** For rows that replace `file`, through which the policy is otherwise read. */
export const policyOf = (id: string, options: object) => SMALL_POLICY + entry(id, options);

export const refused = () => Promise.reject(new EvidenceError("unreadable", "Grant `statuses: read`."));

export const TEMPLATE = `## 📝 Summary

<!-- Say what changes. -->
Please replace this sentence with the reason
for your change, as in #500.

**Risks**:

**Rollout**:

## Checklist

- [ ] It is small.
`;
export const template = { ".github/pull_request_template.md": TEMPLATE };
