"""How many labels to buy.

With n gold labels among N rows, the variance of a corrected estimate is

    total / N  +  residual · (1/n − 1/N)  +  unseen · (1 − n/N) / n²

where `total` is one row's variance, `residual` is what the model leaves unexplained, and the last part is `auto`'s
allowance for errors not yet seen. A finite population drops the first part.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from goldleaf.arrays import FloatArray
from goldleaf.errors import AnalysisError, choices
from goldleaf.inference.estimands import estimand_of
from goldleaf.inference.intervals import Z
from goldleaf.inference.methods.auto import corrected
from goldleaf.inference.posing import pose
from goldleaf.inference.question import Question
from goldleaf.results import COLUMNS, Result
from goldleaf.results.text import Grid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEWEST = 30
"""No plan asks for fewer gold labels: below this, the calibration has too little to learn from."""
UNLIMITED = 10**9


@dataclass(frozen=True)
class Precision:
    subject: str
    total: float
    residual: float
    unseen: float
    rows: int
    finite: bool
    doubt: float = 0.0
    """The relative standard error of `residual`, when it comes from a pilot."""

    def width(self, gold: FloatArray | float, rows: FloatArray | float) -> FloatArray:
        variance = self.total * (1 / rows - self.finite / self.rows) + self.residual * (1 / gold - 1 / rows)
        return np.asarray(2 * Z * np.sqrt(variance + self.unseen * (1 - gold / rows) / gold**2))

    def gold_for(self, width: float, rows: FloatArray | float) -> FloatArray:
        """The fewest gold labels that reach `width`; infinite where even all rows do not."""
        room = (width / 2 / Z) ** 2 - self.total * (1 / rows - self.finite / self.rows)
        slope, constant = self.residual - self.unseen / rows, np.maximum(room, 0) + self.residual / rows
        gold = (slope + np.sqrt(slope**2 + 4 * self.unseen * constant)) / (2 * np.maximum(constant, 1e-300))
        return np.where(room >= 0, np.minimum(np.maximum(np.ceil(gold - 1e-9), FEWEST), rows), np.inf)

    def alone(self) -> Precision:
        """With no model."""
        return replace(self, residual=self.total, unseen=0)


@dataclass(frozen=True, kw_only=True)
class Goal:
    width: float | None = None
    effect: float | None = None
    power: float = 0.8
    budget: float | None = None
    gold_cost: float | None = None
    model_cost: float | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.width, self.effect, self.budget)) != 1:
            raise AnalysisError("Give one goal: --width, --effect (with --power) or --budget.")
        if not all(0 < each < math.inf for each in (self.width, self.budget, self.gold_cost) if each is not None):
            raise AnalysisError("A width, a budget and the cost of a gold label must be above 0.")
        if self.effect == 0 or not 0.05 < self.power < 1 or (self.model_cost or 0) < 0:
            raise AnalysisError("The effect must not be 0, the power is between 0.05 and 1, and no cost is negative.")
        if self.gold_cost is None and (self.budget is not None or self.model_cost is not None):
            raise AnalysisError("Give the cost of one label of each kind, with --gold-cost and --model-cost.")

    @property
    def wanted_width(self) -> float | None:
        return self.width if self.effect is None else 2 * Z * abs(self.effect) / (Z + float(ndtri(self.power)))


def assumed(share: float, accuracy: float, rows: int | None, finite: bool) -> Precision:
    """For a share, if the model is right with probability `accuracy` whatever the true label."""
    if not (0 < share < 1 and 0 <= accuracy <= 1):
        raise AnalysisError("The share and the accuracy are between 0 and 1, as in 0.85.")
    if finite and rows is None:
        raise AnalysisError("A finite population needs its size; give --rows.")
    classes = [(share * right, (1 - share) * (1 - right)) for right in (accuracy, 1 - accuracy)]
    residual = sum(yes * no / (yes + no) for yes, no in classes)
    subject = f"a share near {share:g}, with a model that is {accuracy:.0%} accurate"
    return Precision(subject, share * (1 - share), residual, 2, rows or UNLIMITED, finite)


def from_pilot(
    frame: pd.DataFrame, question: Question, term: str | None, rows: int | None, notes: list[str]
) -> Precision:
    problem = pose(frame, question, notes)
    estimand = estimand_of(problem, notes)
    gold, size = int(problem.design.read.sum()), problem.size
    measured = problem
    if gold == size:
        # A pilot that is all gold shows no sampling variance. Its rows are weighed as a thin sample instead.
        measured = replace(problem, design=replace(problem.design, prob=np.full(size, 1 - 1e-6)))
    found = corrected(measured, estimand)
    names = [each.name for each in estimand.terms]
    if term is not None and term not in names:
        raise AnalysisError(f'There is no term "{term}"; {choices(term, names)}')
    unread = 1 - gold / size or 1e-6
    residual, total = found.variance.sampling * gold / unread, found.variance.process * size
    at = names.index(term) if term else int(np.argmax(np.where(np.array(names) == "Intercept", 0, residual)))
    if len(names) > 1 and term is None:
        notes.append(f"The plan is for {names[at]}, the least precise term; --term chooses another.")
    unseen = float(found.allowance[at]) * gold**2 / unread
    if rows is None and gold == size:
        notes.append("Every row of the pilot has gold, so the corpus is taken to be very large; --rows gives its size.")
    table_rows = len(frame) if question.same_row is None else frame[question.same_row].nunique()
    corpus = rows or (table_rows if gold < size else UNLIMITED)
    # Labels are drawn from the whole corpus, and only this share of them falls among the rows asked about.
    kept = size / table_rows
    doubt = float(found.variance.doubt[at])
    asked = question.target + (f" where {question.where}" if question.where else "")
    subject = f"{names[at]} in {asked}, from a pilot of {gold:,} gold rows"
    return Precision(
        subject, float(total[at]) / kept, float(residual[at]) / kept, unseen / kept**2, corpus, problem.finite, doubt
    )


@dataclass(frozen=True, repr=False, eq=False)
class Plan(Result):
    curve: pd.DataFrame
    """The interval's width by the number of gold labels, with the model and without."""

    def grids(self) -> list[Grid]:
        def shown(term: str, value: float) -> str:
            return "out of reach" if math.isinf(value) else f"{value:.3g}" if "width" in term else f"{value:,.0f}"

        answer = [["", "plan", "range that the pilot allows" if math.isfinite(self.rows[0]["ci_low"]) else ""]]
        for row in self.rows:
            low, high = (shown(row["term"], row[end]) for end in ("ci_low", "ci_high"))
            span = "" if not row["ci_high"] - row["ci_low"] > 0.01 * row["estimate"] else f"{low} to {high}"
            answer.append([row["term"].replace("_", " "), shown(row["term"], row["estimate"]), span])
        steps = [
            [f"{gold:,}", f"{both:.3g}", f"{alone:.3g}"]
            for gold, both, alone in self.curve.iloc[::8].itertuples(index=False)
        ]
        return [answer, [["gold labels", "width", "without the model"], *steps]]

    def draw(self, figure: Figure) -> None:
        from goldleaf.results import plots

        values = {row["term"]: row["estimate"] for row in self.rows}
        plots.returns(figure, self.curve, (values["gold_labels"], values["width"]))


