import { evaluateScenario, type Scenario } from "../support/scenario.ts";

export const OPENER = "As the release owner, I confirm:";

export const ITEMS = [
  "Verified that the unit suite has passed. Please link the run that shows it.",
  "Verified that the load test has passed. Please link the run that shows it.",
  "Verified against [FLAGS.md](https://example.com/FLAGS.md) that this change does not revive a retired feature flag.",
  "Verified that each schema migration is reversible, and was rehearsed before the deploy. No table is locked for more than 5 seconds.",
  "Verified that the operator guide describes every new setting:",
  "I linked the merged pull request that updates the translated guide.",
  "If any of the above cannot be met, I have explained why below.",
];
const NESTED = 5;
export const PLACEHOLDER = "write anything else here";

export function checklist(items = ITEMS, box = " ") {
  const lines = items.map((text) => `${text === ITEMS[NESTED] ? "  " : ""}- [${box}] ${text}`);
  return [OPENER, ...lines, "", "### Notes", `- ${PLACEHOLDER}`, "", "Signed: `YOUR_LOGIN`"].join("\n");
}

export const templateFile = (items = ITEMS) =>
  `# Releasing\n\nCopy this.\n\n## Form\n\n\`\`\`\n${checklist(items)}\n\`\`\`\n\n## Example\n\n- [x] Not an item\n`;

export const filled = (items = ITEMS, signer = "owner") =>
  checklist(items, "x").replace("YOUR_LOGIN", signer);
export const FILLED = filled();

/** Changes the line of an item, by its number. */
export function withItem(number: number, change: string | ((line: string) => string), text = FILLED) {
  const rewrite = typeof change === "string" ? () => `- [x] ${change}` : change;
  return text
    .split("\n")
    .map((line, index) => (index === number ? rewrite(line) : line))
    .join("\n");
}

export function unticked(numbers: number[], note = PLACEHOLDER) {
  const emptied = numbers.reduce(
    (text, number) => withItem(number, (line) => line.replace("[x]", "[ ]"), text),
    FILLED,
  );
  return emptied.replace(PLACEHOLDER, note);
}

export const policy = ({ settings = "", checks = "{ codeowner: {} }" } = {}) => `
checklists:
  release:
    template: RELEASE.md
    heading: Form
    opener: As the release owner
    ${settings}
    items:
      unit: { match: unit suite }
      load: { match: load test, topics: stress }
      migration: { match: schema migration }
      other: { match: any of the above, optional: true }
checks: ${checks}
`;

export const REPOSITORY: Scenario = {
  policy: policy(),
  base: { "RELEASE.md": templateFile(), CODEOWNERS: "* @owner\n/billing/ @carol\n" },
  head: { "src/app.js": "changed" },
  roles: { carol: "write" },
};

export const evaluateRelease = (scenario: Scenario) =>
  evaluateScenario({ ...REPOSITORY, ...scenario, base: { ...REPOSITORY.base, ...scenario.base } });
