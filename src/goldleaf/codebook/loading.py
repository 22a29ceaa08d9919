"""A codebook, from YAML or a mapping."""

import os
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import Field as Bounds
from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.tokens import ScalarToken, TagToken

from goldleaf.codebook.boolean import Boolean
from goldleaf.codebook.category import Category
from goldleaf.codebook.codebook import Codebook, Example
from goldleaf.codebook.condition import Parser
from goldleaf.codebook.correction import Correction
from goldleaf.codebook.field import Field
from goldleaf.codebook.freetext import Text
from goldleaf.codebook.nested import Nested
from goldleaf.codebook.number import Number
from goldleaf.codebook.scale import Scale
from goldleaf.codebook.spans import Spans
from goldleaf.codebook.tags import Tags
from goldleaf.errors import CodebookError, choices, listing
from goldleaf.tables import NOT_APPLICABLE, find_column, fold, read_text

FIELD_TYPES: dict[str, type[Field]] = {
    "category": Category,
    "boolean": Boolean,
    "scale": Scale,
    "tags": Tags,
    "number": Number,
    "text": Text,
    "spans": Spans,
    "nested": Nested,
    "correction": Correction,
}

MAX_BYTES = 1_000_000
MAX_NEIGHBOURS = 20
_CURLY, _STRAIGHT = re.compile("[“”‘„«»]"), 'use straight quotes ("), or none'


CodebookSource: TypeAlias = Codebook | Mapping[str, Any] | str | os.PathLike[str]


def load_codebook(source: CodebookSource) -> Codebook:
    """A codebook from the path of a YAML file, or from a mapping of the same shape."""
    if isinstance(source, Codebook):
        return source
    if not isinstance(source, str | os.PathLike):
        return _validated(source, "The codebook")
    return parse_codebook(read_source(Path(source)), Path(source).name)


def read_source(path: Path) -> str:
    """The text of a codebook file."""
    try:
        if path.expanduser().stat().st_size > MAX_BYTES:
            raise CodebookError(f"{path.name} is larger than a codebook may be ({MAX_BYTES:,} bytes); check the path.")
        return read_text(path.expanduser())
    except OSError as error:
        raise CodebookError(f"The codebook {path} cannot be read ({error.strerror}); check the path.") from None


def template(name: str) -> str:
    """The text of a codebook that ships with goldleaf."""
    known = {file.name.removesuffix(".yaml"): file for file in (files(__package__) / "templates").iterdir()}
    if name not in known:
        raise CodebookError(f'There is no template "{name}"; {choices(name, sorted(known))}')
    return known[name].read_text(encoding="utf-8")


@lru_cache(maxsize=16)
def parse_codebook(text: str, source: str, *, accepted: bool = False) -> Codebook:
    """One that a study has `accepted` and used must go on opening, whatever its quotation marks."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")  # as a Mac saves it, or pasted from a web page
    try:
        # The base loader leaves every scalar a string, so the labels no, 01 and null stay as typed.
        document = YAML(typ="base", pure=True).load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"Line {mark.line + 1} of {source}" if mark else source
        problem = " ".join(str(getattr(error, "problem", None) or error).split())
        line = "".join(text.split("\n")[mark.line : mark.line + 1]) if mark else ""
        cures = {"\\t": "indent with spaces, not tabs, also after a colon", "duplicate key": "give each key once"}
        usual = _STRAIGHT if _CURLY.search(line) else "check its indentation, colons and quotes"
        cure = next((cure for sign, cure in cures.items() if sign in problem), usual)
        raise CodebookError(f"{place} is not valid YAML ({problem}); {cure}.") from None
    except (RecursionError, TypeError):
        raise CodebookError(
            f"{source} has nested lists or braces that no codebook needs; put them in quotes."
        ) from None
    if not accepted:
        _refuse_lost_words(text, source)
    curly = [(at, line) for at, line in enumerate(text.split("\n"), 1) if _CURLY.search(line) and not accepted]
    try:
        book = _validated(document, source)
        names = [*book.fields, *book.context, *(name for each in book.fields.values() for name in each.definitions())]
        quoted, failure = [name for name in names if _CURLY.match(name)], None
    except CodebookError as error:
        quoted, failure = re.findall(rf"{_CURLY.pattern}\w*", str(error)), error
    for at in (at for at, line in curly if any(name in line for name in quoted)):
        raise CodebookError(f"Line {at} of {source} has curly quotes around a name; {_STRAIGHT}.")
    if failure is not None:
        raise failure
    return book


def _refuse_lost_words(text: str, source: str) -> None:
    """YAML drops a #hashtag as a comment, and a word after ! as a tag."""
    lines, within = text.split("\n"), set[int]()
    for token in YAML(typ="base", pure=True).scan(text):
        start, end = token.start_mark, token.end_mark
        if isinstance(token, TagToken) and token.value[0] != "!!":
            raise CodebookError(f"Line {start.line + 1} of {source} has a word that starts with !; put it in quotes.")
        if isinstance(token, ScalarToken) and not token.plain:
            within |= set(range(start.line, end.line + 1))
    for at, line in enumerate(lines):
        if at not in within and (cut := re.match(r"[^#]*[^#\s\]}] (#\w+)", line)):
            raise CodebookError(
                f"Line {at + 1} of {source} would end before {cut[1]}; put its text in quotes, or if that is a "
                "comment, a space after the #."
            )


