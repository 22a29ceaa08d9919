import json
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fake_server import honest, text_of

import goldleaf as gl


@pytest.fixture
def reviews(reviews):
    return reviews.assign(shop=reviews.index // 4, region=np.where(reviews.index < 108, "north", "south"))


@pytest.fixture
def study(reviews, server):
    """Every fifth text has a split vote."""
    draws = {}

    def answer(body):
        first = not next(draws.setdefault(text_of(body), count()))
        odd = "negative" if "okay" in text_of(body) else "neutral"
        return json.dumps({"sentiment": odd}) if first and text_of(body)[-1] in "05" else honest(body)

    server.answer = answer
    study = gl.Study.init("study", reviews, text="text", id="id", cluster="shop", template="sentiment")
    study.label("openai/fake", base_url=server.url, votes=3, progress=False)
    return study


DESIGNS = [
    {},
    {"by": "uncertainty"},
    {"aim": "(sentiment == 'negative') ~ price"},
    {"strata": ["region", "sentiment"]},
    {"clusters": True, "strata": "region"},
    {"flag": "sentiment_llm_confidence < 1"},
    {"pilot": 10, "by": "uncertainty"},
]


@pytest.mark.parametrize("design", DESIGNS, ids=str)
@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_the_exported_table_gives_the_studys_results_wherever_the_reviewer_stops(study, review, design, suffix):
    study.sample(80, seed=2, **design)
    review(study, 63)
    study.export(f"all{suffix}")
    how = {"prob": "prob", "strata": "stratum", "cluster": "shop"}
    sure = "sentiment_llm_confidence"
    again = [
        gl.audit(f"all{suffix}", gold="sentiment", predicted="sentiment_llm", confidence=sure, pilot="pilot", **how),
        gl.estimate(f"all{suffix}", "sentiment", predicted={"sentiment": "sentiment_llm"}, signals=sure, **how),
    ]
    for pair in zip(again, [study.audit(), study.estimate("sentiment")], strict=True):
        pd.testing.assert_frame_equal(*(each.tidy().sort_values("term", ignore_index=True) for each in pair))
    table = study.table()
    assert (1 / table["prob"][table["sentiment"].notna()]).sum() == pytest.approx(120, rel=0.25)


def test_a_split_vote_weighs_at_least_twice_a_unanimous_one(study, review):
    study.sample(20, seed=1, by="uncertainty")
    review(study)
    table = study.table()
    split = table["sentiment_llm_confidence"] < 1
    assert split.sum() == 24 and table["prob"][split].min() >= 2 * table["prob"][~split].max()


def test_a_small_stratum_gets_more_than_its_share(study, review):
    study.sample(40, seed=1, strata="region")
    review(study)
    assert study.table().groupby("region")["prob"].first().to_dict() == {"north": 30 / 108, "south": 10 / 12}


def test_only_whole_clusters_count(study, review):
    assert "32 of 120" in study.sample(30, seed=1, clusters=True).text()
    assert "2 sentiment labels are kept" in review(study, 14).notes[0]
    table = study.table()
    assert sorted(table.groupby("shop")["sentiment"].count())[-4:] == [0, 4, 4, 4] and table["prob"][0] == 3 / 30


def test_flagged_rows_are_all_read_among_the_others(study, review):
    with pytest.raises(gl.GoldleafError, match="24 are flagged"):
        study.sample(30, flag="sentiment_llm_confidence < 1")
    with pytest.raises(gl.GoldleafError, match='no column "sentiment"'):
        study.sample(60, flag="sentiment == 'neutral'")
    study.sample(48, seed=1, flag="sentiment_llm_confidence < 1")
    assert 9 <= (study.queue()["id"][:24].astype(int) % 5 == 0).sum() <= 15
    review(study)
    assert study.table().groupby("stratum")["prob"].first().to_dict() == {"flagged": 1, "initial": 24 / 96}


def test_a_pilot_comes_first_counts_in_estimates_and_not_in_audits(study, review):
    study.sample(pilot=15, seed=1)
    pilot = set(study.queue()["id"])
    review(study)
    assert study.audit(pilot=True).gold_rows == 15 and "-n 120" in study.status().next
    for result in (study.audit, lambda: study.estimate("sentiment")):
        with pytest.raises(gl.GoldleafError, match="105 rows outside the pilot"):
            result()
    study.sample(55)
    review(study)
    assert (study.audit().gold_rows, study.estimate("sentiment").gold_rows) == (40, 55)
    assert set(study.table().query("pilot and prob == 1")["id"]) == pilot


def test_a_sample_grows_under_its_design_and_a_new_design_keeps_what_was_read(study, review):
    study.sample(20, seed=1, by="uncertainty")
    order = study.queue()["id"].tolist()
    assert "weighted by uncertainty" in study.sample(30).text() and study.queue()["id"].tolist()[:20] == order
    review(study, 20)
    before = study.table()["prob"]
    assert "keep their worth" in study.sample(45, by="equal").notes[0]
    review(study)
    table = study.table()
    assert table["sentiment"].count() == 45 and table.set_index("id")["sentiment"][order].notna().all()
    second_round = 1 - (1 - table["prob"]) / (1 - before)
    assert second_round.to_numpy() == pytest.approx(25 / 100, abs=0.04) and np.ptp(second_round) < 0.02


def test_earlier_labels_count_as_they_were_sampled(study, reviews, review):
    labelled = reviews.rename(columns={"truth": "sentiment"})[["id", "sentiment", "region"]]
    chosen = labelled.sample(30, random_state=1)
    assert "--sampled" in study.import_labels(chosen).notes[0]
    study.import_labels(chosen, sampled="random")
    assert study.table()["prob"].eq(30 / 120).all() and study.audit().gold_rows == 30
    study.sample(40)
    assert len(study.queue()) == 10 and review(study) and study.table()["prob"].eq(40 / 120).all()


@pytest.mark.parametrize("how", ["strata", "prob", "clusters", "chosen"])
def test_each_way_of_having_sampled_gives_its_probabilities(study, reviews, how):
    south, at = reviews["region"] == "south", reviews.index
    chances = {"strata": np.where(south, 0.5, 0.25), "prob": np.where(at % 2, 0.4, 0.1), "clusters": 0.2, "chosen": 1}
    read = {"strata": at % np.where(south, 2, 4) == 0, "prob": (at % 10 < 4) & (at % 2 == 1) | (at % 20 == 0)}
    rows = read.get(how, at // 4 % 5 == 0)
    study.add(reviews[["id"]].assign(chance=chances[how]))
    options = {"strata": {"strata": "region"}, "prob": {"prob": "chance"}}.get(how, {"sampled": how})
    study.import_labels(reviews[rows].rename(columns={"truth": "sentiment"}), **options)
    table = study.table()[rows]
    assert table["sentiment"].notna().all() and table["prob"].tolist() == pytest.approx(table["chance"].tolist())


def test_labels_that_are_plainly_no_random_sample_are_not_taken_as_one(study, reviews):
    doubted = reviews[reviews["text"].str.contains("awful")].assign(sentiment="negative")
    with pytest.raises(gl.GoldleafError, match=r"not a simple random sample.*Nothing was imported"):
        study.import_labels(doubted, sampled="random")
    assert study.table()["sentiment_extra"].isna().all()


def test_the_best_label_is_a_persons_where_there_is_one(study):
    study.sample(3, seed=1)
    sheet = study.queue().assign(sentiment=["neutral", "cannot decide", "neutral"])
    study.import_labels(sheet)
    table = study.table().set_index("id")
    assert table.loc[sheet["id"], "sentiment_best"].astype(object).fillna("").tolist() == ["neutral", "", "neutral"]
    rest = table.drop(sheet["id"])
    assert (rest["sentiment_best"] == rest["sentiment_llm"]).all()
    assert table["sentiment_source"].value_counts().to_dict() == {"llm": 117, "human": 3}


def test_saying_how_rows_were_sampled_never_undoes_the_studys_own_sample(study, reviews, review):
    study.sample(40, seed=1, by="uncertainty")
    sheet = study.queue().assign(sentiment="neutral")
    study.import_labels(sheet)
    before = study.table()
    assert "changes nothing" in study.import_labels(sheet, sampled="random").notes[0]
    pd.testing.assert_frame_equal(study.table(), before)
    outside = reviews[~reviews["id"].isin(sheet["id"])].assign(sentiment="neutral")
    with pytest.raises(gl.GoldleafError, match="picking rows out"):
        study.import_labels(sheet, sampled="pilot")
    study.import_labels(outside[:3], sampled="chosen")
    after = study.table()
    assert after["sentiment"].count() == 43 and after["prob"][outside.index[:3]].eq(1).all()
    assert after["prob"].drop(outside.index[:3]).tolist() == pytest.approx(
        before["prob"].drop(outside.index[:3]).tolist(), rel=0.1
    )


def test_a_new_design_after_a_new_field_keeps_the_old_labels_and_the_head(study, review):
    study.sample(50, seed=1)
    head = set(study.queue()["id"][:30])
    review(study)
    with Path("study/codebook.yaml").open("a", encoding="utf-8") as book:
        book.write("  spicy: {labels: [yes, no]}\n")
    study.label(lambda _: {"sentiment": "neutral", "spicy": "no"}, progress=False)
    study.sample(90, strata="region")
    table = study.table()
    assert table["sentiment"].count() == 50 and set(table["id"][table["pilot"]]) == head
