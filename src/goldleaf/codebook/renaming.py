"""A codebook with a field or a label under another name. Its file keeps its comments."""

import io
import json
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, cast

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.util import load_yaml_guess_indent

from goldleaf.codebook.codebook import Codebook
from goldleaf.codebook.condition import Mention, Parser
from goldleaf.codebook.field import Field
from goldleaf.codebook.labelled import Labelled
from goldleaf.codebook.loading import load_codebook, parse_codebook
from goldleaf.errors import CodebookError
from goldleaf.tables import find_column, fold


@dataclass(frozen=True)
class Rename:
    """Of a field; or, with `field`, of one of its labels. Onto a label that exists, it is a merge."""

    old: str
    new: str
    field: str | None = None

    def of_field(self, name: str) -> str:
        return self.new if self.field is None and name == self.old else name

    def of_label(self, field: str, label: str) -> str:
        return self.new if self.field == field and fold(label) == fold(self.old) else label

    def touches(self, book: Codebook) -> bool:
        if self.field is None:
            return self.old in book.fields
        return self.field in book.fields and fold(self.old) in map(fold, book.fields[self.field].definitions())


def renamed(book: Codebook, rename: Rename) -> Codebook:
    if not rename.touches(book):
        return book
    document = book.as_document()
    _edit(document, book, rename)
    return load_codebook(document)


def carried_along(earlier: Codebook, renames: Iterable[Rename]) -> Codebook | None:
    """An earlier codebook under later names. None if it cannot take them, as when a merge leaves it one label."""
    try:
        return reduce(renamed, renames, earlier)
    except CodebookError:
        return None


def renamed_source(source: str, book: Codebook, rename: Rename) -> str | None:
    """The text of the file that gives `renamed(book, rename)`, or None if its layout defeats that."""
    wanted = renamed(book, rename).as_dict()
    with suppress(YAMLError, CodebookError, LookupError):
        yaml = _editor(source)
        document = yaml.load(source)
        _edit(document, book, rename)
        yaml.dump(document, written := io.StringIO())
        if parse_codebook(written.getvalue(), "The codebook", accepted=True).as_dict() == wanted:
            return written.getvalue()
    return None


