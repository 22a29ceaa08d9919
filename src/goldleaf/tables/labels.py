"""When two cells hold the same label."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, IntArray
from goldleaf.errors import TableError, counted, listing, nearest

UNDECIDED = "cannot decide"
"""The gold label of a row that a person read and could not label."""

NOT_APPLICABLE = "not applicable"
"""The value of a follow-up question on a row where its filter skips it."""

NO_VALUE = frozenset({"na", "nan", "n/a", "#n/a", "<na>", "."})
"""What R, pandas, Stata and spreadsheets write for a missing value, folded. Each can also be a label."""

MAX_LABELS = 1000

_NUMBER = re.compile(r"[+-]?(0|[1-9]\d*)(\.\d*)?(e[+-]?\d{1,2})?")
_BOOLEANS = {"true": "1", "false": "0"}


def spelling(value: object) -> str:
    """A cell as a person would type it: 7 for 7.0, no spaces around it, and "" for a missing value."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if float(value).is_integer() else str(value)
    return str(value)


def as_text(value: object) -> str:
    """As `spelling`, but a string keeps its spaces, so that offsets into it hold."""
    return value if isinstance(value, str) else spelling(value)


def fold(value: object) -> str:
    """The form in which labels are compared: case, spacing, Unicode form and 1 / 1.0 / "1" / True do not count."""
    text = _plain(value)
    if _NUMBER.fullmatch(text):
        digits = f"{Decimal(text):f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return _BOOLEANS.get(text, text)


