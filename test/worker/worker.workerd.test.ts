import {
  abortAllDurableObjects,
  listDurableObjectIds,
  runDurableObjectAlarm,
  runInDurableObject,
} from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { createHmac } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { MAX_DELIVERY_BYTES } from "../../src/worker/webhook/receive.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import { cron, deployed, objectOf, stopClock, storedRecords } from "./in-workerd.ts";
import { APPROVED, checkOn, REJECTED, shown, verdictText } from "./published.ts";
import {
  addServiceRepository,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  SIGNOFF,
} from "./service-repository.ts";

const signatureOf = (body: string, secret = env.GITHUB_WEBHOOK_SECRET) =>
  `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

function post(body: string, headers = {}) {
  const usual = { "x-github-event": "pull_request", "x-hub-signature-256": signatureOf(body) };
  return exports.default.fetch("http://127.0.0.1/webhook", {
    method: "POST",
    body,
    headers: { ...usual, ...headers },
  });
}

/** Keeps delivering what GitHub has to tell, while the objects' alarms fire by themselves. */
function eventually(github: StandIn, assertion: () => unknown) {
  const look = async () => {
    await github.deliverAll();
    await assertion();
  };
  return vi.waitFor(look, { timeout: 60_000, interval: 50 });
}

async function givenPull(files = {}, options = {}) {
  const { github } = await deployed();
  const repository = await addServiceRepository(github, files);
  const pull = await openTested(repository, options);
  const opened = github.outbox.find(({ event }) => event === "pull_request");
  return { github, repository, pull, opened, body: JSON.stringify(opened.payload) };
}

describe("a delivery", () => {
  test("without the right signature gets 401, and reaches no object", async () => {
    const { body } = await givenPull();
    for (const signature of ["", "sha1=0", signatureOf(body, "another secret"), signatureOf(`${body} `)])
      expect((await post(body, { "x-hub-signature-256": signature })).status).toBe(401);
    expect((await post("not JSON", { "x-hub-signature-256": signatureOf("other") })).status).toBe(401);
    expect(await listDurableObjectIds(env.PULL_REQUESTS)).toEqual([]);
  });

  test("with GitHub's published signature vector gets past the signature", async () => {
    await deployed();
    env.GITHUB_WEBHOOK_SECRET = "It's a Secret to Everybody";
    const signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    const response = await post("Hello, World!", { "x-hub-signature-256": signature });
    expect(await response.text()).toBe("The payload is not JSON.");
  });

  test.each([
    ["", {}, "empty"],
    ['{"action": "opened"', {}, "not JSON"],
    ["null", {}, "malformed"],
    ['{"action": "opened", "installation": {"id": 1}}', {}, 'malformed at "repository"'],
    ["{}", { "x-github-event": "" }, "X-GitHub-Event"],
  ])("of %j gets 400, saying why", async (body, headers, why) => {
    await deployed();
    const response = await post(body, headers);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(why)]);
  });

  test("over 25 MB gets 413", async () => {
    await deployed();
    expect((await post(" ".repeat(MAX_DELIVERY_BYTES + 1))).status).toBe(413);
  });

  test("that needs no work gets 204", async () => {
    await deployed();
    expect((await post('{"zen": "Hello"}', { "x-github-event": "ping" })).status).toBe(204);
  });

  test("may come as a form", async () => {
    const { github, pull, body } = await givenPull();
    github.outbox.length = 0;
    const form = { "content-type": "application/x-www-form-urlencoded" };
    expect((await post(String(new URLSearchParams({ payload: body })), form)).status).toBe(202);
    await eventually(github, async () => expect(await storedRecords()).toHaveLength(1));
    expect(checkOn(pull)).toBe("in_progress");
  });

  test("that gets 202 is stored, and outlives a restart", async () => {
    stopClock();
    const { github, pull, opened } = await givenPull();
    pull.review("owner", SIGNOFF);
    expect(await github.deliver(opened)).toBe(202);
    await abortAllDurableObjects();
    expect(github.calls).toEqual([]);
    expect(await runDurableObjectAlarm(objectOf(pull))).toBe(true);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("that is due at once sets the alarm a millisecond ahead, since one for the present can stall", async () => {
    stopClock();
    const { github, pull, opened } = await givenPull();
    await github.deliver(opened);
    expect(await runInDurableObject(objectOf(pull), (_, { storage }) => storage.getAlarm())).toBe(
      Date.now() + 1,
    );
  });

  test("that cannot be stored gets 503", async () => {
    const { github, pull, opened } = await givenPull();
    await runInDurableObject(objectOf(pull), (_, { storage }) => storage.kv.put("schedule:", "damaged"));
    await abortAllDurableObjects();
    expect(await github.deliver(opened)).toBe(503);
  });
});

test.each(["GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"])(
  "a missing %s stops everything, and is named",
  async (name) => {
    const { github, opened } = await givenPull();
    expect((await exports.default.fetch("http://127.0.0.1/healthz")).status).toBe(200);
    env[name] = undefined;
    for (const request of [github.webhookRequest(opened), "http://127.0.0.1/healthz", "http://127.0.0.1/"]) {
      const response = await exports.default.fetch(request);
      expect([response.status, await response.text()]).toEqual([500, expect.stringContaining(name)]);
    }
    await expect(async () => cron()).rejects.toThrow(name);
    expect(github.calls).toEqual([]);
  },
);

describe("a verdict", () => {
  test.each(["review", "comment", "inline"])(
    "follows a sign-off in a new or edited %s, and reaches D1",
    async (kind) => {
      const { github, pull } = await givenPull();
      const signoff = pull[kind]("owner", HALF_TICKED);
      await eventually(github, () => expect(shown(pull)).toEqual(REJECTED));
      signoff.edit("owner", SIGNOFF);
      await eventually(github, async () => {
        expect(shown(pull)).toEqual(APPROVED);
        const { digest, entry } = (await storedRecords()).at(-1);
        expect(entry).toMatchObject({ verdict: "APPROVED", head: pull.head, signers: ["owner"] });
        expect(verdictText(pull)).toContain(digest);
      });
    },
  );

  test("under a broken policy fails the check, naming the line", async () => {
    const { github, repository, pull } = await givenPull({ [POLICY_PATH]: `${POLICY}mode: enforced\n` });
    await eventually(github, () => expect(checkOn(pull)).toBe("failure"));
    expect(repository.checkRun(pull.head).output.title).toContain(`${POLICY_PATH}:18`);
  });

  test("on an exempt pull request passes the check, with no comment", async () => {
    const { github, pull } = await givenPull({}, { files: { "README.md": "Words." } });
    await eventually(github, async () =>
      expect(await storedRecords()).toMatchObject([{ entry: { verdict: "NOT REQUIRED" } }]),
    );
    expect([checkOn(pull), pull.botComments()]).toEqual(["success", []]);
  });
});

describe("cron", () => {
  test("has a failed delivery sent again", async () => {
    const { github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    for (const delivery of [...github.outbox]) github.lose(delivery);
    await cron();
    await eventually(github, () => expect(shown(pull)).toEqual(APPROVED));
  });

  test("finds a pull request that no delivery told of", async () => {
    const { github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    github.outbox.length = 0;
    await cron();
    await eventually(github, () => expect(checkOn(pull)).toBe("success"));
  });
});
