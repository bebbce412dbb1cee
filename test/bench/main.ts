import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { benchDashboard } from "./dashboard.ts";
import { benchAcknowledgement, benchBurst, benchIdleDeliveries, benchLoad } from "./deliveries.ts";
import { benchGrowth, benchLongSignoffs } from "./growth.ts";
import { benchInstallation } from "./installation.ts";
import { benchLargestPulls } from "./largest-pulls.ts";
import { scratch } from "./measure.ts";
import { benchMemory, benchRealMemory } from "./memory.ts";
import { benchAudit, benchCommand, benchEvaluations } from "./on-a-clone.ts";
import { benchPatterns } from "./patterns.ts";
import { benchPolicyBot } from "./policy-bot.ts";
import { benchRecordSize } from "./record-size.ts";
import { benchSharedBlock } from "./shared-block.ts";
import { benchVerdictTime } from "./verdict-time.ts";
import { benchWorkerdMemory } from "./workerd-memory.ts";

const ON_THE_SAMPLE = {
  verdict: benchVerdictTime,
  idle: benchIdleDeliveries,
  load: benchLoad,
  acknowledgement: benchAcknowledgement,
  burst: benchBurst,
  installation: benchInstallation,
  growth: benchGrowth,
  "long-signoffs": benchLongSignoffs,
  patterns: benchPatterns,
  memory: benchMemory,
  "shared-block": benchSharedBlock,
  "largest-pulls": benchLargestPulls,
  dashboard: benchDashboard,
};
const ON_A_CLONE = {
  command: (directory: string) => benchCommand(directory, ordinary),
  audit: benchAudit,
  evaluations: benchEvaluations,
  "real-memory": benchRealMemory,
  "workerd-memory": (directory: string) => benchWorkerdMemory(directory, pulls),
  "record-size": benchRecordSize,
};
const ALL = { ...ON_THE_SAMPLE, ...ON_A_CLONE, "policy-bot": benchPolicyBot };

const program = new Command("npm run bench --")
  .description("Measures what docs/performance.md reports.")
  .addArgument(new Argument("[names...]", "by default, all").choices(Object.keys(ALL)))
  .option("--repo <dir>", "a clone of InferenceX that has refs/pull/*")
  .option("--ordinary <number>", "for command: the pull request to compare with; by default, the latest")
  .option("--pulls <numbers>", "for workerd-memory: pull requests of the clone, with commas between")
  .option("--policy-bot <file>", "a binary of palantir/policy-bot")
  .parse();
const { repo, ordinary, pulls, policyBot } = program.opts();

function run(name: string) {
  if (name === "policy-bot") return policyBot ? ALL[name](policyBot) : { Skipped: "it needs --policy-bot" };
  return name in ON_A_CLONE && !repo ? { Skipped: "it needs --repo" } : ALL[name](repo);
}

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
try {
  for (const name of program.args.length > 0 ? program.args : Object.keys(ALL)) {
    console.log(`\n${name}`);
    for (const [what, figure] of Object.entries(await run(name))) console.log(`  ${what}: ${figure}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
