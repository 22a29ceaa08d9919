"""What an edit of a field means for the answers that were given before it.

An answer belongs to the choices that it was given under. It is carried to the present field only if the edit cannot
have changed it.
"""

from collections.abc import Sequence
from typing import Any

from goldleaf.codebook.field import Field
from goldleaf.codebook.labelled import Labelled
from goldleaf.codebook.number import Number
from goldleaf.codebook.scale import Scale
from goldleaf.errors import CodebookError
from goldleaf.tables import UNDECIDED, fold


class Change:
    """From a field as it was asked to the present one. `renames` are the labels' (old, new) names since, in order."""

    def __init__(self, earlier: Field, present: Field, renames: Sequence[tuple[str, str]] = ()) -> None:
        self.earlier = earlier
        self.present = present
        self.names = _present_names(earlier, present, renames)
        """Each earlier label under its present name."""
        self.added = [label for label in present.definitions() if label not in self.names.values()]
        self.removed = [label for label in dict.fromkeys(self.names.values()) if label not in present.definitions()]
        self._comparable = _comparable(earlier, present, self.removed)
        self.same_choices = self._comparable and not self.added and not self.removed
        self.split = self._split_labels()
        """The labels that the added ones were split from; None if the codebook does not say so of them all."""
        self.reworded = self._is_reworded()

    def carried(self, value: Any) -> Any:
        """The answer in the present field's terms, or None if it must be given again."""
        if not self._comparable or self.split is None:
            return None
        # Whether one tag applies does not depend on which others are offered.
        exclusive = self.present.widget != "many"
        if value == UNDECIDED:
            return None if self.added or (self.removed and exclusive) else value
        affected = {*self.split, *(self.removed if exclusive else ())}
        return self.translated(value) if affected.isdisjoint(self.labels_in(value)) else None

    def translated(self, value: Any) -> Any:
        """The answer under the labels' present names, whatever else changed; None if it is no possible answer now."""
        if self.earlier.widget != self.present.widget:
            return None
        try:
            return self.present.with_labels(value, self.labels_in(value))
        except CodebookError:
            return None

    def labels_in(self, value: Any) -> list[str]:
        return [self.names.get(label, label) for label in self.earlier.labels_in(value)]

    def _split_labels(self) -> set[str] | None:
        split_from = self.present.split_from if isinstance(self.present, Labelled) else {}
        sources = {fold(label): origins for label, origins in split_from.items()}
        known = {fold(label): label for label in self.names.values()}
        reused = set(map(fold, self.present.definitions()))
        renamed = {fold(old): fold(new) for old, new in self.names.items() if fold(old) not in reused}
        found, followed, open_labels = set(), set(), list(map(fold, self.added))
        while open_labels:
            label = open_labels.pop()
            if label in known:
                found.add(known[label])
            elif label not in sources:
                return None
            elif label not in followed:  # split from a label that is itself newer than the answer
                followed.add(label)
                open_labels += (renamed.get(fold(source), fold(source)) for source in sources[label])
        return found if found or not self.added else None

    def _is_reworded(self) -> bool:
        if (self.earlier.question, self.earlier.edge_cases) != (self.present.question, self.present.edge_cases):
            return True
        meanings = self.present.definitions()
        names = list(self.names.values())
        merged = {name for name in names if names.count(name) > 1} if len(set(names)) < len(names) else set()
        return any(
            meanings.get(self.names[label], meaning) != meaning
            for label, meaning in self.earlier.definitions().items()
            if self.names[label] not in merged
        )


def _present_names(earlier: Field, present: Field, renames: Sequence[tuple[str, str]]) -> dict[str, str]:
    names = {label: label for label in earlier.definitions()}
    for old, new in renames:
        names = {label: new if fold(name) == fold(old) else name for label, name in names.items()}
    spelt = {fold(label): label for label in present.definitions()}
    return {label: spelt.get(fold(name), name) for label, name in names.items()}


def _comparable(earlier: Field, present: Field, removed: list[str]) -> bool:
    """Whether any answer can mean what it did. A 3 from 1 to 5 is not a 3 from 1 to 4."""
    if earlier.widget != present.widget:
        return False
    if isinstance(earlier, Number) and isinstance(present, Number):
        kept = earlier.min in (None, present.min) and earlier.max in (None, present.max)
        return kept and (present.integer or not earlier.integer)
    return not (removed and isinstance(earlier, Scale) and earlier.numbered)
