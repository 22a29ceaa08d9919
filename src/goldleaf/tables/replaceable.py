"""Which files an export may write over: those that hold nothing that exists nowhere else."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from goldleaf.errors import TableError
from goldleaf.tables.remembered import is_remembered, remember
from goldleaf.tables.write import replacing, write_table


def export_texts(texts: Mapping[Path, str], *, force: bool = False) -> None:
    """Write these files, unless that would destroy something."""
    for path in () if force else texts:
        check_replaceable(path)
    for path, text in texts.items():
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
        mark_replaceable(path)


def export_table(
    frame: pd.DataFrame | Iterable[pd.DataFrame], path: Path, *, force: bool = False, **options: Any
) -> None:
    """`write_table`, unless that would destroy something."""
    if not force:
        check_replaceable(path)
    write_table(frame, path, **options)
    mark_replaceable(path)


def mark_replaceable(path: Path) -> None:
    """Remember that a file with these bytes was exported, or has been imported whole."""
    remember("replaceable", path)


def check_replaceable(path: Path) -> None:
    with suppress(OSError):
        if not path.is_file() or path.stat().st_size == 0 or is_remembered("replaceable", path):
            return
    raise TableError(
        f"{path} holds work that this export would destroy, such as labels that were not imported, or comments; "
        "choose another name, or pass --force."
    )
