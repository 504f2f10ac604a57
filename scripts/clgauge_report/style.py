"""The page's style sheet."""

from __future__ import annotations

from .canvas import ALARM, GRID, INK, MUTED

STYLE = (
    f"""
:root {{ color-scheme: light; --ink: {INK}; --muted: {MUTED}; --rule: {GRID}; --alarm: {ALARM} }}
"""
    """* { box-sizing: border-box }
body { margin: 0 auto; padding: 24px clamp(12px, 3vw, 32px) 64px; max-width: 1180px;
  font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: #fff;
  overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
h1 { margin: 0 0 12px; font-size: clamp(22px, 4vw, 32px); line-height: 1.2 }
h2 { margin: 32px 0 8px; font-size: 21px }
h3 { margin: 20px 0 2px; font-size: 16px }
p { margin: 4px 0 8px }
a { color: inherit; text-decoration-color: #b6bcc7; text-underline-offset: 3px }
a:hover { color: #0b69c7 }
code, pre { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; margin: 4px 0 }
small, .note, dt, summary { color: var(--muted); font-size: 13px; font-weight: 400 }
summary { cursor: pointer; padding: 6px 0 }
.run { margin: 8px 0; padding: 4px 14px; border-radius: 8px; background: #f5f6f8 }
.run > summary { color: var(--ink); font-size: 14px }
dl { display: flex; flex-wrap: wrap; gap: 4px 24px; margin: 0 0 8px }
dd { margin: 0; font-size: 14px }
.verdict { margin: 12px 0 4px; padding: 10px 14px; border-radius: 8px; background: #e9f6ec;
  color: #14602c }
.verdict.bad { background: #fdeeee; color: var(--ink) }
.bad > strong, .failed { color: var(--alarm) }
.failure { margin-top: 8px; padding-top: 8px; border-top: 1px solid #f3cfd1 }
.key { display: inline-block; margin-right: 14px; white-space: nowrap }
.key i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 50% }
.standing { display: grid; grid-template-columns: 190px 250px 1fr 180px; gap: 0 14px;
  align-items: center; padding: 4px 0; border-top: 1px solid var(--rule) }
.standing.more { border-top: 0; padding-top: 0 }
.standing.more > a { visibility: hidden }
.standing > a { font-weight: 600 }
.value { text-align: right; white-space: nowrap }
.value b { display: inline-block; width: 54px }
.track { position: relative; height: 12px; border-radius: 2px; background: #f0f2f5 }
.track > * { position: absolute; height: 100% }
.bar { border-radius: 2px }
.bar.cached { opacity: .5 }
.limit { top: -4px; height: 20px; border-left: 2px solid var(--ink); margin-left: -1px }
.rival { width: 12px; margin-left: -6px; border: 1.5px solid #fff; border-radius: 50% }
section { margin-top: 32px; border-top: 2px solid var(--ink) }
section h2 { display: flex; justify-content: space-between; align-items: baseline; gap: 12px;
  margin: 10px 0 0 }
section h2 a { white-space: nowrap }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr));
  gap: 8px 24px; align-items: start; margin-top: 12px }
.plots img { width: 100%; max-width: 560px }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; white-space: nowrap }
th, td { padding: 3px 10px; border-top: 1px solid var(--rule); text-align: right }
th:first-child, td:first-child { padding-left: 0; text-align: left }
td.failed { text-align: left }
@media (min-width: 1100px) { .plots.three { grid-template-columns: repeat(3, 1fr); gap: 8px } }
@media (max-width: 860px) {
  .standing { grid-template-columns: 1fr auto; grid-template-areas: "a v" "s s" "t t";
    padding: 6px 0 10px }
  .standing > a { grid-area: a }
  .standing > small { grid-area: s; margin-bottom: 4px }
  .standing.more { grid-template-areas: "s v" "t t" }
  .standing.more > a, .value b:empty, .standing > div:empty { display: none }
  .value { grid-area: v }
  .track { grid-area: t }
}
@media print { * { print-color-adjust: exact } .plots, .standing { break-inside: avoid } }
"""
)
