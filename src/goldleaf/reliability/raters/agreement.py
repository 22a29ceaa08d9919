"""How well raters agree: all together, and two by two."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from goldleaf.errors import AnalysisError, counted, listing
from goldleaf.reliability.draws import Sample, draw
from goldleaf.reliability.intervals import Row, rows_of
from goldleaf.reliability.measures import level_of, unordered
from goldleaf.reliability.orders import stated_order
from goldleaf.reliability.raters import coefficients, ratings
from goldleaf.reliability.raters.consensus import Consensus, dawid_skene
from goldleaf.reliability.raters.pairs import MOST_PAIRED, two_by_two
from goldleaf.reliability.raters.ratings import Ratings, rater_named
from goldleaf.reliability.raters.replacing import alt_test
from goldleaf.reliability.scoring import Scoring, sample_of
from goldleaf.reliability.verdict import strength
from goldleaf.results import Result
from goldleaf.results.text import Grid, p_value, term_grid
from goldleaf.tables import column, find_column

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Agreement(Result):
    verdict: str
    items: int
    """How many have labels from two raters or more."""
    pairs: pd.DataFrame
    """For each two raters with items in common: how many, and their kappa, weighted kappa or ICC."""
    coders: pd.DataFrame
    """The alternative annotator test of each model against each coder."""
    ratings: Ratings

    def consensus(self) -> Consensus:
        """Each item's most likely label by Dawid and Skene's model, and each rater's accuracy."""
        return dawid_skene(self.ratings)

    def lead(self) -> list[str]:
        return [self.verdict]

    def grids(self) -> list[Grid]:
        grids = [term_grid([row for row in self.rows if "items" not in row])]
        if pairs := [row for row in self.rows if "items" in row]:
            counts = ["items", *(f"{row['items']:,}" for row in pairs)]
            grids.append([[*cells, count] for cells, count in zip(term_grid(pairs), counts, strict=True)])
        if len(self.coders):
            cells = [
                [f"{model} for {coder}", f"{items:,}", f"{advantage:.3f}", p_value(p), "yes" if won else "no"]
                for model, coder, items, advantage, p, won in self.coders.itertuples(index=False, name=None)
            ]
            grids.append([["", "items", "at least as good", "one-sided p", "can stand in"], *cells])
        return grids

    def draw(self, figure: Figure) -> None:
        from goldleaf.results import panels

        overall = pd.DataFrame([row for row in self.rows if "items" not in row]).dropna(subset="ci_low")
        drawn = [partial(panels.intervals, table=overall)] if len(overall) else []
        if len(self.pairs) > 1 or not drawn:
            drawn.append(partial(panels.pairs, table=self.pairs))
        panels.arrange(figure, drawn, self.pairs["first"].nunique())


