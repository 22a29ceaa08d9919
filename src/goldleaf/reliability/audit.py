"""Score one model's labels against gold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.errors import counted
from goldleaf.reliability.confidence import Confidence, as_chances, confidence
from goldleaf.reliability.draws import draw
from goldleaf.reliability.groups import by_group
from goldleaf.reliability.intervals import Row, rows_of
from goldleaf.reliability.scoring import Scoring, score
from goldleaf.reliability.verdict import shown, strength
from goldleaf.results import Result
from goldleaf.results.text import Grid, count_grid, term_grid
from goldleaf.tables import as_list, column, spelling

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXAMPLES = 3
_WIDEST = 30
"""A confusion table with more columns is not printed."""


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Result):
    findings: list[str]
    """The verdict, point by point."""
    headline: str
    """The term that the verdict reads."""
    gold_rows: int
    confusion: pd.DataFrame
    """Plain counts: gold label by model label; for tags and spans, by kind of error. For numbers, the pairs."""
    examples: list[dict[str, str]]
    """The text, gold and model of a few rows that show the errors, the main kind first."""
    confidence: Confidence | None
    groups: list[Row]
    panel: str

    @property
    def verdict(self) -> str:
        return " ".join(self.findings)

    def lead(self) -> list[str]:
        return self.findings

    def with_level(self, name: str, upper: Audit) -> Audit:
        """With the overall statistics of a broader level of the same labels, as NAME_accuracy and so on."""
        kept = [row for row in upper.rows if row["term"] in ("accuracy", "kappa", "macro_f1")]
        own, rest = self._own(), self.rows[len(self._own()) :]
        rows = [*own, *(row | {"term": f"{name}_{row['term']}"} for row in kept), *rest]
        return replace(self, rows=rows, findings=[*self.findings, f"At the level of {name}: {upper.findings[0]}"])

    def _own(self) -> list[Row]:
        return self.rows[: len(self.rows) - len(self.groups) - len(self.confidence.rows if self.confidence else [])]

    def grids(self) -> list[Grid]:
        labels: dict[str, dict[str, str]] = {}
        for row in self._own():
            if "[" in row["term"]:
                name, _, label = row["term"][:-1].partition("[")
                labels.setdefault(label, {})[name] = shown(row)
        grids = [term_grid([row for row in self._own() if "[" not in row["term"]])]
        if labels:
            header = ["", *next(iter(labels.values()))]
            grids.append([header, *([label, *cells.values()] for label, cells in labels.items())])
        if self.panel != "scatter" and self.confusion.shape[1] <= _WIDEST:
            grids.append(count_grid(self.confusion, "gold \\ model" if self.panel == "confusion" else ""))
        return grids + [term_grid(rows) for rows in (self.confidence and self.confidence.rows, self.groups) if rows]

    def summary(self) -> list[str]:
        return [f"Gold {each['gold']}, model {each['model']}: “{each['text']}”" for each in self.examples]

    def draw(self, figure: Figure) -> None:
        from goldleaf.results import panels

        drawn = [partial(getattr(panels, self.panel), table=self.confusion)]
        if self.confidence is not None:
            drawn += [partial(panels.reliability, table=self.confidence.reliability)]
            drawn += [partial(panels.review, table=self.confidence.review)]
        if self.groups:
            drawn += [partial(panels.intervals, table=pd.DataFrame([x for x in self.groups if "p_value" not in x]))]
        panels.arrange(figure, drawn, max(len(self.confusion) * (self.panel != "scatter"), len(self.groups) // 4))


def audit(
    frame: pd.DataFrame,
    gold: str,
    predicted: str,
    how: Scoring,
    *,
    by: Sequence[str] = (),
    sureness: str | None = None,
    text: str | None = None,
) -> Audit:
    """Agreement on the rows that have gold, weighted by the design. `sureness` is the column of confidences."""
    scored = score(frame, gold, [predicted], how)
    measure, rows = scored.measures[predicted], scored.rows
    (terms,) = draw(scored.sample, [scored.tally(predicted)], how.interval)
    own = {row["term"]: row for row in rows_of(terms)}
    found = measure.findings(rows[scored.leading], scored.row_weights, own)
    sentences, notes = [strength(own[measure.headline]), *found.sentences], [*scored.notes, *found.notes]
    if failed := scored.failures(predicted):
        sentences.append(f"The model gave no label for {failed:,} of the {counted(scored.count(), 'gold row')}.")

    calibration, groups = None, []
    for name in by:
        more, sentence = by_group(scored, predicted, column(frame, name), how.interval)
        groups += more
        sentences.append(sentence)
    if sureness is not None and measure.panel == "scatter":
        notes.append("An amount is seldom exactly right or wrong, so the confidence is not audited.")
    elif sureness is not None:
        chances = np.where(measure.failed, np.nan, as_chances(column(frame, sureness)))[rows]
        if missing := int((np.isnan(chances) & ~measure.failed[rows] & scored.leading).sum()):
            notes.append(f"The model gave no confidence for {counted(missing, 'labelled gold row')}.")
        if not np.isnan(chances).all():
            calibration = confidence(chances, measure.wrong[rows], scored.sample, how.interval)
            sentences += calibration.sentences

    telling = found.telling
    if text is not None:  # where few rows may be shown, other errors fill in
        telling = pd.unique(np.append(telling, np.flatnonzero(measure.scored & measure.wrong & ~measure.failed)))
        telling = telling[scored.pilot[telling]] if scored.pilot.any() else telling
    return Audit(
        f"{predicted} against {gold}, on {counted(scored.count(), 'gold row')}",
        [*own.values(), *(calibration.rows if calibration else []), *groups],
        notes,
        findings=sentences,
        headline=measure.headline,
        gold_rows=scored.count(),
        confusion=found.counts,
        examples=[] if text is None else _examples(frame, {"text": text, "gold": gold, "model": predicted}, telling),
        confidence=calibration,
        groups=groups,
        panel=measure.panel,
    )


def _examples(frame: pd.DataFrame, names: dict[str, str], telling: IntArray) -> list[dict[str, str]]:
    cells = {role: column(frame, name) for role, name in names.items()}
    rows = telling[cells["text"].iloc[telling].notna()][:EXAMPLES]
    texts = {row: " ".join(spelling(cells["text"].iloc[row]).split()) for row in rows}
    return [
        {"text": text if len(text) <= 300 else text[:299] + "…"}
        | {role: _briefly(cells[role].iloc[row]) for role in ("gold", "model")}
        for row, text in texts.items()
    ]


def _briefly(cell: object) -> str:
    items = as_list(cell)
    if items is None:
        return spelling(cell) or "nothing"
    named = [
        f"{item['text']} ({item['type']})" if isinstance(item, dict) and {"text", "type"} <= item.keys() else str(item)
        for item in items
    ]
    return f"[{'; '.join(named)[:200]}]"
