const OPENER = "As a PR reviewer and CODEOWNER, I confirm each of these:";

/** Each holds the phrase by which the policy knows the item. */
const ITEMS = [
  "I copied the latest version of this checklist.",
  "The general code quality is no worse than before.",
  "The change has passed PR validation, and the run is linked below.",
  "The change passes evals in that run.",
  "Speculative decoding is benchmarked through chat templates.",
  "Agentic speculative runs take their acceptance length from the golden AL curve.",
  "Nothing here submits a deprecated model or scenario, going by `MODELS.md`.",
  "The model architecture isn't changed to save work.",
  "The image comes from the engine's own docker repo.",
  "vLLM or SGLang was submitted before additional frameworks.",
  "Each single-node recipe is documented in the official upstream collection.",
  "I linked the corresponding upstream PR or page.",
  "The change does not patch the inference engine, or its waiver is linked below.",
  "With `append-only: true`, existing points are left as they were.",
  "Where any of the above criteria cannot be met, the notes say why.",
];

/** The template had no item on deprecations at first. */
export const EARLIER_ITEMS = ITEMS.filter((item) => !item.includes("deprecated"));

/** The items of today's policy. */
export const TODAYS_ITEMS = [
  ...ITEMS,
  "Every draft head is served as it ships, and the notes give its precision.",
  "New models use no integer all-reduce.",
  "With Dynamo and TRT-LLM, metrics are collected and published.",
  "The image is from the engine's main branch, or has a community-engine branch exception.",
  "The Pareto counts of each curve are in the notes.",
];

function checklist(items: string[], box: string, notes: string[], signer: string) {
  const lines = [
    OPENER,
    ...items.map((item) => `- [${box}] ${item}`),
    "",
    "### Additional detail section:",
    ...notes.map((note) => `- ${note}`),
    "",
    `Signed: \`${signer}\``,
  ];
  return lines.join("\n");
}

export function templateFile(items = ITEMS) {
  const template = checklist(items, " ", ["Links and reasons go here"], "YOUR_LOGIN");
  return `# Review checklist\n\nA code owner pastes this into a review.\n\n## Template\n\n\`\`\`\n${template}\n\`\`\`\n`;
}

export function signoffText(signer: string, notes: string[], items = ITEMS) {
  return checklist(items, "x", notes, signer);
}
