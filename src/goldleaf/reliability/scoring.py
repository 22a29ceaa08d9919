"""A table's gold rows, with their design and one or more models' labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.errors import AnalysisError, choices, counted
from goldleaf.reliability.draws import INTERVALS, Drawn, Sample, Sum, Tally, Terms, share, typical
from goldleaf.reliability.measures import LEVELS, Measure, level_of, unordered
from goldleaf.reliability.measures.nominal import Nominal
from goldleaf.reliability.measures.numbers import FEWEST
from goldleaf.reliability.orders import in_order
from goldleaf.sampling import Design, check_random, design_of
from goldleaf.tables import UNDECIDED, column, match_labels, numbers

FEWEST_CLUSTERS = 3


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """The options that audits, comparisons and agreement share. Most name a column."""

    level: str | None = None
    order: Sequence[object] | None = None
    prob: str | None = None
    strata: str | None = None
    cluster: str | None = None
    pilot: str | None = None
    interval: str = "dirichlet"
    skipped: str | None = None
    """True on the rows that were read and that the question does not apply to."""
    same_row: str | None = None
    """Equal on the rows that hold one row's tied labels, which share its weight."""

    def __post_init__(self) -> None:
        if self.interval not in INTERVALS:
            raise AnalysisError(f'There is no interval "{self.interval}"; {choices(self.interval, INTERVALS)}')

    def in_pilot(self, frame: pd.DataFrame) -> BoolArray:
        if self.pilot is None:
            return np.zeros(len(frame), dtype=bool)
        marks = np.nan_to_num(numbers(column(frame, self.pilot)))
        if not np.isin(marks, (0, 1)).all():
            raise AnalysisError(f'Column "{self.pilot}" must be true on the pilot rows and false on the others.')
        return np.asarray(marks == 1)

    def design(self, frame: pd.DataFrame, read: BoolArray, pilot: BoolArray) -> Design:
        """The design of the rows outside the pilot."""
        rest = frame[~pilot] if pilot.any() else frame
        return design_of(rest, read[~pilot], prob=self.prob, strata=self.strata, cluster=self.cluster)


def sample_of(design: Design, scored: BoolArray | IntArray) -> Sample:
    clusters = None if design.clusters is None else np.unique(design.clusters[scored], return_inverse=True)[1]
    if clusters is not None and not clusters.any():
        raise AnalysisError("All the scored rows are in one cluster; an interval needs several.")
    return Sample(1 / design.prob[scored], clusters)


@dataclass(frozen=True)
class Scored:
    measures: dict[str, Measure]
    rows: IntArray
    """The rows of the table that are scored."""
    sample: Sample
    pilot: BoolArray
    notes: list[str]
    leading: BoolArray
    """For each of `rows`, whether it is in the plain counts, which take one of a row's tied labels."""
    row_weights: FloatArray
    """The whole weight of each of those."""

    def count(self, places: IntArray | slice = slice(None)) -> int:
        """How many gold rows these places in the sample are."""
        return int(self.leading[places].sum())

    def failures(self, name: str, places: IntArray | slice = slice(None)) -> int:
        return int((self.measures[name].failed[self.rows] & self.leading)[places].sum())

    def tally(self, name: str, places: IntArray | None = None) -> Tally:
        """One model's sums, over the whole sample or these places in it."""
        places = np.arange(len(self.rows)) if places is None else places
        tally = self.measures[name].tally(self.rows[places], self.sample.weights[places], places)
        if not self.gaps_matter:
            return tally
        answered = np.pad(~self.measures[name].failed[self.rows[places]], (0, len(tally.pseudo_weights)))
        row = typical(self.sample.weights[places])

        def statistics(drawn: Drawn) -> Terms:
            return tally.statistics(drawn) | {"answered": share(drawn, drawn.plain["given"], drawn.plain["rows"], row)}

        return replace(tally, sums=tally.sums | {"given": Sum(answered)}, statistics=statistics)

    @property
    def gaps_matter(self) -> bool:
        """Whether some statistic passes over rows that a model failed on, so that their share must be a term too."""
        return any(each.of_answers and each.failed[self.rows].any() for each in self.measures.values())

    def too_few(self, places: IntArray) -> bool:
        """Whether these places are too few for an interval of their own."""
        clusters = self.sample.clusters
        return self.count(places) < FEWEST or (
            clusters is not None and len(np.unique(clusters[places])) < FEWEST_CLUSTERS
        )


