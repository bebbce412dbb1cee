import { fakeRun, job, runsEvidence, runUrl } from "../core/workflow-runs/fake-runs.ts";
import { signoffText } from "../sample/checklist.ts";
import * as sample from "../sample/files.ts";
import { CHANGELOG, MASTER, PEOPLE } from "../sample/files.ts";
import type { Scenario } from "../support/scenario.ts";

export const USUAL = { files: 30, comments: 100, jobs: 200, configs: 300 };

let made = 0;

const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

/** A signed pull request of the sample repository, of any size. No two share a text, so no parse is reused. */
export function largeChange(sizes: Partial<typeof USUAL>, notes: string[] = []): Scenario {
  const { files, comments, jobs, configs } = { ...USUAL, ...sizes };
  const salt = ++made;
  const variant = (index: number) => ({ prefix: "lynx", hardware: "h200", precision: `v${salt}x${index}` });
  const first = sample.firstFiles("https://github.com/example/bench");
  const base = {
    ...first,
    [MASTER]: times(configs, (index) => sample.masterEntry(variant(index))).join("\n"),
  };
  const added = { prefix: "lynx", hardware: "b200" };
  const scripts = [added, ...times(files - 1, variant)].map((each) => [
    sample.scriptPath(each),
    sample.script({ ...each, setUp: `# ${salt} ${each.precision}` }),
  ]);
  const swept = times(jobs, (index) => job(`single-node 8k1k / p1.000 | lynx fp8 b200 vllm TP8 c${index}`));
  const signoff = signoffText(PEOPLE.owner, [`Sweep ${salt}: ${runUrl(100)}`, ...notes]);
  return {
    base,
    head: {
      [MASTER]: `${base[MASTER]}\n${sample.masterEntry(added)}`,
      [CHANGELOG]: `${base[CHANGELOG]}\n${sample.changelogEntry(added, "Add it", "https://github.com/example/bench/pull/7")}`,
      ...Object.fromEntries(scripts),
    },
    posts: [
      ...times(comments, (index) => ({
        author: PEOPLE.author,
        body: `Note ${salt}.${index} on the **run**.`,
      })),
      { author: PEOPLE.owner, body: signoff },
    ],
    roles: { [PEOPLE.owner]: "write" },
    evidence: runsEvidence([fakeRun(100, swept, { workflowPath: ".github/workflows/run-sweep.yml" })]),
  };
}
