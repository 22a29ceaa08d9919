"""Training on a plain table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from goldleaf.api.frames import items_of, refuse_run, with_outcomes
from goldleaf.api.options import names, refuse_unknown
from goldleaf.api.progress import progress_bar
from goldleaf.codebook import CodebookSource, Field, load_codebook
from goldleaf.errors import CodebookError, TableError
from goldleaf.labeling import Item, Outcome
from goldleaf.labeling.job import check_name
from goldleaf.sampling import group_codes
from goldleaf.tables import NO_VALUE, UNDECIDED, Table, column, fold, source_name, to_frame, with_types

if TYPE_CHECKING:
    from goldleaf.training import Recipe


class TrainOptions(TypedDict, total=False):
    method: str
    model: str | None
    folds: int
    epochs: int | None
    seed: int


def recipe_of(options: Mapping[str, Any]) -> "Recipe":
    from goldleaf.training import Recipe

    refuse_unknown(options, TrainOptions.__optional_keys__)
    return Recipe(**{name: value for name, value in options.items() if value is not None})


def train(
    table: Table,
    codebook: CodebookSource,
    *,
    text: str = "text",
    field: str | Sequence[str] | None = None,
    cluster: str | None = None,
    document: str | None = None,
    name: str | None = None,
    output: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **options: Unpack[TrainOptions],
) -> pd.DataFrame:
    """Train a local model on the columns named for the codebook's fields, which are empty where there is no label.

    Returns the table with labels as from `gl.label`. Each comes from a model that saw no label of that row's `cluster`,
    or else its `document`, so they can be audited. A model trained on all the labels is saved in the folder `output`,
    for use on other texts as `local/FOLDER`.

    method     "head" (the default) fits a linear layer on sentence embeddings; "finetune" trains the whole encoder
    model      the encoder to start from, as local/HUB_ID
    folds      how many models share the labelling; 5 by default
    epochs     for finetune; by default 3, or more for few labels
    name       the run's name in the columns; by default the method's
    """
    from goldleaf.training import Examples, chosen_rows, trainable

    recipe, book = recipe_of(options), trainable(load_codebook(codebook), names("field", field))
    check_name(name := name or recipe.method)
    recipe.base.check_installed()
    from goldleaf.training.trainer import Trainer, check_folder

    frame, source = to_frame(table, expect=[text]), source_name(table)
    refuse_run(frame, book, name, source)
    if output is not None:
        check_folder(Path(output).expanduser())
    rows = list(items_of(frame, source, text, book.context, book.neighbours, document))
    labels = {each: _labels(column(frame, each, source), kind, rows) for each, kind in book.fields.items()}
    examples = Examples.of(book, {row: rows[row] for row in chosen_rows(labels, recipe.seed)}, labels)
    shared = cluster or document or frame.attrs.get("cluster") or frame.attrs.get("document")
    clusters = (
        group_codes(column(frame, shared, source), "cluster")
        if shared
        else pd.factorize(pd.Series([each.text for each in rows]))[0]
    )
    done: dict[int, Outcome] = {}
    with progress_bar(progress, "Training", "steps") as update:
        trainer = Trainer(book, recipe, examples, clusters, update)
        trainer.label(np.ones(len(frame), bool), lambda some: ((row, rows[row]) for row in some), done.__setitem__)
        if output is not None:
            trainer.save(Path(output).expanduser(), shaped_by=[each.text for each in examples.items], origin={})
    return with_outcomes(with_types(table, frame, but=[column(frame, text).name]), book, name, done, source)


def _labels(cells: pd.Series, field: Field, rows: Sequence[Item]) -> dict[int, Any]:
    found = {}
    for at, cell in enumerate(cells.tolist()):
        try:
            if fold(cell) not in ("", UNDECIDED) and not field.is_skipped(fold(cell)):
                found[at] = field.parse(cell, rows[at].text)
        except CodebookError as error:
            if fold(cell) not in NO_VALUE:
                raise TableError(f'Row {cells.index[at]} has {cells.name} "{cell}", which {error}.') from None
    return found
