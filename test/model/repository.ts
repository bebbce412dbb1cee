// A history's data as the files and posts that the product reads.
import {
  BOT,
  type Edits,
  ITEMS,
  type Item,
  type Mark,
  OWNERS,
  pathOf,
  type Setup,
  TEAM,
  type Text,
} from "./history.ts";

export const POLICY_PATH = ".github/signoff.yaml";
export const WORKFLOW = "test.yml";
const OPENER = "I have reviewed this change";

const CLAIMS: Record<Item, [claim: string, turnedRound: string]> = {
  tests: ["The test workflow has passed.", "The test workflow has not passed."],
  changelog: ["The changelog is up to date.", "The changelog is not up to date."],
  risk: ["Rolling back is safe for customers.", "Rolling back is not safe for customers."],
  docs: ["A guide was written for operators.", "A guide was not written for operators."],
  script: ["Each start script was tried on staging.", "Each start script was not tried on staging."],
  precision: ["Numeric precision is kept everywhere.", "Numeric precision is not kept everywhere."],
  licence: [
    "New dependencies are compatible with our licence.",
    "New dependencies are not compatible with our licence.",
  ],
};

export function policyText(setup: Setup) {
  const { signers, probe } = setup;
  const team = { members: `@${TEAM}`, count: signers === "two of the team" ? 2 : 1 };
  const hasOwners = !signers || signers.startsWith("owners");
  // JSON is YAML too. It leaves out what is undefined, so that the product's own defaults are compared too.
  return JSON.stringify({
    required: { paths: ["**", "!docs/**"], branches: ["main", "stable"], "exempt-authors": BOT },
    overrides: { roles: setup.onlyAdminsOverride && ["admin"], "own-pull-request": setup.overrideOwn },
    checklists: {
      review: {
        template: ".github/review.md",
        opener: OPENER,
        unticked: setup.untickedFails && "fail",
        "author-may-sign": setup.authorMaySign,
        "approving-review": setup.approvingReview,
        signers: signers?.endsWith("team") ? { team } : undefined,
        items: {
          tests: { match: "test workflow" },
          changelog: { match: "changelog" },
          risk: { match: "rolling back" },
          docs: { match: "guide", optional: true },
          script: { match: "start script", paths: "bin/**" },
          precision: { match: "precision", unticked: "warn" },
        },
      },
    },
    checks: {
      codeowner: hasOwners
        ? {
            with: {
              "catch-all": setup.anyOwner && "any-owner",
              "write-access": setup.ownersNeedNoAccess && false,
            },
          }
        : undefined,
      tests: {
        uses: "workflow-run",
        verifies: "tests",
        with: { workflow: WORKFLOW, jobs: setup.namedJobs && ["unit *"], commit: setup.anyCommit && "any" },
      },
      changelog: {
        uses: "changed-together",
        verifies: "changelog",
        with: { when: "lib/**", also: "CHANGELOG.md" },
      },
      probe: probe && {
        verifies: "risk",
        advisory: probe === "advisory",
        judgement: probe === "judgement blocks" ? "blocks" : "stands",
      },
    },
  });
}

type Writing = (claim: string, number: number) => [line: string, note?: string];

const WRITINGS: Record<Exclude<Mark, "turned round">, Writing[]> = {
  ticked: [(claim) => [`- [x] ${claim}`], (claim) => [`- [X] ${claim}`]],
  "left out": [() => [""], (claim) => [`<!-- - [x] ${claim} -->`]],
  empty: [(claim) => [`- [ ] ${claim}`], (claim) => [`- [x] ~~${claim}~~`], (claim) => [`- [] ${claim}`]],
  "n/a": [
    (claim) => [`- [ ] ${claim} N/A: it is a rename`],
    (claim) => [`- [N/A] ${claim}`],
    (claim) => [`- [ ] ${claim}\n  - Not applicable.`],
    (claim, number) => [`- [ ] ${claim}`, `Item ${number} does not apply.`],
    (claim) => [`- [ ] ~~${claim}~~ 不适用`],
  ],
  "other words": [
    (claim) => [`- [ ] ${claim} I will look tomorrow`],
    (claim) => [`- [ ] ${claim} N/A?`],
    (claim) => [`- [ ] ${claim}\n  - This is not N/A.`],
    (claim, number) => [`- [ ] ${claim}`, `Item ${number} needs another look.`],
    (claim) => [`- [ ] ${claim} Broken here, N/A elsewhere`],
  ],
};

export function postText(text: Text) {
  if (text.is === "remark") return "Thank you.";
  if (text.is === "confirm") return "/signoff confirm";
  if (text.is === "override") return `/signoff override ${text.check} The release cannot wait`;
  const written = ITEMS.map((item, index) => {
    const mark = text.marks[item] ?? "ticked";
    if (mark === "turned round") return [`- [x] ${CLAIMS[item][1]}`];
    return WRITINGS[mark][(text.wording ?? 0) % WRITINGS[mark].length](CLAIMS[item][0], index + 1);
  });
  const lines = written.map(([line]) => line).filter(Boolean);
  return [
    text.noOpener ? "Where we are:" : `${OPENER}:`,
    lines.join("\n"),
    ...written.flatMap(([, note]) => note ?? []),
  ].join("\n\n");
}

type Parts = Record<string, string | undefined>;

const filler = (name: string) => Array.from({ length: 8 }, (_, index) => `${name}(${index});\n`).join("");

/** The files of the first commit, and how each is made from its parts. Any other file is its one part. */
const FILES: Record<string, (parts: Parts) => string | Uint8Array> = {
  ".github/CODEOWNERS": ({ lines }) =>
    OWNERS[lines]
      .map(
        ([path, owners]) =>
          `${path === "*" ? path : `/${path}`}${owners.map((owner) => ` @${owner}`).join("")}\n`,
      )
      .join(""),
  ".github/review.md": ({ licence }) =>
    `${OPENER}:\n\n${ITEMS.slice(0, licence ? undefined : -1)
      .map((item) => `- [ ] ${CLAIMS[item][0]}\n`)
      .join("")}`,
  "config/service.yaml": ({ image = "api:1", value = "1", replicas = "2" }) =>
    `api:\n  image: ${image}\n  value: ${value}\nworker:\n  queue: jobs\n  replicas: ${replicas}\n`,
  "lib/app.js": ({ top = "one", bottom = "one" }) =>
    `${filler("open")}use(${top});\n${filler("work")}use(${bottom});\n${filler("close")}`,
  "bin/start.sh": ({ text = "one" }) => `start ${text}`,
  // Any two of these are the same text once they are read as UTF-8.
  "config/key.bin": ({ byte = "128" }) => new Uint8Array([0x6b, Number(byte), 0x0a]),
  "CHANGELOG.md": ({ entry = "" }) => `# Changes\n${entry}\n`,
};

export const FIRST_PATHS = Object.keys(FILES);

/** A file's content in a tree, or null where it has no such file. */
export function fileIn(tree: Edits, path: string) {
  const spots = Object.keys(tree).filter((spot) => pathOf(spot) === path);
  const parts: Parts = Object.fromEntries(spots.map((spot) => [spot.slice(path.length + 1), tree[spot]]));
  const content = FILES[path]?.(parts) ?? (spots.length > 0 ? `${path} ${tree[spots[0]]}\n` : null);
  return { content, mode: parts.mode };
}