def agreement(
    frame: pd.DataFrame,
    raters: Sequence[str],
    how: Scoring,
    *,
    roles: Sequence[str] | None = None,
    models: Sequence[str] = (),
    failing: Sequence[str] = (),
    epsilon: float = 0.1,
) -> Agreement:
    """`roles` are a long table's columns of item, rater and label. `models` are tested against the other raters.

    Where one of those, or of the `failing` raters, has no label, it failed to give one; anyone else's is a gap.
    """
    failing = list(dict.fromkeys([*failing, *models]))
    raters = [*(name for name in raters if name not in failing), *failing] if raters or not roles else []
    if not (raters or roles):
        raise AnalysisError("Name the raters' columns; or, for a long table, its columns of item, rater and label.")
    if not 0 <= epsilon < 1:
        raise AnalysisError(
            "epsilon runs from 0 to 1; its authors give 0.1 for crowds, 0.15 for the skilled, 0.2 for experts."
        )
    if (pilot := how.in_pilot(frame)).any():
        frame = frame[~pilot]
    columns = [column(frame, name) for name in (roles[2:] if roles else raters)]
    votes = len(columns) == 1 and not roles
    level = level_of(how.level, how.order, [pd.Series([0])] if votes else columns)
    if level in ("tags", "spans"):
        raise AnalysisError("Agreement takes one label or number in a cell; make a column of 0 and 1 for each tag.")
    if roles:
        given = ratings.long(frame, roles, raters, level, how.order)
    else:
        given = ratings.wide(frame, raters, level, how.order, len(failing) * (len(failing) < len(raters)))
    counts = np.bincount(given.item, minlength=len(given.items))
    if not (counts > 1).any():
        raise AnalysisError("No item has labels from two raters, so there is no agreement to measure.")
    # A model may have labelled the whole corpus, of which the raters read a sample.
    read = [at for at, name in enumerate(given.raters) if not find_column(models, name)]
    rated = np.bincount(given.item[np.isin(given.rater, read)], minlength=len(counts)) > 0
    sample = sample_of(how.design(given.items, rated, np.zeros(len(rated), dtype=bool)), rated)
    kept, places = rated[given.item], np.cumsum(rated) - 1
    placed = replace(given, item=places[given.item[kept]], rater=given.rater[kept], code=given.code[kept])

    tested = [rater_named(given.raters, name) for name in models]
    people = [at for at in range(len(given.raters)) if at not in tested]
    tests = [alt_test(placed, at, people, level, epsilon, sample, how.interval) for at in tested]
    trim, fallible = (
        how.order is None and stated_order(columns) is None,
        [rater_named(given.raters, x) for x in failing],
    )
    among = placed.among(people, trim=trim)
    own = [people.index(at) for at in fallible if at in people]
    # An unordered failure can be given a distance: it agrees with nothing.
    whole = among.with_failures(own) if level == "nominal" and own else among
    rows = _coefficients(whole, level, sample, len(among.names), how.interval)
    notes = list(given.notes)
    notes += unordered(among.names) if how.level is None and level == "nominal" else []
    for at in fallible:
        if lost := len(sample.weights) - int((placed.rater == at).sum()):
            fate = {"nominal": "wrong", "ordinal": "wrong beside a person, and a gap in alpha"}.get(level, "a gap")
            notes.append(f"{given.raters[at]} gave no label for {counted(lost, 'item')}; each counts as {fate}.")
    sentences = [strength(rows[0]), *(test.sentence for test in tests)]
    rows += [row for test in tests for row in test.rows]
    if tests and len(tests[0].coders) < len(people):
        notes.append(
            f"The test leaves out {counted(len(people) - len(tests[0].coders), 'coder')} with under 30 shared items."
        )
    if tests and len(people) < 3:
        notes.append("The test's authors ask for three coders or more.")
    if tests:
        notes.append("The models under test play no part in alpha, the other coefficients or the consensus.")
    pairs = two_by_two(placed, fallible, level, sample, how.interval)
    if len(given.raters) > MOST_PAIRED:
        notes.append(f"Pairs are shown for the {MOST_PAIRED} raters with the most labels.")
    if any(row["term"] == "ac2" for row in rows):
        notes.append(f"ac1 and ac2 depend on the labels that could be given, here {listing(among.names)}.")
    if single := int((counts[rated] == 1).sum()):
        notes.append(f"{counted(single, 'item')} with one label can show no agreement.")
    if undefined := [row["term"] for row in [*rows, *pairs] if np.isnan(row["estimate"])]:
        notes.append(f"Only one label is used on the items concerned, which leaves {listing(undefined, 4)} undefined.")
    items = int((np.bincount(among.item) > 1).sum())
    title = f"Agreement among {listing(among.raters, 6)}, on {counted(items, 'item')} ({level})"
    table = pd.DataFrame(pairs, columns=["first", "second", "items", "term", "estimate", "ci_low", "ci_high"])
    rows += [{key: value for key, value in row.items() if key not in ("first", "second")} for row in pairs]
    coders = pd.concat([test.coders for test in tests], ignore_index=True) if tests else pd.DataFrame()
    return Agreement(title, rows, notes, " ".join(sentences), items, table, coders, given.among(people, trim=trim))


def _coefficients(given: Ratings, level: str, sample: Sample, kinds: int, interval: str) -> list[Row]:
    """On the items with two labels or more. Those that one rater read alone may be of quite another kind."""
    shared = np.bincount(given.item)[given.item] > 1
    if not shared.any():
        raise AnalysisError("No item has labels from two raters, so there is no agreement to measure.")
    places, item = np.unique(given.item[shared], return_inverse=True)
    sample = sample.take(places)
    tally = coefficients.tally(item, given.code[shared], given.values, level, sample.weights, kinds)
    return rows_of(next(draw(sample, [tally], interval)))
