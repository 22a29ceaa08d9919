"""Label with a trained model. Its answers are cheaper to compute than to store, so no reply is kept."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from goldleaf.codebook import Codebook, Probe, load_codebook
from goldleaf.errors import ModelError, listing
from goldleaf.labeling.embedded import WINDOW, read_probes
from goldleaf.labeling.outcome import UNREADABLE, Item, Outcome, Sink

if TYPE_CHECKING:
    from goldleaf.models.local import Classifier


def probes_of(codebook: Codebook) -> list[tuple[str, Probe]]:
    """The questions that a classifier answers, each with its field."""
    return [(name, probe) for name, field in codebook.fields.items() for probe in field.probes(name)]


def parts_of(codebook: Codebook, item: Item) -> tuple[str, ...]:
    """The texts to encode. A context column may change what the text means, so it is read with it."""
    count = len(codebook.beside) - len(codebook.context)
    named = (f"{name}: {value}" for name, value in zip(codebook.context, item.context[count:], strict=True))
    return "\n".join([*named, item.text]), *item.context[:count]


def text_hashes(texts: Iterable[str]) -> np.ndarray:
    """The same for texts that differ only in case and spacing."""
    plain = ("".join(text.casefold().split()).encode(errors="replace") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(each, digest_size=8).digest() for each in plain), dtype="<i8").copy()


def check_fit(codebook: Codebook, classifier: "Classifier", spec: str) -> None:
    """A model that was trained for other labels, or with other context, would give wrong answers."""
    own = load_codebook(classifier.card["codebook"])
    for name, field in codebook.fields.items():
        learnt = own.fields.get(name)
        if learnt is None or learnt.type != field.type or learnt.definitions().keys() != field.definitions().keys():
            known = "; ".join(f"{name} ({listing(each.definitions())})" for name, each in own.fields.items())
            raise ModelError(f'{spec} was not trained for this "{name}"; give a codebook of its own fields: {known}.')
    if (codebook.neighbours, len(codebook.context)) != (own.neighbours, len(own.context)):
        raise ModelError(
            f"{spec} was trained with `neighbours: {own.neighbours}` and `context: [{listing(own.context)}]`; "
            "put the same in the codebook."
        )


def classify(
    classifier: "Classifier", texts: Iterator[tuple[int, Item]], sink: Sink, asked: Codebook | None = None
) -> None:
    """`asked` chooses among the model's fields, and may make some of them follow-ups."""
    book = load_codebook(classifier.card["codebook"])
    probes = probes_of(book)
    if asked is not None:
        fields = {
            name: book.fields[name].model_copy(update={"when": field.when}) for name, field in asked.fields.items()
        }
        asked = Codebook(fields)
    ends = np.cumsum([len(probe.options) for _, probe in probes])[:-1]
    while window := list(islice(texts, WINDOW)):
        scores = np.split(classifier.scores([parts_of(book, item) for _, item in window]), ends, axis=1)
        for (row, item), reply in zip(window, zip(*(each.tolist() for each in scores), strict=True), strict=True):
            if not item.text.strip():
                sink(row, Outcome("empty"))
            else:
                readable = classifier.readable(item.text)
                sink(row, read_probes(asked or book, probes, reply, item.text) if readable else UNREADABLE)
