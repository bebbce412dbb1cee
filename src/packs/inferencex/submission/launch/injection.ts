import { isTrue } from "../entry.ts";
import type { Point } from "../model.ts";
import type { Repository } from "../repository.ts";
import { serverRolesOf } from "../settings.ts";
import type { Plan } from "./plan.ts";

/** A row's request has effect only if its launcher calls the injector, and that knows the framework. */
async function isInjected(repository: Repository, point: Point): Promise<boolean> {
  const { injector } = repository.layout;
  if (!injector || !isTrue(point.variables.get(injector.switch)?.value)) return false;
  const [launchers, backends] = await Promise.all([
    repository.launchersOf(point.entry),
    repository.list(injector.backends).then((paths) => repository.readAll(paths)),
  ]);
  const calls = (row: string): boolean => row.includes(injector.call) && !row.trimStart().startsWith("#");
  const names = [`"${point.entry.framework}"`, `'${point.entry.framework}'`];
  return (
    launchers.some(({ text }) => text.split("\n").some(calls)) &&
    backends.some(({ text }) => names.some((name) => text.includes(name)))
  );
}

/** Gives the servers the injected value, which is null where the row leaves it to the injector. */
export async function withInjection(repository: Repository, point: Point, launches: Plan[]): Promise<Plan[]> {
  const { injector } = repository.layout;
  if (!injector || !(await isInjected(repository, point))) return launches;
  const given = point.variables.get(injector.variable);
  const { path, line } = given ?? point.variables.get(injector.switch) ?? point;
  const setting = {
    kind: "argument",
    name: injector.setting,
    value: given?.value ?? null,
    certain: true,
  } as const;
  return launches.map((launch) => {
    const roles = serverRolesOf(launch);
    const added = (roles.length > 0 ? roles : point.workers.map(({ role }) => role)).map((role) => ({
      ...setting,
      role,
      path,
      line,
    }));
    return { ...launch, settings: [...launch.settings, ...added] };
  });
}
