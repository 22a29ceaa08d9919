"""The queue in a spreadsheet and in Label Studio."""

import json
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import goldleaf as gl

TEXTS = ["=1+1 🙂 Rome\nand Oslo", "-Rome", "@Rome", "+Rome"]


@pytest.fixture
def study():
    table = pd.DataFrame({"id": ["007", "b", "c", "d"], "text": TEXTS})
    study = gl.Study.init("s", table, text="text", codebook=Path(__file__).parents[1] / "every_field.yaml")
    study.sample(4, seed=1)
    return study


def test_the_workbook_has_drop_downs_and_the_codebook_and_comes_back_sorted_filtered_and_half_done(study):
    study.export("queue.xlsx", queue=True)
    book = openpyxl.load_workbook("queue.xlsx")
    sheet, guide = book.worksheets
    assert {cell.data_type for cell in sheet["B"]} == {"s"} and {cell.value for cell in sheet["B"][1:]} == set(TEXTS)
    lists = {
        str(rule.sqref): rule.formula1.partition("!")[2]
        for rule in sheet.data_validations.dataValidation
        if rule.type == "list"
    }
    assert [cell.value for (cell,) in guide[lists["C2:C5"].replace("$", "")]] == [
        "positive",
        "neutral",
        "negative",
        "cannot decide",
    ]
    assert [cell.value for (cell,) in guide[lists["D2:D5"].replace("$", "")]] == [*"12345", "cannot decide"]
    assert ("5", "superb") in [row[1:3] for row in guide.values]
    rows = list(sheet.values)[1:]
    for at, row in enumerate(reversed(rows), 2):
        sheet.cell(at, 1, row[0])
        sheet.cell(at, 2, row[1]).data_type = "s"
        sheet.cell(at, 3, "neutral" if row in rows[:2] else None)
    sheet.row_dimensions[5].hidden = True
    book.save("queue.xlsx")
    assert len(gl.read_table("queue.xlsx")) == 4
    study.import_labels("queue.xlsx")
    assert set(study.table().dropna(subset="sentiment")["id"]) == {row[0] for row in rows[:2]}


def test_a_second_reader_gets_an_even_share_until_it_is_read(study):
    order = study.queue()["id"].tolist()
    study.sample(double=0.5)
    assert study.queue(second=True)["id"].tolist() == order[::2]
    answers = {"sentiment": "neutral", "stars": 1, "topics": "none", "diners": 1, "gist": "x", "names": "none"}
    study.import_labels(study.queue().assign(**answers), reviewer="first")
    done = study.import_labels(study.queue(second=True).assign(**answers | {"stars": [1, 2]}), reviewer="second")
    assert study.queue(second=True).empty and "disagree on 1 row" in done.notes[0]


def test_label_studio_gets_tasks_and_an_interface_and_its_export_comes_back(study):
    study.export("tasks.json", queue=True)
    tasks = {task["data"]["row"]: task for task in json.loads(Path("tasks.json").read_text(encoding="utf-8"))}
    controls = {each.get("name"): each for each in ElementTree.parse("tasks.xml").getroot()}
    assert [controls[name].tag for name in ("sentiment", "diners", "gist", "names")] == [
        "Choices",
        "Number",
        "TextArea",
        "Labels",
    ]

    def annotation(who, **values):
        return {"completed_by": who, "result": [{"from_name": name, "value": value} for name, value in values.items()]}

    span = {"start": 7, "end": 15, "text": "Rome\\nand", "labels": ["place"]}
    first = annotation(1, sentiment={"choices": ["neutral"]}, diners={"number": 0}, gist={"text": ["ok"]}, names=span)
    second = annotation(2, sentiment={"choices": ["positive"]}, topics_undecided={"choices": ["cannot decide"]})
    tasks["007"]["annotations"] = [first, second]
    tasks["b"]["annotations"] = [{**first, "was_cancelled": True}]
    Path("export.json").write_text(json.dumps(list(tasks.values())), encoding="utf-8")
    assert "disagree on 1 row" in study.import_labels("export.json").notes[-1]
    best = study.table().set_index("id").filter(like="_best")
    names = [{"start": 7, "end": 15, "text": "Rome\nand", "type": "place"}]
    assert best.loc["007"].dropna().tolist()[1:4] == [[], 0, "ok"] and best.loc["b"].isna().all()
    said = study.answers().query("reviewer == 'Label Studio 1'").set_index("field")["value"]
    assert said[["sentiment", "names"]].tolist() == ["neutral", "Rome\nand: place"]
    tasks["007"]["annotations"] = [first]
    Path("export.json").write_text(json.dumps(list(tasks.values())), encoding="utf-8")
    study.import_labels("export.json", settle=True)
    assert study.table().set_index("id").loc["007", "names_best"] == names
    Path("min.json").write_text('[{"row": "b", "sentiment": "neutral"}]', encoding="utf-8")
    with pytest.raises(gl.GoldleafError, match="not JSON-MIN"):
        study.import_labels("min.json")


