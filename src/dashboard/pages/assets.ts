import { SHARED_STYLES } from "../view/styles.ts";

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#1f8f5c"/><path d="m6.5 12.5 3.7 3.7 7.3-8" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

const FRAME = `
.skip { position: absolute; top: -60px; left: 12px; padding: 8px 12px; background: var(--card) }
.skip:focus { top: 8px }
.top { background: var(--card); border-bottom: 1px solid var(--line) }
.top > div { max-width: 1180px; margin: 0 auto; padding: 0 20px; display: flex; flex-wrap: wrap; align-items: center; gap: 0 26px }
.brand { display: flex; align-items: center; gap: 9px; font-weight: 700; padding: 14px 0 }
.top nav { display: flex; gap: 20px; align-self: stretch }
.top nav a { display: flex; align-items: center; padding: 10px 0 8px; color: var(--muted); font-weight: 500; border-bottom: 2px solid transparent }
.top nav a[aria-current] { color: var(--ink); border-color: var(--accent) }
.top form { margin-left: auto; min-width: 0 }
.notice { max-width: 460px; margin: 10vh auto; padding: 36px; justify-items: center; text-align: center; gap: 16px }
p.card { display: block }
.alarm { border-color: var(--tone); color: var(--tone) }`;

const CONTROLS = `
input, select, button, .button { font: inherit; font-size: 14px; color: inherit; background: var(--card); min-height: 36px;
  border: 1px solid var(--line); border-radius: 8px; padding: 6px 12px; max-width: 100% }
button, .button { display: inline-flex; align-items: center; justify-content: center; font-weight: 500; cursor: pointer; text-decoration: none; white-space: nowrap }
:is(button, .button):hover { background: var(--soft) }
.primary, .primary:hover { background: var(--accent); border-color: var(--accent); color: var(--card) }
.primary:hover { filter: brightness(1.1) }
.inline > * { min-width: 0; max-width: 100% }
.inline { display: flex; flex-wrap: wrap; align-items: center; gap: 8px }
form.inline select { width: 230px }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 10px }
.filters label { flex: 1 1 136px; min-width: 0; display: grid; grid-template-columns: minmax(0, 1fr); gap: 3px; font-size: 12.5px; font-weight: 600; color: var(--muted) }
.filters :is(input, select) { width: 100%; min-width: 0; height: 36px; padding-inline: 8px; color: var(--ink); font-weight: 400 }
.count { font-weight: 400; font-size: 12.5px; font-variant-numeric: tabular-nums }
.tabs { display: flex; flex-wrap: wrap; background: var(--soft); border: 1px solid var(--line); border-radius: 9px; padding: 2px; width: fit-content }
.tabs a { align-content: center; padding: 5px 12px; border-radius: 7px; font-size: 14px; color: var(--muted); overflow-wrap: normal; text-align: center }
.tabs a[aria-current] { background: var(--card); color: var(--ink); font-weight: 600 }`;