def _plain(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", spelling(value)).casefold().split())


def without_na(cells: pd.Series) -> pd.Series:
    """Strings, with R's and pandas' marks for a missing value made missing."""
    return cells.mask(cells.isin(["NA", "nan", "NaN", "<NA>", "#N/A", ""]))


def is_undecided(cells: pd.Series) -> BoolArray:
    """Which cells say "cannot decide"."""
    if pd.api.types.is_numeric_dtype(cells.dtype):
        return np.zeros(len(cells), dtype=bool)
    codes, values = pd.factorize(cells.astype("str"))
    return np.array([*(_plain(value) == UNDECIDED for value in values), False])[codes]


@dataclass(frozen=True)
class Labels:
    """Columns of labels over one vocabulary. A code is a position in `names`; −1 is an empty cell."""

    names: list[str]
    codes: list[IntArray]
    undecided: BoolArray
    """The rows whose cell in the first column says "cannot decide". Their code is −1."""
    notes: list[str]


def match_labels(
    gold: pd.Series,
    others: Sequence[pd.Series] = (),
    *,
    keep: Sequence[str] = (),
    numbers_alike: bool = True,
    peers: bool = False,
) -> Labels:
    """Code `gold` and `others` alike. Labels come in the order of gold's categories, then sorted.

    NA in a column is a label if it is one of those categories, is in `keep`, or is used by gold and another
    column as a label would be, and otherwise an empty cell. `peers` are raters, of whom the first is no more gold
    than the others.
    """
    known = list(gold.cat.categories) if isinstance(gold.dtype, pd.CategoricalDtype) else []
    key_of = fold if numbers_alike else _plain
    columns = [gold, *others]
    factors = [_distinct(series) for series in columns]
    keys = [[key_of(value) for value in values] for _, values in factors]
    keys[1:] = [_as_gold_has(used, {*keys[0], *map(key_of, [*known, *keep])}) for used in keys[1:]]
    names: dict[str, str] = {}
    for label in known:
        names.setdefault(key_of(label), spelling(label))
    only_numbers = all(_NUMBER.fullmatch(key) for key in set(keys[0]) - NO_VALUE - {"", UNDECIDED})
    marks = NO_VALUE - {*names, *map(fold, keep)}
    in_use = [] if only_numbers else sorted(marks & {key for used in keys for key in used})
    cells = [(codes, used) for (codes, _), used in zip(factors, keys, strict=True)]
    meant = {mark for mark in in_use if _is_label(mark, cells, peers)}
    empty = (marks - meant) | {"", UNDECIDED}

    found: dict[str, str] = {}
    for (codes, values), used in zip(factors, keys, strict=True):
        counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
        # A label is shown in its most common spelling, whatever the order of the rows.
        for _, shown, key in sorted(zip(-counts, map(spelling, values), used, strict=True)):
            found.setdefault(key, key if _NUMBER.fullmatch(shown) else shown)
    names |= {key: found[key] for key in sorted(found.keys() - names.keys(), key=_natural)}
    position = {key: at for at, key in enumerate(key for key in names if key not in empty)}

    coded, notes = [], list[str]()
    for mark in sorted(meant):
        count = counted(sum(int(each.sum()) for each in _holding(mark, cells)), "cell")
        notes.append(f'"{found[mark]}" in {count} is read as a label, since several columns use it.')
    for series, (codes, _), used in zip(columns, factors, keys, strict=True):
        coded.append(np.array([*(position.get(key, -1) for key in used), -1], dtype=np.intp)[codes])
        if dropped := [at for at, key in enumerate(used) if key in NO_VALUE and key in empty]:
            count = counted(int(np.isin(codes, dropped).sum()), "cell")
            shown = "A dot" if all(used[at] == "." for at in dropped) else "NA"
            notes.append(f'{shown} in {count} of "{series.name}" is read as empty.')
    notes += _likely_typos(str(gold.name), [names[key] for key in position], coded) if others and not known else []
    undecided = np.array([*(key == UNDECIDED for key in keys[0]), False])[factors[0][0]]
    return Labels([names[key] for key in position], coded, undecided, notes)


def _as_gold_has(keys: list[str], gold: set[str]) -> list[str]:
    """A model's `Positive.` or `**positive**` is gold's `positive`, and its `yes` is gold's 1 or True."""
    bare = [key.strip(" .!*\"'`") or key for key in keys]
    ours, theirs = (each - NO_VALUE - {"", UNDECIDED} for each in (set(bare), gold))
    for pairs in ({"yes": "1", "no": "0"}, {"1": "yes", "0": "no"}):
        if theirs and ours <= pairs.keys() and theirs <= set(pairs.values()):
            return [pairs.get(key, key) for key in bare]
    return [
        own if key not in gold and own in gold and not _NUMBER.fullmatch(own) else key
        for key, own in zip(keys, bare, strict=True)
    ]


def _likely_typos(column: str, names: list[str], coded: list[IntArray]) -> list[str]:
    gold, *others = (np.bincount(codes + 1, minlength=len(names) + 1)[1:] for codes in coded)
    shared = [name for at, name in enumerate(names) if gold[at] > 2]
    rare = [name for at, name in enumerate(names) if 0 < gold[at] <= 2 and not any(each[at] for each in others)]
    return [
        f'"{name}" in "{column}" counts as a label of its own; if it is "{close}", correct it.'
        for name in rare[:20]
        if name.isalpha() and (close := nearest(name, shared, 0.85))
    ]


def _is_label(mark: str, columns: list[tuple[IntArray, list[str]]], peers: bool) -> bool:
    """Whether NA is a label that the columns share, and not how R wrote the rows that nobody read."""
    (gold, *others), gaps = _holding(mark, columns), _holding("", columns)
    # A file has one way of writing an empty cell, and a few stray blanks do not show which.
    if peers:
        blanks = 4 * sum(each.sum() for each in gaps) > sum(each.sum() for each in (gold, *others))
        return sum(bool(each.any()) for each in (gold, *others)) > 1 and bool(blanks)
    sharing = [each for each in others if each.any()] if gold.any() else []
    if not sharing or 4 * gaps[0].sum() > gold.sum():
        return bool(sharing)
    least = 0.25 if gold.mean() <= 0.5 else 0.7
    return any(
        each[gold].mean() >= max(least, 2 * each[~gold].mean()) and (each & gold).mean() <= 0.5
        for each in (sharing if not gold.all() else ())
    )


def _holding(key: str, columns: list[tuple[IntArray, list[str]]]) -> list[BoolArray]:
    return [np.array([*(each == key for each in used), not key])[codes] for codes, used in columns]


def _distinct(series: pd.Series) -> tuple[IntArray, list[object]]:
    try:
        codes, values = pd.factorize(series)
    except TypeError:
        raise TableError(f'Column "{series.name}" holds lists or objects; give a column of single labels.') from None
    if len(values) > MAX_LABELS:
        raise TableError(
            f'Column "{series.name}" has {len(values):,} different values ({listing(values[:3])}…), past the limit of '
            f"{MAX_LABELS:,} labels; check that it is the column you mean."
        )
    return codes, list(values)


def _natural(key: str) -> tuple[float, str]:
    return (float(key), key) if _NUMBER.fullmatch(key) else (np.inf, key)
