"""The queue in a spreadsheet and in Label Studio."""

import json
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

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
