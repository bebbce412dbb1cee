// Guesses what an item of a template claims. A guess only goes into a policy that a person reads, never into a verdict.

export type Topic =
  | "tests"
  | "docs"
  | "changelog"
  | "file"
  | "tests-pass"
  | "lint"
  | "title"
  | "title-tag"
  | "commits"
  | "dco"
  | "issue"
  | "description"
  | "no-todo"
  | "no-debugging"
  | "label"
  | "ready";

export interface Claim {
  topic: Topic;
  /** Why an honest author might tick it although the check fails; null if the claim is plain. */
  doubt: string | null;
}

const anyOf = (...alternatives: string[]): RegExp => new RegExp(alternatives.join("|"), "i");

const CONDITION = anyOf(
  String.raw`\b(?:if|unless|except|either|optional(?:ly)?|n/a|only for|not for)\b`,
  String.raw`\b(?:when|where|wherever|whenever)\b`,
  String.raw`\b(?:necessary|needed|applicable|appropriate|relevant)\b|\bas required`,
  String.raw`\bfor (?:bug ?fix|new feature|feature|user[- ]facing|significant|non-trivial|major)`,
  String.raw`, or\b|\bor (?:I|we|this|it|they|there|the|an?|not?|am|have|has|is|are|do|does|explain\w*|will|plan)\b`,
  "如果|如有|若|必要|或[无不]",
);
/** Where a condition or an aside starts, and the claim itself ends. */
const CLAIM_END =
  /\b(?:if|unless|except|when|where|because|so that|as (?:required|needed))\b|, or\b|\bor (?:I|this|not?)\b|或[无不]/i;
