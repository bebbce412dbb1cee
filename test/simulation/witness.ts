import type { Pull } from "../stand-in/world/pull.ts";
import { liveComments } from "../worker/published.ts";
import { type Merit, meritOf } from "./merit.ts";

/** A verdict that the Worker sent to GitHub, whether or not it arrived. */
export interface Publication {
  verdict: string;
  head: string;
  digest: string | undefined;
}

const digestIn = (text: string) => /`(?<digest>[0-9a-f]{64})`/.exec(text)?.groups.digest;

/** Watches all that one pull request's object sends to GitHub, and notes each breach as it happens. */
export class Witness {
  readonly pull: Pull;
  readonly publications: Publication[] = [];
  readonly #breaches: string[];
  /** The states of the pull request, oldest first, and which was the present one when the object last woke and read. */
  readonly #states: (Merit & { head: string })[] = [];
  #wokeAt = 0;
  #readAt = 0;
  #callsBeforeWaking = 0;

  constructor(pull: Pull, breaches: string[]) {
    this.pull = pull;
    this.#breaches = breaches;
  }

  async noteState() {
    this.#states.push({ head: this.pull.head, ...(await meritOf(this.pull)) });
  }

  noteAlarm() {
    this.#wokeAt = this.#states.length - 1;
    this.#callsBeforeWaking = this.pull.repository.world.calls.length;
  }

  noteCall(url: string, { method, body }: RequestInit) {
    if (method === "GET" || url.endsWith("/graphql")) {
      this.#readAt = this.#states.length - 1;
      return;
    }
    const fields = JSON.parse(String(body ?? "{}"));
    const publication = url.includes("/check-runs")
      ? this.#checkRun(url, fields)
      : this.#comment(url, fields.body ?? "");
    if (!publication) return;
    this.publications.push(publication);
    if (publication.verdict === "APPROVED") this.#checkApproval(publication.head);
  }

  #checkRun(url: string, { head_sha, output, conclusion, external_id }): Publication | undefined {
    const { repository } = this.pull;
    const head = head_sha ?? repository.checkRuns.find(({ id }) => url.endsWith(`/${id}`)).commit;
    const standing = repository.checkRun(head);
    const isAlone = repository.pulls.size === 1;
    const wasAsked = repository.world.attempts.some(
      ({ delivery }) => delivery.payload.action === "rerequested",
    );
    // Unable to read whether its last PENDING arrived, it must send it again, or an approval might stand.
    const isBlind = !conclusion && this.#readFailed();
    if (head_sha && isAlone && !wasAsked && !isBlind && standing?.externalId === external_id)
      this.#breach(`The check run on ${head} was created twice.`);
    // What another pull request holds up is no verdict on this one.
    if (!output || output.title.includes("held up by")) return undefined;
    const verdict = conclusion === "success" ? "APPROVED" : output.title.split(":")[0];
    return { verdict, head, digest: digestIn(output.summary) };
  }

  #readFailed() {
    const calls = this.pull.repository.world.calls.slice(this.#callsBeforeWaking);
    return calls.some(({ path, status }) => path === "/graphql" && status !== 200);
  }

  #comment(url: string, body: string): Publication | undefined {
    const marker = /^<!-- signoff verdict=(?<verdict>\w+) head=(?<head>\w+)/.exec(body)?.groups;
    const isNew = url.endsWith("/comments");
    const [firstLine] = body.split("\n");
    if (isNew && !marker && this.pull.botComments().some((post) => post.body.startsWith(firstLine)))
      this.#breach(`A reply was posted twice: ${firstLine}`);
    if (!marker) return undefined;
    if (liveComments(this.pull).some(({ post }) => !url.endsWith(`/${post.id}`)))
      this.#breach(`A second verdict comment was made live: ${firstLine}`);
    return { verdict: marker.verdict, head: marker.head, digest: digestIn(body) };
  }

  /** Reading takes several calls, so each condition need only have held at some moment of the evaluation. */
  #checkApproval(head: string) {
    const since = (index: number) => this.#states.slice(index).filter((state) => state.head === head);
    const during = since(this.#wokeAt);
    if (!during.some(({ signed }) => signed) || !during.some(({ tested }) => tested))
      this.#breach(`APPROVED was published for ${head}, which had not earned it.`);
    else if (since(this.#readAt).length === 0)
      this.#breach(
        `APPROVED was published for ${head}, which had stopped being the head before the last read.`,
      );
  }

  #breach(what: string) {
    this.#breaches.push(`#${this.pull.number}: ${what}`);
  }
}
