"""The command line."""

from __future__ import annotations

import argparse
import importlib
import itertools
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from .arranging import Results, read_runs
from .basics import PROGRAM, VERSION, UsageError, grouped, printable
from .page import page_html
from .plots import Plot, overview_plot, plots_of
from .wording import NO_BYTES

SYSTEM_PYTHON = "/usr/bin/python3"


def require_matplotlib() -> None:
    """The distribution's matplotlib belongs to its own Python, which may not be first on PATH."""
    os.environ.pop("MPLBACKEND", None)  # Notebooks set one that other interpreters lack.
    try:
        importlib.import_module("matplotlib").rcdefaults()
    except ImportError as error:
        if sys.executable != SYSTEM_PYTHON and os.access(SYSTEM_PYTHON, os.X_OK):
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
        raise UsageError(
            f"matplotlib is needed ({error}); install python3-matplotlib, or pip install matplotlib"
        ) from error


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see --help")


def parse_arguments() -> argparse.Namespace:
    parser = Parser(
        prog=PROGRAM, description="Turns result files into one HTML page, or into SVG plots."
    )
    parser.add_argument(
        "results",
        nargs="+",
        metavar="RESULTS.json",
        help="written by --benchmark_out or saved by perf_gate run; several overlay",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the page (report.html, unless --svg is given)"
    )
    parser.add_argument("--svg", metavar="DIR", help="write each plot as a file in this folder")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {VERSION}")
    arguments = parser.parse_intermixed_args()
    if "" in (arguments.output, arguments.svg):
        parser.error("an output's name is empty")
    if arguments.output is None and arguments.svg is None:
        arguments.output = "report.html"
    return arguments


def refuse_to_overwrite_results(output: Path, results: Sequence[str]) -> None:
    """`-o *.json` is an easy slip."""
    if output.suffix.lower() == ".json" or (output.exists() and any(map(output.samefile, results))):
        raise UsageError(f"will not write the page over {output}, which names a result file")


def write_plots(folder: Path, plots: Iterable[Plot]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    by_stem = grouped(plots, lambda plot: "-".join(re.findall(r"\w+", plot.name, re.ASCII))[:200])
    for stem, namesakes in by_stem.items():
        for number, plot in enumerate(namesakes, start=1):
            name = f"{stem}.svg" if number == 1 else f"{stem}.{number}.svg"
            (folder / name).write_text(plot.svg, encoding="utf-8")


def report(arguments: argparse.Namespace) -> None:
    require_matplotlib()
    results = Results(read_runs(arguments.results))
    if arguments.output:
        refuse_to_overwrite_results(Path(arguments.output).expanduser(), arguments.results)
    plots = {
        name: [list(plots_of(panel, results.looks)) for panel in panels]
        for name, panels in results.operations.items()
    }
    if arguments.output:
        Path(arguments.output).expanduser().write_text(page_html(results, plots), encoding="utf-8")
    if arguments.svg:
        overviews = [
            overview_plot(results, path, standings)
            for path, standings in results.standings_by_path()
            if path != NO_BYTES
        ]
        all_plots = itertools.chain(overviews, *itertools.chain(*plots.values()))
        write_plots(Path(arguments.svg).expanduser(), all_plots)


def main() -> int:
    try:
        report(parse_arguments())
        return 0
    except UsageError as error:
        message = str(error)
    except OSError as error:
        message = f"cannot write {error.filename or 'the report'}: {error.strerror}"
    except KeyboardInterrupt:
        return 130
    print(f"{PROGRAM}: {printable(message)}", file=sys.stderr)
    return 2
