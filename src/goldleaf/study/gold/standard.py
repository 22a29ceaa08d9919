"""The gold standard: each row's labels for all its fields, with filters applied, and what is still owed."""

import hashlib
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from pydantic import JsonValue

from goldleaf.codebook import Codebook
from goldleaf.codebook.condition import filters_of
from goldleaf.study.gold.consensus import Readings, Verdict
from goldleaf.study.gold.log import Log
from goldleaf.study.store import Store

Labels: TypeAlias = dict[int, JsonValue]
"""A value, UNDECIDED or NOT_APPLICABLE for each unit that has one."""
Labelling: TypeAlias = dict[str, JsonValue]
"""One row's value for each of some fields."""

SKIPPED = Verdict([None])
"""Of a follow-up that its filter does not ask for, whatever anyone answered."""


class Row(NamedTuple):
    verdicts: dict[str, Verdict]
    """For each field that has gold."""
    values: Labelling
    """The same with filters applied. Of tied labels it has one, drawn by the row's number."""
    owed: set[str]
    """The fields that the row has been read for, and that need an answer all the same."""


class Gold:
    """Kept up to date as answers come, since the review page asks after each."""

    def __init__(self, store: Store, book: Codebook) -> None:
        self.book = book
        self.log = Log(store, book)
        self.readings: dict[int, dict[str, Readings]] = {}
        """By unit and field, also for fields that the codebook no longer has."""
        self.rows: dict[int, Row] = {}
        self._last = 0

    def update(self) -> set[int]:
        """Take in new answers, and return their units."""
        touched = set()
        for answer in self.log.answers(self._last):
            by_field = self.readings.setdefault(answer.unit, {})
            if answer.question.field not in by_field:
                by_field[answer.question.field] = Readings()
            by_field[answer.question.field].add(answer)
            touched.add(answer.unit)
            self._last = answer.id
        for unit in touched:
            self.rows[unit] = self._resolved(unit)
        return touched

    def of_field(self, field: str) -> Iterator[tuple[int, Readings]]:
        """In the study's order."""
        return ((unit, self.readings[unit][field]) for unit in sorted(self.readings) if field in self.readings[unit])

    def labels(self, field: str) -> Labels:
        return {unit: row.values[field] for unit, row in self.rows.items() if field in row.values}

    def labelled(self, fields: Collection[str]) -> set[int]:
        """The units that have gold for all of these fields."""
        wanted = set(fields)
        return {unit for unit, row in self.rows.items() if row.values.keys() >= wanted}

    def owed(self, fields: Collection[str]) -> set[int]:
        return {unit for unit, row in self.rows.items() if not row.owed.isdisjoint(fields)}

    def answered(self) -> set[int]:
        """The units that anyone has said anything of, whether it counts or not."""
        return {unit for unit, by_field in self.readings.items() if any(own.standing for own in by_field.values())}

    def ties(self, fields: Collection[str]) -> dict[int, list[Labelling]]:
        """For the units on which these fields are tied: the labellings that share the row equally."""
        involved, found = self.book.with_filters(fields), {}
        for unit, row in self.rows.items():
            if any(verdict.tied for verdict in row.verdicts.values()) and row.verdicts.keys() >= set(involved):
                every = _labellings(self.book, {name: row.verdicts[name] for name in involved})
                labellings = [{name: labelling[name] for name in fields} for labelling in every]
                if any(labelling != labellings[0] for labelling in labellings):
                    found[unit] = labellings
        return found

    def by_reviewer(self, field: str) -> dict[int, dict[str, JsonValue]]:
        """What each reviewer answered independently: no settlement, and no follow-up that they themselves skipped."""
        found = {}
        for unit, readings in self.of_field(field):
            given = {answer.reviewer: answer.value for answer in readings.voters()}
            if field in self.book.conditions:
                given = {name: value for name, value in given.items() if self.applies_for(name, unit, field)}
            if given:
                found[unit] = given
        return found

    def as_seen_by(self, reviewer: str | None, unit: int) -> Labelling:
        """The reviewer's own answers, and the gold where they gave none."""
        values = dict(self.rows[unit].values) if unit in self.rows else {}
        for field, readings in self.readings.get(unit, {}).items():
            answer = None if reviewer is None else readings.answers.get(reviewer)
            if answer is not None and not answer.stale:
                values[field] = answer.value
        return self.book.with_skips(values)

    def applies_for(self, reviewer: str | None, unit: int, field: str) -> bool | None:
        return self.book.applies(field, self.as_seen_by(reviewer, unit))

    def readers(self, unit: int, field: str) -> set[str]:
        """Who has dealt with this question: by answering it, or by an answer that skips it."""
        row = self.rows.get(unit)
        if row is None or field not in row.values:
            return set()
        readings = self.readings[unit].get(field, Readings())
        names = {answer.reviewer for answer in readings.voters() or readings.deciding()}
        if field in self.book.conditions:
            needless = not self.book.applies(field, row.values)
            earlier = set().union(*(self.readers(unit, name) for name in filters_of(self.book.conditions[field])))
            names |= {name for name in earlier if needless or not self.applies_for(name, unit, field)}
        return names

    def broken_pairs(self, field: str) -> set[int]:
        """The units that several people had read, and that an edit has left with fewer than two answers."""
        return {unit for unit, own in self.of_field(field) if len(own.answers) > 1 and len(own.voters()) < 2}

    def unclaimed(self) -> dict[str, int]:
        """The fields that have answers and are not in the codebook, with how many rows."""
        counts: dict[str, int] = {}
        for by_field in self.readings.values():
            for field, readings in by_field.items():
                if field not in self.book.fields and readings.standing:
                    counts[field] = counts.get(field, 0) + 1
        return counts

    def _resolved(self, unit: int) -> Row:
        verdicts: dict[str, Verdict] = {}
        owed: set[str] = set()
        for name, field in self.book.fields.items():
            readings = self.readings[unit].get(name)
            verdict = None if readings is None else readings.verdict(field)
            if name in self.book.conditions:
                filters = self.book.with_filters([name])[:-1]
                if not verdicts.keys() >= set(filters):
                    owed.update([name] if owed.intersection(filters) else [])
                    continue
                possible = _labellings(self.book, {earlier: verdicts[earlier] for earlier in filters})
                if not any(self.book.applies(name, labelling) for labelling in possible):
                    verdict = SKIPPED
                elif verdict is None:
                    owed.add(name)
            if verdict is not None:
                verdicts[name] = verdict
            elif readings is not None and readings.standing:
                owed.add(name)
        drawn = {name: _drawn(unit, verdict) for name, verdict in verdicts.items()}
        return Row(verdicts, self.book.with_skips(drawn), owed)


def gold_of(store: Store) -> Gold:
    """The study's gold under the present codebook."""
    if Gold not in store.cache:
        store.cache[Gold] = Gold(store, store.codebook)
    gold: Gold = store.cache[Gold]
    gold.update()
    return gold


def _labellings(book: Codebook, verdicts: dict[str, Verdict]) -> list[Labelling]:
    """Fields that are tied among the same reviewers vary together, as they answered; others in every combination."""
    panels = list(dict.fromkeys(verdict.reviewers for verdict in verdicts.values()))
    found = []
    for places in product(*(range(max(len(panel), 1)) for panel in panels)):
        place_in = dict(zip(panels, places, strict=True))
        values = {name: verdict.values[place_in[verdict.reviewers]] for name, verdict in verdicts.items()}
        found.append(book.with_skips(values))
    return found


def _drawn(unit: int, verdict: Verdict) -> JsonValue:
    if not verdict.tied:
        return verdict.values[0]
    digest = hashlib.blake2b(repr((unit, verdict.reviewers)).encode(), digest_size=8).digest()
    return verdict.values[int.from_bytes(digest) % len(verdict.values)]
