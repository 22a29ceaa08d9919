"""Labels with no order."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from goldleaf.arrays import FloatArray, IntArray
from goldleaf.errors import AnalysisError, counted, listing
from goldleaf.reliability.draws import Drawn, Sum, Tally, Terms, typical
from goldleaf.reliability.intervals import Row
from goldleaf.reliability.measures import by_label
from goldleaf.reliability.measures.measure import Findings, Measure
from goldleaf.reliability.orders import in_order
from goldleaf.reliability.pseudo import label_pairs
from goldleaf.tables import fold, match_labels

FAILED = "(no label)"


class Nominal(Measure):
    headline: ClassVar[str] = "kappa"
    compared: ClassVar[tuple[str, ...]] = ("accuracy", "balanced_accuracy", "kappa", "macro_f1")
    panel: ClassVar[str] = "confusion"
    ordered: ClassVar[bool] = False

    def __init__(self, gold: pd.Series, predicted: pd.Series, order: Sequence[object] | None) -> None:
        labels = match_labels(gold, [predicted], keep=list(map(str, order or ())))
        used = [np.flatnonzero(np.bincount(codes + 1)[1:]).tolist() for codes in labels.codes]
        if order is None and not set(used[0]) & set(used[1]) and min(map(len, used)) > 1:
            found = [listing((labels.names[code] for code in codes), 5) for codes in used]
            raise AnalysisError(
                f'"{gold.name}" ({found[0]}) and "{predicted.name}" ({found[1]}) share no label; recode one to match '
                "the other."
            )
        if order is not None or self.ordered:
            labels = in_order(labels, order, [gold, predicted], lenient=1)
            if used[1] and (labels.codes[1] < 0).all():
                raise AnalysisError(f'"{predicted.name}" has none of the labels {listing(labels.names)}; recode it.')
        self.names, (self.gold, self.model), self.notes = labels.names, labels.codes, labels.notes
        self.scored, self.undecided = self.gold >= 0, labels.undecided
        self.failed, self.wrong = self.model < 0, self.gold != self.model
        given = np.bincount(np.concatenate([self.gold[self.scored], self.model[self.scored]]) + 1)
        self.shown: list[int] = np.flatnonzero(given[1:]).tolist()
        """The labels that occur on gold rows."""

    def classes(self) -> tuple[IntArray, list[str]]:
        return self.model, self.names

    def tally(self, rows: IntArray, weights: FloatArray, places: IntArray) -> Tally:
        # In the order of their names, so that the draws do not depend on how the labels are stored.
        kept = sorted(self.shown, key=lambda code: fold(self.names[code]))
        if self.ordered:
            kept = list(range(len(self.names)))
        size = max(len(kept), 2)  # where all rows have one label, another must still be possible
        recode = np.full(len(self.names) + 1, size)  # a failure comes after the labels
        recode[kept] = np.arange(len(kept))
        gold, model = recode[self.gold[rows]], recode[self.model[rows]]

        # A design often samples by the model's label, so a pseudo-row weighs what rows with its label do.
        mass, squares = (np.bincount(model, each, size + 1) for each in (weights, weights**2))
        said = np.divide(squares, mass, out=np.full(size + 1, typical(weights)), where=mass > 0)[:size]
        rest = mass.sum() - mass[:size]
        unsaid = np.divide(squares.sum() - squares[:size], rest, out=said.copy(), where=rest > 0)
        unseen = label_pairs(size, self.ordered)
        gold, model = np.concatenate([gold, unseen[0]]), np.concatenate([model, unseen[1]])
        sums = {
            "rows": Sum(),
            "both": Sum(gold == model, gold, size),
            "gold": Sum(1.0, gold, size),
            "model": Sum(model < size, model % size, size),
        }
        labels = {self.names[code]: int(recode[code]) for code in self.shown}
        statistics = partial(_statistics, labels, said[:, None], unsaid[:, None])
        tally = Tally(places, sums, statistics, self.wrong[rows], said[unseen[1]], size)
        return self.extended(tally, gold, model, weights)

    def extended(self, tally: Tally, gold: IntArray, model: IntArray, weights: FloatArray) -> Tally:
        """The tally with whatever else these codes, the pseudo-rows' among them, can give."""
        return tally

    def findings(self, rows: IntArray, weights: FloatArray, terms: dict[str, Row]) -> Findings:
        size, names = len(self.names), [self.names[code] for code in self.shown]
        cells = self.gold[rows] * (size + 1) + self.model[rows] % (size + 1)
        counts, mass = (np.bincount(cells, each, size * (size + 1)).reshape(size, -1) for each in (None, weights))
        across = self.shown + [size] * bool(counts[:, size].any())
        table = pd.DataFrame(
            counts[np.ix_(self.shown, across)],
            index=pd.Index(names, name="gold"),
            columns=pd.Index([*names, FAILED][: len(across)], name="model"),
        )
        sentences, telling = [], rows[:0]
        np.fill_diagonal(mass, 0)
        if mass[:, :size].any():
            gold, model = divmod(int(mass[:, :size].argmax()), size)
            telling = np.flatnonzero((self.gold == gold) & (self.model == model))
            sentences.append(
                f"The largest confusion is {self.names[gold]} read as {self.names[model]}: {counts[gold, model]:,} of "
                f"the {counted(int(counts[gold].sum()), 'gold row')} labelled {self.names[gold]}."
            )
        anywhere = np.bincount(self.model + 1, minlength=size + 1)[1:]
        if unused := [f'"{self.names[code]}"' for code in self.shown if counts[code].any() and not anywhere[code]]:
            sentences.append(f"The model never uses the label{'s' * (len(unused) > 1)} {listing(unused)}.")
        return Findings(table, sentences, telling, [*by_label.undefined(names, terms), *self._caveats(names, terms)])

    def _caveats(self, names: list[str], terms: dict[str, Row]) -> list[str]:
        notes = []
        if np.isnan(terms["kappa"]["estimate"]):
            notes.append("Gold and the model use one label only, so kappa is undefined.")
        if np.isnan(terms["mcc"]["estimate"]):
            notes.append("Gold or the model does not vary on these rows, so mcc is undefined.")
        if stray := [name for name in names if np.isnan(terms[f"recall[{name}]"]["estimate"])]:
            own = np.mean([terms[f"f1[{name}]"]["estimate"] for name in names if name not in stray])
            notes.append(
                f"The macro scores count as 0 the {counted(len(stray), 'label')} that only the model uses; over gold's "
                f"labels, macro_f1 is {own:.3f}."
            )
        return notes

    def biasing(self, terms: Sequence[str]) -> list[str]:
        shares = [term for term in terms if term.startswith("bias[")]
        return ["accuracy", *(shares[1:] if len(shares) == 2 else shares)]  # of two shares, one tells all


