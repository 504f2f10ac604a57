"""Fills in the page's template, page.html."""

import base64
import re
from pathlib import Path

import jinja2

from . import canvas, formatting
from .grouping import Panel, Results
from .influence import searches_in
from .plots import Plot
from .rows import grouped


def anchor(operation: str) -> str:
    return "op-" + re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", operation)


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(vars(formatting), anchor=anchor, canvas=canvas, Path=Path)
TEMPLATES.globals["searches_in"] = searches_in
TEMPLATES.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
TEMPLATES.filters["in_table_order"] = lambda rows: sorted(
    rows, key=lambda row: (row.size, canvas.implementation_order(row.implementation))
)


def page_html(results: Results, plots: dict[Panel, list[Plot]], rooflines: list[Plot]) -> str:
    left_out = [(why, name, run.label) for run in results.runs for name, why in run.left_out]
    by_reason = grouped(left_out, lambda item: item[0])
    page = TEMPLATES.get_template("page.html")
    return str(page.render(vars(results), plots=plots, rooflines=rooflines, left_out=by_reason))
