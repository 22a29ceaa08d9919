"""The answers that agreement may be measured on: those that were given without knowing where the others differ.

Disagreements are often settled by hand, and the result imported as some reviewer's. Such answers give themselves away
by falling on disputed rows alone. They still vote on the gold, but they would inflate any coefficient of agreement.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from pydantic import JsonValue

from goldleaf.errors import counted
from goldleaf.study.gold.consensus import Readings
from goldleaf.study.gold.log import Answer
from goldleaf.study.gold.standard import Gold
from goldleaf.tables import fold

NEARLY_ALL = 0.9
BY_CHANCE = 1e-3

Answers: TypeAlias = dict[int, dict[str, JsonValue]]
"""By unit and reviewer."""


def independent_answers(gold: Gold, field: str) -> tuple[Answers, list[str]]:
    """With notes on what was left out."""
    answers = gold.by_reviewer(field)
    shared = {unit: readings for unit, readings in gold.of_field(field) if len(answers.get(unit, ())) > 1}
    notes = _undo_reconciling(answers, shared)
    reviewers = sorted({reviewer for unit in shared for reviewer in answers[unit]}, key=fold)
    arbiters = [reviewer for reviewer in reviewers if _reads_only_disputes(answers, reviewer)]
    notes += [f"{reviewer} read only rows on which the others differ, and is left out." for reviewer in arbiters]
    kept = {unit: {name: given[name] for name in given if name not in arbiters} for unit, given in answers.items()}
    return {unit: given for unit, given in kept.items() if given}, notes


def _undo_reconciling(answers: Answers, shared: dict[int, Readings]) -> list[str]:
    """Put back the answers that a reviewer changed, all at once, on the rows where another had answered otherwise."""
    batches: dict[tuple[str, str], list[tuple[int, JsonValue, bool]]] = defaultdict(list)
    disputed_at_first = []
    for unit, readings in shared.items():
        latest: dict[str, Answer] = {}
        first: dict[str, JsonValue] = {}
        for answer in readings.history:
            if answer.settles or answer.reviewer not in answers[unit]:
                continue
            earlier = latest.get(answer.reviewer)
            if earlier and earlier.question is answer.question and None not in (earlier.value, answer.value):
                others = [other.value for name, other in latest.items() if name != answer.reviewer]
                disputed = any(value not in (None, earlier.value) for value in others)
                batches[answer.created, answer.reviewer].append((unit, earlier.value, disputed))
            latest[answer.reviewer] = answer
            first.setdefault(answer.reviewer, answer.given)
        disputed_at_first.append(_differ(list(first.values())))
    notes = []
    for (_, reviewer), changes in sorted(batches.items(), reverse=True):
        if _is_aimed([disputed for _, _, disputed in changes], disputed_at_first):
            for unit, value, _ in changes:
                answers[unit][reviewer] = value
            notes.append(
                f"{reviewer} changed {counted(len(changes), 'answer')} just where another reviewer differed, as in "
                "settling them; this uses the answers from before."
            )
    return notes


def _reads_only_disputes(answers: Answers, reviewer: str) -> bool:
    own, everywhere = [], []
    for given in answers.values():
        others = [value for name, value in given.items() if name != reviewer]
        if len(others) > 1:
            everywhere.append(_differ(others))
            own += everywhere[-1:] if reviewer in given else []
    return _is_aimed(own, everywhere)


def _is_aimed(disputed: Sequence[bool], everywhere: Sequence[bool]) -> bool:
    """Whether some rows are nearly all in dispute, which so many rows picked blindly would not be."""
    if not disputed or sum(disputed) < NEARLY_ALL * len(disputed):
        return False
    usual = sum(everywhere) / len(everywhere)
    return usual < NEARLY_ALL**2 and usual ** sum(disputed) < BY_CHANCE


def _differ(values: Sequence[JsonValue]) -> bool:
    return any(value != values[0] for value in values)
