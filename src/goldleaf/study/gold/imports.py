"""People's labels and settlements from a table: all of them, or none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
from pydantic import JsonValue

from goldleaf.errors import GoldleafError, TableError, counted, listing
from goldleaf.study.gold import handouts
from goldleaf.study.gold.adjudication import disagreement_notes, opinion_column
from goldleaf.study.gold.log import Answer, Asked, append, present_asked, reviewer_named
from goldleaf.study.gold.sheets import Filled, Sheet
from goldleaf.study.gold.standard import Gold, gold_of
from goldleaf.study.sample import progress
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, find_column, spelling

Labels = dict[tuple[int, str], JsonValue]


@dataclass(frozen=True)
class Sampled:
    """How labels from outside the queue were sampled."""

    way: str
    strata: Sequence[str] = ()
    prob: str | None = None


@dataclass(frozen=True)
class Imported:
    line: str
    notes: list[str]
    sheets: list[tuple[Sheet, Asked]]


def import_labels(
    store: Store, frames: Mapping[str, pd.DataFrame], source: str, sampled: Sampled | None, *, settles: bool
) -> Imported:
    """`frames` has a table for each reviewer."""
    if settles and sampled is not None:
        raise TableError("Settlements are of rows that have been read; leave out --sampled, --strata and --prob.")
    notes: list[str] = []
    sheets, units, total, fresh = [], set[int](), 0, 0
    with store.change():
        try:
            for name, frame in frames.items():
                sheet, reviewer = Sheet(store, frame, source), reviewer_named(store, name)
                if not settles:
                    _refuse_settlements(store, sheet)
                asked, filled = _read(store, sheet)
                labels = _news(store, sheet, asked, filled, reviewer, settles)
                rows = [(unit, field, value) for (unit, field), value in labels.items()]
                append(store, rows, reviewer, source, asked=asked, settles=settles, notes=sheet.notes())
                if asked == present_asked(store):
                    _check_filters(gold_of(store), sheet, filled, None if settles else reviewer)
                sheets.append((sheet, asked))
                units.update(unit for unit, _ in filled.labels)
                total, fresh = total + len(filled.labels), fresh + len(labels)
                notes += filled.notes
            if units and sampled is not None:
                from goldleaf.study.sample import external  # it loads the statistics, which few imports need

                notes += external.bring(store, units, sampled.way, sampled.strata, sampled.prob)
        except GoldleafError as error:
            raise type(error)(f"{error} Nothing was imported.") from None
        if not total:
            raise TableError(f"{source} has no labels in it; fill in {listing(store.codebook.fields)} and save it.")
    gold = gold_of(store)
    for field in store.codebook.fields:
        notes += progress.waiting_notes(store, field, progress.tally(store, field))
    notes += progress.owed_notes(store, gold, store.codebook.fields) + disagreement_notes(store, gold)
    same = f" ({total - fresh:,} more were there already)" if fresh < total else ""
    return Imported(
        f"Imported {counted(fresh, 'settlement' if settles else 'label')} from {source}{same}.", notes, sheets
    )


def _refuse_settlements(store: Store, sheet: Sheet) -> None:
    """Whoever filled in that sheet saw the others' answers, so theirs would raise the agreement."""
    reviewers = [name for (name,) in store.db.execute("SELECT DISTINCT reviewer FROM gold")]
    for field in store.codebook.fields:
        if any(find_column(sheet.frame.columns, opinion_column(field, reviewer)) for reviewer in reviewers):
            raise TableError(f"{sheet.source} shows the reviewers' answers, so it holds settlements; pass --settle.")


def _read(store: Store, sheet: Sheet) -> tuple[Asked, Filled]:
    """Under the codebook that the sheet went out with, unless its answers show that they are to the present one."""
    present, book = present_asked(store), store.codebook
    asked = handouts.asked_in(store, sheet.frame, sheet.known_units, has_texts=sheet.text_column is not None)
    if asked is None or asked.codebook == present.codebook:
        return present, sheet.read(book)
    earlier = store.version(asked.codebook)
    new_columns = set(sheet.columns_of(book).values()) - set(sheet.columns_of(earlier).values())
    if not any(sheet.frame[name].map(spelling).any() for name in new_columns):
        with suppress(TableError):
            filled = sheet.read(earlier)
            questions = [gold_of(store).log.question(*asked, field) for field in sheet.columns_of(earlier)]
            if not all(question.change.same_choices for question in questions):
                filled.notes.append(
                    f"{sheet.source} went out under version {asked.codebook} of the codebook, so its labels were "
                    "chosen among that one's. If the reviewer had the present choices, copy them into a new queue."
                )
            return asked, filled
    return present, sheet.read(book)


