import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import goldleaf as gl


def test_an_export_returns_the_input_as_written(cli):
    lines = ["id,text,price,kind", "007,None,1.50,NA", "08, good ,2,None"]
    Path("in.csv").write_text("\n".join(lines), encoding="utf-8")
    assert cli("init", "s", "in.csv", "--text", "TEXT", "--template", "sentiment").code == 0
    cli("export", "s", "out.csv")
    exported = Path("out.csv").read_text(encoding="utf-8").splitlines()
    assert [",".join(line.split(",")[:4]) for line in exported] == lines
    assert gl.Study("s").table()["price"].tolist() == [1.5, 2]


def test_a_frames_types_are_kept():
    frame = pd.DataFrame({"id": [5, 6], "text": ["a", "b"], "x": [0.1, None], "ok": [True, False], "zip": ["1", "2"]})
    frame["size"] = pd.Categorical(["low", None], ["low", "high"], ordered=True)
    table = gl.Study.init("s", frame, text="text", template="sentiment").table()
    pd.testing.assert_frame_equal(table[frame.columns], frame)


def test_rows_are_numbered_when_there_is_no_id():
    study = gl.Study.init("s", pd.DataFrame({"text": ["a", "b"]}), text="text", template="sentiment")
    study.add(pd.DataFrame({"text": ["c"]}))
    assert study.table()[["id", "text"]].to_numpy().tolist() == [[1, "a"], [2, "b"], [3, "c"]]
    with pytest.raises(gl.GoldleafError, match="already has 1 of the texts"):
        study.add(pd.DataFrame({"text": ["c"]}))


def test_add_brings_rows_and_columns_by_id(study):
    study.add(
        pd.DataFrame({"ID": ["new", "001"], "text": ["okay then", None], "city": ["Oslo", "Rome"], "price": [0.5, 1]})
    )
    table = study.table().set_index("id")
    assert table["city"].dropna().to_dict() == {"001": "Rome", "new": "Oslo"}
    assert (len(table), table.loc["new", "text"], table["price"].iloc[-2:].tolist()) == (121, "okay then", [119, 0.5])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"id": ["001"], "text": ["edited"]}, 'where the study has "okay meal 1"'),
        ({"id": ["001"], "price": [99], "city": ["Rome"]}, 'price "99" where the study has "1"'),
        ({"id": ["nobody"], "city": ["Rome"]}, 'new id "nobody"'),
    ],
)
def test_add_never_overwrites_and_is_all_or_nothing(study, rows, message):
    before = study.table()
    with pytest.raises(gl.GoldleafError, match=message):
        study.add(pd.DataFrame(rows))
    pd.testing.assert_frame_equal(study.table(), before)


def test_a_users_own_columns_keep_their_names(reviews, server):
    frame = reviews.assign(sentiment="mine", prob=7)
    study = gl.Study.init("s", frame, text="text", template="sentiment")
    study.sample(10)
    study.import_labels(study.queue().assign(sentiment="neutral"))
    table = study.table()
    pd.testing.assert_frame_equal(table[frame.columns], frame)
    assert (table["sentiment_2"].count(), table["prob_2"][0]) == (10, 10 / 120)


def test_init_does_not_replace_a_study(study, reviews):
    with pytest.raises(gl.GoldleafError, match="already holds a study"):
        gl.Study.init("study", reviews[:5], text="text", template="sentiment")
    assert len(study.table()) == 120


def test_a_newer_or_damaged_study_is_refused_and_left_alone(study):
    file = Path("study/study.sqlite")
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")
    with pytest.raises(gl.GoldleafError, match="upgrade goldleaf"):
        gl.Study("study")
    file.write_bytes(b"junk" * 999)
    with pytest.raises(gl.GoldleafError, match="restore it"):
        gl.Study("study")
    assert file.read_bytes() == b"junk" * 999


@pytest.mark.parametrize("overlap", [1, 6, 40])
@pytest.mark.parametrize("change", [str, str.upper, " {}\n".format])
def test_add_without_ids_never_repeats_a_row(overlap, change):
    texts = [f"this is the text of row {number}" for number in range(300)]
    study = gl.Study.init("s", pd.DataFrame({"text": texts[:100]}), template="sentiment")
    with pytest.raises(gl.GoldleafError, match=f'already has {overlap} of the texts.*column "id" from 101'):
        study.add(pd.DataFrame({"text": [*map(change, texts[:overlap]), *texts[100:]]}))
    assert len(study.table()) == 100


def test_add_without_ids_takes_texts_that_people_do_repeat():
    shared = [
        "Thanks!",
        "a slogan that many people post",
        "a slogan that many people post",
        "news that was passed on twice",
    ]
    parts = [pd.DataFrame({"text": [*shared, *(f"{who} {n}" for n in range(20))], "author": who}) for who in "ab"]
    study = gl.Study.init("s", parts[0], template="sentiment")
    study.add(parts[1])
    assert len(study.table()) == 48
