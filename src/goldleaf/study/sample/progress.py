"""How far the sample has been read: which gold counts, what is still to read, and what must be read again."""

from collections.abc import Collection, Sequence

from goldleaf.codebook.labelled import Labelled
from goldleaf.errors import StudyError, counted, listing
from goldleaf.sampling import Sample, asked_of, counted_sample, read_twice, review_order
from goldleaf.study.gold import Answer, Gold, gold_of
from goldleaf.study.sample import queues
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED


def owed_in_sample(store: Store, gold: Gold, fields: Collection[str]) -> set[int]:
    owed = gold.owed(fields)
    return owed and owed.intersection(asked_of(queues.strata(store, to_target=True)).tolist())


def usable(store: Store, gold: Gold, fields: Collection[str]) -> set[int]:
    """The units whose gold may count for these fields together.

    Which rows are owed depends on what their labels were, so the others are no random sample. None counts until the
    sample owes nothing.
    """
    labelled = gold.labelled(fields)
    if not gold.owed(fields):
        return labelled
    if owed_in_sample(store, gold, fields):
        return set()
    return labelled.intersection(asked_of(queues.strata(store, to_target=True)).tolist())


def counting(store: Store, gold: Gold, fields: Collection[str], aside: Collection[int] = ()) -> Sample:
    """The gold that counts for these fields together, with its inclusion probabilities."""
    labelled = frozenset(usable(store, gold, fields))
    key = counting, labelled, frozenset(aside)
    return store.remembered(key, lambda: counted_sample(queues.strata(store), store.size, labelled, aside))


def tally(store: Store, field: str) -> Sample:
    """As `counting`, from the queues' heads if they can tell. Its `prob` is not valid."""
    labelled = usable(store, gold_of(store), [field])
    found = counted_sample(queues.strata(store, to_target=True, beyond=len(labelled) + 1), store.size, labelled)
    return counted_sample(queues.strata(store), store.size, labelled) if found.waiting else found


def unread(store: Store, *, everything: bool = False, second: bool = False) -> list[int]:
    """The sampled units that lack gold for a field, in review order; or all. `second` is for second readers."""
    drawn, gold, fields = queues.sampled(store), gold_of(store), store.codebook.fields
    order, done = review_order(drawn).tolist(), gold.labelled(fields)
    if second:
        twice = read_twice(drawn).union(*(gold.broken_pairs(field) for field in fields))
        if not twice:
            raise StudyError(
                f"No rows are to be read twice; choose some with `{store.command('sample', '--double', '0.2')}`."
            )
        done = {unit for unit in twice if all(len(gold.readers(unit, field)) > 1 for field in fields)}
        order = [unit for unit in order if unit in twice]
    return [unit for unit in order if everything or unit not in done]


def waiting_notes(store: Store, field: str, found: Sample) -> list[str]:
    """What to do about labels that do not count yet."""
    if not found.waiting:
        return []
    kept = f"{found.waiting:,} {field} label{'s are' if found.waiting > 1 else ' is'} kept but not counted yet"
    if found.gap is None:
        return [
            f"{kept}: gold counts only within a random sample (`{store.command('sample', '-n', '200')}`). If these "
            "are one, import them again and say so with --sampled."
        ]
    key = store.value("SELECT key FROM units WHERE id = ?", found.gap)
    return [f'{kept}: id {key} comes earlier in the queue and has none. Give it a label, or "cannot decide".']


def owed_notes(store: Store, gold: Gold, fields: Collection[str]) -> list[str]:
    """For each of these fields and their filters that the sample owes answers to: how many, why, and what to do."""
    notes, explained = [], set[int]()
    for field in gold.book.with_filters(fields):
        owed = owed_in_sample(store, gold, [field])
        if field in gold.book.conditions:
            owed -= explained
        explained |= owed
        standing = [answer for unit, readings in gold.of_field(field) if unit in owed for answer in readings.standing]
        stale = [answer for answer in standing if answer.stale]
        cure = f"They are in the queue (`{store.command('review')}`); until they are read, no gold counts for {field}."
        if stale:
            reason, advice = _why_stale(store, field, stale)
            notes.append(f"{counted(len(owed), 'row')} must be read again for {field}: {reason}. {cure}{advice}")
        elif owed:
            when = gold.book.fields[field].when
            notes.append(f"{field} applies to {counted(len(owed), 'row')} with no answer to it ({when}). {cure}")
    return notes


def _why_stale(store: Store, field: str, stale: Sequence[Answer]) -> tuple[str, str]:
    """The reason, and any way to have fewer read."""
    changes = list(dict.fromkeys(answer.question.change for answer in stale))
    added = list(dict.fromkeys(label for change in changes for label in change.added))
    given = {label for answer in stale if answer.given != UNDECIDED for label in _labels_of(answer)}
    removed = list(dict.fromkeys(label for change in changes for label in change.removed if label in given))
    reasons = [f"{listing(map(_quoted, added))} could not be chosen then"] if added else []
    reasons += [f"some have {listing(map(_quoted, removed))}, which is not in the codebook"] if removed else []
    if all(answer.question.change.carried(answer.given) is not None for answer in stale):
        return "you asked for that", f" `{store.command('reread', '--field', field, '--cancel')}` takes that back."
    reason = ", and ".join(reasons) or "the possible answers have changed"
    declared = {label for change in changes for label in change.split or ()}
    if removed := [label for label in removed if label not in declared]:
        other = added[0] if added else "LABEL"
        rename = store.command("rename", removed[0], other, "--field", field)
        return reason, f" If a label was only renamed or merged, say so: `{rename}`."
    if added and any(change.split is None for change in changes):
        definition = store.codebook.fields[field]
        if isinstance(definition, Labelled) and definition.split_from.keys() >= set(added):
            earlier = listing(changes[0].names.values())
            return reason, f" Its `split_from` spares no row, since it must name some of the earlier labels: {earlier}."
        return reason, f" If it was split from other labels, `split_from: {{{added[0]}: [LABEL]}}` spares the rest."
    return reason, ""


def _labels_of(answer: Answer) -> list[str]:
    return answer.question.change.labels_in(answer.given)


def _quoted(label: str) -> str:
    return f'"{label}"'