const CONTENT = `
.attention { border-top: 3px solid var(--fill) }
.rows > li { padding: 9px 0; border-top: 1px solid var(--line); display: grid; gap: 2px; grid-template-columns: minmax(0, 1fr) }
.rows a, .clipped { overflow: hidden; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2 }
.more { font-size: 13.5px }
.listing, .scores { table-layout: fixed; font-size: 14px }
:is(.listing, .scores) tr > :first-child { padding-left: 0 }
:is(.listing, .scores) tr > :last-child { padding-right: 0 }
:is(.listing, .scores, .tiles) a:not(:hover) { text-decoration: none }
.listing th:first-child { width: 156px }
.listing th:nth-child(2) { width: 146px }
.listing th:nth-child(4) { width: 16% }
.listing th:nth-child(5) { width: 26% }
.scores th[scope=col] + th { width: 11% }
.scores tr > * + * { text-align: right }
:is(.scores, .tiles, .listing) :is(a, strong):is(.bad, .special, .quiet) { color: var(--tone) }
.scores a:is(.bad, .special) { font-weight: 700 }
.tiles { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)) }
.tiles .card { gap: 2px }
.tiles a { font-size: 22px; font-weight: 600 }
.listing tbody tr:hover { background: color-mix(in srgb, var(--soft) 55%, transparent) }
.columns { display: grid; gap: 18px; grid-template-columns: minmax(0, 1fr) 330px; align-items: start }
.columns > div { display: grid; gap: 18px; grid-template-columns: minmax(0, 1fr) }
.verdict { border-left: 4px solid var(--fill) }
.verdict h2 { font-size: 19px; color: var(--tone) }
.checklist { table-layout: fixed; font-size: 14px }
.checklist :is(th, td):first-child { width: 44%; padding-left: 0 }
.checklist :is(th, td):last-child { padding-right: 0 }
.claim { display: flex; gap: 10px }
.claim > div { min-width: 0 }
.box { flex: none; width: 18px; height: 18px; margin-top: 2px; border: 1.5px solid var(--muted); border-radius: 5px; font-size: 12px; line-height: 15px; text-align: center }
.box.ticked { background: var(--muted); color: var(--card); font-weight: 700 }
.timeline > li { position: relative; margin-left: 5px; padding: 0 0 18px 20px; border-left: 2px solid var(--line); font-size: 14px }
.timeline > li:last-child { border-color: transparent; padding-bottom: 0 }
.timeline > li::before { content: ""; position: absolute; left: -7px; top: 0; width: 12px; height: 12px; border-radius: 50%; background: var(--fill); box-shadow: 0 0 0 3px var(--card) }
.timeline > li > :first-child { margin-top: -5px; padding-top: 0 }
.timeline > li[aria-current]::before { box-shadow: 0 0 0 2px var(--card), 0 0 0 4px var(--fill) }
.timeline > li { display: grid; gap: 3px; grid-template-columns: minmax(0, 1fr) }
ins, del { display: block; text-decoration: none }
ins { color: var(--good) }
del { color: var(--bad) }`;

const SMALL_SCREENS = `
@media screen and (max-width: 900px) {
  .columns { grid-template-columns: minmax(0, 1fr) }
  :is(.listing, .scores) thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden }
  :is(.listing, .scores) tbody tr { display: flex; flex-wrap: wrap; gap: 4px 14px; padding: 12px 0; border-top: 1px solid var(--line) }
  table:is(.listing, .scores) tbody tr > :nth-child(n) { display: block; min-width: 0; padding: 0; border: 0; text-align: left }
  table.listing tbody tr > td:empty { display: none }
  .listing tbody tr > :nth-child(n + 3), .scores tbody th { width: 100% }
  td[data-title]::before { content: attr(data-title) ": "; color: var(--muted) }
}
@media screen and (max-width: 640px) {
  main { padding: 18px 12px 40px; gap: 14px }
  h1 { font-size: 21px }
  input, select { font-size: 16px }
  .card { padding: 14px }
  .top > div { padding: 0 12px }
  .top nav { order: 1; width: 100% }
  .tabs a { padding: 7px 10px }
  .checklist thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden }
  .checklist tbody tr { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; padding: 12px 0 }
  .checklist tbody tr + tr { border-top: 1px solid var(--line) }
  table.checklist tbody tr > :nth-child(n) { display: block; width: auto; padding: 0; border: 0 }
  table.checklist tbody tr > td:last-child { padding-left: 28px }
}`;

// Browsers leave out backgrounds on paper, so a tick must not need one.
const PRINT = `
@media print {
  .columns, .columns > div, .timeline > li { display: block }
  .columns .card { margin-top: 10px }
  .box.ticked { background: none; color: var(--ink); border-color: var(--ink) }
  .timeline > li { break-inside: auto }
  .timeline > li::before { print-color-adjust: exact }
  .listing, .scores { font-size: 12px }
  .listing th:is(:first-child, :nth-child(2)) { width: 130px }
}`;

export const STYLES = SHARED_STYLES + FRAME + CONTROLS + CONTENT + SMALL_SCREENS + PRINT;
