import gzip
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import goldleaf as gl
from goldleaf.study.export import table as export_table
from goldleaf.tables import read, request

QUALTRICS = [
    ["StartDate", "ResponseId", "Q1"],
    ["Start Date", "Response ID", "Why did you vote?\nBe brief."],
    ['{"ImportId":"startDate"}', '{"ImportId":"_recordId"}', '{"ImportId":"QID1_TEXT"}'],
    ["2024-01-02", "R_1", "Duty"],
    ["2024-01-03", "R_2", "None"],
]


@pytest.mark.parametrize(("name", "rows"), [("q.csv", QUALTRICS), ("q.xlsx", QUALTRICS[:2] + QUALTRICS[3:])])
def test_qualtrics_extra_header_rows_are_no_data(name, rows):
    frame = pd.DataFrame(rows[1:], columns=rows[0])
    frame.to_csv(name, index=False) if name.endswith("csv") else frame.to_excel(name, index=False)
    assert gl.read_table(name)["Q1"].tolist() == ["Duty", "None"]


def test_a_stated_separator_is_obeyed():
    Path("t.csv").write_text("sep=;\na,b;c\n1,2;x\n", encoding="utf-8")
    assert gl.read_table("t.csv").to_dict("list") == {"a,b": [1.2], "c": ["x"]}


def test_an_accent_far_into_a_file_decides_its_encoding():
    Path("t.csv").write_bytes(
        ("id,text\n" + "1,plain words\n" * 300_000 + "2,la crème brûlée était délicieuse\n").encode("cp1252")
    )
    assert gl.read_table("t.csv")["text"].iloc[-1] == "la crème brûlée était délicieuse"


@pytest.mark.parametrize("suffix", [".csv.gz", ".jsonl.gz", ".json", ".dta", ".sav", ".xlsx", ".parquet"])
def test_a_queue_keeps_its_ids_through_every_format(suffix):
    ids = ["007", "7", "1234567890123456789", "1234567890123456788"]
    table = pd.DataFrame({"Response ID": ids, "text": ["naïve " * 60, "None", "字", "NA"]})
    gl.write_table(table, f"in{suffix}")
    study = gl.Study.init("study", f"in{suffix}", id="response id", template="sentiment")
    study.sample(4)
    study.export(queue := f"queue{suffix.replace('.json', '.jsonl') if suffix == '.json' else suffix}", queue=True)
    sheet = gl.read_table(queue)
    gl.write_table(
        sheet.assign(sentiment=["negative" if x in ids[::2] else "neutral" for x in sheet["Response ID"]]), queue
    )
    study.import_labels(queue)
    found = study.table()
    assert (
        found["Response ID"].tolist() == ids
        and found["text"].str.strip().tolist() == table["text"].str.strip().tolist()
    )
    assert found["sentiment"].tolist() == ["negative", "neutral"] * 2


@pytest.mark.parametrize("suffix", [".dta", ".sav"])
def test_value_labels_are_read_and_written(suffix):
    codes = pd.DataFrame({"party": [2.0, 1.0, None], "trust": [1.0, 4.0, 7.0], "text": ["a", "b", ""]})
    labels = {"party": {1: "Red", 2: "Green", 3: "Blue"}, "trust": {1: "none", 7: "full"}}
    write = pyreadstat.write_dta if suffix == ".dta" else pyreadstat.write_sav
    write(codes, f"in{suffix}", variable_value_labels=labels)
    table = gl.read_table(f"in{suffix}")
    assert table["party"].tolist()[:2] == ["Green", "Red"] and table["trust"].tolist() == [1, 4, 7]
    gl.Study.init("study", f"in{suffix}", template="sentiment").export(f"out{suffix}")
    written, about = (pyreadstat.read_dta if suffix == ".dta" else pyreadstat.read_sav)(f"out{suffix}")
    assert written["party"].tolist()[:2] == [2, 1] and about.variable_value_labels["party"] == labels["party"]
    assert list(about.variable_value_labels["sentiment"].values()) == ["positive", "neutral", "negative"]


RECORDS = st.lists(
    st.fixed_dictionaries(
        {"text": st.sampled_from(["good", 'a "b",\nc', "=1"])},
        optional={"id": st.integers(0, 30), "age": st.none() | st.integers(0, 9), "x": st.floats(0, 1, width=16)},
    ),
    min_size=1,
    max_size=8,
)


