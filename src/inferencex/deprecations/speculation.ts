import type { Configs, Point } from "../submission/model.ts";
import { SERVER_ROLES, settingsNamed } from "../submission/settings.ts";

/** A row may say nothing while its script turns speculation on. Null where that cannot be told. */
export async function speculates(configs: Configs, point: Point): Promise<boolean | null> {
  if (point.speculation !== "none") return true;
  const launches = await configs.launchesOf(point);
  const answers = launches.map((launch) => {
    const settings = settingsNamed(launch, ["speculative-*", "num-speculative-tokens"], SERVER_ROLES);
    if (settings.some(({ certain }) => certain)) return true;
    return settings.length > 0 || launch.gaps.length > 0 ? null : false;
  });
  if (answers.includes(false)) return false;
  return answers.includes(null) ? null : true;
}
