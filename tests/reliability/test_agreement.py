import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import goldleaf as gl

LEVELS = ["nominal", "ordinal", "interval", "ratio"]


@pytest.fixture
def reference(data):
    return json.loads((data / "agreement_reference.json").read_text(encoding="utf-8"))


def estimates(rows, **options):
    table = pd.DataFrame(rows).rename(columns=str)
    return gl.agreement(table, raters=list(table), **options).tidy().set_index("term")["estimate"]


def test_the_published_tables(reference):
    case = reference["fleiss1971"]
    assert estimates(case["ratings"])["fleiss_kappa"] == pytest.approx(case["fleiss_kappa"])
    case = reference["fleiss_wikipedia"]
    votes = [np.repeat(range(5), np.array(counts, dtype=int)) for counts in case["counts"]]
    assert estimates(votes)["fleiss_kappa"] == pytest.approx(case["fleiss_kappa"])
    case, gwet = reference["krippendorff2011"], reference["gwet_4raters"]
    units = np.array(case["raters_by_units"], dtype=float).T
    assert [estimates(units, level=level)["alpha"] for level in LEVELS] == pytest.approx([case[x] for x in LEVELS])
    published = [gwet[name]["coefficient_value"] for name in ("gwet", "fleiss", "AC2_quadratic")]
    assert np.round(gwets_formulas(units), 5).tolist() == published
    # His table has one item with a single label, which he counts towards chance and goldleaf does not.
    shared = units[(~np.isnan(units)).sum(axis=1) > 1]
    found = estimates(units, level="ordinal")[["ac1", "fleiss_kappa", "ac2"]]
    assert found.tolist() == pytest.approx(gwets_formulas(shared))


def gwets_formulas(units):
    """AC1, Fleiss' kappa and quadratic AC2 for labels from 1 to 5 (Gwet 2014, chapters 2 and 3)."""
    counts = np.array([[(row == label).sum() for label in range(1, 6)] for row in units])
    raters = counts.sum(axis=1)
    shares = (counts / raters[:, None]).mean(axis=0)
    quadratic = 1 - (np.subtract.outer(range(5), range(5)) / 4) ** 2

    def coefficient(weights, chance):
        agreeing = (counts * (counts @ weights - 1)).sum(axis=1)[raters > 1]
        observed = np.mean(agreeing / (raters * (raters - 1))[raters > 1])
        return (observed - chance) / (1 - chance)

    spread = shares @ (1 - shares)
    return [
        coefficient(np.eye(5), spread / 4),
        coefficient(np.eye(5), shares @ shares),
        coefficient(quadratic, quadratic.sum() / 20 * spread),
    ]


@given(st.integers(0, 10**6), st.integers(3, 40), st.sampled_from(["nominal", "ordinal", "interval"]))
def test_items_that_one_rater_read_alone_change_nothing_and_no_interval_leaves_its_range(seed, shared, level):
    rng = np.random.default_rng(seed)
    both = pd.DataFrame(rng.choice([1, 2, 3], (shared, 2), p=[0.6, 0.3, 0.1]), columns=["ann", "bob"], dtype=float)
    both.loc[:2, "ann"] = [1, 2, 3]
    alone = pd.DataFrame({"ann": rng.choice([1.0, 2.0], 500, p=[0.02, 0.98])})
    whole, part = (
        gl.agreement(table, raters=["ann", "bob"], level=level).tidy().set_index("term")
        for table in (pd.concat([both, alone], ignore_index=True), both)
    )
    pd.testing.assert_frame_equal(whole, part)
    ends = whole.loc[["alpha", "fleiss_kappa", "ac1"], ["estimate", "ci_low", "ci_high"]]
    assert (ends.abs() <= 1).all(axis=None)


def test_krippendorffs_binary_example():
    assert estimates({"a": list("0100000010"), "b": list("1110010000")})["alpha"] == pytest.approx(0.095238095)


@given(st.integers(0, 10**6), st.sampled_from(LEVELS), st.sampled_from([4, 40]))
def test_alpha_is_krippendorffs_wide_or_long(seed, level, values):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(np.where(rng.random((30, 4)) < 0.3, np.nan, rng.integers(0, values, (30, 4))))
    expected = krippendorff.alpha(table.to_numpy().T, level_of_measurement=level)
    assert estimates(table, level=level)["alpha"] == pytest.approx(expected)
    long = table.reset_index(names="text").melt("text", var_name="who").sample(frac=1, random_state=seed)
    assert gl.agreement(long, item="text", rater="who", label="value", level=level).rows[0][
        "estimate"
    ] == pytest.approx(expected)


