"""What a filled sheet adds to the study. It may be late, a repeat, or an old sheet that has been carried on with."""

from contextlib import suppress

from pydantic import JsonValue

from goldleaf.errors import TableError, counted
from goldleaf.study.gold import handouts
from goldleaf.study.gold.log import Answer, Asked, present_asked
from goldleaf.study.gold.sheets import Filled, Sheet
from goldleaf.study.gold.standard import Gold, gold_of
from goldleaf.study.store import Store
from goldleaf.tables import find_column, spelling

Labels = dict[tuple[int, str], JsonValue]


def by_codebook(store: Store, sheet: Sheet) -> dict[Asked, Filled]:
    """The sheet's answers under the codebook that it went out with, but for those that only the present one allows.

    A new label in one cell does not show that the reviewer went through the others again.
    """
    present, book = present_asked(store), store.codebook
    asked = handouts.asked_in(store, sheet)
    if asked is None or asked.codebook == present.codebook:
        return {present: sheet.read(book)}
    earlier = store.version(asked.codebook)
    new_columns = set(sheet.columns_of(book).values()) - set(sheet.columns_of(earlier).values())
    if not any(sheet.frame[name].map(spelling).any() for name in new_columns):
        with suppress(TableError):
            return {asked: sheet.read(earlier)}
    new, old = sheet.read(book), sheet.read(earlier, lenient=True)
    log = gold_of(store).log
    for unit, field in old.labels:
        new.labels.pop((unit, log.question(*asked, field).field), None)
    return {asked: Filled(old.labels), present: new}


def late_notes(store: Store, sheet: Sheet, asked: Asked, filled: Filled, reviewer: str | None) -> list[str]:
    """If the answers from an earlier codebook's sheet, once stored, do not all count. None is the adjudicator."""
    if not (stale := sum(answer.stale for answer in standing_answers(gold_of(store), asked, filled, reviewer))):
        return []
    return [
        f"{sheet.source} went out under version {asked.codebook} of the codebook, so {stale:,} of its labels do not "
        "count. If the reviewer went through all its rows under the present one, import it with --reread."
    ]


def news(
    store: Store, sheet: Sheet, asked: Asked, filled: Filled, reviewer: str, *, settles: bool, reread: bool
) -> Labels:
    """The labels that the study does not have already."""
    gold, labels, notes = gold_of(store), _own_work(store, sheet, filled), sheet.notes()
    earlier = {place: _earlier(gold, asked, *place, reviewer, settles) for place in labels}
    answered = {place: answer for place, answer in earlier.items() if answer is not None}
    if asked == present_asked(store) and not reread and _are_from_before_the_edit(store, labels, answered):
        filled.notes.append(
            f"{len(answered):,} of these are the answers that {reviewer} gave before the codebook changed, and no new "
            "reading; if they are one, pass --reread."
        )
        labels = {place: value for place, value in labels.items() if place not in answered}
    found = {}
    for (unit, field), value in labels.items():
        answer = earlier[unit, field]
        if answer is None or not _repeats(answer, value, asked) or notes.get(unit, answer.note) != answer.note:
            found[unit, field] = value
    changed = sum(answer.fresh and answer.value != found[place] for place, answer in answered.items() if place in found)
    if changed and not settles:
        filled.notes.append(
            f"{counted(changed, 'earlier label')} by {reviewer} changed. If these are another person's, import the "
            "first file again, and then this one with its own --reviewer; or with --settle, if they are settlements."
        )
    return found


def _are_from_before_the_edit(store: Store, labels: Labels, answered: dict[tuple[int, str], Answer]) -> bool:
    """For a table that names no codebook: whether it repeats voided answers that nobody has asked for again."""
    stale = {unit for (unit, _), answer in answered.items() if answer.stale}
    unchanged = all(answer.given == labels[place] for place, answer in answered.items())
    return bool(stale) and unchanged and not handouts.went_out_since_the_edit(store, stale)


def _standing(gold: Gold, unit: int, field: str, reviewer: str | None) -> Answer | None:
    if (readings := gold.readings.get(unit, {}).get(field)) is None:
        return None
    return readings.settlement if reviewer is None else readings.answers.get(reviewer)


def standing_answers(gold: Gold, asked: Asked, filled: Filled, reviewer: str | None) -> list[Answer]:
    """The reviewer's answers, or the settlements, for the rows and fields that a sheet has labels for."""
    found = (_standing(gold, unit, gold.log.question(*asked, field).field, reviewer) for unit, field in filled.labels)
    return list(filter(None, found))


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
