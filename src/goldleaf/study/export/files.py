"""Files out of a study and back in, each in the form that its extension names."""

import os
from pathlib import Path

import pandas as pd

from goldleaf.errors import counted
from goldleaf.study.corpus import columns
from goldleaf.study.export import label_studio as labelstudio
from goldleaf.study.export import queue as sheets
from goldleaf.study.export.table import Export, best_labels
from goldleaf.study.gold import imports as importing
from goldleaf.study.gold import log as gold
from goldleaf.study.store import Store
from goldleaf.tables import Reading, Table, source_name, to_frame
from goldleaf.tables.conll import CONLL
from goldleaf.tables.replaceable import export_table, export_texts, mark_replaceable
from goldleaf.tables.write import format_of


def write_whole(store: Store, file: Path, *, probabilities: bool, verbatim: bool, force: bool) -> list[str]:
    if (suffix := format_of(file)) in CONLL:
        return _write_spans(store, file, force)
    export = Export(store, as_written=suffix in (".csv", ".tsv"), probabilities=probabilities)
    export_table(export.parts(), file, force=force, verbatim=verbatim)
    return export.notes


def _write_spans(store: Store, file: Path, force: bool) -> list[str]:
    """Each row's best spans. A row with none would read as one with no entity, so it is left out."""
    fields = [name for name, field in store.codebook.fields.items() if field.widget == "spans"]
    best = {name: best_labels(store, name, gold.standing(store, name), range(store.size))[0] for name in fields}
    frame = pd.DataFrame({"text": columns.read_column(store, columns.text_column(store)), **best})
    frame = frame.set_axis(columns.read_column(store, columns.id_column(store)))
    export_table(whole := frame.dropna(), file, force=force)
    notes = ["The tags are a person's where there are any, and else the model's."]
    return notes + [f"{counted(len(frame) - len(whole), 'row')} with no label left out."] * (len(whole) < len(frame))


def write_queue(store: Store, sheet: pd.DataFrame, file: Path, *, verbatim: bool, force: bool) -> list[str]:
    if file.suffix.lower() != ".json":
        export_table(sheet, file, force=force, verbatim=verbatim, form=sheets.form(store))
        return sheets.instructions(store, sheet)
    book, beside = store.codebook, file.with_suffix(".xml")
    export_texts({file: labelstudio.tasks(sheet, book), beside: labelstudio.interface(sheet, book)}, force=force)
    return [f"In Label Studio, paste {beside} as the labelling interface, import {file}, and later export as JSON."]


def read_labels(
    store: Store,
    table: Table,
    reviewer: str | None,
    how: importing.Sampled | None,
    options: Reading,
) -> tuple[str, list[str]]:
    file = Path(table).expanduser() if isinstance(table, str | os.PathLike) else None
    names = columns.id_column(store).name, columns.text_column(store).name
    if file is not None and file.suffix.lower() == ".json":
        frames = labelstudio.read_export(file, store.codebook, names, options.get("encoding"))
        line, notes = importing.import_labels(store, frames, file.name, how)
        # Under another name, the next export would bring the same labels as a second reader's.
        return line, notes + ["Label Studio says who labelled what, so --reviewer is not used."] * bool(reviewer)
    frame = to_frame(table, expect=names[:1], **options)
    done = importing.import_labels(
        store, {"reviewer" if reviewer is None else reviewer: frame}, source_name(table), how
    )
    if file is not None and file.is_file() and options.get("sheet") is None and importing.only_labels(store, frame):
        mark_replaceable(file)
    return done
