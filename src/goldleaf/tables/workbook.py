"""A frame as an xlsx workbook, in which every text is a string cell."""

import io
import re
import traceback
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from goldleaf.errors import TableError
from goldleaf.tables.labels import fold

GUIDE = "codebook"
"""The sheet that explains a form, and holds no data."""

_ROWS, _CELL = 1_048_576, 32_767
_ANSWER_COLOUR = "fdf6e3"


@dataclass(frozen=True)
class Form:
    """What makes a sheet one to fill in."""

    choices: Mapping[str, Sequence[str]]
    """A drop-down for each of these columns."""
    hints: Mapping[str, str]
    """For every column to be filled in."""
    guide: Sequence[Sequence[str]]


def write_workbook(frame: pd.DataFrame, rows: Iterable[Sequence[object]], path: Path, form: Form | None) -> None:
    """`frame` has the columns, and the first of the rows."""
    import xlsxwriter

    packed = io.BytesIO()  # a zip file that meets a full disk cannot even be closed
    try:
        _fill(xlsxwriter.Workbook(packed, {"constant_memory": True}), frame, rows, form)
    except xlsxwriter.exceptions.FileCreateError as error:
        traceback.clear_frames(error.args[0].__traceback__)  # closes the zip file while it still can be
        raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def _fill(workbook: Any, frame: pd.DataFrame, rows: Iterable[Sequence[object]], form: Form | None) -> None:
    with workbook as book:
        sheet, wrapped = book.add_worksheet(), {"text_wrap": True, "valign": "top"}
        sheet.freeze_panes(1, 0)
        for at, (name, cells) in enumerate(frame.items()):
            longest = max(len(str(cell)) for cell in [name, *cells.head(200)])
            # As text, an answer such as 1-2 does not become a date.
            to_fill = {"num_format": "@", "bg_color": f"#{_ANSWER_COLOUR}", "border": 4}
            answer = to_fill if form and name in form.hints else {}
            sheet.set_column(at, at, min(max(longest + 4, 20 if answer else 12), 90), book.add_format(wrapped | answer))
            sheet.write_string(0, at, str(name), book.add_format({"bold": True}))
        for row, values in enumerate(rows, 1):
            if row == _ROWS:
                raise TableError(f"A sheet holds {_ROWS:,} rows and this table has more; write .parquet or .csv.")
            for at, value in enumerate(values):
                if isinstance(value, bool):
                    sheet.write_boolean(row, at, value)
                elif isinstance(value, int | float) and abs(value) < 1e15:  # Excel keeps 15 digits
                    sheet.write_number(row, at, value)
                elif value is not None:
                    if len(str(value)) > _CELL:
                        raise TableError(
                            f'A cell holds {_CELL:,} characters and "{frame.columns[at]}" has a longer text; '
                            "write .csv, .jsonl or .parquet."
                        )
                    sheet.write_string(row, at, str(value))
        if form is not None:
            _add_form(book, sheet, list(frame.columns), max(len(frame), 1), form)


def _add_form(book: Any, sheet: Any, names: list[str], rows: int, form: Form) -> None:
    sheet.autofilter(0, 0, rows, len(names) - 1)  # sorting by it keeps each row together
    guide, wrapped = book.add_worksheet(GUIDE), {"text_wrap": True, "valign": "top"}
    guide.set_column(0, 0, 18, book.add_format(wrapped | {"bold": True}))
    guide.set_column(1, 2, 60, book.add_format(wrapped))
    # A list written into the rule itself may have no commas and only 255 characters, so these go in a hidden column.
    guide.set_column(4, 4, options={"hidden": True})
    listed = [label for labels in form.choices.values() for label in labels]
    for row in range(max(len(form.guide), len(listed))):
        for at, text in enumerate(form.guide[row] if row < len(form.guide) else ()):
            guide.write_string(row, at, text[:_CELL])
        if row < len(listed):
            guide.write_string(row, 4, listed[row])
    start = 1
    for name, hint in form.hints.items():
        rule = {"validate": "any", "input_message": hint[:255]}
        if labels := form.choices.get(name):
            rule = {"validate": "list", "source": f"={GUIDE}!$E${start}:$E${start + len(labels) - 1}"}
            start += len(labels)
        sheet.data_validation(1, names.index(name), rows, names.index(name), rule)


def has_additions(path: Path, form: Form) -> bool:
    """Whether someone has added to a form's workbook outside its cells: comments, colours, pictures or other sheets."""
    if not zipfile.is_zipfile(path):
        return False
    from python_calamine import CalamineWorkbook

    with zipfile.ZipFile(path) as packed:
        parts = packed.namelist()
        styles = packed.read("xl/styles.xml").decode(errors="replace") if "xl/styles.xml" in parts else ""
    fills = re.findall(r'patternType="solid"[^>]*>\s*<fgColor([^>]*)', styles)
    if any(re.search("comments|drawings/|media/", part, re.I) for part in parts):
        return True
    if any(_ANSWER_COLOUR not in fill.lower() for fill in fills):
        return True
    with CalamineWorkbook.from_path(path) as book:
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    written = {fold(cell) for row in sheets.pop(GUIDE, []) for cell in row}
    own = {fold(text) for lines in (form.guide, form.choices.values()) for line in lines for text in line}
    return sum(map(bool, sheets.values())) > 1 or not written <= own | {""}
