"""Writes result files for the report tool, and reads its pages back."""

import base64
import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).parents[3] / "scripts" / "report.py"


def row(name, milliseconds, gigabytes=1, path="device", cached=False, axes=None, **more):
    """The entries of one row: one for each time. `axes` are those of the operation."""
    operation, implementation, element_type, n = name.split("/")[:4]
    times = milliseconds if isinstance(milliseconds, list) else [milliseconds]
    return [
        {
            "run_name": f"{name}/manual_time",
            "operation": operation,
            "implementation": implementation,
            "parameters": {"type": element_type, "n": int(n[2:]), "input": "random"} | (axes or {}),
            "tuning": {},
            "real_time": time * 1e6,
            "time_unit": "ns",
            "data_path": path,
            "may_fit_in_cache": cached,
            **({"bytes_per_second": gigabytes * 1e12 / time} if gigabytes else {}),
            **more,
        }
        for time in times
    ]


def case_row(name, milliseconds, shape, **more):
    """`name` is the case's and the run's."""
    axes = "".join(f"/{axis}:{value}" for axis, value in (shape | more.get("tuning", {})).items())
    own = {"run_name": f"{name}{axes}/manual_time", "parameters": {"input": "random"} | shape}
    return [entry | own for entry in row(f"{name}/none/n:0", milliseconds, **more)]


def failure(name, message, kind="wrong"):
    facts = {"error_message": message, "failure": kind, "reproduce": "--sizes=7"}
    return row(name, 0, 0, error_occurred=True, **facts)


def results(*rows, name="run.json", **context):
    """A key whose value is None is left out of the context."""
    context = {"device": "Card", **context}
    context = {key: value for key, value in context.items() if value is not None}
    Path(name).write_text(json.dumps({"context": context, "benchmarks": sum(rows, [])}, indent=1))
    return name


class Plot:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.words = [element.text for element in self.root.findall(".//{*}text")]

    def curves(self, colour):
        """The heights, in points from the top, along each line of a colour. Legends come last."""
        return [
            [float(y) for y in path.get("d").split()[2::3]]
            for path in self.root.findall(".//{*}g/{*}path")
            if f"stroke: {colour}" in path.get("style", "") and path.get("d")
        ]

    def marks(self, colour):
        """The place of each marker of a colour. Legends come last."""
        marks = self.root.findall(".//{*}use")
        return [
            (float(mark.get("x")), float(mark.get("y")))
            for mark in marks
            if f"stroke: {colour}" in mark.get("style")
        ]

    def height_of(self, label):
        """Of the grid line with that label."""
        text = next(text for text in self.root.findall(".//{*}text") if text.text == label)
        return float(text.get("y")) - 3


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.pieces, self.elements, self.plots = source, [], [], {}
        self.feed(source)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, name, attributes):
        attributes = dict(attributes)
        self.elements.append((name, attributes))
        if name == "img":
            svg = base64.b64decode(attributes["src"].removeprefix("data:image/svg+xml;base64,"))
            self.plots[attributes["alt"]] = Plot(svg)

    def handle_data(self, data):
        self.pieces.append(data)
