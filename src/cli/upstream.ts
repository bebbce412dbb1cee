import { InvalidArgumentError, Option } from "commander";
import { Clone } from "../git/clone.ts";
import { type OtherRepositories, upstreamClones } from "../git/upstream-clones.ts";

export type Upstreams = [repository: string, directory: string][];

function upstreamArgument(value: string, earlier: Upstreams = []): Upstreams {
  const parts = /^(?<name>[\w.-]+\/[\w.-]+)=(?<directory>.+)$/.exec(value)?.groups;
  if (!parts?.name || !parts.directory) throw new InvalidArgumentError("Expected OWNER/NAME=DIR.");
  return [...earlier, [parts.name.toLowerCase(), parts.directory]];
}

export function upstreamOption(): Option {
  return new Option(
    "--upstream <name=dir>",
    "a local clone of another repository, as OWNER/NAME=DIR",
  ).argParser(upstreamArgument);
}

/** Opens the clones that `--upstream` names, for as long as `use` runs. It reads them as they stood at a time. */
export async function withUpstreams<Result>(
  upstreams: Upstreams | undefined,
  use: (othersAt: (at: string) => OtherRepositories) => Promise<Result>,
): Promise<Result> {
  const clones = new Map(upstreams?.map(([name, directory]) => [name, new Clone(directory)]));
  try {
    return await use((at) => upstreamClones(clones, at));
  } finally {
    for (const clone of clones.values()) clone.close();
  }
}
