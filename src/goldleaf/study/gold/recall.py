"""Having rows read again after an edit that kept the choices, and so kept their gold."""

from collections.abc import Sequence

from goldleaf.errors import CodebookError, StudyError, choices, counted
from goldleaf.study.gold.consensus import Readings
from goldleaf.study.gold.standard import Gold, gold_of
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, find_column


def field_named(store: Store, wanted: str) -> str:
    if (name := find_column(store.codebook.fields, wanted)) is None:
        raise StudyError(f'The codebook has no field "{wanted}"; {choices(wanted, store.codebook.fields)}')
    return name


def recall(store: Store, wanted: str | None, labels: Sequence[str]) -> str:
    """Void the answers given under earlier codebooks: for one field or all, on rows with these labels or on all."""
    gold = gold_of(store)
    fields = _fields(store, gold, wanted)
    if labels and len(fields) > 1:
        raise StudyError("Say with --field whose labels those are.")
    chosen = {_label(store, fields[0], label) for label in labels}
    rows = set()
    for field in fields:
        for unit, readings in gold.of_field(field):
            if _is_affected(readings, chosen):
                earlier = [answer.question for answer in readings.history if not answer.question.is_present]
                rows |= {(unit, question.asked_as, question.asked.codebook) for question in earlier}
    if not rows:
        raise StudyError("No such answer was given under an earlier codebook; edit the codebook first.")
    with store.change():
        store.db.executemany("INSERT OR IGNORE INTO recalls VALUES (?, ?, ?)", rows)
    del store.cache[Gold]
    return f"{counted(len({unit for unit, _, _ in rows}), 'row')} will be read again. The earlier answers are kept."


def cancel(store: Store, wanted: str | None) -> str:
    """Let recalled answers count again."""
    gold = gold_of(store)
    fields = list(store.codebook.fields) if wanted is None else [field_named(store, wanted)]
    answers = [answer for field in fields for _, readings in gold.of_field(field) for answer in readings.history]
    rows = {(answer.unit, answer.question.asked_as, answer.question.asked.codebook) for answer in answers}
    with store.change():
        removed = store.db.executemany("DELETE FROM recalls WHERE (unit, field, codebook) = (?, ?, ?)", rows).rowcount
    del store.cache[Gold]
    return "The earlier answers count again." if removed > 0 else "No row was waiting to be read again at your wish."


def _fields(store: Store, gold: Gold, wanted: str | None) -> list[str]:
    """By default those that were reworded; or all, if the edit was elsewhere in the codebook."""
    if wanted is not None:
        return [field_named(store, wanted)]
    return [field for field in store.codebook.fields if reworded_rows(gold, field)] or list(store.codebook.fields)


def _label(store: Store, field: str, written: str) -> str:
    definition = store.codebook.fields[field]
    if (label := find_column(definition.definitions(), written)) is None:
        raise CodebookError(f'{field} has no label "{written}"; {choices(written, definition.definitions())}')
    return label


def _is_affected(readings: Readings, labels: set[str]) -> bool:
    earlier = [answer for answer in readings.standing if not answer.question.is_present]
    given = (answer.question.change.labels_in(answer.given) for answer in earlier if answer.given != UNDECIDED)
    return bool(earlier) and (not labels or any(labels.intersection(own) for own in given))


def reworded_rows(gold: Gold, field: str) -> int:
    """How many rows' gold rests wholly on answers to another wording of the field."""
    deciding = (readings.deciding() for _, readings in gold.of_field(field))
    return sum(bool(answers) and all(answer.question.change.reworded for answer in answers) for answers in deciding)


def rewording_notes(store: Store, gold: Gold, field: str) -> list[str]:
    if not (count := reworded_rows(gold, field)):
        return []
    return [
        f'The definition of "{field}" was edited after {counted(count, "row")} of its gold had been labelled; if its '
        f"meaning changed, have them read again (`{store.command('reread', '--field', field)}`)."
    ]
