import { expect, test } from "vitest";
import { parseImage } from "../../../../src/packs/inferencex/image-name.ts";
import { checkTable } from "../../../support/check-table.ts";
import {
  AUGUST,
  agentic,
  entry,
  fixed,
  master,
  recipe,
  row,
  script,
  TODAY,
  todayEntry,
} from "../fixtures.ts";
import { served } from "../launches.ts";

const FORK = { image: "vendor/vllm-dev:nightly" };
const configs = (fields = {}) => ({ [AUGUST.master]: master({ lynx: entry(fields) }) });
const signed = (notes: string) => ({
  base: {
    "docs/PR_REVIEW_CHECKLIST.md":
      "## Template\n\n```\nAs a PR reviewer and CODEOWNER, I have:\n- [ ] Read the change\n```\n",
  },
  signoff: `As a PR reviewer and CODEOWNER, I have:\n- [x] Read the change\n\n${notes}\n`,
});

checkTable(
  "images",
  { policy: AUGUST.policy, base: { ...configs(), [AUGUST.script]: script() } },
  [
    {
      name: "an upstream image with a host and a digest",
      head: configs({ image: "docker.io#vllm/vllm-openai-rocm:v2@sha256:abc123" }),
      status: "pass",
    },
    {
      name: "a fork",
      head: configs(FORK),
      status: "fail",
      at: `${AUGUST.master}:2`,
      says: "`vllm` on H200 must run an upstream image",
    },
    {
      name: "the upstream name on another registry",
      head: configs({ image: "ghcr.io#vllm/vllm-openai:v2" }),
      status: "fail",
    },
    {
      name: "another engine's image",
      head: configs({ framework: "sglang" }),
      status: "fail",
      says: "`lmsysorg/sglang`",
    },
    { name: "a file in place of an image", head: configs({ image: "/images/vllm/a.sqsh" }), status: "fail" },
    {
      name: "a new row on an existing fork",
      base: configs(FORK),
      head: configs({ ...FORK, scenarios: fixed([row({ tp: 4 })]) }),
      status: "fail",
    },
    {
      name: "a fork that only loses a scenario",
      base: configs({ ...FORK, scenarios: { ...fixed(), ...agentic() } }),
      head: configs(FORK),
      status: "not-applicable",
    },
    {
      name: "the script of a fork",
      base: configs(FORK),
      head: { [AUGUST.script]: script({ flags: "--fast" }) },
      status: "not-applicable",
    },
    {
      name: "hardware that is not established",
      head: configs({ ...FORK, runner: "rtx6000pro" }),
      status: "not-applicable",
    },
    {
      name: "a runner of unknown hardware",
      head: configs({ ...FORK, runner: "cluster:lab" }),
      status: "warn",
      says: "no known hardware",
    },
    {
      name: "an engine that the rule leaves alone",
      head: configs({ ...FORK, framework: "trt" }),
      status: "not-applicable",
    },
    { name: "a fork under a wrapper", head: configs({ ...FORK, framework: "dynamo-vllm" }), status: "warn" },
    {
      name: "another repository of the organisation",
      head: configs({ image: "vllm/staging:v2" }),
      status: "warn",
    },
    {
      name: "a claimed exception",
      ...signed("Exception: upstream cannot run this model yet."),
      head: configs(FORK),
      status: "unverified",
      cause: "judgement",
      blocks: true,
      says: "claims an exception",
    },
    { name: "a denied exception", ...signed("No exception is needed."), head: configs(FORK), status: "fail" },
  ],
  "images, in August's layout",
);

const today = (fields = {}) => ({ [TODAY.master]: master({ lynx: todayEntry(fields) }) });
const retuned = { [TODAY.recipe]: recipe({ args: { seed: 1 } }) };

checkTable(
  "images",
  { policy: TODAY.policy, base: { ...today(), [TODAY.recipe]: recipe() } },
  [
    { name: "a recipe on an image already in use", head: retuned, status: "pass" },
    { name: "the recipe of a fork", base: today(FORK), head: retuned, status: "fail" },
    {
      name: "a fork named in the recipe",
      head: { [TODAY.recipe]: recipe({ base: { model: { container: FORK.image } } }) },
      status: "fail",
      says: FORK.image,
    },
    {
      name: "a new upstream image",
      head: today({ image: "vllm/vllm-openai:v2" }),
      status: "unverified",
      blocks: false,
      says: "main branch",
    },
  ],
  "images, in today's layout",
);

test.each([
  ["ubuntu", { host: "docker.io", name: "library/ubuntu", tag: null, digest: null }],
  ["nvcr.io#a/b/c:1.2", { host: "nvcr.io", name: "a/b/c", tag: "1.2", digest: null }],
  [
    "docker://index.docker.io/a/b@sha256:0f",
    { host: "docker.io", name: "a/b", tag: null, digest: "sha256:0f" },
  ],
  ["localhost:5000/a:b", { host: "localhost:5000", name: "a", tag: "b", digest: null }],
  ["vllm/../other:v1", null],
])("parses the image %s", (written, expected) => expect(parseImage(written)).toEqual(expected));

const withServices = (service: object) => served({ base: { services: [{ name: "helper", ...service }] } });

checkTable(
  "images",
  { policy: TODAY.policy, base: served({}) },
  [
    {
      name: "a role on a fork",
      head: served({ base: { roles: { agg: { args: {}, container: FORK.image } } } }),
      status: "fail",
    },
    {
      name: "a server under services on a fork",
      head: withServices({ container: FORK.image, command: ["vllm", "serve"] }),
      status: "fail",
    },
    { name: "another service", head: withServices({ container: "example/store:1" }), status: "warn" },
    {
      name: "vLLM Omni is vLLM",
      head: served({}, { ...FORK, framework: "vllm-omni" }),
      status: "warn",
      says: "`vllm/vllm-omni`",
    },
  ],
  "images of roles and services",
);