const DENIAL =
  /\b(?:no|not|none|never|without|nothing|requires?|needs?|will|later|follow-up|separate)\b|n['’]t\b|无需|不需|没有/i;

const WRITE = String.raw`add(?:s|ed|ing)?|wr[io]te|written|updat(?:e[sd]?|ing)|includ(?:e[sd]?|ing)|creat(?:e|ed)|contains?|provided?|generated?|extended|adjusted|amended|made(?: \w+)? changes`;
const WRITTEN = "added|written|updated|included|created|provided|extended|adjusted|amended";
/** These can be true of a change that touches no such file. */
const STATE =
  /\b(?:cover(?:s|ed|age)?|exists?|up[- ]to[- ]date|current|reflect(?:s|ed)?|documented|there(?: is| are|['’]s)|ha(?:s|ve)(?! been| \w+ed\b))\b/i;

const TESTS = String.raw`(?<!manual |existing |r[au]n (?:the |all )?|the same )(?:tests?(?: ?cases?)?|specs)(?! (?:data|plan|steps?|results?|instructions?|evidence|output|environment|suite|(?:\w+ )?pass))`;
const DOCS = String.raw`docs?(?! ?(?:comment|string))|documentation|readme(?:\.\w+)?|user (?:guide|manual)`;
const CHANGELOG = String.raw`change[- ]?logs?|changes\.\w+|history\.\w+|release[- ]notes?|news(?: ?(?:fragments?|entry|file|item))?|changesets?|change ?files?|what['’]?s ?new`;

const CHANGELOG_PATH = new RegExp(String.raw`\bdocs?/[\w/]*(?:${CHANGELOG})`, "gi");

export const DOC_COMMENTS =
  /doc[- ]?(?:comment|string)|\b(?:js|ts|go|java|rust|php|r)doc\b|\b(?:code|inline) (?:comments|doc)|\bcomments\b/i;
const DOCS_ELSEWHERE =
  /\b(?:docs?|documentation|website)[- ]repo|\bwiki\b(?!\/)|github\.com\/[\w.-]+\/[\w.-]*(?:docs?|site|\.io)\/?(?:\s|$)/i;
const CONVENTIONAL =
  /\b(?:conventional|semantic)[- ](?:commits?|pull|PR|title)|conventionalcommits|\b(?:feat|fix)(?:\(\w+\))?: |<?type>?\(<?scope>?\)/i;
const FOLLOWS_FORM =
  /\b(?:follow|conform|format|convention|prefix|start|begin|adhere|compl[iy]|match|guideline|style)/i;

/** The claim itself: the first sentence, without its conditions and asides. */
function coreOf(text: string): string {
  const [sentence = ""] = text
    .replace(/^\W*optional\W+/i, "")
    .split(/(?<!\b(?:e\.g|i\.e|etc))[.!?。](?:\s|$)/i);
  const bare = sentence
    .replace(/\([^()]*\)/g, " ")
    .replace(/^\W*(?:if|when|where|for)\b.*(?:,| - |:)(?=[^,]*$)/i, "")
    .replace(/\s+/g, " ");
  return (bare.split(CLAIM_END)[0] ?? "").trim();
}

/** `done`: the text says that the thing was written. `described`: it only names it, or says how things stand. */
function howStated(core: string, thing: string, chinese: RegExp): "done" | "described" | null {
  if (DENIAL.test(core)) return null;
  if (chinese.test(core)) return "described";
  const gap = String.raw`(?:\W+(?!run|ran\b|pass|read|link|check|follow)\w+){0,6}?\W+`;
  if (
    anyOf(
      `\\b(?:${WRITE})${gap}(?:${thing})\\b`,
      `\\b(?:${thing})${gap}(?<!\\b(?:and|I|I.ve|I have) )(?:${WRITTEN})\\b`,
    ).test(core)
  )
    return /\b(?:make sure|made sure|ensured?)\b/i.test(core) ? "described" : "done";
  if (!anyOf(`\\b(?:${thing})\\b`).test(core) || /\b(?:run|ran|read|pass\w*|builds?)\b/i.test(core))
    return null;
  return STATE.test(core) || core.split(/[ /]/).length <= 4 ? "described" : null;
}

/** What is known of an item besides its text. */
export interface Surroundings {
  /** Its links, and the notes nested in it. */
  asides: string;
  /** It names a file of this repository. */
  namesFile: boolean;
  /** The repository's commits or settings show that it uses Conventional Commits. */
  isConventional: boolean;
}

type Guess = [Topic, doubt?: string];

function updateGuesses(core: string, text: string, { asides, namesFile }: Surroundings): Guess[] {
  // Such an item is about the title or the description, and only mentions a file.
  if (/\b(?:title|label(?:s|l?ed)?|commit messages?|links? to)\b|\b(?:PR|request) description/i.test(core))
    return [];
  const stated = {
    tests: howStated(core, TESTS, /测试用例|单元测试|单测|(?:添加|补充|新增|编写).{0,6}测试/),
    docs: DOCS_ELSEWHERE.test(`${text} ${asides}`)
      ? null
      : howStated(core.replace(CHANGELOG_PATH, ""), DOCS, /文档/),
    changelog: howStated(core, CHANGELOG, /[更变][新更](?:日志|记录)/),
  };
  const guesses = (["tests", "docs", "changelog"] as const).flatMap((topic): Guess[] => {
    if (stated[topic] === "described") return [[topic, "it can be true without a change to such a file"]];
    return stated[topic] ? [[topic]] : [];
  });
  const writes = anyOf(`\\b(?:${WRITE})\\b`).test(core) && !DENIAL.test(core);
  return guesses.length === 0 && namesFile && writes
    ? [["file", "it may not apply to every change"]]
    : guesses;
}

function ciGuesses(core: string): Guess[] {
  if (/\b(?:title|commit messages?|manually|manual test\w*|not (?:run|tested))\b/i.test(core)) return [];
  const passes = anyOf(
    String.raw`\b(?:tests?|specs|suite|CI|builds?|checks|pipelines?)\b.{0,50}\b(?:pass(?:es|ed|ing)?|green|succe\w+|without (?:\w+ )?(?:error|failure)s?)\b`,
    String.raw`\b(?:run|ran|pass(?:es|ed)?|green)\b.{0,40}\b(?:tests?|CI|pytest|rspec|builds)\b`,
    String.raw`\btested\b.{0,40}\btest\b|测试.{0,4}通过|通过.{0,6}测试`,
  );
  const lints =
    /\b(?:lint(?:s|ed|ers?|ing)?|formatt(?:ed|er|ing)|clippy|rubocop|eslint|prettier|ruff|flake8|(?:go|rust|cargo )fmt|clang-format|pre-commit)\b/i;
  return [
    ...(passes.test(core) ? [["tests-pass"] as Guess] : []),
    ...(lints.test(core) ? [["lint"] as Guess] : []),
  ];
}

function messageGuesses(core: string, text: string, { asides, isConventional }: Surroundings): Guess[] {
  const guesses: Guess[] = [];
  if (/\bDCO\b|certificate of origin|signed-off-by|commit (?:-s|--signoff)\b/i.test(text))
    guesses.push(["dco"]);
  else if (/\bsign(?:ed)?[- ]?off\b/i.test(core) && /\bcommits?\b/i.test(core)) guesses.push(["dco"]);

  const isNamed = CONVENTIONAL.test(`${text} ${asides}`);
  const subject = core.replace(/conventional[- ]commits?/gi, "");
  const topic = /\btitled?\b|标题/i.test(subject)
    ? "title"
    : /\bcommits?\b/i.test(subject)
      ? "commits"
      : null;
  if (isNamed && topic) guesses.push([topic]);
  else if (isNamed && CONVENTIONAL.test(core))
    guesses.push(["title", "it may mean the commits instead of the title"]);
  else if (topic === "title" && FOLLOWS_FORM.test(core) && /\[[^[\]]+\]/.test(text))
    guesses.push(["title-tag", "the format comes from an example"]);
  else if (topic && isConventional && FOLLOWS_FORM.test(core) && guesses.length === 0)
    guesses.push([topic, "it does not name the format"]);
  return guesses;
}

function pullGuesses(core: string, text: string): Guess[] {
  const isAboutIssue = anyOf(
    String.raw`\b(?:close[sd]?|fix(?:es)?|resolves?)\b:? *[#<[]`,
    String.raw`\b(?:link(?:s|ed)?|referenc\w+|mention\w*|associated)\b.{0,40}\bissues?\b`,
    String.raw`\bissues?\b.{0,30}\b(?:linked|referenced)\b|^\W*(?:related )?issue:? *#|关联.{0,6}issue`,
  ).test(core);
  const isElsewhere = /\b(?:title|commit|change ?log|jira|linear|search\w*|duplicates?|no|not)\b/i.test(core);
  const describes =
    /\b(?:contains?|includ\w+|add(?:ed)?|provided?|wr[io]te|written|filled|completed)\b.{0,30}\b(?:description|summary)\b/i;
  const removes = /\b(?:no|not|remov\w+|without|free of)\b|n['’]t\b/i.test(core);
  const labels = /\b(?:add(?:ed)?|appl(?:y|ied)|set|assign(?:ed)?|has)\b.{0,60}\blabels?\b|\blabell?ed\b/i;
  const found: [boolean, Guess][] = [
    [isAboutIssue && !isElsewhere, ["issue"]],
    [
      describes.test(core) && !isElsewhere && !isAboutIssue && !/\brelease|\bdoc/i.test(core),
      ["description"],
    ],
    [removes && /\b(?:TODO|FIXME)s?\b/.test(core), ["no-todo"]],
    [removes && /console\.log|\bdebugger\b/i.test(text), ["no-debugging"]],
    [
      labels.test(core) && /\b(?:PR|pull request|the|appropriate|relevant)\b/i.test(core),
      ["label", "not every author may add labels"],
    ],
    [/\bnot (?:a |in )?draft\b/i.test(core), ["ready"]],
    [
      /\bis ready (?:for|to) (?:be )?review/i.test(core),
      ["ready", "authors tick it before they leave the draft"],
    ],
  ];
  return found.flatMap(([holds, guess]) => (holds ? [guess] : []));
}

/** The words by which a heading or a lead-in makes the items below it conditional, if any. */
export function conditionAbove(label: string): string | null {
  const [sentence = ""] = label.split(/[.!?]\s/);
  const conditional =
    /^\W*(?:if|for)\b(?! you(?:['’]re| are) (?:un|not )sure| (?:the )?(?:authors?|contributors?|all)\b)|\boptional\b|\b(?:if|where|when|as) (?:any|applicable|appropriate|relevant|necessary|needed)\b/i;
  return conditional.exec(sentence)?.[0].replace(/^\W+/, "") ?? null;
}

/** What ticking an item says, as far as a check can verify it. */
export function claimsIn(text: string, surroundings: Surroundings): Claim[] {
  const core = coreOf(text);
  const condition = CONDITION.exec(text)?.[0].replace(/^, /, "");
  const others = [
    ...ciGuesses(core),
    ...messageGuesses(core, text, surroundings),
    ...pullGuesses(core, text),
  ];
  const updates = updateGuesses(core, text, surroundings);
  // "Tests added/passed" offers two ways to be true.
  const either =
    updates.length > 0 && others.length > 0 && /\w ?\/ ?\w| or /.test(core)
      ? "either part may be meant"
      : null;
  return [...updates, ...others].map(([topic, doubt]) => ({
    topic,
    doubt: condition ? `it says "${condition}"` : (doubt ?? either),
  }));
}

/** What an option such as "Documentation" implies, in a list of the kinds of change. */
export function claimsOfKind(text: string): Claim[] {
  const core = coreOf(text);
  if (DENIAL.test(core) || /\bor\b/i.test(core) || core.split(" ").length > 6) return [];
  const topic = /\b(?:docs?|documentation)\b|文档/i.test(core)
    ? "docs"
    : /\btests?\b|测试/i.test(core) && "tests";
  return topic ? [{ topic, doubt: "it only names a kind of change" }] : [];
}

/** Some templates ask for a tick on what does not apply. Then no tick proves an intent. */
export function asksToTickAll(template: string): boolean {
  const within = "(?:(?!delet|remov|leave|strik|skip|ignor)[^.]){0,60}";
  const inapplicable = "(?:n['’]t|not) (?:appl|relevant|necessary|needed)|irrelevant|inapplicable";
  const tick = String.raw`\b(?:tick|check|mark)\b`;
  return anyOf(
    `${tick}${within}(?:${inapplicable})`,
    `(?:${inapplicable})${within}(?<!not |n't )${tick}`,
  ).test(template);
}
