import type { Context } from "hono";

/** One page of a list, with GitHub's `Link` header. `key` is the parameter that names the page. */
export function paged<Item>(c: Context, items: Item[], key = "page") {
  const size = Math.min(Number(c.req.query("per_page") ?? 30), 100);
  const page = Number(c.req.query(key) ?? 1);
  if (page * size < items.length) {
    const next = new URL(c.req.url);
    next.searchParams.set(key, String(page + 1));
    c.header("link", `<${next}>; rel="next"`);
  }
  return items.slice((page - 1) * size, page * size);
}
