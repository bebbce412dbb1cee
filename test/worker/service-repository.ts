import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull, PullOptions } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";

// A small guarded repository: `owner` signs for config/, once the tests have run.

export const POLICY_PATH = ".github/signoff.yaml";
export const TEMPLATE_PATH = "docs/REVIEW.md";
export const CODEOWNERS_PATH = ".github/CODEOWNERS";
export const CONFIG_PATH = "config/service.yaml";

export const POLICY = `required:
  paths: ["config/**"]
  branches: [main, stable]
freshness:
  append-only-lists: changes.yaml
  filled-in: link
checklists:
  review:
    template: ${TEMPLATE_PATH}
    opener: I have reviewed this change
checks:
  template: {}
  codeowner: {}
  freshness: {}
  tests:
    uses: workflow-run
    with: { workflow: test.yml, commit: any }
`;

export const CHECKLIST = `I have reviewed this change and confirm:

- [ ] The test workflow is green.
- [ ] Rolling back needs no migration.
`;

export const SIGNOFF = CHECKLIST.replaceAll("[ ]", "[x]");
export const HALF_TICKED = CHECKLIST.replace("[ ]", "[x]");

export const template = (checklist = CHECKLIST) => `# Review\n\n## Template\n\n\`\`\`\n${checklist}\`\`\`\n`;
export const config = (image: string) => ({ [CONFIG_PATH]: `api:\n  image: ${image}\n  replicas: 2\n` });

export function addServiceRepository(
  github: StandIn,
  files: Record<string, string | null> = {},
  installed = true,
  name = "example/service",
) {
  const all = {
    [POLICY_PATH]: POLICY,
    [TEMPLATE_PATH]: template(),
    [CODEOWNERS_PATH]: "/config/ @owner\n",
    "changes.yaml": "- note: First release\n  link: pull/0\n",
    ...config("api:1"),
    ...files,
  };
  return github.addRepository(name, {
    files: Object.fromEntries(Object.entries(all).filter(([, text]) => text !== null)),
    roles: { owner: "write", writer: "write", maintainer: "maintain" },
    installed,
  });
}

export function runTests(pull: Pull, conclusion: "success" | "failure" = "success", completed = true) {
  const jobs = [{ name: "unit", conclusion: completed ? conclusion : null }];
  return pull.repository.addRun({ workflow: "test.yml", commit: pull.head, jobs, completed });
}

/** A pull request that changes the image, with green tests and no sign-off yet. */
export async function openTested(repository: Repository, options: Partial<PullOptions> = {}) {
  const pull = await repository.open({ author: "author", files: config("api:2"), ...options });
  runTests(pull);
  return pull;
}
