#!/usr/bin/env python3
"""Starts the report tool, from a checkout or as the installed clgauge-report."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.dont_write_bytecode = True  # Nothing would remove it with the installed files.
    # In a checkout the package lies beside this file, where Python looks first.
    sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "share" / "clgauge"))
    from clgauge_report.command import main

    sys.exit(main())