class _Verbatim(VersionedResolver):
    """Every scalar is a string, so that the labels no, 01 and null are written back as they were typed."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return self.DEFAULT_SCALAR_TAG if kind is ScalarNode and value else super().resolve(kind, value, implicit)


def _editor(source: str) -> YAML:
    yaml = YAML()
    yaml.Resolver = _Verbatim
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    _, indent, offset = load_yaml_guess_indent(source, yaml=YAML(typ="base", pure=True))
    yaml.indent(mapping=offset or indent or 2, sequence=indent or 2, offset=offset or 0)
    return yaml


def _edit(document: Any, book: Codebook, rename: Rename) -> None:
    specs = document[_key(document, "fields")]
    earlier: dict[str, Field] = {}
    for name, field in book.fields.items():
        if field.when:
            spec = specs[_key(specs, name)]
            spec[_key(spec, "when")] = _renamed_condition(Parser(field.when, earlier), rename)
        earlier[name] = field
    examples = document[_key(document, "examples")] if book.examples else []
    if rename.field is None:
        for mapping in [specs, *examples]:
            if key := find_column(mapping, rename.old):
                _rekey(mapping, key, rename.new)
        return
    field = cast(Labelled, book.fields[rename.field])
    _edit_labels(specs[_key(specs, rename.field)], field, rename)
    for written, example in zip(examples, book.examples, strict=True):
        value = example.values[rename.field]
        labels = [] if field.is_skipped(value) else field.labels_in(value)
        names = [rename.of_label(rename.field, label) for label in labels]
        if names != labels:
            written[_key(written, rename.field)] = _answer(field, value, names)


def _answer(field: Field, value: Any, labels: list[str]) -> Any:
    if field.widget == "spans":
        return [{**span, "type": label} for span, label in zip(value, labels, strict=True)]
    return list(dict.fromkeys(labels)) if field.widget == "many" else labels[0]


def _edit_labels(spec: Any, field: Labelled, rename: Rename) -> None:
    meanings = field.labels
    old = str(find_column(meanings, rename.old))
    kept = find_column([label for label in meanings if label != old], rename.new)
    if field.type == "scale" and find_column(spec, "min"):  # its steps may no longer be a range
        del spec[_key(spec, "min")], spec[_key(spec, "max")]
        spec[find_column(spec, "labels") or "labels"] = dict(meanings)
    labels = spec[_key(spec, "labels")]
    holder, key = _place_of(labels, old)
    if kept is not None:
        del holder[key]
        holder, key = _place_of(labels, kept)
        if isinstance(holder, MutableMapping):
            holder[key] = "; ".join(filter(None, dict.fromkeys([meanings[kept], meanings[old]])))
    elif isinstance(holder, MutableMapping):
        _rekey(holder, key, rename.new)
    else:
        holder[key] = rename.new
    if parents := spec.get("parents"):
        parents[old] = rename.new if parents[old] == old else parents[old]
        if kept:
            del parents[old]
        else:
            _rekey(parents, old, rename.new)
    if key := find_column(spec, "split_from"):
        spec[key] = _renamed_splits(field, rename, merged=bool(kept))
        if not spec[key]:
            del spec[key]


def _renamed_splits(field: Labelled, rename: Rename, merged: bool) -> dict[str, str | list[str]]:
    def name(label: str) -> str:
        return rename.of_label(str(rename.field), label)

    splits = {label: sources for label, sources in field.split_from.items() if not merged or name(label) == label}
    return {
        name(label): name(sources[0]) if len(sources) == 1 else list(map(name, sources))
        for label, sources in splits.items()
    }


def _place_of(labels: Any, label: str) -> tuple[Any, Any]:
    """The list or mapping that holds a label, and its index or key there."""
    for holder, key, name in _places(labels):
        if fold(name) == fold(label):
            return holder, key
    raise LookupError(label)


def _places(labels: Any) -> Iterator[tuple[Any, Any, Any]]:
    is_mapping = isinstance(labels, MutableMapping)
    for key, item in list(labels.items() if is_mapping else enumerate(labels)):
        if isinstance(item, MutableMapping | list):
            yield from _places(item)
        else:
            yield labels, key, key if is_mapping else item


def _key(mapping: Any, wanted: str) -> str:
    if (key := find_column(mapping, wanted)) is None:
        raise LookupError(wanted)
    return key


def _rekey(mapping: Any, old: str, new: str) -> None:
    """Keep the entry in its place, with its comment."""
    for key in list(mapping):
        value = mapping.pop(key)
        mapping[new if key == old else key] = value
    if isinstance(mapping, CommentedMap) and old in mapping.ca.items:
        mapping.ca.items[new] = mapping.ca.items.pop(old)


def _renamed_condition(parser: Parser, rename: Rename) -> str:
    text = parser.text.encode()
    for mention in sorted(set(parser.mentions), key=lambda mention: -mention.node.col_offset):
        start, end = mention.node.col_offset, mention.node.end_col_offset
        if words := _renamed_mention(mention, text[start:end].decode().strip("`"), rename):
            text = text[:start] + words.encode() + text[end:]
    return text.decode()


def _renamed_mention(mention: Mention, written: str, rename: Rename) -> str | None:
    field = rename.of_field(mention.field)
    label = mention.label and rename.of_label(mention.field, mention.label)
    if mention.is_operand:
        return json.dumps(label, ensure_ascii=False) if label != mention.label else None
    if (field, label) == (mention.field, mention.label):
        return None
    name = f"{field}_{label}" if label else field + written[len(mention.field) :]
    return name if name.isidentifier() else f"`{name}`"
