import { commentShape, issueShape, reviewShape, simplePullShape } from "../shapes.ts";
import { Editable } from "./editable.ts";
import type { Pull } from "./pull.ts";

export type ReviewState = "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED" | "PENDING";

const ANCHORS = { comment: "issuecomment-", review: "pullrequestreview-", inline: "discussion_r" };

/** A comment, a review or an inline comment. */
export class Post extends Editable {
  readonly pull: Pull;
  readonly kind: keyof typeof ANCHORS;
  commit: string;
  /** The review that an inline comment is part of. */
  readonly review: Post | undefined;
  state: ReviewState;
  readonly reactions: string[] = [];

  constructor(
    pull: Pull,
    kind: Post["kind"],
    author: string | null,
    body: string,
    {
      state = "COMMENTED",
      commit = pull.head,
      review,
    }: Partial<Pick<Post, "state" | "commit" | "review">> = {},
  ) {
    super(pull.repository, author, body);
    this.pull = pull;
    this.kind = kind;
    this.state = state;
    this.commit = commit;
    this.review = review;
  }

  get url() {
    return `${this.pull.url}#${ANCHORS[this.kind]}${this.id}`;
  }

  edit(by: string, body: string) {
    this.announce("edited", by, this.revise(by, body));
  }

  /** With `byPush`, as the branch's rules dismiss an approval that the last push made stale. */
  dismiss(by = "maintainer", { byPush = false } = {}) {
    const { pull, repository } = this;
    this.state = "DISMISSED";
    const pushed = byPush ? pull.head : undefined;
    pull.timeline.push({
      type: "ReviewDismissedEvent",
      at: repository.world.stamp(),
      by,
      post: this,
      pushed,
    });
    this.announce("removed", by);
  }

  /** GitHub has no delivery for a deleted review. */
  delete(by = this.author) {
    this.pull.posts = this.pull.posts.filter((post) => post !== this);
    const at = this.repository.world.stamp();
    if (this.kind === "comment" && by !== this.author)
      this.pull.timeline.push({ type: "CommentDeletedEvent", at, by, post: this });
    if (this.kind !== "review") this.announce("removed", by);
  }

  announce(what: "created" | "edited" | "removed", by: string, changes?: { body: { from: string } }) {
    const { pull, repository } = this;
    if ((this.review ?? this).state === "PENDING") return;
    pull.updatedAt = repository.world.stamp({ act: false });
    const edit = changes ? { changes } : {};
    if (this.kind === "review") {
      const action = what === "created" ? ("submitted" as const) : ("dismissed" as const);
      const about = { review: reviewShape(this), pull_request: simplePullShape(pull) };
      if (changes) repository.emit("pull_request_review", by, { action: "edited", changes, ...about });
      else if (action === "submitted") repository.emit("pull_request_review", by, { action, ...about });
      else
        repository.emit("pull_request_review", by, {
          action,
          ...about,
          review: { ...about.review, state: "dismissed" },
        });
      return;
    }
    const fields = {
      action: what === "removed" ? ("deleted" as const) : what,
      comment: commentShape(this),
      ...edit,
    };
    if (this.kind === "comment") repository.emit("issue_comment", by, { ...fields, issue: issueShape(pull) });
    else
      repository.emit("pull_request_review_comment", by, { ...fields, pull_request: simplePullShape(pull) });
  }
}
