"""Files and folders that appear whole or not at all, and that one process writes at a time."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from augerr_experiments.errors import UserError


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{suffix}")


def write_file(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(path, uuid.uuid4().hex[:8])
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path, wait: bool) -> Iterator[None]:
    """Hold the right to write `folder`. The lock ends with the process, however that ends."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(_beside(folder, "lock"))
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise UserError(
            f"Another run is writing to {folder}. Wait for it, or choose another out."
        ) from None
    try:
        # A process that was killed between the two renames below left the old folder aside.
        if _beside(folder, "old").exists() and not folder.exists():
            _beside(folder, "old").rename(folder)
        yield
    finally:
        # filelock checks after locking that its file still exists, so this is safe while held.
        with suppress(OSError):
            os.unlink(lock.lock_file)  # noqa: PTH108
        lock.release()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A draft folder that takes the place of `folder` if the block succeeds. Hold the lock."""
    draft, old = _beside(folder, "draft"), _beside(folder, "old")
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    try:
        yield draft
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
