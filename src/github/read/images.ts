import * as z from "zod";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import type { KeptFacts } from "./kept-facts.ts";
import { fetchOutside, type OutsideReply } from "./outside-fetch.ts";
import type { Source } from "./source.ts";

const MAX_REPLY_BYTES = 2 ** 20;
const DOCKER_HUB = new Set(["docker.io", "index.docker.io", "registry-1.docker.io"]);
const MANIFEST_TYPES = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

const NAME = /^[a-z0-9][\w.-]*(?:\/[a-z0-9][\w.-]*)*$/;
const REFERENCE = /^\w[\w.:-]{0,255}$/;

const tokenSchema = z.union([z.object({ token: z.string() }), z.object({ access_token: z.string() })]);

function manifestUrl(host: string, name: string, reference: string): URL {
  if (!DOCKER_HUB.has(host)) return new URL(`https://${host}/v2/${name}/manifests/${reference}`);
  const path = name.includes("/") ? name : `library/${name}`;
  return new URL(`https://registry-1.docker.io/v2/${path}/manifests/${reference}`);
}

/** Docker Hub's token service has a host of its own, and `registry.HOST` has it on `HOST`. */
function tokenHosts({ host }: URL): string[] {
  return [host, DOCKER_HUB.has(host) ? "auth.docker.io" : host.replace(/^registry\./, "")];
}

/** The registry names its token service, but may not send us to just any host. */
function tokenUrl(registry: URL, challenge: string): URL | null {
  const fields = [...challenge.matchAll(/\b(?<key>realm|service|scope)="(?<value>[^"]*)"/g)];
  const { realm = "", ...query } = Object.fromEntries(
    fields.map(({ groups }) => [groups?.key, groups?.value]),
  );
  if (!z.url().safeParse(realm).success) return null;
  const url = new URL(realm);
  if (url.protocol !== "https:" || !tokenHosts(registry).includes(url.host)) return null;
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, String(value));
  return url;
}

/** A rate limit or a challenge for browsers. Workers share their addresses, so waiting may never end it. */
function turnsUsAway({ status, headers }: OutsideReply): boolean {
  const isPage = headers.get("content-type")?.includes("html") ?? false;
  return status === 429 || headers.has("cf-mitigated") || (status === 403 && isPage);
}

const LIMITS = { maxBytes: MAX_REPLY_BYTES, accepts: turnsUsAway };

async function anonymousToken(
  send: typeof fetch,
  registry: URL,
  refusal: OutsideReply,
): Promise<string | null> {
  const url = tokenUrl(registry, refusal.headers.get("www-authenticate") ?? "");
  const reply = url && (await fetchOutside(send, url, LIMITS));
  if (reply?.status !== 200) return null;
  const granted = tokenSchema.safeParse(await new Response(reply.body).json().catch(() => null)).data;
  return granted ? ("token" in granted ? granted.token : granted.access_token) : null;
}

/** Whether anyone can pull the image, asked without credentials through the OCI distribution API. */
export async function imageExists(
  send: typeof fetch,
  host: string,
  name: string,
  reference: string,
): Promise<boolean> {
  if (!NAME.test(name) || !REFERENCE.test(reference)) return false;
  const url = manifestUrl(host, name, reference);
  const ask = (headers: Record<string, string> = {}): Promise<OutsideReply> =>
    fetchOutside(send, url, {
      method: "HEAD",
      headers: { accept: MANIFEST_TYPES, ...headers },
      ...LIMITS,
    });
  const first = await ask();
  const token = first.status === 401 && (await anonymousToken(send, url, first));
  const reply = token ? await ask({ authorization: `Bearer ${token}` }) : first;
  const { status } = reply;
  if (status === 200) return true;
  // Registries do not tell a stranger whether a repository is missing or private.
  const isHidden = token && (status === 401 || (status === 403 && !DOCKER_HUB.has(host)));
  if ((status === 404 || isHidden) && !turnsUsAway(reply)) return false;
  throw new EvidenceError(
    "unreadable",
    `${code(host)} answered ${status}, and does not say whether it has ${code(name)}.`,
  );
}

/** Asks the registry, and where it gives no answer, relies on a yes that it gave for this pull request before. */
export async function imageExistsOrDid(
  { github, now }: Source,
  image: [host: string, name: string, reference: string],
  known: () => KeptFacts,
  learn: (facts: Partial<KeptFacts>) => void,
): Promise<boolean> {
  const key = image.join(" ");
  try {
    const exists = await imageExists(github.fetch, ...image);
    learn({ images: { [key]: { exists, at: now } } });
    return exists;
  } catch (error) {
    if (known().images?.[key]?.exists) return true;
    throw error;
  }
}
