import type { Finding } from "../../core/outcome.ts";
import type { CheckResult, Evaluation } from "../../engine/evaluation.ts";
import { placeLabel, placesOf, placeUrl } from "../../engine/render/links.ts";
import { checkName } from "../../engine/render/results.ts";
import { CheckBadge } from "./badges.tsx";
import type { Html } from "./html.ts";
import { Prose, WebLink } from "./text.tsx";

/** What it takes to link a file. */
export type Origin = Pick<Evaluation, "serverUrl" | "repository" | "head">;

function FindingView({ finding, origin }: { finding: Finding; origin: Origin }): Html {
  return (
    <li>
      <Prose text={finding.message} />
      <div class="places">
        {placesOf(finding).map((place) => (
          <WebLink url={placeUrl(origin, place)}>{placeLabel(place)}</WebLink>
        ))}
        {finding.url && <WebLink url={finding.url}>evidence</WebLink>}
      </div>
      {finding.fix && (
        <p class="muted">
          <Prose text={finding.fix} />
        </p>
      )}
      {finding.paste && <pre>{finding.paste}</pre>}
    </li>
  );
}

export function CheckResultView({ check, origin }: { check: CheckResult; origin: Origin }): Html {
  const { findings, override } = check;
  return (
    <div class="result">
      <p>
        <CheckBadge check={check} /> <strong>{checkName(check)}</strong>
      </p>
      {findings.length === 0 ? (
        <p class="muted">
          <Prose text={check.summary} /> {check.url && <WebLink url={check.url}>Evidence</WebLink>}
        </p>
      ) : (
        <ul class="findings">
          {findings.map((finding) => (
            <FindingView finding={finding} origin={origin} />
          ))}
        </ul>
      )}
      {override && (
        <blockquote class="words">
          Accepted by <strong>{override.by}</strong>: {override.reason}
        </blockquote>
      )}
    </div>
  );
}
