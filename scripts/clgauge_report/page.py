"""Writes the HTML page."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from .arranging import Panel, Results, Standing
from .basics import grouped, printable
from .canvas import Look
from .plots import Plot, widest_rate
from .reading import Row, Run
from .style import STYLE
from .wording import (
    PATH_TITLES,
    axes_text,
    count,
    devices_text,
    duration,
    implementation_order,
    joined,
    plural,
    rate_text,
    share_text,
)

MAX_OPEN_FAILURES = 5
RUN_FACTS = {
    "device": "Device",
    "opencl_version": "OpenCL",
    "host_name": "Host",
    "timer": "Timer",
    "cache": "Cache",
    "git_revision": "Revision",
    "seed": "Seed",
    "date": "Date",
}


class Html(str):
    """Markup. Any other string is text, and `tag` escapes it."""


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    opening = name + "".join(
        f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items()
    )
    content = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    return Html(f"<{opening}>" if name in ("img", "meta") else f"<{opening}>{content}</{name}>")


def folded(summary: str, *children: str) -> Html:
    return tag("details", tag("summary", summary), *children)


def table(head: Sequence[str], lines: Iterable[Html]) -> Html:
    header = tag("tr", *(tag("th", title) for title in head))
    return tag("div", tag("table", header, *lines), class_="scroll")


def anchor_of(operation: str) -> str:
    return "op-" + re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", operation)


def link_to(operation: str, text: str) -> Html:
    return tag("a", text, href="#" + anchor_of(operation))


def run_html(run: Run) -> Html:
    facts = {title: run.fact(key) for key, title in RUN_FACTS.items()}
    facts["Libraries"] = ", ".join(
        f"{printable(key).removesuffix('_version')} {run.fact(key)}"
        for key in sorted(run.context)
        if key.endswith("_version") and key not in ("opencl_version", "json_schema_version")
    )
    facts["File"] = Path(run.path).name
    items = (tag("div", tag("dt", key), tag("dd", text)) for key, text in facts.items() if text)
    driver = run.fact("driver") and f"driver {run.fact('driver')}"
    brief = joined(run.fact("platform"), driver, run.fact("date")[:10]) or facts["File"]
    summary = tag("summary", tag("b", run.label), " ", brief)
    return tag("details", summary, tag("dl", *items), class_="run")


def failure_html(row: Row) -> Html:
    parts = [tag("b", link_to(row.operation, row.name)), " ", tag("small", row.run.label)]
    parts.append(tag("pre", row.failure or ""))
    if row.reproduce:
        command = f"{row.run.fact('executable')} {row.reproduce}"
        parts.append(tag("pre", f"Reproduce: {command}", class_="note"))
    return tag("div", *parts, class_="failure")


def verdict_html(results: Results) -> Iterator[Html]:
    total = plural(len(results.rows), "row")
    if results.failed:
        failures = [failure_html(row) for row in results.failed]
        shown, rest = failures[:MAX_OPEN_FAILURES], failures[MAX_OPEN_FAILURES:]
        shown += [folded(f"{len(rest):,} more", *rest)] if rest else []
        headline = tag("strong", f"{len(failures):,} of {total} failed")
        yield tag("div", headline, *shown, class_="verdict bad")
    else:
        yield tag("div", tag("strong", f"{total} verified, none failed"), class_="verdict")
    left_out = [
        (joined(name, run.label), why) for run in results.runs for name, why in run.left_out
    ]
    if left_out:
        reasons = (
            tag(
                "div", tag("p", why), tag("pre", "\n".join(name for name, _ in rows), class_="note")
            )
            for why, rows in grouped(left_out, lambda item: item[1]).items()
        )
        yield folded(f"{plural(len(left_out), 'row')} left out", *reasons)


def track_html(standing: Standing, widest: float, looks: dict[str, Look]) -> Html:
    def mark(row: Row, kind: str, edge: str) -> Html:
        colour = "" if kind == "limit" else f";background:{looks[row.implementation].colour}"
        title = f"{'limit' if kind == 'limit' else row.implementation}: {rate_text(row)}"
        style = f"{edge}:{row.bandwidth / widest:.2%}{colour}"
        return tag("span", class_=kind, style=style, title=title)

    best = standing.best
    marks = [mark(best, "bar cached" if best.may_fit_in_cache else "bar", "width")]
    if limit := best.run.limits.get(best.data_path):
        marks.append(mark(limit, "limit", "left"))
    marks += [mark(rival, "rival", "left") for rival in standing.rivals]
    return tag("div", *marks, class_="track")


def limit_html(run: Run, path: str) -> Html:
    prefix = f"{run.label}: " if run.label else ""
    if limit := run.limits.get(path):
        return tag("p", prefix, "Measured limit ", tag("b", rate_text(limit)), ", by ", limit.name)
    advice = "No limit was measured, since every row may fit in cache. --sizes=64M gives one."
    return tag("p", prefix, advice)


def overview_html(results: Results) -> Iterator[Html]:
    yield tag("h2", "Best of each operation", id="overview")
    yield tag(
        "p",
        "Each bar is the device's fastest implementation at the largest size; dots are the others. "
        "The black line is the measured limit: the best rate of any row too large for a cache. "
        "* marks data that may fit in cache, whose rate need not be memory bandwidth.",
        class_="note",
    )
    keys = (
        tag("span", tag("i", style=f"background:{look.colour}"), name, class_="key")
        for name, look in results.looks.items()
    )
    yield tag("p", *(part for key in keys for part in (key, " ")))
    for path, standings in results.standings_by_path():
        yield tag("h3", PATH_TITLES.get(path, "Bandwidth"))
        if path in ("device", "link"):
            runs = dict.fromkeys(standing.best.run for standing in standings)
            yield from (limit_html(run, path) for run in runs)
        widest = widest_rate(standings, path)
        previous = None
        for standing in standings:
            best = standing.best
            settings = standing.panel.unusual_settings
            job = joined(best.run.label, best.implementation, best.type, count(best.n), settings)
            failures = sum(
                r.operation == best.operation and r.run is best.run for r in results.failed
            )
            warning = tag("b", f" · {failures:,} failed" if failures else "", class_="failed")
            value = rate_text(best) or duration(best.seconds)
            yield tag(
                "div",
                link_to(best.operation, best.operation),
                tag("small", job, warning, title=best.name),
                track_html(standing, widest, results.looks) if best.bytes else tag("div"),
                tag("span", value, " ", tag("b", share_text(best)), class_="value"),
                class_="standing more" if best.operation == previous else "standing",
            )
            previous = best.operation


def figures_html(panel: Panel) -> Html:
    def line(row: Row) -> Html:
        own_axes = axes_text(item for item in row.axes.items() if item not in panel.settings)
        cells = [tag("td", joined(row.implementation, own_axes, row.run.label))]
        cells.append(tag("td", count(row.n)))
        if row.failure is not None:
            return tag("tr", *cells, tag("td", "failed", colspan="4", class_="failed"))
        spread = "" if row.variation is None else f"{row.variation:.1%}"
        figures = (duration(row.seconds), spread, rate_text(row), share_text(row))
        return tag("tr", *cells, *(tag("td", text) for text in figures))

    rows = sorted(panel.rows, key=lambda row: (row.n, implementation_order(row.implementation)))
    head = ("Implementation", "Elements", "Median", "Spread", "Rate", "Of limit")
    title = f"Figures for {joined(panel.type, panel.unusual_settings)}"
    return folded(title, table(head, map(line, rows)))


def image_html(plot: Plot) -> Html:
    source = "data:image/svg+xml;base64," + base64.b64encode(plot.svg.encode()).decode()
    return tag("img", alt=plot.description, src=source)


def operation_html(name: str, panels: Sequence[Panel], plots: Sequence[list[Plot]]) -> Html:
    parts = [tag("h2", name, tag("a", "↑ overview", href="#overview", class_="note"))]
    for panel, own_plots in zip(panels, plots, strict=True):
        kind = "plots three" if len(own_plots) == 3 else "plots"
        parts.append(tag("div", *map(image_html, own_plots), class_=kind))
        for row in panel.rows:
            if row.failure is not None:
                parts.append(
                    tag("p", "Failed: ", joined(row.name, row.run.label), class_="failed note")
                )
        if own_plots and (swept := panel.swept_axes):
            note = f"Against size, each point is the fastest {' and '.join(swept)} that was tried."
            parts.append(tag("p", note, class_="note"))
        parts.append(figures_html(panel))
    return tag("section", *parts, id=anchor_of(name))


def page_html(results: Results, plots: dict[str, list[list[Plot]]]) -> str:
    title = devices_text(results.runs)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"clgauge: {title}"),
        tag("style", Html(STYLE)),
    )
    reading = (
        "In the plots, lines join the medians of the repetitions, and bands span the fastest to "
        "the slowest. 1K is 1,024 elements, and 1 GB/s is 10⁹ bytes a second."
    )
    body = tag(
        "body",
        tag("p", "clgauge report", class_="note"),
        tag("h1", title),
        *map(run_html, results.runs),
        *verdict_html(results),
        *(overview_html(results) if results.standings else ()),
        tag("p", reading, class_="note", style="margin-top:24px") if results.standings else "",
        *(operation_html(name, panels, plots[name]) for name, panels in results.operations.items()),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"