def test_the_alternative_annotator_test_gives_its_authors_results(data, reference):
    table = gl.read_table(data / "cebab_stars_llm.csv")
    people, models = ([name for name in table if name.startswith(prefix)] for prefix in ("human_", "llm_"))
    found = gl.agreement(table, raters=people, model=models, level="interval").tidy().set_index("term")["estimate"]
    for name, case in reference["alttest"].items():
        model = name.replace("cebab_stars/", "llm_")
        assert found[f"winning_rate[{model}]"] == case["winning_rate"]
        assert found[f"advantage[{model}]"] == pytest.approx(case["advantage"])


def test_a_model_does_not_pass_by_failing_on_the_hard_rows():
    truth = np.arange(90) % 3
    table = pd.DataFrame({"a": truth, "b": truth, "c": truth, "good": truth, "shy": np.where(truth, truth, np.nan)})
    verdict = gl.agreement(table, raters=list("abc"), model=["good", "shy"]).verdict
    assert "good passes" in verdict and "shy does not pass" in verdict


def test_the_consensus_finds_the_careful_raters_and_beats_the_majority(cli):
    rng = np.random.default_rng(0)
    truth, skills = rng.integers(3, size=1500), {"a": 0.9, "b": 0.8, "c": 0.2, "d": 0.2, "e": 0.2}
    table = pd.DataFrame(
        {x: np.where(rng.random(1500) < p, truth, rng.integers(3, size=1500)) for x, p in skills.items()}
    )
    found = gl.agreement(table, raters=list(skills)).consensus()
    assert found.raters.tolist() == pytest.approx([p + (1 - p) / 3 for p in skills.values()], abs=0.05)
    assert (found.labels["consensus"].astype(int) == truth).mean() > (table.mode(axis=1)[0] == truth).mean() + 0.05
    table.to_csv("raters.csv", index=False)
    assert cli("agreement", "raters.csv", "--raters", "a,b,c,d,e", "--consensus", "out.csv").code == 0
    assert gl.read_table("out.csv")["consensus"].tolist() == found.labels["consensus"].astype(int).tolist()


def test_a_column_of_votes_is_a_rater_for_each_vote():
    votes = [list("aab"), list("bbb"), list("aaa"), list("abb")]
    found = gl.agreement(pd.DataFrame({"votes": map(json.dumps, votes)}), raters="votes")
    assert found.rows[0]["estimate"] == pytest.approx(estimates(votes)["alpha"])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"a": [1, None], "b": [None, 1]}, {"raters": ["a", "b"]}, "No item has labels from two"),
        ({"a": [0, 1], "b": ["bad", "good"]}, {"raters": ["a", "b"]}, "shares no label"),
        ({"i": [1, 1], "r": ["Ann", "ann"], "x": [1, 2]}, {"item": "i", "rater": "r", "label": "x"}, "a second, diff"),
        ({"a": [-1, 2], "b": [1, 2]}, {"raters": ["a", "b"], "level": "ratio"}, "starts at zero"),
    ],
)
def test_a_table_that_cannot_show_agreement_says_why(table, options, message):
    with pytest.raises(gl.GoldleafError, match=message):
        gl.agreement(pd.DataFrame(table), **options)


@pytest.mark.parametrize(
    ("level", "stray"), [("nominal", "sorry"), ("ordinal", "sorry"), ("ordinal", 6), ("interval", None)]
)
def test_a_models_failures_neither_change_the_peoples_agreement_nor_flatter_it(level, stray):
    rng = np.random.default_rng(0)
    truth = rng.integers(1, 6, 120)
    table = pd.DataFrame({x: np.where(rng.random(120) < 0.8, truth, rng.integers(1, 6, 120)) for x in "abcm"})
    table["m"] = table["m"].astype(object).mask((table["m"] != table["a"]) & (table.index % 3 == 0), stray)
    alone, beside = (gl.agreement(table, raters=list("abc"), level=level, **x).rows for x in ({}, {"model": "m"}))
    assert [row["estimate"] for row in beside[:4]] == pytest.approx([row["estimate"] for row in alone[:4]])
    audit = gl.audit(table, gold="a", predicted="m", level=level)
    expected = next(row["estimate"] for row in audit.rows if row["term"] == audit.headline)
    assert next(row["estimate"] for row in beside if row["term"].endswith("[a, m]")) == pytest.approx(expected)


def test_rs_na_is_a_gap():
    table = pd.DataFrame({"a": [*"xyxy", None, None], "b": [*"xyy", None, "x", None], "c": [*"xyxyxy"]})
    pd.testing.assert_series_equal(estimates(table.fillna("NA")), estimates(table))
