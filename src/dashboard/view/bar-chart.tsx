import { formatCount } from "./format.ts";
import type { Html, Tone } from "./html.ts";

export interface Bar {
  label: string;
  count: number;
  href?: string;
}

interface Props {
  title: string;
  /** What the bars count. */
  caption: string;
  bars: Bar[];
  tone: Tone;
}

export function BarChart({ title, caption, bars, tone }: Props): Html {
  const longest = Math.max(0, ...bars.map(({ count }) => count));
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <p class="muted">{caption}</p>
      </header>
      {longest === 0 ? (
        <p class="empty">None in this period.</p>
      ) : (
        <ul class="bars">
          {bars.map(({ label, count, href }) => (
            <li>
              {href ? <a href={href}>{label}</a> : <span>{label}</span>}
              <svg width="100%" height="12" aria-hidden="true">
                <rect class="track" width="100%" height="12" rx="3" />
                <rect class={tone} width={`${((count / longest) * 100).toFixed(1)}%`} height="12" rx="3" />
              </svg>
              <b>{formatCount(count)}</b>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
