const THEME = `
:root {
  --page: #f5f6f8; --card: #fff; --line: #dde1e7; --soft: #eef0f4; --ink: #1a202b; --muted: #596273;
  --good: #157347; --bad: #c22a37; --caution: #8a5c00; --accent: #2456d6; --special: #7440c4; --quiet: #596273;
  --good-fill: #3aa675; --bad-fill: #d9424f; --caution-fill: #f0bc4c; --accent-fill: #5583ee; --quiet-fill: #c3c9d4;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0e1218; --card: #171c25; --line: #2b3340; --soft: #222936; --ink: #e6eaf0; --muted: #9aa5b5;
    --good: #5fd39b; --bad: #ff8a92; --caution: #ecc05c; --accent: #8cb0ff; --special: #c4a3ff; --quiet: #9aa5b5;
    --good-fill: #35a370; --bad-fill: #e05560; --caution-fill: #d9a93f; --quiet-fill: #4b5566;
  }
}
.good { --tone: var(--good); --fill: var(--good-fill) }
.bad { --tone: var(--bad); --fill: var(--bad-fill) }
.caution { --tone: var(--caution); --fill: var(--caution-fill) }
.accent { --tone: var(--accent); --fill: var(--accent-fill) }
.special { --tone: var(--special); --fill: var(--special) }
.quiet { --tone: var(--quiet); --fill: var(--quiet-fill) }`;

const BASICS = `
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: break-word;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif }
main { max-width: 1180px; margin: 0 auto; padding: 28px 20px 56px; display: grid; gap: 18px; grid-template-columns: minmax(0, 1fr) }
h1, h2, h3, p, ul, ol, dl, dd, blockquote, pre { margin: 0; padding: 0 }
h1 { font-size: 25px; line-height: 1.25; letter-spacing: -.015em }
h2, h3 { font-size: 15px }
ul, ol { list-style: none }
a { color: var(--accent); text-underline-offset: 2px }
:is(.bars, .legend, .rows, .figures, .places, .timeline, nav, h1, h3) a:not(:hover) { text-decoration: none }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px }
code, pre, .places { font: 12.5px/1.55 var(--mono); overflow-wrap: anywhere }
.words { white-space: pre-line }
code { background: var(--soft); padding: 1px 5px; border-radius: 4px }
pre { background: var(--soft); padding: 10px 12px; border-radius: 6px; white-space: pre-wrap; margin-top: 6px }
blockquote { border-left: 3px solid var(--special); padding-left: 10px }
summary { cursor: pointer; color: var(--muted); font-size: 13px; width: fit-content }
time, b, td { font-variant-numeric: tabular-nums }
time { white-space: nowrap }
table { width: 100%; border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: 10px 12px; border-top: 1px solid var(--line) }
th[scope=col] { border-top: 0; color: var(--muted); font-size: 12.5px; font-weight: 600; overflow-wrap: normal }
th[scope=row] { font-weight: 400 }
.muted { color: var(--muted); font-size: 13.5px }
.empty { color: var(--muted); padding: 18px 0; text-align: center }
.spread, .card > header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px 18px }
:is(.spread, .card > header) > * { min-width: 0; max-width: 100% }
.grid { display: grid; gap: 18px; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)) }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 18px;
  display: grid; gap: 12px; align-content: start; grid-template-columns: minmax(0, 1fr) }
.figure { font-size: 30px; line-height: 1.1; color: var(--tone, var(--ink)) }
.badge { display: inline-block; padding: 1px 9px; border-radius: 99px; font-size: 12.5px; font-weight: 600; white-space: nowrap;
  color: var(--tone); background: color-mix(in srgb, var(--fill) 15%, transparent) }
.result, .findings, .stack { display: grid; gap: 4px; grid-template-columns: minmax(0, 1fr) }
:is(.result, .result-again) + :is(.result, .result-again) { margin-top: 16px }
.findings { font-size: 14px; gap: 10px }
.places { display: flex; flex-wrap: wrap; gap: 0 14px }`;

const CHARTS = `
svg { display: block; overflow: visible }
rect { fill: var(--fill) }
rect.track { fill: var(--soft) }
.plot { padding-left: 42px }
.axes line { stroke: var(--line) }
.axes text { fill: var(--muted); font-size: 12px }
.column rect { stroke: var(--card); stroke-width: .75 }
.column:hover { opacity: .75 }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; font-size: 13px; color: var(--muted) }
.legend b { color: var(--ink) }
.legend li::before { content: ""; display: inline-block; width: 10px; height: 10px; border-radius: 3px; margin-right: 6px; background: var(--fill) }
.bars { display: grid; grid-template-columns: fit-content(45%) 1fr max-content; gap: 9px 14px; align-items: center; font-size: 14px }
.bars li { display: contents }
.bars li > :first-child { min-width: 0 }
.bars b { text-align: right }
.figures { font-size: 13px }
.figures :is(th, td) { padding: 4px 6px }`;

// A grid that crosses a page break is drawn over what follows it, so paper gets plain blocks.
const PRINT = `
@media print {
  body { background: none; font-size: 13px }
  main, .card, .result, .findings { display: block }
  main { max-width: none; padding: 0 }
  main > * + *, .card > * + *, .findings > * + * { margin-top: 10px }
  tr, li, .result > p { break-inside: avoid }
  h2, h3, summary { break-after: avoid }
  details::details-content { content-visibility: visible }
  .badge, .legend, svg { print-color-adjust: exact }
  .screen-only { display: none !important }
}`;

/** What the dashboard and the history report share. */
export const SHARED_STYLES = THEME + BASICS + CHARTS + PRINT;
