"""Opening and creating the folder and its file."""

import json
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from goldleaf.codebook import Codebook, load_codebook, parse_codebook, read_source
from goldleaf.database import choose_journal, connect
from goldleaf.errors import StudyError
from goldleaf.study.store.migrations import MIGRATIONS
from goldleaf.tables import replacing

FORMAT = len(MIGRATIONS) + 1
APPLICATION_ID = int.from_bytes(b"GLEF")
DATABASE, CODEBOOK = "study.sqlite", "codebook.yaml"
_ALWAYS_VERIFIED = 30_000_000


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _meaning(codebook: Codebook) -> str:
    return json.dumps(codebook.as_dict(), ensure_ascii=False)


@lru_cache(maxsize=64)
def variables_in(meaning: str) -> dict[str, str]:
    """The variables of a stored codebook, each with its field."""
    return load_codebook({"fields": json.loads(meaning)["fields"]}).variables


@dataclass
class Store:
    """An open study."""

    folder: Path
    db: sqlite3.Connection

    @cached_property
    def _source(self) -> str:
        return read_source(self.folder / CODEBOOK)

    @cached_property
    def codebook(self) -> Codebook:
        """`codebook.yaml` as it is now."""
        known = self.value("SELECT 1 FROM codebooks WHERE source = ?", self._source)
        return parse_codebook(self._source, CODEBOOK, accepted=bool(known))

    @property
    def meaning(self) -> str:
        return _meaning(self.codebook)

    def codebook_version(self, source: str | None = None) -> int:
        """The number of the present codebook, or of the one with this text. It is recorded if it is new."""
        meaning = self.meaning if source is None else _meaning(parse_codebook(source, CODEBOOK))
        row = (meaning, source or self._source, now())
        self.db.execute("INSERT OR IGNORE INTO codebooks (meaning, source, created) VALUES (?, ?, ?)", row)
        return int(self.value("SELECT id FROM codebooks WHERE meaning = ?", meaning))

    @property
    def size(self) -> int:
        return int(self.value("SELECT coalesce(max(id) + 1, 0) FROM units"))

    def value(self, query: str, *parameters: object) -> Any:
        """The first cell that the query returns, or None."""
        return next(iter(self.db.execute(query, parameters).fetchone() or [None]))

    @contextmanager
    def change(self) -> Iterator[None]:
        """A change to the data, made whole or not at all."""
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            before = self.db.total_changes
            yield
            if self.db.total_changes > before:
                self.db.execute("UPDATE study SET revision = revision + 1")

    def verify(self, table: str | None = None) -> None:
        """SQLite notices damage only where it stumbles on it, and may else return fewer rows or other values."""
        if (found := self.value(f"PRAGMA quick_check({table or 1})")) != "ok":
            raise sqlite3.DatabaseError(f"it is damaged: {found.splitlines()[-1]}")

    def command(self, step: str, *arguments: str) -> str:
        """A command on this study, as the user would type it."""
        return shlex.join(["goldleaf", step, str(self.folder), *arguments])


@contextmanager
def open_store(folder: Path, *, whole: bool = False) -> Iterator[Store]:
    """Of a large study only the gold is checked for damage, unless the `whole` is asked for."""
    if not (folder / DATABASE).is_file():
        raise StudyError(f"There is no study in {folder}; check the path, or make one with `goldleaf init`.")
    with _connect(folder / DATABASE) as db:
        store = Store(folder, db)
        if store.value("PRAGMA application_id") != APPLICATION_ID:
            raise StudyError(f"{folder / DATABASE} is not a goldleaf study; restore it from a copy.")
        if (version := store.value("PRAGMA user_version")) > FORMAT:
            raise StudyError(f"{folder} has format {version} and this goldleaf reads up to {FORMAT}; upgrade goldleaf.")
        small = (folder / DATABASE).stat().st_size <= _ALWAYS_VERIFIED
        store.verify(None if small or whole or version < FORMAT else "gold")
        choose_journal(db, folder / DATABASE)
        if version < FORMAT:
            _migrate(store)
        yield store


def _migrate(store: Store) -> None:
    store.db.execute("BEGIN IMMEDIATE")
    with store.db:
        for steps in MIGRATIONS[store.value("PRAGMA user_version") - 1 :]:  # another process may have been first
            for statement in steps:
                store.db.execute(statement)
        store.db.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def create_store(folder: Path, codebook: str) -> Iterator[Store]:
    """A new study, which exists only once the block has ended without an error."""
    if (folder / DATABASE).exists():
        raise StudyError(f"{folder} already holds a study; choose another folder, or bring rows with `goldleaf add`.")
    kept = (folder / CODEBOOK).exists()
    if kept and read_source(folder / CODEBOOK) != codebook:
        raise StudyError(f"{folder} has a different {CODEBOOK}; pass that one as --codebook, or choose another folder.")
    with _left_only_if_used(folder), replacing(folder / DATABASE) as draft:
        with _connect(draft) as db:
            db.executescript(f"BEGIN; {(files(__package__) / 'schema.sql').read_text(encoding='utf-8')}; COMMIT")
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT}")
            db.execute("INSERT INTO study VALUES (?, 0, NULL)", (now(),))
            store = Store(folder, db)
            store._source = codebook
            store.codebook_version()
            yield store
            choose_journal(db, draft)
        if not kept:
            (folder / CODEBOOK).write_text(codebook, encoding="utf-8", newline="")


@contextmanager
def _left_only_if_used(folder: Path) -> Iterator[None]:
    new = not folder.exists()
    try:
        yield
    finally:
        for each in (folder / ".in-use", folder) if new else ():
            with suppress(OSError):
                each.rmdir()


@contextmanager
def _connect(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with connect(file) as db:
            yield db
    except json.JSONDecodeError as error:
        if "\0" not in error.doc:  # what a lost sector leaves within a value
            raise
        raise StudyError(f"{file} cannot be used (a stored value is damaged); restore it from a copy.") from None
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        damaged = type(error) is sqlite3.DatabaseError or "no such" in str(error)
        cure = "restore it from a copy" if damaged else "check the disk and try again. What was stored before is kept"
        raise StudyError(f"{file} cannot be used ({error}); {cure}.") from None