def _statistics(labels: dict[str, int], said: FloatArray, unsaid: FloatArray, drawn: Drawn) -> Terms:
    both, gold, model = (drawn.padded[name] / drawn.padded["rows"] for name in ("both", "gold", "model"))
    accuracy, chance = np.minimum(both.sum(axis=0), 1), (gold * model).sum(axis=0)
    in_gold = gold[:, 0] > 0
    # Gwet's chance falls as labels are added, so a model's stray or failed label must not count as one.
    pooled = (gold + model)[in_gold if in_gold.sum() > 1 else slice(None)] / 2
    gwet = (pooled * (1 - pooled)).sum(axis=0) / (len(pooled) - 1)
    spread = [1 - (gold**2).sum(axis=0), 1 - (model**2).sum(axis=0) - (1 - model.sum(axis=0)) ** 2]
    return {
        "accuracy": accuracy,
        "kappa": beyond_chance(accuracy, chance),
        "ac1": beyond_chance(accuracy, gwet),
        "mcc": np.where(np.minimum(*spread) > 1e-12, (accuracy - chance) / np.sqrt(spread[0] * spread[1]), np.nan),
        **by_label.averages(drawn, said, unsaid),
        **by_label.spelt_out(by_label.each_label(drawn, said, unsaid), labels),
    }


def beyond_chance(agreement: FloatArray, chance: FloatArray) -> FloatArray:
    """Agreement beyond chance, as a share of what is possible; undefined where chance leaves no room."""
    return np.where(chance < 1 - 1e-12, (agreement - chance) / (1 - chance), np.nan)
