"""Renaming a field or a label, or merging two labels, with the gold and the runs carried along.

The codebook may have been edited by hand already. People's answers stay as they were given, and are read under the
new name from now on.
"""

import json
import time
from functools import reduce

from goldleaf.codebook import Codebook, Rename
from goldleaf.codebook.renaming import renamed, renamed_source
from goldleaf.errors import CodebookError, StudyError, choices, counted, listing
from goldleaf.faithfulness import FIELD as FAITHFUL
from goldleaf.labeling import ReplyStore
from goldleaf.study.analysis.saved import carry_questions, renamed_expression
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.gold.log import Question
from goldleaf.study.gold.recall import field_named
from goldleaf.study.runs.carry import carry_runs
from goldleaf.study.runs.recorder import only_labeller
from goldleaf.study.runs.run import runs, versions
from goldleaf.study.store import CODEBOOK, Store, now
from goldleaf.study.unclaimed import unclaimed
from goldleaf.tables import find_column, fold, replacing

BATCH_SECONDS = 30 * 24 * 3600
"""No provider keeps a batch's replies for longer."""


def rename(store: Store, old: str, new: str, field: str | None) -> str:
    """Returns what was done. The store's codebook is out of date afterwards."""
    old, new = old.strip(), new.strip()
    change = _of_field(store, old, new) if field is None else _of_label(store, field_named(store, field), old, new)
    if change.old == change.new:
        raise StudyError(f'It is named "{new}" already.')
    book, source = _edited(store, change)
    rows = sum(1 for _ in gold_of(store).of_field(change.field or change.old))
    merged = _merges(store, change)
    with only_labeller(store):
        _refuse_open_batches(store)
        with store.change():
            _record_version(store, book, source)
            carried = carry_runs(store, change)
            carry_questions(store, change, book)
            _carry_designs(store, change, book)
            store.db.execute(
                "INSERT INTO renames VALUES (NULL, ?, ?, ?, ?)", (change.field, change.old, change.new, now())
            )
            if source is not None:
                with replacing(store.folder / CODEBOOK) as draft:
                    draft.write_text(source, encoding="utf-8", newline="")
    what = f'the label "{change.old}" of {change.field}' if change.field else f'the field "{change.old}"'
    done = f'Merged {what} into "{change.new}"' if merged else f'Renamed {what} to "{change.new}"'
    names = [run.name for run in carried if run.current]
    along = [f"the gold of {counted(rows, 'row')}"] * bool(rows) + [f"run {listing(names)}"] * bool(names)
    return f"{done}, with {' and '.join(along)}." if along else f"{done}."


def _of_field(store: Store, old: str, new: str) -> Rename:
    fields, lost = list(store.codebook.fields), list(unclaimed(store))
    name = old if old in [*fields, *lost] else find_column(lost, old) or find_column(fields, old)
    if name is None:
        owners = [own for own, field in store.codebook.fields.items() if find_column(field.definitions(), old)]
        cure = f"for the label, pass --field {owners[0]}." if owners else choices(old, [*fields, *lost])
        raise StudyError(f'The study has no field "{old}"; {cure}')
    if name in lost:
        new = field_named(store, new)
    elif find_column([other for other in fields if other != name], new):
        raise StudyError(
            f'The codebook has a field "{new}" already, and only labels can be merged; choose another name.'
        )
    if fold(new) in (fold(columns.id_column(store).name), fold(columns.text_column(store).name)):
        raise StudyError(f'"{new}" is the id or text column; choose another name.')
    if name not in lost and fold(new) != fold(name) and find_column([own.name for own in columns.columns(store)], new):
        raise StudyError(f'The study has a column "{new}", which that would hide in an estimate; choose another name.')
    if name == FAITHFUL and any(run.checks for run in runs(store)):
        raise StudyError(f'`goldleaf check` labels the field "{FAITHFUL}", so that must keep its name.')
    if name != new and any({name, new} <= names for names in _fields_asked_together(store)):
        raise StudyError(
            f'"{new}" was once asked beside "{name}", and their labels would be mixed; choose another name.'
        )
    return Rename(name, new)


