"""Writes files so that a failure leaves no half of one, and spoils no older one."""

import errno
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory


def write_files(texts: dict[Path, str]) -> None:
    """Writes a draft beside each file, and moves the drafts into place once all are complete."""
    with ExitStack() as cleanup:
        targets = {}
        for path, text in texts.items():
            try:
                if path.exists() and not path.is_file():  # Such as /dev/stdout.
                    path.write_text(text, encoding="utf-8")
                    continue
                target = Path(os.path.realpath(path))
                folder = cleanup.enter_context(TemporaryDirectory(prefix=".", dir=target.parent))
                draft = Path(folder, "draft")
                draft.write_text(text, encoding="utf-8")
                if target.exists():
                    if not os.access(target, os.W_OK):
                        raise OSError(errno.EACCES, "Permission denied")
                    shutil.copymode(target, draft)
                targets[draft] = target
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
        for draft, target in targets.items():
            draft.replace(target)
