"""A sample is a series of rounds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from project import Project, posts
from scipy.stats import chi2_contingency

from goldleaf.sampling import Plan, counted_sample, draw_strata, review_order, with_targets

DESIGNS = [{"by": "uncertainty"}, {"strata": "mood"}, {"flag": "age > 76"}, {"aim": "(mood == 'glad') ~ age"}]


@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_a_new_design_changes_nothing_until_it_is_read_and_there_is_a_way_back(design):
    project = Project()
    ids = project.begin(150)
    before = project.study.estimate("mood").tidy(), project.study.table()
    project.study.sample(200, **design)
    assert len(project.queued()) == 50 and project.queued().isdisjoint(ids)
    pd.testing.assert_frame_equal(project.study.estimate("mood").tidy(), before[0])
    late = project.filled(project.study.queue())
    project.study.sample(150, by="equal")
    assert not project.queued()
    pd.testing.assert_frame_equal(project.study.table(), before[1])

    project.study.import_labels(late)
    table = project.study.table()
    assert table["mood"].count() == 200 and (table["prob"] > 150 / 400).all()
    assert (1 / table["prob"][table["mood"].notna()]).sum() == pytest.approx(400, rel=0.06)
    assert "in 2 rounds: 150, sampled at random with equal probabilities (seed 1); then 50" in project.report()


def test_a_sheet_of_the_first_round_still_counts_after_the_second_has_begun():
    project = Project()
    project.label()
    project.study.sample(100, seed=1)
    sheet = project.filled(project.study.queue())
    project.study.import_labels(sheet[:60])
    project.study.sample(100, strata="mood")
    project.read()
    project.study.import_labels(sheet[60:])
    table = project.study.table()
    assert table["mood"].count() > 130 and table["mood_extra"].count() == 0


def test_a_pilot_or_an_outside_sample_joins_a_sample_that_has_been_read():
    project = Project()
    project.begin(100)
    project.study.sample(pilot=20)
    project.read()
    assert set(project.study.table().groupby("pilot")["prob"].first()) == {1, 100 / 380}
    outside = project.filled(project.table[["id"]].sample(80, random_state=3))
    project.study.import_labels(outside, sampled="random")
    table = project.study.table()
    assert table["mood_extra"].count() == 0
    assert table.query("not pilot")["prob"].tolist() == pytest.approx(
        [1 - (1 - 100 / 380) * (1 - 80 / 400)] * 380, abs=0.015
    )


def test_rows_added_between_rounds_are_sampled_by_the_later_one():
    project = Project()
    project.begin(100)
    project.table = pd.concat([project.table, posts(200, 1, 400).set_index("id", drop=False)])
    project.study.add(project.table[["id", "text", "age"]][400:].reset_index(drop=True))
    project.label()
    project.study.sample(200, strata="mood")
    project.read()
    table = project.study.table()
    assert table["prob"][400:].min() > 0 and table["prob"][400:].max() < table["prob"][:400].min()
    assert project.study.estimate("mood").gold_rows == 200


@pytest.mark.parametrize("second", ["weights", "strata", "clusters"])
def test_two_rounds_estimate_a_total_without_bias_and_no_worse_than_the_first(second):
    values, units, equal = np.arange(200.0) ** 2, np.arange(200), np.ones(200)
    plans = {"weights": Plan(np.linspace(1, 6, 200)), "strata": Plan(equal, (units > 170) * 1, ["a", "b"])}
    plan, totals = plans.get(second, Plan(equal, clusters=units // 4)), []
    for seed in range(1000):
        first = with_targets(draw_strata(Plan(equal), units, seed, 0), 40)
        both = with_targets(first + [replace(own, round=2) for own in draw_strata(plan, units, seed, 1)], 70, 2)
        samples = [counted_sample(drawn, 200, review_order(drawn).tolist()) for drawn in (first, both)]
        totals.append([(values[found.counts] / found.prob[found.counts]).sum() for found in samples])
    alone, together = np.array(totals).T
    assert abs(together.mean() - values.sum()) < 3.5 * together.std() / np.sqrt(1000)
    assert together.std() < alone.std() or second == "clusters"


@pytest.mark.parametrize("labels", [2, 3])
def test_a_rows_place_in_the_queue_says_nothing_of_its_stratum(labels):
    units, strata = np.arange(3000), np.arange(3000) % labels
    drawn = draw_strata(Plan(np.ones(3000), strata, list("abc")), units, 1, 0)
    order = strata[review_order(with_targets(drawn, 900))]
    for lag in (1, 2, 3):
        assert chi2_contingency(pd.crosstab(order[:-lag], order[lag:])).pvalue > 0.001