def _questions(store: Store) -> set[Question]:
    by_unit = gold_of(store).readings.values()
    return {answer.question for by_field in by_unit for readings in by_field.values() for answer in readings.history}


def _fields_asked_together(store: Store) -> list[set[str]]:
    """The fields of each codebook that has answers or a run, under their present names."""
    found = [set(run.codebook.fields) for run in versions(store, dropped_too=True)]
    for question in _questions(store):
        names = question.book.fields
        found.append({reduce(lambda name, change: change.of_field(name), question.renames, own) for own in names})
    return found


def _merges(store: Store, change: Rename) -> bool:
    both = {fold(change.old), fold(change.new)}
    versions_of_labels = [] if change.field is None else _spellings(store, change.field)
    return len(both) == 2 and any(both <= set(map(fold, labels)) for labels in versions_of_labels)


def _spellings(store: Store, field: str) -> list[list[str]]:
    """The field's labels in the codebook, and in each version that has answers or a run, under their present names."""
    found = [list(store.codebook.fields[field].definitions())]
    found += [list(question.change.names.values()) for question in _questions(store) if question.field == field]
    return found + [list(run.codebook.fields[field].definitions()) for run in runs(store) if field in run.made]


def _of_label(store: Store, field: str, old: str, new: str) -> Rename:
    if store.codebook.fields[field].type == "boolean":
        raise StudyError(f"The labels of {field} are yes and no, and stay so.")
    present, *earlier = _spellings(store, field)
    label = next(filter(None, (find_column(labels, old) for labels in [present, *earlier])), None)
    if label is None:
        raise StudyError(
            f'{field} has no label "{old}"; {choices(old, present)}' if present else f"{field} has no labels."
        )
    if label in present and fold(new) == fold(label):
        # Another letter case, which may be the one that the codebook has been given by hand.
        spelt = [name for labels in earlier for name in labels if fold(name) == fold(label) and name != new]
        return Rename(spelt[0] if label == new and spelt else label, new, field)
    if label not in present and not find_column(present, new):
        raise StudyError(f'"{label}" is no longer a label of {field}, and neither is "{new}"; {choices(new, present)}')
    return Rename(label, find_column(present, new) or new, field)


def _edited(store: Store, change: Rename) -> tuple[Codebook, str | None]:
    """The codebook afterwards, and its text unless that stays as it is."""
    try:
        book = renamed(store.codebook, change)
    except CodebookError as error:
        raise CodebookError(f"Nothing was renamed, since it would break the codebook. {error}") from None
    if book.as_dict() == store.codebook.as_dict():
        return book, None
    if (source := renamed_source(store.source, store.codebook, change)) is None:
        raise CodebookError(
            f"{CODEBOOK} cannot be edited safely as it is laid out; edit it by hand, and run this again."
        )
    return book, source


def _record_version(store: Store, book: Codebook, source: str | None) -> None:
    """A new name is no new wording, so the version is as old as the one that it renames."""
    earlier = store.record_version()
    latest = store.value("SELECT max(id) FROM codebooks")
    store.record_version(book, source or store.source)
    update = "UPDATE codebooks SET created = (SELECT created FROM codebooks WHERE id = ?) WHERE id > ?"
    store.db.execute(update, (earlier, latest))


def _carry_designs(store: Store, change: Rename, book: Codebook) -> None:
    """So that rows which are added later are stratified alike, and the report names the design in today's terms."""
    for queue, written in store.db.execute("SELECT id, design FROM queues WHERE active").fetchall():
        design = json.loads(written)
        if "strata" in design:
            design["strata"] = [renamed_expression(name, change, book) for name in design["strata"]]
        if "aim" in design:
            design["aim"] = renamed_expression(design["aim"], change, book)
        store.db.execute("UPDATE queues SET design = ? WHERE id = ?", (json.dumps(design, sort_keys=True), queue))


def _refuse_open_batches(store: Store) -> None:
    ReplyStore(store.db)
    if store.value("SELECT 1 FROM batches WHERE open AND created > ?", time.time() - BATCH_SECONDS):
        raise StudyError(
            "A batch is still out, and its replies are under the present names; collect it with `label` first."
        )
