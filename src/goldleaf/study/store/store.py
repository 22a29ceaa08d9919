"""Opening and creating the folder and its file."""

import json
import shlex
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, cast

from goldleaf.codebook import Codebook, Rename, document_of, load_codebook, parse_codebook, read_source
from goldleaf.database import choose_journal, connect, connect_read_only, flush_log, is_writable
from goldleaf.errors import StudyError
from goldleaf.study.store.migrations import MIGRATIONS
from goldleaf.tables import replacing

FORMAT = len(MIGRATIONS) + 1
APPLICATION_ID = int.from_bytes(b"GLEF")
DATABASE, CODEBOOK = "study.sqlite", "codebook.yaml"
_ALWAYS_VERIFIED = 30_000_000

Result = TypeVar("Result")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _meaning(codebook: Codebook) -> str:
    return json.dumps(codebook.as_dict(), ensure_ascii=False)


@lru_cache(maxsize=256)
def _stored_codebook(meaning: str) -> Codebook:
    return load_codebook(document_of(json.loads(meaning)))


@dataclass
class Store:
    """An open study."""

    folder: Path
    db: sqlite3.Connection
    read_only: bool = False
    cache: dict[object, Any] = field(default_factory=dict)
    """What has been worked out from the file while it is open."""

    @cached_property
    def source(self) -> str:
        """The text of `codebook.yaml`."""
        return read_source(self.folder / CODEBOOK)

    @cached_property
    def codebook(self) -> Codebook:
        """`codebook.yaml` as it is now."""
        known = self.value("SELECT 1 FROM codebooks WHERE source = ?", self.source)
        return parse_codebook(self.source, CODEBOOK, accepted=bool(known))

    @cached_property
    def meaning(self) -> str:
        return _meaning(self.codebook)

    def present_version(self) -> int | None:
        """The number of the present codebook, if anything has been done under it."""
        return cast(int | None, self.value("SELECT id FROM codebooks WHERE meaning = ?", self.meaning))

    def record_version(self, book: Codebook | None = None, source: str | None = None) -> int:
        """The number of the present codebook, or of another with its `source`. It is recorded if it is new."""
        meaning = self.meaning if book is None else _meaning(book)
        row = (meaning, self.source if book is None else source or json.dumps(book.as_document()), now())
        self.db.execute("INSERT OR IGNORE INTO codebooks (meaning, source, created) VALUES (?, ?, ?)", row)
        return int(self.value("SELECT id FROM codebooks WHERE meaning = ?", meaning))

    def version(self, number: int) -> Codebook:
        """A codebook that was recorded."""
        return _stored_codebook(self.value("SELECT meaning FROM codebooks WHERE id = ?", number))

    def renames(self) -> list[Rename]:
        return [Rename(*row) for row in self.db.execute("SELECT old, new, field FROM renames ORDER BY id")]

    def remembered(self, key: object, work: Callable[[], Result]) -> Result:
        """The result of `work`, which is done again only after this process has written to the study."""
        changes, result = self.cache.get(key, (None, None))
        if changes != self.db.total_changes:
            result = work()
            self.cache[key] = self.db.total_changes, result
        return cast(Result, result)

    @property
    def size(self) -> int:
        return int(self.value("SELECT coalesce(max(id) + 1, 0) FROM units"))

    def value(self, query: str, *parameters: object) -> Any:
        """The first cell that the query returns, or None."""
        return next(iter(self.db.execute(query, parameters).fetchone() or [None]))

    def require_writable(self) -> None:
        if self.read_only:
            raise StudyError(f"{self.folder} is read-only, so it can be analysed but not changed; work on a copy.")

    @contextmanager
    def change(self, *, flush: bool = True) -> Iterator[None]:
        """A change to the data, made whole or not at all. Unless `flush` is off, it is then in the file itself."""
        self.require_writable()
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            before = self.db.total_changes
            yield
            if self.db.total_changes > before:
                self.db.execute("UPDATE study SET revision = revision + 1")
        if flush:
            flush_log(self.db)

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
    read_only = not is_writable(folder / DATABASE)
    with _connect(folder / DATABASE, read_only=read_only) as db:
        store = Store(folder, db, read_only)
        if store.value("PRAGMA application_id") != APPLICATION_ID:
            raise StudyError(f"{folder / DATABASE} is not a goldleaf study; restore it from a copy.")
        if (version := store.value("PRAGMA user_version")) > FORMAT:
            raise StudyError(f"{folder} has format {version} and this goldleaf reads up to {FORMAT}; upgrade goldleaf.")
        small = (folder / DATABASE).stat().st_size <= _ALWAYS_VERIFIED
        store.verify(None if small or whole or version < FORMAT else "gold")
        if not read_only:
            choose_journal(db, folder / DATABASE)
        if version < FORMAT and read_only:
            with _migrated_copy(store) as copy:
                yield copy
            return
        if version < FORMAT:
            _migrate(store)
        yield store


@contextmanager
def _migrated_copy(store: Store) -> Iterator[Store]:
    with closing(sqlite3.connect("", isolation_level=None, check_same_thread=False)) as temporary:
        store.db.backup(temporary)
        copy = Store(store.folder, temporary, read_only=True)
        _migrate(copy)
        temporary.execute("PRAGMA query_only = ON")
        yield copy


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
            db.execute("INSERT INTO study (created, revision) VALUES (?, 0)", (now(),))
            store = Store(folder, db)
            store.source = codebook
            store.record_version()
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
def _connect(file: Path, *, read_only: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        with connect_read_only(file) if read_only else connect(file) as db:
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
