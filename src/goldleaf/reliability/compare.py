"""Which of several models, prompts or sets of texts does best."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.errors import AnalysisError, choices, counted, listing
from goldleaf.reliability.draws import Terms, draw
from goldleaf.reliability.groups import split
from goldleaf.reliability.intervals import Row, bare, difference, rows_of, tested
from goldleaf.reliability.measures import Measure
from goldleaf.reliability.scoring import Scored, Scoring, score
from goldleaf.reliability.verdict import shown
from goldleaf.results import Result
from goldleaf.results.text import Grid, dollars, p_value
from goldleaf.tables import column

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_COMPARED = 30


@dataclass(frozen=True)
class Part:
    """One table, with the columns of gold and of each model under the name to show."""

    frame: pd.DataFrame
    gold: str
    predicted: Mapping[str, str]
    how: Scoring


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    verdict: str
    headline: str

    def lead(self) -> list[str]:
        return [self.verdict]

    def _table(self, tests: bool) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {}
        for row in self.rows:
            if ("p_value" in row) == tests:
                found.setdefault(row["name"], []).append(row)
        return found

    def grids(self) -> list[Grid]:
        levels, priced = self._table(tests=False), "cost" in self.rows[0]
        names = [row["statistic"] for row in next(iter(levels.values()))]
        quality = [["", "gold rows", *names, *["cost"] * priced]]
        for name, rows in levels.items():
            cost = [dollars(rows[0]["cost"])] if priced else []
            quality.append([name, f"{rows[0]['gold_rows']:,}", *map(shown, rows), *cost])
        gaps = [["difference", *names]]
        for name, rows in self._table(tests=True).items():
            gaps += [[name, *map(shown, rows)], ["", *(f"p {p_value(row['p_value'])}" for row in rows)]]
        return [quality, gaps]

    def draw(self, figure: Figure) -> None:
        from goldleaf.results import panels

        rows = pd.DataFrame([row for row in self.rows if row["statistic"] == self.headline])
        rows, tests = rows.assign(term=rows["name"]), rows["gold_rows"].isna()
        drawn = [
            partial(panels.intervals, table=rows[~tests], label=self.headline),
            partial(panels.intervals, table=rows[tests], label="difference"),
        ]
        if "cost" in rows and rows["cost"].nunique() > 1:
            drawn.append(partial(panels.cost, table=rows[~tests].dropna(subset="cost"), label=self.headline))
        panels.arrange(figure, drawn, max(int(tests.sum()) // 2, 6))


def compare(parts: Sequence[Part], *, by: str | None = None, costs: Mapping[str, float] | None = None) -> Comparison:
    """Models in one part are paired on its rows; parts are independent. With `by`, each group is scored apart."""
    drawn: dict[str, Terms] = {}
    sizes, failed, notes, kinds = {}, {}, [], []
    for seed, part in enumerate(parts):
        scored = score(part.frame, part.gold, list(part.predicted.values()), part.how)
        kinds.append(type(next(iter(scored.measures.values()))))
        entries = _entries(part, scored, by)
        drawn |= _drawn(scored, entries, part.how.interval, seed, paired=by is None)
        for name, (source, places) in entries.items():
            sizes[name], failed[name] = scored.count(places), scored.failures(source, places)
        notes += [f"{listing(part.predicted)}: {note}" if len(parts) > 1 else note for note in scored.notes]
    if len(set(kinds)) > 1:
        raise AnalysisError("The sets hold different kinds of label; say how to read them with level= (--level).")
    if not 2 <= len(drawn) <= MAX_COMPARED:
        raise AnalysisError(f"A comparison takes from 2 to {MAX_COMPARED} models, groups or sets, not {len(drawn)}.")
    priced = _costs({} if costs is None else dict(costs), list(drawn))
    compared = [term for term in next(iter(drawn.values())) if all(term in each for each in drawn.values())]

    rows: list[Row] = []
    for term in compared:
        for name, row in zip(
            drawn, rows_of({f"{term}[{name}]": each[term] for name, each in drawn.items()}), strict=True
        ):
            rows.append(row | {"statistic": term, "name": name, "gold_rows": sizes[name]} | priced.get(name, {}))
    pairs = {f"{first} - {second}": (first, second) for first, second in combinations(drawn, 2)}
    for term in compared:
        gaps = {f"{term}[{name}]": difference(drawn[a][term], drawn[b][term]) for name, (a, b) in pairs.items()}
        rows += [row | {"statistic": term, "name": name} for name, row in zip(pairs, tested(gaps), strict=True)]
    if len(pairs) > 1:
        notes.append(f"Each statistic's p-values are corrected for {len(pairs)} pairs (Holm); the intervals are not.")
    if undefined := [row["term"] for row in rows if math.isnan(row["ci_low"]) and "p_value" not in row]:
        notes.append(f"Too few rows, or labels that do not vary, leave {listing(undefined)} with no interval.")
    paired = len(parts) == 1 and by is None
    where = f"the same {counted(next(iter(sizes.values())), 'gold row')}" if paired else "their own gold rows"
    verdict = _verdict(kinds[0], {row["term"]: row for row in rows}, list(drawn))
    if kinds[0].of_answers and any(failed.values()):
        gaps_of = listing(f"{name} on {count:,}" for name, count in failed.items() if count)
        rest = "that all answered" if paired else "that were answered"
        verdict += f" There were failures ({gaps_of}), so {listing(kinds[0].of_answers)} are of the rows {rest}."
    return Comparison(f"{listing(drawn)}, on {where}", rows, notes, verdict, kinds[0].headline)


def _entries(part: Part, scored: Scored, by: str | None) -> dict[str, tuple[str, IntArray]]:
    """For each thing compared, its column and its places in the sample."""
    if by is None:
        return {name: (source, np.arange(len(scored.rows))) for name, source in part.predicted.items()}
    groups, several = split(column(part.frame, by).iloc[scored.rows]), len(part.predicted) > 1
    return {
        f"{name}: {group}" if several else group: (source, places)
        for name, source in part.predicted.items()
        for group, places in groups.items()
    }


def _drawn(
    scored: Scored, entries: dict[str, tuple[str, IntArray]], interval: str, seed: int, *, paired: bool
) -> dict[str, Terms]:
    """Where a statistic skips failures, paired models share their rows; or giving up on hard ones would win."""
    kind = next(iter(scored.measures.values()))

    def over(chosen: dict[str, tuple[str, IntArray]], wanted: Sequence[str]) -> dict[str, Terms]:
        tallies = [scored.tally(*each) for each in chosen.values()]
        return {
            name: {term: bare(terms[term]) if scored.too_few(tally.rows) else terms[term] for term in wanted}
            for name, tally, terms in zip(chosen, tallies, draw(scored.sample, tallies, interval, seed), strict=True)
        }

    found = over(entries, [*kind.compared, *["answered"] * scored.gaps_matter])
    if not (paired and scored.gaps_matter):
        return found
    common = np.flatnonzero(~np.any([each.failed[scored.rows] for each in scored.measures.values()], axis=0))
    if not len(common):
        raise AnalysisError("No gold row has an answer from every model; compare those that have rows in common.")
    shared = over({name: (source, common) for name, (source, _) in entries.items()}, kind.of_answers)
    return {name: found[name] | shared[name] for name in entries}


def _costs(costs: Mapping[str, float], names: list[str]) -> dict[str, dict[str, float]]:
    for name, cost in costs.items():
        if name not in names:
            raise AnalysisError(f'There is a cost for "{name}", which is not compared; {choices(name, names)}')
        if not (isinstance(cost, Real) and float(cost) >= 0):
            raise AnalysisError(f'The cost of "{name}" must be a number of dollars.')
    return {name: {"cost": float(costs.get(name, math.nan))} for name in names if costs}


def _verdict(kind: type[Measure], rows: dict[str, Row], names: list[str]) -> str:
    term = kind.headline
    own = {name: row for name in names if not math.isnan((row := rows[f"{term}[{name}]"])["ci_low"])}
    if len(own) < 2:
        lacking = listing(name for name in names if name not in own)
        return f"There is no verdict, because {term} has no interval for {lacking}."
    best = max(own, key=lambda name: own[name]["estimate"])
    gaps = {
        name: rows.get(f"{term}[{best} - {name}]") or rows[f"{term}[{name} - {best}]"] for name in own if name != best
    }
    beaten = [name for name, row in gaps.items() if row["p_value"] < 0.05]
    level = [name for name in gaps if name not in beaten]
    sentences = [f"The highest {term.replace('_', ' ')} is that of {best}: {shown(own[best])}."]
    sentences += [f"It is clearly above {listing(beaten)}."] if beaten else []
    sentences += [f"These rows cannot tell it from {listing(level)}."] if level else []
    price = own[best].get("cost", math.nan)
    if cheaper := [name for name in level if own[name].get("cost", math.nan) < price]:
        name = min(cheaper, key=lambda name: own[name]["cost"])
        sentences.append(f"{name} cost {dollars(own[name]['cost'])}, against {dollars(price)}.")
    return " ".join(sentences)
