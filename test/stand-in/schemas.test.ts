import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { app } from "./app.ts";
import { connected } from "./connected.ts";

const require = createRequire(import.meta.url);
const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));

describe("REST", () => {
  test("bodies and deliveries have the types that GitHub publishes", () => {
    const tsc = pathTo("../../node_modules/typescript/bin/tsc");
    const { status, stdout } = spawnSync(
      process.execPath,
      [tsc, "--singleThreaded", "-p", pathTo("tsconfig.json")],
      {
        encoding: "utf8",
      },
    );
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
  });

  test("routes are all in GitHub's description", () => {
    const types = readFileSync(require.resolve("@octokit/openapi-types/types.d.ts"), "utf8");
    const published = [...types.matchAll(/^ {2}"(?<path>\/.*)": \{$(?<body>[\s\S]*?)^ {2}\}/gm)].flatMap(
      ({ groups: { path, body } }) =>
        [...body.matchAll(/^ +(?<method>\w+): operations\[/gm)].map(
          ({ groups }) => `${groups.method.toUpperCase()} ${path.replace(/\{[\w-]+\}/g, "*")}`,
        ),
    );
    const served = app.routes
      .filter(({ method, path }) => path.startsWith("/api/v3/") && !(method === "ALL" && path.endsWith("/*")))
      .flatMap(({ method, path }) =>
        ["issues", "pulls"].map((area) => `${method} ${path.replace(":area{issues|pulls}", area)}`),
      )
      // GitHub describes the archive format as a parameter whose only value is `zip`.
      .map((route) => route.replace("/api/v3", "").replace(/:\w+(\{\.\+\})?|zip$/g, "*"));
    expect(served).toContain("GET /repos/*/*/compare/*");
    expect(served.filter((route) => !published.includes(route))).toEqual([]);
  });
});

describe("GraphQL", () => {
  // Every query of every test passes this way, and `connected` fails the test of one that is refused.
  test.each([
    ["an unknown field", "pullRequest(number: 1) { headSha }", /Cannot query field "headSha"/],
    ["a wrong argument", 'pullRequest(number: "1") { id }', /Int cannot represent/],
    ["a deprecated field", "pullRequest(number: 1) { databaseId }", /deprecated/],
  ])("refuses %s, by GitHub's schema", async (_, selection, problem) => {
    const { github, client } = await connected();
    const query = `{ repository(owner: "example", name: "bench") { ${selection} } }`;
    await expect(client.graphql(query, {}, z.unknown())).rejects.toThrow(problem);
    expect(github.unknownRoutes.splice(0)).toEqual([expect.stringMatching(problem)]);
  });
});

describe("deliveries", () => {
  /** Such as `comment.user.login: string`. A null has no type to compare. */
  function fieldsOf(value, path = "") {
    if (value === null || value === undefined) return [];
    if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
    if (typeof value !== "object") return [`${path.slice(1)}: ${typeof value}`];
    return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, `${path}.${key}`));
  }

  async function everyDelivery() {
    const { github, repository, client } = await connected({ files: { gone: "1", kept: "1" } });
    github.install([repository]);
    await repository.commit("release", { VERSION: "1" });
    const pull = await repository.open({ author: "ada", body: "Why", files: { a: "1" }, labels: ["one"] });
    await pull.push({ b: "2", gone: null, kept: "2" });
    for (const post of [pull.comment("bo", "A"), pull.inline("bo", "B"), pull.review("bo", "C")]) {
      post.edit("cy", "D");
      if (post.kind === "review") post.dismiss();
      else post.delete();
    }
    pull.label("two");
    pull.unlabel("two");
    pull.editBody("ada", "Because");
    pull.setDraft(true);
    pull.setDraft(false);
    pull.retarget("release");
    repository.addRun({ workflow: "test.yml", commit: pull.head }).rerun([{ name: "unit" }]);
    const output = { title: "Title", summary: "Summary" };
    const run = { name: "signoff", head_sha: pull.head, conclusion: "success", output };
    await client.send("POST /repos/example/bench/check-runs", run);
    repository.rerequest(repository.checkRuns[0], "bo");
    await repository.enqueue([pull]);
    pull.close();
    pull.reopen();
    await pull.merge();
    return github.outbox;
  }

  /** The examples leave these out or empty. The published types have them. */
  const ONLY_IN_TYPES = [
    /^installation installation\.permissions\.merge_queues:/,
    /^issue_comment issue\.pull_request\.html_url:/,
    /^pull_request changes\.(body|base\.ref|base\.sha)\.from:/,
    /^pull_request pull_request\.merged_(at|by\.\w+):/,
    /^pull_request_review (review\.body|changes\.body\.from):/,
    /^pull_request_review_comment pull_request\.draft:/,
    /^push commits\[\]\.(modified|removed)\[\]:/,
    /^workflow_run installation\.id:/,
  ];

  test("have the fields of GitHub's examples, with the same types", async () => {
    const examples = new Map(
      require("@octokit/webhooks-examples").map(({ name, examples }) => [
        name,
        new Set(examples.flatMap((example) => fieldsOf(example))),
      ]),
    );
    const deliveries = await everyDelivery();
    const unknown = deliveries.flatMap(({ event, payload }) =>
      fieldsOf(payload)
        .filter((field) => !examples.get(event).has(field))
        .map((field) => `${event} ${field}`),
    );
    expect(new Set(deliveries.map(({ event }) => event)).size).toBe(9);
    expect(unknown.filter((field) => !ONLY_IN_TYPES.some((known) => known.test(field)))).toEqual([]);
  });
});
