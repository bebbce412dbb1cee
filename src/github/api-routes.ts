// Types that let the compiler check a REST call against GitHub's description of its API.
import type { paths } from "@octokit/openapi-types";

type Method = "get" | "post" | "patch";

/** Every route in that description, such as `GET /app/installations`. */
export type Route = {
  [Path in keyof paths]: {
    [Each in Method]: paths[Path] extends Record<Each, object> ? `${Uppercase<Each>} ${Path}` : never;
  }[Method];
}[keyof paths];

export type PlaceholderIn<Text> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PlaceholderIn<Rest>
  : never;

/** They must fill each placeholder of the route. */
export type ParametersOf<Name extends Route> = Record<string, unknown> & Record<PlaceholderIn<Name>, unknown>;
