import { counted, type Finding, type Place } from "../../../../engine/pack-api.ts";
import type { Patch } from "./patch.ts";

const MAX_RELATED = 10;

function placeOf({ path, line }: Patch | Patch["via"][number]): Place {
  return { path, line };
}

function distinct(places: readonly Place[]): Place[] {
  return [...new Map(places.map((place) => [`${place.path}:${place.line}`, place])).values()];
}

/** Its own place if the change touches that file; else the last place on the way there that it does. */
function shownAt(alteration: Patch & { reused?: boolean }, changed: ReadonlySet<string>): Place {
  const callers = alteration.via.filter(({ path }) => changed.has(path) && path !== alteration.path);
  return placeOf((alteration.reused && callers.at(-1)) || alteration);
}

/** One finding for each file that patches, and one for each kind of doubt. */
export function findingsFor(
  alterations: readonly Patch[],
  changed: ReadonlySet<string>,
  absence: string,
  remedy: string,
): Finding[] {
  const failing = new Set(alterations.filter(({ level }) => level === "fail").map(({ path }) => path));
  const groups = new Map<string, Patch[]>();
  for (const alteration of alterations) {
    const { level, path, what } = alteration;
    const key = level === "fail" ? path : what;
    if (level === "fail" || !failing.has(path))
      groups.get(key)?.push(alteration) ?? groups.set(key, [alteration]);
  }
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    const [place, ...others] = distinct(group.map((each) => shownAt(each, changed)));
    if (!first || !place) return [];
    const related = distinct([place, ...others, placeOf(first), ...first.via.map(placeOf)]).slice(
      1,
      MAX_RELATED + 1,
    );
    const found = `${first.what}${others.length > 0 ? ` (and ${counted(others.length, "more place")})` : ""}.`;
    const advice =
      first.level === "fail"
        ? {
            message: `${found} The pinned image must run as shipped. ${absence}`,
            fix: `Use an image that has the change, or ${remedy}.`,
          }
        : {
            message: found,
            fix: `Check that the serving stack still runs as shipped; if it does not, ${remedy}.`,
          };
    return [{ level: first.level, ...advice, ...place, related }];
  });
}
