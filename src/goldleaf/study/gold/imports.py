"""People's labels and settlements from a table: all of them, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from goldleaf.errors import GoldleafError, TableError, counted, listing
from goldleaf.study.gold.adjudication import disagreement_notes, opinion_columns
from goldleaf.study.gold.log import Answer, Asked, append, present_asked, reviewer_named
from goldleaf.study.gold.news import by_codebook, late_notes, news, standing_answers
from goldleaf.study.gold.sheets import Filled, Sheet
from goldleaf.study.gold.standard import Gold, gold_of
from goldleaf.study.sample import progress
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, find_column, source_name

UNNAMED = "reviewer"
FEWEST_ALIKE = 20
"""Labels. Two people's files of one name may agree on fewer by chance."""


@dataclass(frozen=True)
class Sampled:
    """How labels from outside the queue were sampled."""

    way: str
    strata: Sequence[str] = ()
    prob: str | None = None


@dataclass(frozen=True)
class Importing:
    """The options of `import`, other than whose labels they are."""

    sampled: Sampled | None = None
    settles: bool = False
    reread: bool = False
    """Whether every row was read under the present codebook, whichever the sheet went out with."""
    withdraws: bool = False


@dataclass
class Imported:
    sheets: list[tuple[Sheet, Asked]] = field(default_factory=list)
    units: set[int] = field(default_factory=set)
    labels: int = 0
    stored: int = 0
    """How many of the labels were news."""
    notes: list[str] = field(default_factory=list)

    def line(self, source: str, how: Importing) -> str:
        what = counted(self.stored, "settlement" if how.settles else "label")
        if how.withdraws:
            return f"Withdrew {what}. They stay in the history, and importing {source} again brings them back."
        same = f" ({self.labels - self.stored:,} more were there already)" if self.stored < self.labels else ""
        return f"Imported {what} from {source}{same}."


def import_labels(store: Store, frames: Mapping[str, pd.DataFrame], source: str, how: Importing) -> Imported:
    """`frames` has a table for each reviewer."""
    if (how.settles or how.withdraws) and how.sampled is not None:
        raise TableError("That is for rows that have been read; leave out --sampled, --strata and --prob.")
    done = Imported()
    with store.change():
        try:
            for name, frame in frames.items():
                _import_sheet(store, Sheet(store, frame, source), reviewer_named(store, name), how, done)
            if done.units and how.sampled is not None:
                from goldleaf.study.sample import external  # it loads the statistics, which few imports need

                done.notes += external.bring(store, done.units, how.sampled.way, how.sampled.strata, how.sampled.prob)
        except GoldleafError as error:
            raise type(error)(f"{error} Nothing was imported.") from None
        if not done.labels:
            raise TableError(f"{source} has no labels in it; fill in {listing(store.codebook.fields)} and save it.")
    gold = gold_of(store)
    for name in store.codebook.fields:
        done.notes += progress.waiting_notes(store, name, progress.tally(store, name))
    done.notes += progress.owed_notes(store, gold, store.codebook.fields) + disagreement_notes(store, gold)
    return done


def _import_sheet(store: Store, sheet: Sheet, reviewer: str, how: Importing, done: Imported) -> None:
    if not how.settles:
        _refuse_settlements(store, sheet)
    present, whose = present_asked(store), None if how.settles else reviewer
    parts = {present: sheet.read(store.codebook)} if how.reread else by_codebook(store, sheet)
    for asked, filled in parts.items():
        done.units.update(unit for unit, _ in filled.labels)
        done.labels += len(filled.labels)
        if how.withdraws:
            done.stored += _withdraw(store, standing_answers(gold_of(store), asked, filled, whose), sheet.source)
            continue
        labels = news(store, sheet, asked, filled, reviewer, settles=how.settles, reread=how.reread)
        if not how.settles and len(labels) == len(filled.labels) >= FEWEST_ALIKE:
            filled.notes += _same_file_notes(store, sheet, asked, filled, reviewer)
        rows = [(unit, name, value) for (unit, name), value in labels.items()]
        append(store, rows, reviewer, sheet.source, asked=asked, settles=how.settles, notes=sheet.notes())
        if asked == present:
            _check_filters(gold_of(store), sheet, filled, whose)
        else:
            filled.notes += late_notes(store, sheet, asked, filled, whose)
        done.stored += len(labels)
        done.notes += filled.notes
    if not how.withdraws:
        done.sheets.append((sheet, min(parts)))


def _withdraw(store: Store, answers: Sequence[Answer], source: str) -> int:
    for answer in answers:
        place = answer.unit, answer.question.asked_as
        append(store, [(*place, None)], answer.reviewer, source, asked=answer.question.asked, settles=answer.settles)
    return len(answers)


def _same_file_notes(store: Store, sheet: Sheet, asked: Asked, filled: Filled, reviewer: str) -> list[str]:
    """One person's file under two names would be two votes, and two coders who always agree."""
    if sheet.source == source_name(sheet.frame):  # a frame has no name to be known by
        return []
    for (other,) in store.db.execute("SELECT DISTINCT reviewer FROM gold WHERE source = ?", (sheet.source,)).fetchall():
        theirs = standing_answers(gold_of(store), asked, filled, other)
        if [(answer.given, answer.source) for answer in theirs] != [(x, sheet.source) for x in filled.labels.values()]:
            continue
        if other == UNNAMED:
            _withdraw(store, theirs, sheet.source)
            return [f"This file had been imported under no name, and its labels are now {reviewer}'s."]
        return [
            f"These are just the labels that {other} gave in a file of this name. If that is one person, they now "
            "count twice: import it with --withdraw and the wrong name."
        ]
    return []


def _refuse_settlements(store: Store, sheet: Sheet) -> None:
    """Whoever filled in that sheet saw the others' answers, so theirs would raise the agreement."""
    if any(find_column(sheet.frame.columns, name) for name in opinion_columns(store, list(store.codebook.fields))):
        raise TableError(f"{sheet.source} shows the reviewers' answers, so it holds settlements; pass --settle.")


def _check_filters(gold: Gold, sheet: Sheet, filled: Filled, reviewer: str | None) -> None:
    def applies(unit: int, name: str) -> bool | None:
        return gold.applies_for(reviewer, unit, name) if name in gold.book.conditions else True

    for (unit, name), row in filled.skipped.items():
        if applies(unit, name):
            raise TableError(
                f"Row {row} of {sheet.source} marks {name} as not applicable, but it applies there "
                f'({gold.book.fields[name].when}); answer it, or write "{UNDECIDED}".'
            )
    needless = [
        name
        for (unit, name), value in filled.labels.items()
        if value != UNDECIDED and applies(unit, name) is False and not gold.applies_for(None, unit, name)
    ]
    filled.notes += [
        f"{counted(needless.count(name), 'answer')} to {name} on rows that its filter skips "
        f"({gold.book.fields[name].when}): kept, but not counted."
        for name in dict.fromkeys(needless)
    ]