@given(RECORDS, st.sampled_from([".csv", ".jsonl", ".parquet"]))
def test_a_table_read_and_written_in_parts_is_the_same_as_in_one(tmp_path_factory, records, suffix):
    folder, found = tmp_path_factory.mktemp("parts"), []
    (file := folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
    if suffix != ".jsonl":
        gl.write_table(gl.read_table(file), file := folder / f"in{suffix}", verbatim=True)
    for size in (request.PART, 1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(read, "PART", size), patch.setattr(export_table, "PART", size)
            patch.setattr("goldleaf.tables.grid.PART", max(size, 30))
            study = gl.Study.init(folder / str(size), file, template="review")
            study.label(lambda _: {"sentiment": "neutral", "topics": ["price"]}, limit=2, progress=False)
            study.export(out := folder / f"{size}{suffix}")
            found.append(gl.read_table(out))
    pd.testing.assert_frame_equal(*found, check_dtype=False, check_like=True)


def test_an_id_that_repeats_in_a_later_part_is_named(monkeypatch):
    monkeypatch.setattr(read, "PART", 1)
    Path("t.jsonl").write_text("".join(f'{{"id": "{key}", "text": "x"}}\n' for key in "abca"), encoding="utf-8")
    with pytest.raises(gl.GoldleafError, match=r"Rows 1 and 4 of t\.jsonl have the same id"):
        gl.Study.init("study", "t.jsonl", id="id", template="sentiment")
    assert gl.Study.init("study", "t.jsonl", template="sentiment").table()["row"].tolist() == [1, 2, 3, 4]


def long_cell():
    Path("t.csv").write_text(f"id,text\n1,{'a' * (request.MAX_TEXT + 1)}\n", encoding="utf-8")
    return "t.csv"


def long_json():
    Path("t.jsonl").write_text(json.dumps({"text": "a" * (request.MAX_TEXT + 1)}), encoding="utf-8")
    return "t.jsonl"


def deep_json():
    Path("t.jsonl").write_text(f'{{"text": {"[" * 101}{"]" * 101}}}', encoding="utf-8")
    return "t.jsonl"


def packed_rows():
    Path("t.csv.gz").write_bytes(gzip.compress(b"text\n" * 2_000_000) * 30)
    return "t.csv.gz"


def cut_gzip():
    Path("t.csv.gz").write_bytes(gzip.compress(b"text\nabc\n" * 50)[:-12])
    return "t.csv.gz"


def packed_sheet():
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", b" " * 110_000_000)
    return "t.xlsx"


def stray_cell():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "text", "note"
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (long_cell, "Line 2 .* limit of 20,000,000 characters"),
        (long_json, "Row 1 .* limit of 20,000,000 characters"),
        (deep_json, "nested past the limit of 100"),
        (packed_rows, "unpacks to over 250 MB"),
        (cut_gzip, "not a whole gzip file"),
        (packed_sheet, "unpacks to 110 MB"),
        (stray_cell, "column XFD and row 1,000,000"),
    ],
)
def test_a_file_past_a_limit_is_refused_and_leaves_no_study(make, message):
    with pytest.raises(gl.GoldleafError, match=message):
        gl.Study.init("study", make(), template="sentiment")
    assert not list(Path().glob("study/*"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("labels: [“yes”, “no”]", "Line 3 .* curly quotes"),
        ("labels:\n      plain: “fine”\n      ‘odd’: other", "Line 5 .* curly quotes"),
        ("labels: [a, b]\n    type: “category”", "Line 4 .* curly quotes"),
        ("question: “Why: so?”\n    labels: [a, b]", "Line 3 .* straight quotes"),
        ("labels:\n      a: one\n      a: two", "Line 5 .* each key once"),
        ("labels:\n\t- a", "Line 4 .* not tabs"),
    ],
)
def test_a_codebook_from_a_word_processor_gets_its_line(lines, message):
    Path("book.yaml").write_text(f"fields:\n  stance:\n    {lines}\n", encoding="utf-8")
    with pytest.raises(gl.GoldleafError, match=message):
        gl.Study.init("study", pd.DataFrame({"text": ["a"]}), codebook="book.yaml")
