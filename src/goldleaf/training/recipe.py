"""What to train, on what, and in which folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from goldleaf.arrays import IntArray
from goldleaf.codebook import Codebook
from goldleaf.errors import ModelError, choices, counted, listing
from goldleaf.labeling import Item
from goldleaf.models import DEFAULT_ENCODER, Embedded, resolve
from goldleaf.tables import UNDECIDED, find_column

METHODS = ("head", "finetune")
FEWEST_ROWS, MOST_ROWS = 20, 50_000
"""Past the second, a random choice of so many is used."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The options of `gl.train`."""

    method: str = "head"
    model: str = DEFAULT_ENCODER
    folds: int = 5
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ModelError(f'There is no method "{self.method}"; {choices(self.method, METHODS)}')
        for option, (low, high) in {"folds": (2, 20), "epochs": (1, 100), "seed": (0, 2**32)}.items():
            if (value := getattr(self, option)) is not None and not (
                isinstance(value, Integral) and low <= int(value) <= high
            ):
                raise ModelError(f"--{option} must be a whole number from {low} to {high:,}.")
        if self.epochs is not None and self.method == "head":
            raise ModelError("--epochs is for --method finetune.")

    @property
    def base(self) -> Embedded:
        if not isinstance(model := resolve(self.model), Embedded):
            raise ModelError(f"Only a local/ encoder is trained here; for {self.model}, write a file with --export.")
        if model.trained:  # it has seen every fold
            raise ModelError(f"{self.model} was trained on labels already; start from an encoder that was not.")
        model.check_installed()
        return model


def trainable(codebook: Codebook, wanted: Sequence[str]) -> Codebook:
    """The codebook with the wanted fields, or else with all whose answers can be listed."""
    able = [name for name, field in codebook.fields.items() if all(probe.options for probe in field.probes(name))]
    names = [find_column(able, name) for name in wanted] or list(able)
    if None in names or not names:
        have = f"choose from {listing(able)}" if able else "this codebook has none, but --export takes any field"
        raise ModelError(f"A local model learns a category, boolean, scale, nested or tags field; {have}.")
    fields = {name: codebook.fields[name] for name in able if name in names}
    for name, field in fields.items():
        if not fields.keys() >= set(codebook.with_filters([name])):  # the model cannot tell where it applies
            fields[name] = field.model_copy(update={"when": ""})
    return replace(codebook, fields=fields, examples=())


def chosen_rows(labels: Mapping[str, Mapping[int, Any]], seed: int) -> list[int]:
    """The rows that have a label, or a random choice if they are too many."""
    rows = sorted({row for each in labels.values() for row in each})
    return sorted(np.random.default_rng([seed, 2]).permutation(rows)[:MOST_ROWS].tolist())


def folds_of(clusters: IntArray, recipe: Recipe) -> IntArray:
    """A fold for each row, the same within a cluster. It depends on no label, and not on which rows have one."""
    order = np.random.default_rng([recipe.seed, 0]).permutation(int(clusters.max()) + 1)
    return np.asarray(order[clusters] % recipe.folds)


@dataclass(frozen=True)
class Examples:
    rows: IntArray
    """Their places in the table or study."""
    items: Sequence[Item]
    targets: IntArray
    """For each row and question, the right option; −1 where there is no label."""

    @classmethod
    def of(cls, codebook: Codebook, items: Mapping[int, Item], labels: Mapping[str, Mapping[int, Any]]) -> "Examples":
        rows = sorted(row for row, item in items.items() if item.text.strip())
        columns = []
        for name, field in codebook.fields.items():
            probes, values = field.probes(name), [labels[name].get(row) for row in rows]
            said = [
                None if value in (None, UNDECIDED) or field.is_skipped(value) else field.probe_answers(value)
                for value in values
            ]
            if (count := len(said) - said.count(None)) < FEWEST_ROWS:
                raise ModelError(f'"{name}" has {counted(count, "label")}, and training needs {FEWEST_ROWS} or more.')
            columns += [[probe.options.index(x[at]) if x else -1 for x in said] for at, probe in enumerate(probes)]
        targets = np.array(columns, dtype=np.intp).T
        every = cls(np.array(rows, dtype=np.intp), [items[row] for row in rows], targets)
        return every.where(targets.max(axis=1) >= 0)

    def where(self, kept: np.ndarray) -> "Examples":
        return Examples(self.rows[kept], [self.items[at] for at in np.flatnonzero(kept).tolist()], self.targets[kept])
