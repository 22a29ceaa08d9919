"""Noticing that a model's replies are of no use, before all of them have been paid for."""

from goldleaf.errors import ModelError
from goldleaf.labeling.outcome import Outcome

UNUSABLE = ("invalid", "cut_off", "refused")
FEWEST_ROWS = 20
LEAST_USABLE = 0.1
"""A run stops once `FEWEST_ROWS` rows have failed, if no more than this share of the rows got a label."""
LONGEST_STREAK = 200
"""A run that began well stops after so many failures in a row."""


class Waste:
    """Counts the rows that were asked about for the first time, so that a run that is started again gets further."""

    def __init__(self) -> None:
        self._rows = 0
        self._unusable = 0
        self._streak = 0
        self._example = ""

    def record(self, outcome: Outcome) -> None:
        self._rows += 1
        if outcome.status not in UNUSABLE:
            self._streak = 0
            return
        self._unusable += 1
        self._streak += 1
        self._example = f"{outcome.status}: {' '.join((outcome.detail or 'an empty reply').split())[:200]}"

    def check(self) -> None:
        """Before another row is begun."""
        usable = self._rows - self._unusable
        hopeless = self._unusable >= FEWEST_ROWS and usable <= LEAST_USABLE * self._rows
        if hopeless or self._streak >= LONGEST_STREAK:
            raise ModelError(
                f"The model gave no usable reply for {self._unusable:,} of {self._rows:,} rows ({self._example}), so "
                "the run was stopped; try another model or prompt. If those rows are unusual, run this again to go on."
            )
