import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import goldleaf as gl
from goldleaf.tables import write_table


def test_the_queue_is_blind_seeded_and_only_grows(study, reviews, server):
    study.label("openai/fake", base_url=server.url, progress=False)
    study.sample(20, seed=3)
    first = study.queue()
    assert list(first.columns) == ["id", "text", "sentiment"] and first["sentiment"].isna().all()
    study.sample(50, seed=99)
    twin = gl.Study.init("twin", reviews, text="text", template="sentiment")
    twin.sample(50, seed=3)
    assert study.queue()["id"].tolist() == twin.queue()["id"].tolist()
    assert study.queue()["id"][:20].tolist() == first["id"].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sentiment": "postive"}, r'Row 5 of coded.csv has sentiment "postive", which is not in the codebook \(pos'),
        ({"id": "nobody"}, 'Row 5 of coded.csv has id "nobody", which is not in the study'),
    ],
)
def test_import_is_all_or_nothing_and_names_the_row(study, change, message):
    study.sample(10, seed=1)
    sheet = study.queue().assign(sentiment="positive")
    sheet.loc[3, list(change)] = list(change.values())
    write_table(sheet, Path("coded.csv"))
    with pytest.raises(gl.GoldleafError, match=message + ".*Nothing was imported"):
        study.import_labels("coded.csv")
    assert len(study.queue()) == 10


def test_a_sheet_may_come_back_sorted_recased_and_without_leading_zeros(study):
    study.sample(10, seed=1)
    sheet = study.queue()
    back = sheet.assign(id=sheet["id"].astype(int), sentiment=" POSITIVE").sort_values("id")
    study.import_labels(back.rename(columns=str.title))
    assert set(study.table().query("sentiment == 'positive'")["id"]) == set(sheet["id"])


def test_a_sheet_with_one_column_sorted_is_refused(study):
    study.sample(10, seed=1)
    sheet = study.queue().assign(sentiment="positive")
    with pytest.raises(gl.GoldleafError, match="text of another id"):
        study.import_labels(sheet.assign(id=sorted(sheet["id"])))


def test_labels_past_a_gap_are_kept_and_count_once_it_is_filled(study):
    study.sample(10, seed=1)
    sheet = study.queue().assign(sentiment="neutral")
    assert f"id {sheet['id'][4]} comes earlier" in study.import_labels(sheet.drop(4)).notes[0]
    table = study.table()
    assert (table["sentiment"].count(), table["sentiment_extra"].count(), table["prob"][0]) == (4, 5, 4 / 120)
    study.import_labels(sheet.loc[[4]].assign(sentiment="Cannot decide"))
    assert study.table()["sentiment"].count() == 10


def test_a_correction_is_appended(study):
    study.sample(1, seed=1)
    sheet = study.queue()
    for reviewer, label in [("ann", "positive"), ("bo", "neutral"), ("Ann", "neutral"), ("ann", "neutral")]:
        study.import_labels(sheet.assign(sentiment=label), reviewer=reviewer)
    assert study.table()["sentiment"].dropna().tolist() == ["neutral"]
    with closing(sqlite3.connect("study/study.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM gold").fetchone() == (3,)
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("DELETE FROM gold")


def test_an_export_does_not_replace_labels_that_exist_nowhere_else(study, reviews):
    study.sample(5, seed=1)
    write_table(study.queue().assign(sentiment="positive"), Path("queue.csv"))
    with pytest.raises(gl.GoldleafError, match="would destroy"):
        study.export("queue.csv", queue=True)
    study.import_labels("queue.csv")
    study.sample(8)
    study.export("queue.csv", queue=True)
    assert len(gl.read_table("queue.csv")) == 3
    study.export("queue.csv")
    write_table(reviews, Path("source.csv"))
    with pytest.raises(gl.GoldleafError, match="would destroy"):
        study.export("source.csv", queue=True)


def test_an_exported_table_gives_the_studys_results(reviewed):
    reviewed.export("all.csv")
    again = gl.estimate("all.csv", "sentiment", predicted={"sentiment": "sentiment_llm"}, prob="prob", method="all")
    own = reviewed.estimate("sentiment", method="all")
    pd.testing.assert_frame_equal(*(r.tidy().sort_values(["method", "term"], ignore_index=True) for r in (again, own)))
    audits = gl.audit("all.csv", gold="sentiment", predicted="sentiment_llm", prob="prob"), reviewed.audit()
    pd.testing.assert_frame_equal(*(r.tidy().sort_values("term", ignore_index=True) for r in audits))


def test_rows_added_later_get_their_own_queue(reviewed, server):
    reviewed.add(pd.DataFrame({"id": [f"n{n}" for n in range(60)], "text": [f"good new {n}" for n in range(60)]}))
    reviewed.label("openai/fake", base_url=server.url, progress=False)
    with pytest.raises(gl.GoldleafError, match="60 rows added later"):
        reviewed.estimate("sentiment")
    reviewed.sample(50)
    reviewed.import_labels(reviewed.queue().assign(sentiment="positive"))
    table = reviewed.table()
    assert table.groupby("stratum")["prob"].first().to_dict() == {"initial": 40 / 120, "added 1": 10 / 60}
    expected = ((table["sentiment"][:120].dropna() == "positive").mean() * 120 + 60) / 180
    assert reviewed.estimate("sentiment", method="gold").tidy()["estimate"][0] == pytest.approx(expected)


def test_gold_for_a_label_that_was_removed_is_not_counted_in_silence(reviewed):
    book = Path("study/codebook.yaml")
    book.write_text(book.read_text(encoding="utf-8").replace("neutral:", "mixed:"), encoding="utf-8")
    with pytest.raises(gl.GoldleafError, match='"neutral", which is not in the codebook'):
        reviewed.estimate("sentiment")


@pytest.mark.parametrize("reviewer", ["reviewer", "second"])
def test_reading_again_after_a_redefinition_counts_and_ends_the_warning(reviewed, reviewer):
    book = Path("study/codebook.yaml")
    book.write_text(book.read_text(encoding="utf-8").replace("neutral: ", "neutral: mostly; "), encoding="utf-8")
    sheet = reviewed.queue(everything=True).assign(sentiment="neutral")
    reviewed.import_labels(sheet[:10], reviewer=reviewer)
    assert "after 30 rows" in reviewed.status().notes[0]
    reviewed.import_labels(sheet, reviewer=reviewer)
    assert not reviewed.status().notes and set(reviewed.table()["sentiment"].dropna()) == {"neutral"}


def test_an_exported_table_that_comes_back_is_no_second_reader(reviewed):
    reviewed.export("all.csv")
    assert "Imported 0 labels" in reviewed.import_labels("all.csv", reviewer="second").text()
