import type { Pull } from "../stand-in/world/pull.ts";
import { checkOn, liveComments } from "../worker/published.ts";
import { isGreen } from "./shown.ts";
import { passes, type Timeline } from "./timeline.ts";
import { isRead } from "./troubles.ts";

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
  withdrawals = 0;
  readonly #timeline: Timeline;
  readonly #breaches: string[];
  /** The oldest moment that the running evaluation may act on. */
  #oldestUsable = 0;

  constructor(pull: Pull, timeline: Timeline, breaches: string[]) {
    this.pull = pull;
    this.#timeline = timeline;
    this.#breaches = breaches;
  }

  noteAlarm() {
    this.#oldestUsable = this.#timeline.oldestUsable(this.pull.repository.world.now());
  }

  noteCall(url: string, init: RequestInit) {
    if (isRead(url, init)) return;
    const fields = JSON.parse(String(init.body ?? "{}"));
    const publication = url.includes("/check-runs")
      ? this.#checkRun(url, fields)
      : this.#comment(url, fields.body ?? "");
    if (!publication) return;
    this.publications.push(publication);
    if (publication.verdict === "APPROVED" || publication.verdict === "NOT REQUIRED")
      this.#checkApproval(publication);
  }

  #checkRun(url: string, { head_sha, output, conclusion, external_id }): Publication | undefined {
    const { repository } = this.pull;
    const head = head_sha ?? repository.checkRuns.find(({ id }) => url.endsWith(`/${id}`)).commit;
    const wasAsked = repository.world.attempts.some(
      ({ delivery }) => delivery.payload.action === "rerequested",
    );
    // After a failure it cannot know whether its last write arrived, and must send it again.
    const isHealthy = repository.pulls.size === 1 && !wasAsked && !this.#timeline.isTroubled;
    if (isHealthy && head_sha && repository.checkRun(head)?.externalId === external_id)
      this.#breach(`The check run on ${head} was created twice.`);
    const withdraws = isGreen(checkOn(this.pull, head)) && !isGreen(conclusion);
    if (withdraws) this.withdrawals++;
    if (isHealthy && withdraws && this.#hasAlwaysPassed(head))
      this.#breach(`The check on ${head} stopped being green for no reason.`);
    // What another pull request holds up is no verdict on this one.
    if (!output || output.title.includes("held up by")) return undefined;
    const [title] = output.title.split(":");
    const verdict = isGreen(conclusion) && title !== "NOT REQUIRED" ? "APPROVED" : title;
    return { verdict, head, digest: digestIn(output.summary) };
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
    return { verdict: marker.verdict.replace("_", " "), head: marker.head, digest: digestIn(body) };
  }

  /** With lag it must hold an approval back until it sees what it was told, so only without is that a flicker. */
  #hasAlwaysPassed(head: string) {
    const states = this.#timeline.moments.map(({ pulls }) => pulls.get(this.pull));
    const since = states.slice(states.findIndex((state) => state.head === head && passes(state)));
    return (
      this.#timeline.lag === 0 && since.every((state) => state.isOpen && state.head === head && passes(state))
    );
  }

  /** Reading takes several calls, so it is enough that each check was content at some moment that it could see. */
  #checkApproval({ verdict, head }: Publication) {
    const states = this.#timeline.moments
      .slice(this.#oldestUsable)
      .flatMap(({ pulls }) => pulls.get(this.pull) ?? []);
    const onHead = states.filter((state) => state.head === head);
    const neverContent = onHead[0]?.objecting.filter((check) =>
      onHead.every(({ objecting }) => objecting.includes(check)),
    );
    const wasSigned = onHead.some(({ objecting }) => !objecting.includes("signed"));
    if (onHead.length === 0)
      this.#breach(`${verdict} was published for ${head}, which had stopped being the head.`);
    else if (neverContent.length > 0 || !wasSigned)
      this.#breach(`${verdict} was published for ${head}, against ${neverContent}.`);
  }

  #breach(what: string) {
    this.#breaches.push(`#${this.pull.number}: ${what}`);
  }
}
