"""SQLite files that stay whole on a network file system too.

Write-ahead logging needs memory shared between all who use a file, and locks between machines are often broken. So on a
network the file has a rollback journal, and is used from one machine at a time.
"""

import os
import re
import shutil
import socket
import sqlite3
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path

from goldleaf.errors import InUseError

_NETWORKS = re.compile(
    "nfs|cifs|smb|lustre|gpfs|beegfs|panfs|ceph|gluster|^afs|afpfs|weka|^9p|sshfs|dav|rclone|s3fs|gcsfuse|vboxsf|pvfs"
)
_BEAT, _SILENCE = 15, 90
"""Seconds between a process's signs of life, and until one that gives none is taken to have died."""
_LOCK_WAIT, _FLUSH_WAIT = 60, 2
"""Seconds."""


def on_network(file: Path) -> bool:
    if os.environ.get("GOLDLEAF_NETWORK", "") not in ("", "0"):
        return True
    path = file.resolve()
    mounts = [mount for mount in _mounts() if path.is_relative_to(mount[0])]
    return path.drive.startswith("\\\\") or max(mounts, key=lambda mount: len(mount[0]), default=("", False))[1]


@cache
def _mounts() -> list[tuple[str, bool]]:
    """The latest first, since it hides any other at the same place."""
    import psutil

    return [
        (each.mountpoint, bool(_NETWORKS.search(each.fstype.lower())) or "remote" in each.opts.split(","))
        for each in reversed(psutil.disk_partitions(all=True))
    ]


@contextmanager
def connect(file: Path) -> Iterator[sqlite3.Connection]:
    """In autocommit mode. Call `choose_journal` once the file is known to be one of ours."""
    with (
        _one_machine(file) if on_network(file) else nullcontext(),
        closing(sqlite3.connect(file, isolation_level=None, check_same_thread=False, timeout=_LOCK_WAIT)) as db,
    ):
        yield db


def is_writable(file: Path) -> bool:
    """SQLite writes its journal beside the file."""
    effective = os.access in os.supports_effective_ids
    return all(os.access(path, os.W_OK, effective_ids=effective) for path in (file, file.parent))


@contextmanager
def connect_read_only(file: Path) -> Iterator[sqlite3.Connection]:
    """For a file that this user cannot write, or cannot write beside."""
    journals = [file.with_name(f"{file.name}-{ending}") for ending in ("wal", "journal")]
    with ExitStack() as stack:
        if unfinished := [journal for journal in journals if journal.exists()]:
            # SQLite must write in order to take up a journal, so that is done in a copy.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for part in (file, *unfinished):
                shutil.copyfile(part, folder / part.name)
            address = (folder / file.name).as_uri()
        else:
            address = f"{file.resolve().as_uri()}?immutable=1"
        db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        stack.enter_context(closing(db)).execute("PRAGMA query_only = ON")
        yield db


def flush_log(db: sqlite3.Connection) -> None:
    """Move what is committed from the write-ahead log into the file, so that a copy of the file alone has it.

    That must wait for whoever is still reading the earlier state. After a short wait it is left to the next flush.
    """
    db.execute(f"PRAGMA busy_timeout = {_FLUSH_WAIT * 1000}")
    try:
        db.execute("PRAGMA wal_checkpoint(FULL)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT * 1000}")


def choose_journal(db: sqlite3.Connection, file: Path) -> None:
    wanted = "delete" if on_network(file) else "wal"
    if db.execute("PRAGMA journal_mode").fetchone() != (wanted,) and os.access(file, os.W_OK):
        db.execute(f"PRAGMA journal_mode = {wanted}")


@contextmanager
def _one_machine(file: Path) -> Iterator[None]:
    """Each user leaves a mark and then looks for others', so two that come together cannot both go on."""
    folder, host, done = file.parent / ".in-use", socket.gethostname(), threading.Event()
    mark = folder / f"{file.name}@{host}@{uuid.uuid4().hex}"

    def beat() -> None:
        while not done.wait(_BEAT):
            with suppress(OSError):
                mark.touch()

    if not os.access(file.parent, os.W_OK):  # one who can only read harms nothing
        yield
        return
    folder.mkdir(exist_ok=True)
    mark.touch()
    threading.Thread(target=beat, daemon=True).start()
    try:
        now = mark.stat().st_mtime  # the server's clock, which all machines share
        for other in (each for each in folder.iterdir() if each.name.startswith(f"{file.name}@")):
            with suppress(FileNotFoundError, PermissionError):
                if other.stat().st_mtime < now - _SILENCE:
                    other.unlink()
                elif (name := other.name.rsplit("@", 2)[1]) != host:
                    raise InUseError(
                        f"{file} is on a network file system and in use on {name}; run this there, or wait until "
                        f"that command ends ({_SILENCE} s more if it was killed)."
                    )
        yield
    finally:
        done.set()
        mark.unlink(missing_ok=True)
