"""The queue as Label Studio's tasks and labelling interface, and its JSON export as a table of labels."""

import json
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pandas as pd

from goldleaf.codebook import Codebook, Field
from goldleaf.errors import TableError
from goldleaf.study.gold.handouts import VERSION
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, read_text

_UNDECIDED = "{}_undecided"
_CONTROLS = {
    "one": ("Choices", {"choice": "single"}),
    "many": ("Choices", {"choice": "multiple"}),
    "spans": ("Labels", {}),
    "number": ("Number", {"step": "any"}),
    "text": ("TextArea", {"maxSubmissions": "1", "editable": "true", "rows": "3"}),
    "correction": ("TextArea", {"maxSubmissions": "1", "editable": "true", "rows": "3", "value": "$text"}),
}


def tasks(sheet: pd.DataFrame, book: Codebook, version: int | None) -> str:
    """`sheet` has the id, the text, any context, and the fields."""
    shown = sheet.drop(columns=list(book.fields)).fillna("")
    found = []
    for key, text, *context in shown.itertuples(index=False, name=None):
        beside = "\n".join(f"{name}: {value}" for name, value in zip(shown.columns[2:], context, strict=True))
        data = {"row": key, "text": text} | ({"context": beside} if context else {})
        found.append({"data": data | ({} if version is None else {VERSION: version})})
    return json.dumps(found, ensure_ascii=False, indent=1)


def interface(sheet: pd.DataFrame, book: Codebook) -> str:
    view = Element("View")
    if book.instructions:
        SubElement(view, "Header", value=_inert(book.instructions))
    if sheet.shape[1] > 2 + len(book.fields):
        SubElement(view, "Text", name="shown_context", value="$context")
    SubElement(view, "Text", name="shown_text", value="$text")
    for name, field in book.fields.items():
        only = [f"(Only where {field.when}.)"] if field.when else []
        heading = " ".join([field.question or name, *only, *field.edge_cases])
        SubElement(view, "Header", value=_inert(heading), size="5")
        tag, options = _CONTROLS[field.widget]
        control = SubElement(view, tag, options, name=name, toName="shown_text")
        for label, meaning in field.definitions().items():
            SubElement(control, tag[:-1], {"hint": meaning} if meaning else {}, value=_inert(label))
        if field.widget != "one":
            control = SubElement(view, "Choices", name=_UNDECIDED.format(name), toName="shown_text")
        SubElement(control, "Choice", value=UNDECIDED)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _inert(text: str) -> str:
    """Label Studio reads $name as a variable. The full-width sign looks alike, and matches the plain one on import."""
    return text.replace("$", "＄")


def read_export(path: Path, store: Store, names: tuple[str, str], encoding: str | None) -> dict[str, pd.DataFrame]:
    """For each annotator, a table with the id and the text under these `names`, and a column for each field."""
    found: dict[str, dict[int, dict[str, Any]]] = {}
    try:
        listed = json.loads(read_text(path, encoding))
        fields = _fields_answered(store, listed)
        for number, task in enumerate(listed, 1):
            data = task["data"]
            row = {names[0]: data["row"] if "row" in data else data[names[0]], names[1]: data.get("text")}
            row |= {VERSION: data[VERSION]} if VERSION in data else {}
            for annotation in task.get("annotations", []):
                if not annotation.get("was_cancelled"):
                    who = annotation.get("completed_by", "")
                    who = who.get("email") or who.get("id") if isinstance(who, dict) else who
                    answers = {
                        name: _answer(name, field, annotation["result"], row[names[1]])
                        for name, field in fields.items()
                    }
                    found.setdefault(f"Label Studio {who}".strip(), {})[number] = row | answers
    except OSError as error:
        raise TableError(f"{path} cannot be read ({error.strerror}); check the path.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise TableError(
            f"{path.name} is not Label Studio's export of this queue; export there as JSON, not JSON-MIN."
        ) from None
    return {who: pd.DataFrame(list(rows.values()), index=list(rows), dtype=object) for who, rows in found.items()}


def _fields_answered(store: Store, tasks: list[dict[str, Any]]) -> dict[str, Field]:
    """The fields of the codebook that the tasks went out under. An empty list is an answer only to one of those."""
    results = (result for task in tasks for own in task.get("annotations", []) for result in own["result"])
    named = {result.get("from_name") for result in results}
    marks = {task["data"].get(VERSION) for task in tasks}
    query = "SELECT codebook, marked FROM handouts ORDER BY id DESC"
    went_out = [
        number for number, marked in store.db.execute(query) if number in marks or (None in marks and not marked)
    ]
    books = [*map(store.version, went_out[:1]), store.codebook]
    known = [{*book.fields, *map(_UNDECIDED.format, book.fields)} for book in books]
    return books[known.index(max(known, key=lambda names: len(names & named)))].fields


def _answer(name: str, field: Field, results: list[dict[str, Any]], text: str | None) -> object:
    if any(each.get("from_name") == _UNDECIDED.format(name) and each["value"]["choices"] for each in results):
        return UNDECIDED
    values = [each["value"] for each in results if each.get("from_name") == name]
    if field.widget == "spans":
        return [_span(value, label, text) for value in values for label in value["labels"]]
    chosen = [each for value in values for each in value.get("choices") or value.get("text") or [value.get("number")]]
    chosen = [each for each in chosen if each is not None]
    return chosen if field.widget == "many" or len(chosen) > 1 else next(iter(chosen), None)


def _span(value: dict[str, Any], label: str, text: str | None) -> dict[str, Any]:
    """Label Studio writes a line break within a span's text as a backslash and an n, or leaves the text out."""
    marked = (text or "")[value["start"] : value["end"]]
    written = value.get("text", marked)
    if "".join(written.replace("\\n", " ").split()) != "".join(marked.replace("\\n", " ").split()):
        return {"text": written, "type": label}
    start = value["start"] + len(marked) - len(marked.lstrip())
    return {"start": start, "end": start + len(marked.strip()), "text": marked.strip(), "type": label}
