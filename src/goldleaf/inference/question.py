"""What the user asks of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real

from goldleaf.errors import AnalysisError, choices

POPULATIONS = ("process", "finite")


@dataclass(frozen=True, kw_only=True)
class Question:
    """The arguments of `gl.estimate`, and what only a study knows."""

    target: str
    predicted: Mapping[str, Sequence[str]]
    signals: Sequence[str] = ()
    by: Sequence[str] = ()
    quantile: Sequence[float] = ()
    family: str | None = None
    marginal: bool = False
    where: str | None = None
    weights: str | None = None
    prob: str | None = None
    strata: str | None = None
    cluster: str | None = None
    population: str = "process"
    seed: int = 0
    follow_ups: Mapping[str, str] = field(default_factory=dict)
    """For each gold column that a filter can skip, the one among `predicted` that is 1 where it applies."""
    scales: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The steps of each numbered scale, where they are known."""
    same_row: str | None = None
    """A column that is equal on the rows that hold one row's tied labellings."""

    @property
    def compared(self) -> list[list[str]]:
        """Each gold column with its stand-ins."""
        return [[name, *stand_ins] for name, stand_ins in self.predicted.items()]

    def __post_init__(self) -> None:
        if self.population not in POPULATIONS:
            raise AnalysisError(f'There is no population "{self.population}"; {choices(self.population, POPULATIONS)}')
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise AnalysisError("The seed is a whole number, 0 or more.")
        if not all(isinstance(level, Real) and 0 < level < 1 for level in self.quantile):
            raise AnalysisError("A quantile is between 0 and 1, as in 0.5 for the median.")
