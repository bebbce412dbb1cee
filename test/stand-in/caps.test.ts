import { expect, test } from "vitest";
import * as z from "zod";
import { connected, many } from "./connected.ts";

// The product's tests of GitHub's caps prove nothing unless the stand-in has them.

const REPO = "/repos/example/bench";
const anything = z.array(z.unknown());

test("a page holds 30 entries, or at most 100, and links the next", async () => {
  const { repository, client } = await connected();
  await repository.open({ author: "ada", files: many(130, (n) => [`f${n}`, `${n}`]) });
  const page = (query) => client.send(`GET ${REPO}/pulls/1/files`, query);
  const [usual, largest, last] = await Promise.all([{}, { per_page: 500 }, { page: 5 }].map(page));
  expect([usual, largest, last].map(({ data }) => data.length)).toEqual([30, 100, 10]);
  expect(usual.headers.link).toMatch(/page=2>; rel="next"$/);
  expect(last.headers.link).toBeUndefined();
});

test("a pull request lists 3,000 files, and a comparison 300 on its first page only", async () => {
  const { repository, client } = await connected();
  const pull = await repository.open({ author: "ada", files: many(3001, (n) => [`f${n}`, `${n}`]) });
  expect(await client.list(`GET ${REPO}/pulls/1/files`, {}, anything)).toHaveLength(3000);
  expect((await client.send(`GET ${REPO}/pulls/1`)).data.changed_files).toBe(3001);
  const compare = async (page) =>
    (await client.send(`GET ${REPO}/compare/main...${pull.head}`, { page })).data;
  expect((await compare(1)).files).toHaveLength(300);
  expect((await compare(2)).files).toBeUndefined();
});

test("a comparison without pages lists 250 commits", async () => {
  const { repository, client } = await connected();
  const pull = await repository.open({ author: "ada", files: { a: "0" } });
  for (let count = 1; count < 251; count++) await pull.push({ a: `${count}` });
  const { data } = await client.send(`GET ${REPO}/compare/main...${pull.head}`);
  expect([data.total_commits, data.commits.length]).toEqual([251, 250]);
});

test("a search lists 1,000 runs", async () => {
  const { repository, client } = await connected();
  for (let count = 0; count < 1001; count++)
    repository.addRun({ workflow: "a.yml", commit: repository.tip() });
  const runs = z.object({ workflow_runs: anything }).transform((page) => page.workflow_runs);
  const route = `GET ${REPO}/actions/workflows/a.yml/runs`;
  expect(await client.list(route, { branch: "main" }, runs)).toHaveLength(1000);
});

test("GraphQL cuts a text at 512,000 bytes, and wants pages of at most 100", async () => {
  const { client } = await connected({ files: { long: "x".repeat(512_001) } });
  const ask = (selection) =>
    client.partialGraphql(`{ repository(owner: "example", name: "bench") { ${selection} } }`, {});
  const { data } = await ask('object(expression: "main:long") { ... on Blob { isTruncated text } }');
  expect([data.repository.object.isTruncated, data.repository.object.text.length]).toEqual([true, 512_000]);
  expect((await ask("pullRequests(first: 101) { nodes { id } }")).errors).toMatchObject([
    { type: "EXCESSIVE_PAGINATION" },
  ]);
  expect((await ask("pullRequests { nodes { id } }")).errors).toMatchObject([
    { type: "MISSING_PAGINATION_BOUNDARIES" },
  ]);
});

test("a write that is too large is refused", async () => {
  const { repository, client } = await connected();
  const pull = await repository.open({ author: "ada" });
  const annotation = { path: "a", start_line: 1, end_line: 1, annotation_level: "notice", message: "Look" };
  const comment = (length) => client.send(`POST ${REPO}/issues/1/comments`, { body: "x".repeat(length) });
  const check = (length, count) =>
    client.send(`POST ${REPO}/check-runs`, {
      name: "signoff",
      head_sha: pull.head,
      output: { title: "Title", summary: "x".repeat(length), annotations: Array(count).fill(annotation) },
    });
  await Promise.all([comment(65_536), check(65_535, 50)]);
  for (const write of [() => comment(65_537), () => check(65_536, 0), () => check(1, 51)])
    await expect(write()).rejects.toMatchObject({ status: 422 });
});

test("a file's contents come with it up to 1 MB", async () => {
  const { client } = await connected({ files: { "a/short": "text", long: "x".repeat(2 ** 20 + 1) } });
  const read = async (path) => (await client.send(`GET ${REPO}/contents/${path}`, { ref: "main" })).data;
  expect(await read("a/short")).toMatchObject({ type: "file", encoding: "base64", content: btoa("text") });
  expect(await read("long")).toMatchObject({ encoding: "none", content: "" });
  await expect(read("absent")).rejects.toMatchObject({ status: 404 });
});

test("reviews are filtered by state, and collaborators by a part of their login", async () => {
  const { repository, client } = await connected({ roles: { ada: "maintain", bo: "write" } });
  const pull = await repository.open({ author: "bo" });
  pull.review("ada", "First").dismiss();
  pull.review("ada", "Second");
  const { data } = await client.partialGraphql(
    `{ repository(owner: "example", name: "bench") {
      pullRequest(number: 1) { reviews(first: 9, states: [APPROVED]) { nodes { body } } }
      collaborators(first: 9, query: "AD") { edges { permission } nodes { login } }
    } }`,
    {},
  );
  expect(data.repository).toEqual({
    pullRequest: { reviews: { nodes: [{ body: "Second" }] } },
    collaborators: { edges: [{ permission: "MAINTAIN" }], nodes: [{ login: "ada" }] },
  });
});
