import { dataRoutes } from "../../src/dashboard/routes.tsx";

/** Taken from the router, so that a new route is covered without being listed here. */
export function everyRoute({ pull, signer, item }: { pull: string; signer: string; item: number }) {
  return dataRoutes.routes.map(({ path }) =>
    path
      .replace(/\/pulls\/:owner\/:name\/[^/]+/, pull)
      .replace(":signer", signer)
      .replace(/:item.*/, String(item)),
  );
}