def _validated(document: object, source: str) -> Codebook:
    keys = _keys(document, set(Codebook.__dataclass_fields__), source)
    specs = keys.get("fields")
    if not isinstance(specs, Mapping) or not specs:
        raise CodebookError(f"{source} needs `fields:` with at least one named field indented under it.")
    fields = {str(name).strip(): _field(spec, f'Field "{name}" of {source}') for name, spec in specs.items()}
    if len({fold(name) for name in fields} - {""}) < len(specs):
        raise CodebookError(f"{source} has fields whose names are empty or differ only in case; rename one.")
    for name, field in fields.items():
        if taken := next((each for each in field.derived(name, []) if find_column(fields, each)), None):
            raise CodebookError(f'Field "{name}" of {source} gives the column "{taken}", as another does; rename one.')
    _check_conditions(fields, source)

    def setting(key: str, kind: Any, words: str, default: object) -> Any:
        try:
            return TypeAdapter(kind).validate_python(keys[key]) if keys.get(key) else default
        except ValidationError:
            raise CodebookError(f"{source} is not usable: `{key}` must be {words}.") from None

    texts = {
        key: setting(key, str, "a text; put it in quotes", "").strip() for key in ("instructions", "persona", "prompt")
    }
    switches = {key: setting(key, bool, "yes or no", False) for key in ("evidence", "stated_confidence")}
    context = setting("context", list[str] | str, "a list of columns", [])
    count = Annotated[int, Bounds(ge=0, le=MAX_NEIGHBOURS)]
    neighbours = setting("neighbours", count, f"a whole number up to {MAX_NEIGHBOURS}", 0)
    if texts["prompt"] and "{text}" not in texts["prompt"]:
        raise CodebookError(f"{source} has a `prompt` without {{text}}; put it where the text belongs.")
    listed = setting("examples", list[Any], "a list, each with a text and its answers", [])
    bare = Codebook(fields)
    examples = tuple(_example(spec, bare, f"Example {at} of {source}") for at, spec in enumerate(listed, 1))
    return Codebook(
        fields,
        context=tuple([context] if isinstance(context, str) else context),
        examples=examples,
        neighbours=neighbours,
        **texts,
        **switches,
    )


def _check_conditions(fields: dict[str, Field], source: str) -> None:
    earlier: dict[str, Field] = {}
    for name, field in fields.items():
        try:
            if field.when:
                Parser(field.when, earlier)
        except CodebookError as error:
            raise CodebookError(f'The `when` of field "{name}" of {source} {error}.') from None
        earlier[name] = field


def _example(spec: object, book: Codebook, place: str) -> Example:
    keys = _keys(spec, {"text", *map(fold, book.fields)}, place)
    text = _example_part(keys, "text", place)
    if not isinstance(text, str):
        raise CodebookError(f"{place} has a `text` that is not one; put it in quotes.")
    values: dict[str, Any] = {}
    for name, field in book.fields.items():
        if not book.applies(name, values):
            values[name] = NOT_APPLICABLE
            continue
        answer = _example_part(keys, name, place)
        try:
            values[name] = field.parse(answer, text)
        except CodebookError as error:
            raise CodebookError(f"{place} has a value for {name} which {error}.") from None
    return Example(text, values)


def _example_part(keys: dict[str, Any], name: str, place: str) -> Any:
    if keys.get(fold(name)) in (None, ""):
        raise CodebookError(f"{place} has no `{name}`; an example has a text and an answer for every field.")
    return keys[fold(name)]


def _field(spec: object, place: str) -> Field:
    kind = _keys(spec, None, place).get("type", "category")
    if not isinstance(kind, str) or fold(kind) not in FIELD_TYPES:
        shown = kind if isinstance(kind, str) else ""
        raise CodebookError(f'{place} has the unknown type "{shown}"; {choices(shown, FIELD_TYPES)}')
    model = FIELD_TYPES[fold(kind)]
    try:
        return model.model_validate({**_keys(spec, set(model.model_fields), place), "type": fold(kind)})
    except ValidationError as error:
        first = error.errors()[0]
        key = ": ".join(map(str, first["loc"]))
        complaints = {"missing": "is missing; add it", "string_type": "must be a text; put it in quotes"}
        complaints |= {"float_parsing": "must be a number", "bool_parsing": "must be yes or no"}
        complaint = complaints.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise CodebookError(f"{place} is not usable: {f'`{key}`' if key else 'it'} {complaint}.") from None


def _keys(mapping: object, allowed: set[str] | None, place: str) -> dict[str, Any]:
    if not isinstance(mapping, Mapping):
        raise CodebookError(f"{place} must be lines of `key: value`, as in the codebook of `--template sentiment`.")
    keys = {fold(key).replace("neighbors", "neighbours"): value for key, value in mapping.items()}
    if len(keys) < len(mapping):
        raise CodebookError(f"{place} has a key twice, in different spellings ({listing(mapping)}); give each once.")
    if allowed is not None and (unknown := sorted(keys.keys() - allowed)):
        raise CodebookError(f'{place} has the unknown key "{unknown[0]}"; {choices(unknown[0], sorted(allowed))}')
    return keys
