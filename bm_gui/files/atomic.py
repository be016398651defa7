"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from bm_gui.core.messages import InputError

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the place of `path` once it is complete and on the disk."""
    target = Path(os.path.realpath(path))  # a link keeps pointing to the file
    draft = target.parent / f".bm-gui-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError("Could not save {path}: the file is read-only.", path=path)
        with draft.open("x", encoding=encoding, newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there may be no old file, and some file systems have no modes
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError("Could not save {path}: {cause}.", path=path, cause=error.strerror or error) from error
    finally:
        with suppress(OSError):
            draft.unlink()
