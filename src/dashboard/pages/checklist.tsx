import type { ItemAnswer, ItemReport } from "../../core/signoff.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { groupResults } from "../../engine/render/results.ts";
import { Badge, CheckBadge } from "../view/badges.tsx";
import { CheckResultView } from "../view/check-result.tsx";
import type { Html } from "../view/html.ts";
import { Prose } from "../view/text.tsx";

const STATES: Record<ItemAnswer["state"], string> = {
  ticked: "Ticked",
  excused: "Excused",
  declined: "Declined",
  empty: "Left empty",
  missing: "Left out",
};

/** A plain tick or an optional box needs no line of its own, unless it matters who ticked it. */
function Answers({ answers, namesTicks }: { answers: ItemAnswer[]; namesTicks: boolean }): Html {
  return (
    <>
      {answers
        .filter(({ state, words }) => words || (state === "ticked" ? namesTicks : state !== "empty"))
        .map(({ signer, state, excuse, words }) => (
          <p class="muted words">
            {excuse === "marked-not-applicable" ? "Marked N/A" : STATES[state]}
            {signer && ` by ${signer}`}
            {words && `: “${words}”`}
          </p>
        ))}
    </>
  );
}

function Claim({
  item,
  number,
  namesTicks,
}: {
  item: ItemReport;
  number: number;
  namesTicks: boolean;
}): Html {
  const { ticked, text, answers = [] } = item;
  const state = ticked === null ? "Not answered" : ticked ? "Ticked" : "Not ticked";
  return (
    <div class="claim">
      <span class={ticked ? "box ticked" : "box"} role="img" aria-label={state} title={state}>
        {ticked && "✓"}
      </span>
      <div>
        <b>{item.number ?? number}.</b> <Prose text={text} />
        <Answers answers={answers} namesTicks={namesTicks} />
      </div>
    </div>
  );
}

/** A check that verifies several items is spelt out beside the first of them. */
function Verification({ item, evaluation }: { item: ItemReport; evaluation: Evaluation }): Html {
  const checks = evaluation.checks.filter(({ id }) => item.checks.includes(id));
  if (checks.length === 0) return <Badge tone="quiet" label={item.ticked ? "Attested only" : "No check"} />;
  return (
    <>
      {checks.map((check) =>
        evaluation.items.find((each) => each.checks.includes(check.id)) === item ? (
          <CheckResultView check={check} origin={evaluation} />
        ) : (
          <p class="result-again">
            <CheckBadge check={check} /> <span class="muted">{check.title}, as above</span>
          </p>
        ),
      )}
    </>
  );
}

function Items({
  title,
  items,
  evaluation,
}: {
  title: string;
  items: ItemReport[];
  evaluation: Evaluation;
}): Html {
  const { signoffs } = evaluation;
  const answers = items.flatMap((item) => item.answers ?? []);
  const namesTicks = answers.some(({ postId }) => postId !== signoffs[0]?.postId || postId === "description");
  return (
    <section class="card">
      <h2>{title}</h2>
      <table class="checklist">
        <thead>
          <tr>
            <th scope="col">Claimed</th>
            <th scope="col">Verified</th>
          </tr>
        </thead>
        <tbody>
          {items.map((item, index) => (
            <tr>
              <th scope="row">
                <Claim item={item} number={index + 1} namesTicks={namesTicks} />
              </th>
              <td>
                <Verification item={item} evaluation={evaluation} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** Each item beside what was verified, then the checks that belong to no item. */
export function Checklist({ evaluation }: { evaluation: Evaluation }): Html {
  const { items } = evaluation;
  const checklists = [...new Set(items.map(({ checklist }) => checklist))];
  const { prominent, quiet } = groupResults(evaluation);
  const others = [...prominent, ...quiet].filter(
    ({ id }) => !items.some(({ checks }) => checks.includes(id)),
  );
  return (
    <>
      {checklists.map((id) => (
        <Items
          title={checklists.length > 1 ? `Checklist: ${id}` : "Checklist"}
          items={items.filter(({ checklist }) => checklist === id)}
          evaluation={evaluation}
        />
      ))}
      {others.length > 0 && (
        <section class="card">
          <h2>{items.length > 0 ? "Other checks" : "Checks"}</h2>
          <div>
            {others.map((check) => (
              <CheckResultView check={check} origin={evaluation} />
            ))}
          </div>
        </section>
      )}
    </>
  );
}
