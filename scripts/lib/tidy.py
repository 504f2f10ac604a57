#!/usr/bin/env python3
"""Usage: tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on the files of each target as one batch, since nearly all of its time goes into
the libraries' headers. BUILD_FOLDER must be configured, but need not be built.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Flags = tuple[str, ...]


def flags_by_source(build: Path) -> dict[Path, Flags]:
    """The compiler flags that decide what each source means."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = tuple(
            word
            for before, word in zip(words, words[1:], strict=False)
            if word.startswith(("-D", "-I", "-isystem", "-std=")) or before == "-isystem"
        )
        source = Path(entry["file"])
        is_unity = source.parent.name == "Unity"
        for name in re.findall(r'#include "(.*)"', source.read_text()) if is_unity else [source]:
            found[Path(name).resolve()] = flags
    return found


def embed_kernels(build: str, folder: Path) -> None:
    """Stands in for the build, which makes a header of each kernel file and C source."""
    making = ["cmake", "--build", build, "--target", "clgauge_embed"]
    subprocess.run(making, check=True, stdout=subprocess.DEVNULL)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.cl", "*.c"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (source := ROOT / name).is_file():
            header = f"{folder / source.name}.hpp"
            subprocess.run([Path(build) / "clgauge_embed", source, header, "0"], check=True)


def batches(files: list[Path], known: dict[Path, Flags]) -> dict[Flags, list[Path]]:
    """A header, or a source that this build leaves out, goes with the nearest source."""
    grouped = defaultdict(list)
    for file in files:
        # Of equally near sources, the one with the most include paths.
        nearest = max(
            known, key=lambda source: (len(os.path.commonpath([source, file])), len(known[source]))
        )
        grouped[known.get(file, known[nearest])].append(file)
    return grouped


def clang_tidy(files: list[Path], flags: Flags, scratch: Path, *options: str) -> tuple[bool, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=scratch) as batch:
        batch.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        batch.flush()
        result = subprocess.run(
            ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
            + [batch.name, "--", *flags, "-isystem", str(scratch)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    return result.returncode == 0, re.sub(r"(?m)^\d+ warnings? generated\.\n", "", result.stdout)


def check(files: list[Path], flags: Flags, scratch: Path) -> bool:
    start = time.monotonic()
    is_clean, output = clang_tidy(files, flags, scratch)
    if "[clang-diagnostic-error]" in output and len(files) > 1:
        # Files that compile alone may not compile together: their private names can collide.
        half = len(files) // 2
        return all([check(part, flags, scratch) for part in (files[:half], files[half:])])
    place = Path(os.path.commonpath(files)).relative_to(ROOT)
    print(f"{output}  {place}: {len(files)} file(s), {time.monotonic() - start:.0f} s", flush=True)
    return is_clean


def main(build: str, *names: str) -> int:
    work = batches([Path(name).resolve() for name in names], flags_by_source(Path(build)))
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        embed_kernels(build, Path(scratch))
        largest_first = sorted(work, key=lambda flags: -len(work[flags]))
        results = list(pool.map(lambda key: check(work[key], key, Path(scratch)), largest_first))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
