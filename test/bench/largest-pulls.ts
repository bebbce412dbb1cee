import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { StandIn } from "../stand-in/stand-in.ts";
import { addServiceRepository, openTested, SIGNOFF } from "../worker/service-repository.ts";
import { bundled, type Figures } from "./measure.ts";

const HEAPS_MB = [48, 64, 96, 128];

const comments = (count: number, words: string) => async (repository) => {
  const pull = await openTested(repository);
  pull.review("owner", SIGNOFF);
  for (let index = 0; index < count; index++) pull.comment("visitor", `${index} `.padEnd(60_000, words));
};

const editedAgain = (count: number, megabytes: number, ending: string) => async (repository) => {
  const lines = Array.from(
    { length: (megabytes * 1e6) / 20 },
    (_, line) => `key-${1e6 + line}: value\n`,
  ).join("");
  const files = (version: number) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [
        `config/${index}.${ending}`,
        `v${index}: ${version}\n${lines}`,
      ]),
    );
  const pull = await openTested(repository, { files: files(1) });
  pull.review("owner", SIGNOFF);
  await pull.push(files(2));
};

const PULLS = {
  "550 comments of 60,000 characters": comments(550, "words "),
  "250 of them, in Chinese": comments(250, "中文的评论 "),
  "Six 4 MB files, edited again": editedAgain(6, 4, "yaml"),
  "One 4 MB text file, edited again": editedAgain(1, 4, "txt"),
  "One 4 MB YAML file, edited again": editedAgain(1, 4, "yaml"),
  "One 1 MB YAML file, edited again": editedAgain(1, 1, "yaml"),
};

/** The smallest heap in which a pull request is judged, or refused as too large. The stand-in has a process of its own. */
export async function benchLargestPulls(): Promise<Figures> {
  const program = await bundled("one-reading.ts");
  const figures: Figures = {};
  for (const [name, build] of Object.entries(PULLS)) {
    const github = new StandIn({ now: () => Date.now() - 3_600_000 });
    const repository = await addServiceRepository(github);
    await build(repository);
    const args = [program, await github.listen(), github.userToken("maintainer"), repository.name];
    figures[name] = `over ${HEAPS_MB.at(-1)} MB`;
    for (const heap of HEAPS_MB) {
      const ended = await promisify(execFile)(process.execPath, [
        `--max-old-space-size=${heap}`,
        ...args,
      ]).catch((error) => {
        // V8 ends a process that has no heap left with a signal.
        if (!error.signal) throw error;
      });
      if (!ended) continue;
      figures[name] = `${ended.stdout.trim()}, in ${heap} MB`;
      break;
    }
    await github.close();
  }
  return figures;
}
