"""Files out of a study and back in, each in the form that its extension names."""

import os
from pathlib import Path

import pandas as pd

from goldleaf.codebook import AROUND, Codebook
from goldleaf.errors import StudyError, counted
from goldleaf.study.corpus import columns
from goldleaf.study.export import label_studio, queue
from goldleaf.study.export.table import BestLabels, Export
from goldleaf.study.gold import gold_of, handouts, imports
from goldleaf.study.gold.adjudication import opinion_columns
from goldleaf.study.gold.sheets import Sheet
from goldleaf.study.sample import progress
from goldleaf.study.store import Store
from goldleaf.study.unclaimed import rename_command, unclaimed, unclaimed_notes, unlabelled
from goldleaf.tables import Reading, Table, fold, source_name, spelling, to_frame
from goldleaf.tables.conll import CONLL
from goldleaf.tables.replaceable import export_table, export_texts, mark_replaceable
from goldleaf.tables.workbook import has_additions
from goldleaf.tables.write import format_of

FIRST_ROW = 2
"""Of a file with nothing above its header."""


def write_whole(store: Store, file: Path, *, probabilities: bool, verbatim: bool, force: bool) -> list[str]:
    if file.exists() and not force and unlabelled(store):
        old = next(iter(unclaimed(store)))
        raise StudyError(
            f'No field of the codebook claims the labels for "{old}", so this would replace {file.name} with a table '
            f"that has an empty field; run `{rename_command(store, old)}` if it was renamed, or else pass --force."
        )
    if (suffix := format_of(file)) in CONLL:
        return _write_spans(store, file, force)
    export = Export(store, as_written=suffix in (".csv", ".tsv"), probabilities=probabilities)
    export_table(export.parts(), file, force=force, verbatim=verbatim)
    return [*export.notes, *unclaimed_notes(store), *progress.owed_notes(store, gold_of(store), store.codebook.fields)]


def _write_spans(store: Store, file: Path, force: bool) -> list[str]:
    """Each row's best spans. A row with none would read as one with no entity, so it is left out."""
    fields = [name for name, field in store.codebook.fields.items() if field.widget == "spans"]
    best = {name: BestLabels(store, name).of(range(store.size))[0] for name in fields}
    lists = {name: [value if isinstance(value, list) else None for value in values] for name, values in best.items()}
    frame = pd.DataFrame({"text": columns.read_column(store, columns.text_column(store)), **lists})
    whole = frame.set_axis(columns.read_column(store, columns.id_column(store))).dropna()
    export_table(whole, file, force=force)
    notes = ["The tags are a person's where there are any, and else the model's."]
    return notes + [f"{counted(len(frame) - len(whole), 'row')} with no label left out."] * (len(whole) < len(frame))


def write_queue(store: Store, units: list[int], file: Path, *, verbatim: bool, force: bool) -> list[str]:
    book, sheet = store.codebook, queue.sheet(store, units)
    if file.suffix.lower() != ".json":
        write_form(store, sheet, units, file, verbatim=verbatim, force=force)
        return queue.instructions(book, sheet)
    beside = file.with_suffix(".xml")
    with handouts.handing_out(store, units, as_file=True) as version:
        texts = {file: label_studio.tasks(sheet, book, version), beside: label_studio.interface(sheet, book)}
        export_texts(texts, force=force)
    return [f"In Label Studio, paste {beside} as the labelling interface, import {file}, and later export as JSON."]


def write_form(store: Store, sheet: pd.DataFrame, units: list[int], file: Path, *, verbatim: bool, force: bool) -> None:
    """A sheet for someone to fill in."""
    with handouts.handing_out(store, units, as_file=True) as version:
        marked = sheet if version is None else sheet.assign(**{handouts.VERSION: str(version)})
        export_table(marked, file, force=force, verbatim=verbatim, form=queue.form(store.codebook, list(sheet.columns)))


def read_labels(
    store: Store, table: Table, reviewer: str | None, how: imports.Importing, options: Reading
) -> tuple[str, list[str]]:
    file = Path(table).expanduser() if isinstance(table, str | os.PathLike) else None
    names = columns.id_column(store).name, columns.text_column(store).name
    if file is not None and file.suffix.lower() == ".json":
        frames = label_studio.read_export(file, store, names, options.get("encoding"))
        done = imports.import_labels(store, frames, file.name, how)
        # Under another name, the next export would bring the same labels as a second reader's.
        unused = ["Label Studio says who labelled what, so --reviewer is not used."] if reviewer else []
        return done.line(file.name, how), [*done.notes, *unused]
    frame, source = to_frame(table, expect=names[:1], **options), source_name(table)
    default = "adjudicator" if how.settles else imports.UNNAMED
    done = imports.import_labels(store, {default if reviewer is None else reviewer: frame}, source, how)
    if file is not None and file.is_file() and options.get("sheet") is None:
        for sheet, asked in done.sheets:
            if _is_all_stored(store, sheet, store.version(asked.codebook), file):
                mark_replaceable(file)
    return done.line(source, how), done.notes


def _is_all_stored(store: Store, sheet: Sheet, book: Codebook, file: Path) -> bool:
    """Whether an imported file holds nothing but what its export did, and what the study now has."""
    frame = sheet.frame
    opinions = opinion_columns(store, [*book.fields, "note"])
    shown = [columns.id_column(store).name, columns.text_column(store).name, *columns.shown_names(store)]
    known = set(map(fold, [*shown, columns.RETRIEVED, *AROUND, *book.fields, *opinions, handouts.VERSION, queue.OWED]))
    stored_notes = set(store.db.execute("SELECT unit, note FROM gold WHERE note IS NOT NULL"))
    if sheet.note_column is not None and stored_notes >= sheet.notes().items():
        known.add(fold(sheet.note_column))
    filled = frame.map(spelling) != ""
    other_columns = any(cells.any() for name, cells in filled.items() if fold(name) not in known)
    other_rows = frame.index[0] > FIRST_ROW or filled[[unit < 0 for unit in sheet.units]].any(axis=None)
    return not (other_columns or other_rows or has_additions(file, queue.form(book)))