def _news(store: Store, sheet: Sheet, asked: Asked, filled: Filled, reviewer: str, settles: bool) -> Labels:
    """The labels that the study does not have already."""
    gold, labels, notes = gold_of(store), _own_work(store, sheet, filled), sheet.notes()
    earlier = {place: _earlier(gold, asked, *place, reviewer, settles) for place in labels}
    repeats = [answer is not None and answer.given == labels[place] for place, answer in earlier.items()]
    has_stale = any(answer is not None and answer.stale for answer in earlier.values())
    if has_stale and all(repeats) and not handouts.went_out_since_the_edit(store, sheet.known_units):
        filled.notes.append(
            f"These are the answers that {reviewer} gave before the codebook changed, and no new reading."
        )
        return {}
    news = {}
    for (unit, field), value in labels.items():
        answer = earlier[unit, field]
        if answer is None or not _repeats(answer, value, asked) or notes.get(unit, answer.note) != answer.note:
            news[unit, field] = value
    standing = [(earlier[place], value) for place, value in news.items()]
    changed = sum(answer is not None and answer.fresh and answer.value != value for answer, value in standing)
    if changed and not settles:
        filled.notes.append(
            f"{counted(changed, 'earlier label')} by {reviewer} changed. If these are another person's, import the "
            "first file again, and then this one with its own --reviewer; or with --settle, if they are settlements."
        )
    return news


def _earlier(gold: Gold, asked: Asked, unit: int, field: str, reviewer: str, settles: bool) -> Answer | None:
    """The answer that a new one would take the place of. For an old sheet, that is the last under the same codebook."""
    question = gold.log.question(*asked, field)
    readings = gold.readings.get(unit, {}).get(question.field)
    if readings is None:
        return None
    standing = readings.settlement if settles else readings.answers.get(reviewer)
    own = [answer for answer in readings.history if (answer.settles, answer.reviewer) == (settles, reviewer)]
    alike = [answer for answer in own if answer.question is question]
    return alike[-1] if alike and not question.is_present else standing


def _repeats(answer: Answer, value: JsonValue, asked: Asked) -> bool:
    """The same label again is news only if the field has changed since."""
    if answer.question.asked == asked:
        return answer.given == value
    return answer.fresh and not answer.question.change.reworded and answer.value == value


def _own_work(store: Store, sheet: Sheet, filled: Filled) -> Labels:
    """The labels, less those that a whole exported table had in it already."""
    fields, names = store.codebook.fields, sheet.frame.columns
    if not all(find_column(names, f"{field}_{part}") for field in fields for part in ("source", "extra")):
        return filled.labels
    known = {field: gold_of(store).labels(field) for field in fields}
    own = {
        (unit, field): value
        for (unit, field), value in filled.labels.items()
        if known.get(field, {}).get(unit) != value
    }
    if own:
        filled.notes.append(
            "This file shows the model's labels, which sways a reviewer; give reviewers the queue instead."
        )
    return own


def _check_filters(gold: Gold, sheet: Sheet, filled: Filled, reviewer: str | None) -> None:
    def applies(unit: int, field: str) -> bool | None:
        return gold.applies_for(reviewer, unit, field) if field in gold.book.conditions else True

    for (unit, field), row in filled.skipped.items():
        if applies(unit, field):
            raise TableError(
                f"Row {row} of {sheet.source} marks {field} as not applicable, but it applies there "
                f'({gold.book.fields[field].when}); answer it, or write "{UNDECIDED}".'
            )
    needless = [
        field for (unit, field), value in filled.labels.items() if value != UNDECIDED and applies(unit, field) is False
    ]
    filled.notes += [
        f"{counted(needless.count(field), 'answer')} to {field} on rows that its filter skips "
        f"({gold.book.fields[field].when}): kept, but not counted."
        for field in dict.fromkeys(needless)
    ]
