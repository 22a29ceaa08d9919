"""Gold on which reviewers were tied: several labellings of one row, which share its weight equally.

The table gives each further labelling as a row of its own, with the same value as the first in one column.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray
from goldleaf.inference.mixture import Mixture
from goldleaf.inference.variables import Variable


def tied_rows(same_row: pd.Series, variables: Mapping[str, Variable]) -> Mixture:
    """The rows with several labellings, numbered as they are once the further ones are taken out."""
    row = pd.factorize(same_row)[0]
    counts = np.bincount(row)
    members = np.flatnonzero(counts[row] > 1)
    tied, at = np.unique(row[members], return_inverse=True)
    place = pd.Series(at).groupby(at).cumcount().to_numpy()
    undecided = np.any([variable.undecided[members] for variable in variables.values()], axis=0)
    weights = np.zeros((len(tied), counts.max()))
    weights[at, place] = ~undecided / counts[row[members]]
    values = {}
    for name, variable in variables.items():
        gold = variable.gold[members]
        values[name] = np.full(weights.shape, np.nanmin(variable.gold))
        values[name][at[~undecided], place[~undecided]] = gold[~undecided]
    return Mixture(tied, values, weights)


def with_ties(gold: Mixture, ties: Mixture) -> Mixture:
    """`gold` has one labelling of each row. The tied rows get theirs instead."""
    width, at = ties.weights.shape[1], np.searchsorted(gold.rows, ties.rows)
    weights = np.pad(gold.weights, ((0, 0), (0, width - 1)))
    weights[at] = ties.weights
    values = {name: np.repeat(value, width, axis=1) for name, value in gold.values.items()}
    for name, value in values.items():
        value[at] = np.where(ties.weights > 0, ties.values[name], value[at])
    return Mixture(gold.rows, values, weights)


def among(ties: Mixture, kept: BoolArray) -> Mixture | None:
    """The ties on some rows, numbered among those."""
    some = ties.take(np.flatnonzero(kept[ties.rows]))
    return Mixture((np.cumsum(kept) - 1)[some.rows], some.values, some.weights) if len(some.rows) else None
