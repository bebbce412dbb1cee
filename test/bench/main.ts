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
import { benchRecordSize } from "./record-size.ts";
import { benchSharedBlock } from "./shared-block.ts";
import { benchVerdictTime } from "./verdict-time.ts";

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
  command: benchCommand,
  audit: benchAudit,
  evaluations: benchEvaluations,
  "real-memory": benchRealMemory,
  "record-size": benchRecordSize,
};
const ALL = { ...ON_THE_SAMPLE, ...ON_A_CLONE };

const program = new Command("npm run bench --")
  .description("Measures what docs/performance.md reports.")
  .addArgument(new Argument("[names...]", "by default, all").choices(Object.keys(ALL)))
  .option("--repo <dir>", "a clone of InferenceX that has refs/pull/*")
  .parse();
const { repo } = program.opts();

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
try {
  for (const name of program.args.length > 0 ? program.args : Object.keys(ALL)) {
    console.log(`\n${name}`);
    const figures = name in ON_A_CLONE && !repo ? { Skipped: "it needs --repo" } : await ALL[name](repo);
    for (const [what, figure] of Object.entries(figures)) console.log(`  ${what}: ${figure}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
