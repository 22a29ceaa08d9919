"""One row's gold for one field: a settlement, else the majority, else the tied labels with equal shares.

Nothing here depends on the order in which reviewers answered.
"""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import JsonValue

from goldleaf.codebook import Field
from goldleaf.study.gold.log import Answer
from goldleaf.tables import UNDECIDED, fold


class Verdict(NamedTuple):
    values: list[JsonValue]
    """One; or for a tie, one for each of `reviewers`, with equal shares of the row."""
    reviewers: tuple[str, ...] = ()

    @property
    def tied(self) -> bool:
        return len(self.values) > 1


class Readings:
    """What has been said of one row and field."""

    __slots__ = ("_history", "answers", "settlement")

    def __init__(self) -> None:
        self.answers: dict[str, Answer] = {}
        """Each reviewer's standing answer, which may be stale."""
        self.settlement: Answer | None = None
        self._history: list[Answer] = []

    def add(self, answer: Answer) -> None:
        self._history.append(answer)
        if answer.settles:
            self.settlement = _standing([earlier for earlier in self._history if earlier.settles])
            return
        own = [earlier for earlier in self._history if earlier.reviewer == answer.reviewer and not earlier.settles]
        if (standing := _standing(own)) is None:
            self.answers.pop(answer.reviewer, None)
        else:
            self.answers[answer.reviewer] = standing

    @property
    def history(self) -> Sequence[Answer]:
        return self._history

    @property
    def standing(self) -> list[Answer]:
        return [*self.answers.values(), *filter(None, [self.settlement])]

    @property
    def settled(self) -> bool:
        return self.settlement is not None and not self.settlement.stale

    def voters(self) -> list[Answer]:
        """The reviewers' answers that count.

        Where an edit has voided some, the others are a biased remnant: those who did not choose the label that was
        split. So unless they were a majority anyway, only answers that were given after that edit count.
        """
        valid = [answer for answer in self.answers.values() if not answer.stale]
        stale = [answer for answer in self.standing if answer.stale]
        if not stale:
            return valid
        most = max(Counter(_key(answer.value) for answer in valid).values(), default=0)
        if 2 * most > len(self.answers) and not any(answer.settles for answer in stale):
            return valid
        return [answer for answer in valid if answer.fresh or all(map(answer.replaces, stale))]

    def deciding(self) -> list[Answer]:
        """The answers that the verdict rests on."""
        return [self.settlement] if self.settlement is not None and self.settled else self.voters()

    def verdict(self, field: Field) -> Verdict | None:
        """None if nobody has answered, or if the row must be read again."""
        deciding = self.deciding()
        if len(deciding) < 2:
            return Verdict([deciding[0].value]) if deciding else None
        verdict = _vote(field, deciding)
        newer = [answer for answer in deciding if not answer.question.change.reworded]
        if verdict.tied and newer and all(answer.fresh for answer in deciding):
            return _vote(field, newer)
        return verdict

    def disputed(self) -> bool:
        """Whether reviewers differ, settled or not."""
        return len(self.answers) > 1 and len({_key(answer.value) for answer in self.voters()}) > 1

    def overruled(self) -> bool:
        """Whether the reviewers have come to agree, after the row was settled, on another answer."""
        if self.settlement is None or not self.settled or self.disputed():
            return False
        return any(answer.id > self.settlement.id and answer.value != self.settlement.value for answer in self.voters())


def _standing(history: Sequence[Answer]) -> Answer | None:
    """The latest answer; or if that is stale, as after an edit was undone, the latest under the present choices."""
    latest = fresh = stale = None
    for answer in history:
        if answer.withdraws:  # taking back a second reading leaves the row to be read again
            latest = stale if stale is not None and stale.question is not answer.question else None
            fresh, stale = None, latest
            continue
        latest = answer
        if answer.stale:
            stale = answer
        elif answer.fresh:
            fresh = answer
    return fresh or latest if latest is not None and latest.stale else latest


def _vote(field: Field, answers: Sequence[Answer]) -> Verdict:
    """A "cannot decide" wins only outright. Otherwise the vote is among those who could."""
    given = {fold(answer.reviewer): answer.value for answer in answers if answer.value != UNDECIDED}
    given = dict(sorted(given.items()))
    counts = Counter(map(_key, given.values()))
    most = max(counts.values(), default=0)
    if len(answers) - len(given) > most:
        return Verdict([UNDECIDED])
    if field.widget in ("many", "spans"):
        leading = _by_item(field, given)
    else:
        leading = {reviewer: value for reviewer, value in given.items() if counts[_key(value)] == most}
    values = list(leading.values())
    return Verdict(values, tuple(leading)) if len(set(map(_key, values))) > 1 else Verdict(values[:1])


def _by_item(field: Field, given: dict[str, Any]) -> dict[str, JsonValue]:
    """Each tag or span has its own vote. One that just half the reviewers gave stays with those who gave it."""
    items = {_key(item): item for value in given.values() for item in value}
    votes = Counter(_key(item) for value in given.values() for item in value)
    agreed = {key for key, count in votes.items() if 2 * count > len(given)}
    tied = {key for key, count in votes.items() if 2 * count == len(given)}
    found = {}
    for reviewer, value in given.items():
        kept = [items[key] for key in agreed | tied.intersection(map(_key, value))]
        found[reviewer] = field.with_labels(kept, field.labels_in(kept))
    return found


def _key(value: object) -> object:
    return json.dumps(value, sort_keys=True) if isinstance(value, list | dict) else value