@pytest.mark.parametrize(
    "texts",
    [
        [f"review {number} was fine" for number in range(31)],
        [f"这是第{digit}个评论" for digit in "一二三四五六七八九十"],
    ],
    ids=["numbered", "chinese"],
)
def test_a_queue_of_other_texts_is_refused(texts):
    first = gl.Study.init("first", pd.DataFrame({"text": texts}), template="sentiment")
    first.sample(4, seed=7)
    again = gl.Study.init("again", pd.DataFrame({"text": [*texts[1:], "one more"]}), template="sentiment")
    with pytest.raises(gl.GoldleafError, match=r"(where the study has|text of another id).*Nothing was imported"):
        again.import_labels(first.queue().assign(sentiment="neutral"), sampled="random")
    assert again.answers().empty


@pytest.mark.parametrize(
    ("own", "returned"),
    [
        ("Two\r\nlines  here", "two lines here"),
        ("“Café” – Łódź 🙂", '"Café" - ?ód? ??'),
        ("Café crème", "CafÃ© crÃ¨me"),
        ("-so bad", "#NAME?"),
        ("=)", "'=)"),
        ("1/2", "02-Jan"),
        ("word " * 200, "word " * 50),
    ],
)
def test_a_text_that_a_spreadsheet_has_mangled_is_still_the_same(own, returned):
    study = gl.Study.init("other", pd.DataFrame({"text": [own]}), template="sentiment")
    study.sample(1)
    study.import_labels(study.queue().assign(text=returned, sentiment="neutral"))
    assert study.queue().empty


ADDITIONS = {
    "nothing": lambda book: None,
    "a comment": lambda book: setattr(book.active["C2"], "comment", Comment("ask the lead", "ann")),
    "a sheet": lambda book: book.create_sheet("mine").append(["two hours of notes"]),
    "a colour": lambda book: setattr(book.active["B3"], "fill", PatternFill("solid", fgColor="FFFF00")),
    "a line in the codebook": lambda book: book["codebook"].append(["we agreed that irony is negative"]),
    "a line below": lambda book: book.active.cell(9, 2, "ran out of time"),
    "a column": lambda book: (book.active.cell(1, 12, "sure?"), book.active.cell(2, 12, "no")),
}


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_imported_workbook_is_replaced_only_if_the_study_has_all_that_it_holds(study, addition):
    study.export("queue.xlsx", queue=True)
    book = openpyxl.load_workbook("queue.xlsx")
    book.active["C2"] = "neutral"
    ADDITIONS[addition](book)
    book.save("queue.xlsx")
    study.import_labels("queue.xlsx")
    saved = Path("queue.xlsx").read_bytes()
    with suppress(gl.GoldleafError):
        study.export("queue.xlsx", queue=True)
    assert (Path("queue.xlsx").read_bytes() == saved) == (addition != "nothing")