def plan(precision: Precision, goal: Goal, notes: list[str]) -> Plan:
    if precision.rows < FEWEST:
        raise AnalysisError(f"With fewer than {FEWEST} rows, read them all.")
    best = _best(precision, goal)
    if math.isinf(best["gold_labels"]):
        needed = math.ceil(precision.total / (float(goal.wanted_width or 0) / 2 / Z) ** 2)
        raise AnalysisError(
            f"Even with gold for all {precision.rows:,} rows the interval is wider than that; it takes at least "
            f'{needed:,} rows, or population="finite" to describe this corpus alone.'
        )
    spread = math.exp(Z * precision.doubt)
    ends = [_best(replace(precision, residual=precision.residual * each), goal) for each in (1 / spread, spread)]
    rows: list[dict[str, Any]] = []
    for term, value in best.items():
        low, high = sorted(end[term] for end in ends) if precision.doubt else (math.nan, math.nan)
        rows.append(dict(zip(COLUMNS, [term, value, math.nan, low, high], strict=True)))
    labelled = best.get("model_labels", UNLIMITED)
    most = min(max(4 * best["gold_labels"], 400), labelled)
    gold = np.unique(np.geomspace(min(FEWEST, most), most, 49).round())
    widths = {
        "width": precision.width(gold, labelled),
        "width_without_model": precision.alone().width(gold, precision.rows),
    }
    return Plan(
        f"Labels for {precision.subject}", rows, notes, pd.DataFrame({"gold_labels": gold.astype(int), **widths})
    )


def _best(precision: Precision, goal: Goal) -> dict[str, float]:
    """Where the model's labels cost something, it may pay to label only a random part of the corpus."""
    gold_cost, model_cost, width = goal.gold_cost or 1.0, goal.model_cost or 0.0, goal.wanted_width
    rows = (
        np.unique(np.geomspace(FEWEST, precision.rows, 4000).round())
        if model_cost
        else np.array([float(precision.rows)])
    )
    if width is not None:
        gold = precision.gold_for(width, rows)
        at = int((gold * gold_cost + rows * model_cost).argmin())
        alone = {"gold_labels_without_model": float(precision.alone().gold_for(width, precision.rows))}
    else:
        gold = np.minimum((float(goal.budget or 0) - rows * model_cost) // gold_cost, rows)
        if gold.max() < FEWEST:
            raise AnalysisError(f"The budget buys fewer than {FEWEST} gold labels; raise it.")
        at = int(np.where(gold >= FEWEST, precision.width(np.maximum(gold, 1), rows), np.inf).argmin())
        bought = min(float(goal.budget or 0) // gold_cost, precision.rows)
        alone = {"width_without_model": float(precision.alone().width(bought, precision.rows))}
    found = {"gold_labels": float(gold[at])} | ({"model_labels": float(rows[at])} if rows[at] < UNLIMITED else {})
    found["width"] = float(precision.width(min(gold[at], rows[at]), rows[at]))
    cost = {"cost": float(gold[at] * gold_cost + rows[at] * model_cost)} if goal.gold_cost else {}
    return found | cost | alone
