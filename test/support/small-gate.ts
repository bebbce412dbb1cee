import type { Scenario } from "./scenario.ts";

export const SMALL_POLICY = `checklists:
  review:
    template: CHECKLIST.md
    opener: I sign off
checks:
  codeowner:
`;

const SMALL_TEMPLATE = `I sign off on this change:

- [ ] I read every line of the change.
- [ ] The manual describes the new behaviour.
`;

export const SMALL_SIGNOFF = SMALL_TEMPLATE.replaceAll("[ ]", "[x]");

/** The least that a guarded repository has. */
export const SMALL_FILES = {
  ".github/signoff.yaml": SMALL_POLICY,
  ".github/CODEOWNERS": "* @owner\n",
  "CHECKLIST.md": SMALL_TEMPLATE,
  "src/app.js": "one\n",
};

/** A signed pull request that is approved, unless `changes` spoil it. */
export function smallGate(changes: Scenario = {}): Scenario {
  return {
    head: { "src/app.js": "two\n" },
    posts: [{ body: SMALL_SIGNOFF }],
    ...changes,
    base: { ...SMALL_FILES, ...changes.base },
  };
}

/** The policy with more lines at its end, where `checks` is. */
export function policyWith(lines: string) {
  return { ".github/signoff.yaml": SMALL_POLICY + lines };
}
