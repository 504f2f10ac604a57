import importlib
import sys
from types import SimpleNamespace

import pytest
from report_files import SCRIPT, Page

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
