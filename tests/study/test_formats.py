"""A study stored by each released format opens whole. Its folder holds the study and what that release made of it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import goldleaf as gl


def layout(file):
    with closing(sqlite3.connect(file)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
        return {name: db.execute(f"PRAGMA table_info('{name}')").fetchall() for name in names if name != "cells"}


def restore(stored, *statements):
    Path("old").mkdir()
    shutil.copy(stored / "codebook.yaml", "old")
    with closing(sqlite3.connect("old/study.sqlite")) as db:
        db.executescript((stored / "study.sql").read_text(encoding="utf-8") + ";".join(statements))
    return gl.Study("old")


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("format*")), ids=lambda path: path.name)
def test_an_earlier_study_opens_whole_and_goes_on(stored, reviewed):
    study, expected = restore(stored), json.loads((stored / "results.json").read_text(encoding="utf-8"))
    assert layout("old/study.sqlite") == layout("study/study.sqlite")
    with closing(sqlite3.connect("old/study.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
    then = gl.read_table(stored / "table.csv")
    # Earlier formats gave a dispute to its first reviewer. Settled so, the study has the numbers that it had.
    disputed = study.disagreements()[["id"]]
    if "sentiment_tied" not in then:
        first = disputed["id"].map(then.set_index(then["id"].astype(str))["sentiment"])
        study.import_labels(disputed.assign(sentiment=first), settle=True)
    study.export("now.csv")
    pd.testing.assert_frame_equal(gl.read_table("now.csv")[list(then)], then)
    assert study.estimate("sentiment == 'negative'").rows[0] == pytest.approx(expected["estimate"])
    assert study.audit().rows[0]["estimate"] == pytest.approx(expected["accuracy"])
    assert study.queue()["id"].tolist() == expected["queue"]
    study.sample(36)
    study.import_labels(study.queue().assign(sentiment="neutral"))
    assert study.table()["prob"].eq(1).all() and "Methods" in study.report().read_text(encoding="utf-8")


def test_a_settlement_that_a_later_label_had_ended_in_format_2_stays_ended():
    answers = [(22, "chair", "positive", 1), (35, "chair", "positive", 1), (35, "third", "negative", 0)]
    study = restore(
        Path(__file__).parent / "format2",
        *(
            f"INSERT INTO gold VALUES (NULL, {unit}, 'sentiment', '{reviewer}', 1, 'label', '\"{label}\"', {settles}, "
            "NULL, NULL, 'page', '2027-01-03T00:00:00+00:00')"
            for unit, reviewer, label, settles in answers
        ),
    )
    assert study.table()["sentiment"].iloc[[22, 35]].tolist() == ["positive", "negative"]
