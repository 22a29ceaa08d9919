"""Agreement of each two raters."""

from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd

from goldleaf.reliability.draws import Sample, draw
from goldleaf.reliability.intervals import Row, rows_of
from goldleaf.reliability.measures import LEVELS
from goldleaf.reliability.measures.numbers import FEWEST
from goldleaf.reliability.raters.ratings import Ratings

MOST_PAIRED = 20


def two_by_two(given: Ratings, fallible: Collection[int], level: str, sample: Sample, interval: str) -> list[Row]:
    """The audit's leading statistic on the items that both labelled; beside a person, a model's failures count too."""
    kind, found = LEVELS[level], []
    busiest = np.sort(np.argsort(-np.bincount(given.rater), kind="stable")[:MOST_PAIRED]).tolist()
    codes = {rater: np.full(len(sample.weights), -1) for rater in busiest}
    for rater, own in codes.items():
        own[given.item[given.rater == rater]] = given.code[given.rater == rater]
    for pair in combinations(busiest, 2):
        first, second = sorted(pair, key=lambda rater: rater in fallible)
        both = (codes[first] >= 0) & (codes[second] >= 0)
        if both.sum() < FEWEST:
            continue
        places = np.flatnonzero(codes[first] >= 0 if second in fallible and first not in fallible else both)
        cells = [
            pd.Series(np.append(given.values, np.nan)[own])
            if level in ("interval", "ratio")
            else pd.Series(pd.Categorical.from_codes(own, pd.Index(given.names)))
            for own in (codes[first][places], codes[second][places])
        ]
        shared = sample.take(places)
        rows = np.arange(len(places))
        measure = kind(cells[0], cells[1], given.names if level in ("nominal", "ordinal") else None)
        (terms,) = draw(shared, [measure.tally(rows, shared.weights, rows)], interval)
        names = [given.raters[rater] for rater in pair]
        (row,) = rows_of({f"{kind.headline}[{names[0]}, {names[1]}]": terms[kind.headline]})
        found.append(row | {"items": len(places), "first": names[0], "second": names[1]})
    return found
