import importlib
import sys
from types import SimpleNamespace

import pytest
from report_files import SCRIPT, Page, Plot

sys.path.insert(0, str(SCRIPT.parent))
tool = importlib.import_module("clgauge_report.command")


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    """Runs the tool in an empty folder, and in this process, since matplotlib is slow to load."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *map(str, arguments)])
        status = tool.main()
        written = tmp_path / "report.html"
        page = Page(written.read_text(encoding="utf-8")) if written.exists() else None
        return SimpleNamespace(status=status, error=capsys.readouterr().err, page=page)

    return run


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """All plots of some files' panels, as --svg has them, by their descriptions."""
    monkeypatch.chdir(tmp_path)
    from clgauge_report.grouping import Results
    from clgauge_report.plots import plots_of

    def plots(*files):
        results = Results(tool.read_runs(list(map(str, files))))
        panels = sum(results.operations.values(), [])
        drawn = (plot for panel in panels for plot in plots_of(panel, results.looks))
        return {plot.description: Plot(plot.svg) for plot in drawn}

    return plots
