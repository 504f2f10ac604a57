"""The command line."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .formatting import NO_BYTES, printable
from .output_files import write_files
from .profile import is_profile, read_profiles
from .result_files import BadFile, read_runs
from .rows import grouped

PROGRAM = "clgauge-report"
VERSION = "0.2.0"
SYSTEM_PYTHON = "/usr/bin/python3"


class UsageError(Exception):
    """The message is one line that names the cause."""


def require_libraries(writes_page: bool) -> None:
    """The distribution's libraries belong to its own Python, which may not be first on PATH."""
    os.environ.pop("MPLBACKEND", None)  # Notebooks set one that other interpreters lack.
    try:
        importlib.import_module("matplotlib").rcdefaults()
        if writes_page:
            importlib.import_module("jinja2")
    except ImportError as error:
        if sys.executable != SYSTEM_PYTHON and os.access(SYSTEM_PYTHON, os.X_OK):
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
        raise UsageError(
            f"a library is missing ({error}); install python3-matplotlib and python3-jinja2, "
            "or pip install matplotlib jinja2"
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
        help="written by --benchmark_out or saved by perf_gate run; several overlay. Or the "
        "profile.json of perf_record",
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
    is_named_like_one = re.search(r"\.json(\.partial[.0-9]*)?$", output.name.lower())
    if is_named_like_one or (output.exists() and any(map(output.samefile, results))):
        raise UsageError(f"will not write the page over {output}, which names a result file")


def report_profiles(arguments: argparse.Namespace) -> None:
    if arguments.svg:
        raise UsageError("a profile has no plots for --svg, only a page")
    from .page import TEMPLATES

    output = Path(arguments.output).expanduser()
    refuse_to_overwrite_results(output, arguments.results)
    profiles = read_profiles(arguments.results)
    write_files({output: TEMPLATES.get_template("profile.html").render(profiles=profiles)})


def report(arguments: argparse.Namespace) -> None:
    require_libraries(writes_page=bool(arguments.output))
    # Imported only now, since they need those libraries.
    from .grouping import Results
    from .plots import overview_plot, plots_of, run_rooflines

    if is_profile(arguments.results[0]):
        return report_profiles(arguments)
    results = Results(read_runs(arguments.results))
    panels = [panel for panels in results.operations.values() for panel in panels]
    plots = {panel: list(plots_of(panel, results.looks)) for panel in panels}
    rooflines = list(run_rooflines(results))
    files = {}
    if arguments.output:
        from .page import page_html

        output = Path(arguments.output).expanduser()
        refuse_to_overwrite_results(output, arguments.results)
        files[output] = page_html(results, plots, rooflines)
    if arguments.svg:
        folder = Path(arguments.svg).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        svgs = [overview_plot(results, each) for each in results.overviews if each.path != NO_BYTES]
        svgs += rooflines + [plot for panel in panels for plot in plots[panel]]
        by_stem = grouped(svgs, lambda plot: "-".join(re.findall(r"(?a)\w+", plot.name))[:200])
        for stem, same_stem in by_stem.items():
            for number, plot in enumerate(same_stem, start=1):
                files[folder / (f"{stem}.{number}.svg" if number > 1 else f"{stem}.svg")] = plot.svg
    write_files(files)
    for run in results.interrupted:
        print(f"{PROGRAM}: {run.path} is from an interrupted run", file=sys.stderr)


def main() -> int:
    try:
        report(parse_arguments())
        return 0
    except (UsageError, BadFile) as error:
        message = str(error)
    except OSError as error:
        message = f"cannot write {error.filename or 'the report'}: {error.strerror}"
    except KeyboardInterrupt:
        return 130
    print(f"{PROGRAM}: {printable(message)}", file=sys.stderr)
    return 2
