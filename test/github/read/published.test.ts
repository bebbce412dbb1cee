import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { publishedPage, publishedRows } from "../../../src/github/read/published.ts";

const ADDRESS = "http://127.0.0.1:9/api/v1/evaluations";
const query = { where: { model: ["lynx"] }, fields: ["task", "metrics.score", "conc"] };
const rows = [
  { model: "lynx", task: "gsm8k", metrics: { score: 0.97, n_eff: 1319 } },
  { model: "otter", task: "gsm8k", metrics: { score: 0.5 } },
];

test("only the wanted rows and fields are kept from a compressed answer", async () => {
  const server = createServer((_request, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(JSON.stringify({ rows }))),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => server.closeAllConnections() ?? void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  expect(await publishedRows(fetch, url, { ...query, list: "rows" })).toEqual([
    { task: "gsm8k", "metrics.score": 0.97, conc: null },
  ]);
});

test.each([
  ["an outage", () => new Response(null, { status: 503 }), "awaited", "answered 503"],
  ["a firewall", () => new Response(null, { status: 403 }), "awaited", "answered 403"],
  ["no connection", () => Promise.reject(new Error("refused")), "awaited", "did not answer"],
  ["a redirect", () => new Response(null, { status: 308 }), "unreadable", "A maintainer"],
  ["a web page", () => new Response("<html>"), "unreadable", "sent no JSON"],
  ["an object", () => Response.json({ rows }), "unreadable", "sent no list"],
  ["a renamed field", () => Response.json([{ name: "lynx" }]), "unreadable", "a row without `model`"],
  ["a row that is no object", () => Response.json([null]), "unreadable", "a row without `model`"],
])("%s is never an empty list", async (_name, reply, kind, says) => {
  await expect(publishedRows(async () => reply(), ADDRESS, query)).rejects.toMatchObject({
    kind,
    message: expect.stringContaining(says),
  });
});

test("a page that is gone is no empty page", async () => {
  const send = async () => new Response("Not found", { status: 404 });
  await expect(publishedPage(send, ADDRESS)).rejects.toMatchObject({ kind: "unreadable" });
});