def score(frame: pd.DataFrame, gold: str, predicted: Sequence[str], how: Scoring) -> Scored:
    columns = [column(frame, name) for name in (gold, *predicted)]
    if len({each.name for each in columns}) < len(columns):
        raise AnalysisError("One column is named twice among gold and the models; name each once.")
    level, order, notes = level_of(how.level, how.order, columns), how.order, []
    if level == "ordinal" and len(predicted) > 1:  # one scale for all, whichever labels each model uses
        labels = match_labels(columns[0], columns[1:], keep=list(map(str, order or ())))
        labels = in_order(labels, order, columns, lenient=len(predicted))
        order, notes = labels.names, labels.notes
    measures = {name: LEVELS[level](columns[0], own, order) for name, own in zip(predicted, columns[1:], strict=True)}
    first, pilot = measures[predicted[0]], how.in_pilot(frame)
    if not first.scored.any():
        raise AnalysisError(f'Column "{gold}" has no gold labels; fill it in for a random sample of rows.')
    rows = np.flatnonzero(first.scored & ~pilot)
    if not len(rows):
        raise AnalysisError("Every gold row is in the pilot, which shaped the prompt and cannot score it; label more.")
    origin = np.arange(len(frame)) if how.same_row is None else _first_of_each(frame[how.same_row])
    further = origin != np.arange(len(frame))
    skipped = False if how.skipped is None else frame[how.skipped].to_numpy(dtype=bool)
    left_out = pilot | further
    design = how.design(frame, first.scored | first.undecided | skipped, left_out)
    classes = {name: found for name, each in measures.items() if (found := each.classes())}
    check_random(design, {name: (codes[~left_out], names) for name, (codes, names) in classes.items()})

    if how.level is None and level == "nominal" and isinstance(first, Nominal):
        notes = unordered([first.names[code] for code in np.flatnonzero(np.bincount(first.gold[first.scored]))])
    leading = ~pd.Index(origin[rows]).duplicated()
    for name, each in measures.items():
        notes = [*notes, *each.notes]
        if failed := int(each.failed[rows[leading]].sum()):
            who = "The model" if len(measures) == 1 else name
            notes.append(f"{who} gave no label for {counted(failed, 'gold row')}; {each.on_failure}.")
    if undecided := int((first.undecided & ~left_out).sum()):
        notes.append(f'{counted(undecided, "row")} marked "{UNDECIDED}" left out.')
    if shaped := int((first.scored & pilot & ~further).sum()):
        notes.append(f"{counted(shaped, 'pilot row')} left out: they may have shaped the prompt.")
    sample = sample_of(design, (np.cumsum(~left_out) - 1)[origin[rows]])
    if np.ptp(sample.weights) > 0:
        notes.append("The statistics are weighted by the sampling design; counts are plain counts.")
    row_weights = sample.weights[leading]
    if further[rows].any():
        together = np.unique(origin[rows], return_inverse=True)[1] if sample.clusters is None else sample.clusters
        sample = Sample(sample.weights / np.bincount(origin)[origin[rows]], together)
        notes.append("Plain counts take one of a row's tied labels, at random.")
    return Scored(measures, rows, sample, pilot, list(dict.fromkeys(notes)), leading, row_weights)


def _first_of_each(cells: pd.Series) -> IntArray:
    """For each row, the first that has its value."""
    _, first, codes = np.unique(cells.to_numpy(), return_index=True, return_inverse=True)
    return first[codes]
