"""Several reviewers: a settlement, else the majority, else the tied labels sharing the row."""

from itertools import permutations

import krippendorff
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from project import MOODS, Project
from sklearn.metrics import cohen_kappa_score

import goldleaf as gl


def coders(table, names=("ann", "bob", "cy"), slips=0.3):
    rng = np.random.default_rng(5)
    return {name: table["truth"].mask(rng.random(len(table)) < slips, rng.choice(MOODS, len(table))) for name in names}


def read_by(project, said, size=150):
    project.label()
    project.study.sample(size, seed=1)
    for name, labels in said.items():
        project.read({"mood": labels}, reviewer=name, everything=True)
    return project.study.queue(everything=True)["id"].tolist()


def labellings(project, said, ids):
    """A row for each most common label of each text, with its share."""
    modes = pd.DataFrame(said).loc[ids].mode(axis=1).stack().dropna().droplevel(1)
    return project.table.loc[modes.index].assign(mood=modes, share=1 / modes.groupby(level=0).transform("size"))


def test_all_six_orders_of_three_coders_give_identical_results():
    found = []
    for at, order in enumerate(permutations(["ann", "bob", "cy"])):
        project = Project(folder=f"study{at}")
        said = coders(project.table)
        read_by(project, {name: said[name] for name in order})
        study = project.study
        results = [
            study.estimate("mood", method="all"),
            study.estimate("age ~ C(mood)"),
            study.audit(),
            study.agreement(),
        ]
        found.append(
            [
                *(result.tidy() for result in results),
                study.table(),
                study.disagreements(),
                study.answers().drop(columns="time"),
            ]
        )
    assert found[0][4]["mood_tied"].count() > 3
    for tables in found[1:]:
        for table, first in zip(tables, found[0], strict=True):
            pd.testing.assert_frame_equal(table, first, check_exact=True)


@pytest.mark.parametrize("names", [("ann", "bob"), ("ann", "bob", "cy"), ("ann", "bob", "cy", "di")])
def test_the_majority_counts_and_tied_labels_share_their_row(names):
    project = Project()
    said = coders(project.table, names)
    gold = labellings(project, said, read_by(project, said))
    assert project.estimates("mood") == pytest.approx((gold.groupby("mood")["share"].sum() / 150).to_dict())
    fitted = smf.wls('age ~ C(mood, Treatment("glad"))', gold, weights=gold["share"]).fit().params
    assert sorted(project.estimates("age ~ C(mood)").values()) == pytest.approx(sorted(fitted))
    audit = project.study.audit()
    scores = audit.tidy().set_index("term")["estimate"]
    assert scores["kappa"] == pytest.approx(cohen_kappa_score(gold["mood"], gold["said"], sample_weight=gold["share"]))
    assert audit.gold_rows == audit.confusion.to_numpy().sum() == project.study.estimate("mood").gold_rows == 150


def test_every_method_takes_a_tie_as_half_of_each():
    project = Project()
    read_by(
        project, {name: pd.Series(label, project.table.index) for name, label in [("ann", "glad"), ("bob", "calm")]}
    )
    found = project.study.estimate("mood == 'glad'", method=["auto", "dsl", "gold", "ppi++"]).tidy()
    assert found["estimate"].tolist() == pytest.approx([0.5] * 4, abs=0.01)


@pytest.mark.parametrize("formula", ["age ~ heat | band", "heat ~ age | band"])
def test_fixed_effects_take_tied_rows_as_the_dummies_do(formula):
    project = Project("fields:\n  heat: {type: scale, min: 1, max: 5}\n")
    rng, table = np.random.default_rng(0), project.table.assign(band=project.table["number"] % 4)
    project.study.add(table[["id", "band"]])
    said = {name: (table["age"] // 20 + rng.integers(1, 3, 400)) for name in ("ann", "bob")}
    project.begin(400, {"heat": said["ann"]}, {"heat": said["ann"]})
    project.read({"heat": said["bob"]}, reviewer="bob", everything=True)
    stacked = pd.concat([table.assign(heat=values) for values in said.values()])
    ((term, slope),) = project.estimates(formula, "auto").items()
    assert slope == pytest.approx(
        smf.ols(formula.replace("| band", "+ C(band)"), stacked).fit().params[term], rel=0.005
    )


def test_intervals_cover_with_tied_rows_in_the_outcome_and_in_a_covariate():
    from goldleaf import inference

    rng, covered = np.random.default_rng(0), []
    for _ in range(100):
        first, x = rng.random(1500) < 0.4, rng.normal(size=1500)
        second = np.where(rng.random(1500) < 0.3, ~first, first)
        table = pd.DataFrame(
            {
                "row": range(1500),
                "said": first ^ (rng.random(1500) < 0.1),
                "x": x,
                "y": first + x + rng.normal(size=1500),
            }
        )
        both = pd.concat([table.assign(label=first * 1.0), table.assign(label=second * 1.0)])
        frame = both[np.r_[np.ones(1500, bool), (first != second) & (table["row"] < 200)]]
        frame = frame.assign(label=frame["label"].where(frame["row"] < 200))
        for target, term, truth in [
            ("label", "mean", both["label"].mean()),
            ("y ~ label + x", "label", smf.ols("y ~ label + x", both).fit().params["label"]),
        ]:
            question = inference.Question(
                target=target, predicted={"label": ["said"]}, same_row="row", population="finite"
            )
            row = inference.estimate(frame, question, "auto").tidy().set_index("term").loc[term]
            covered.append(row["ci_low"] <= truth <= row["ci_high"])
    assert 0.91 <= np.mean(covered) <= 0.995


@pytest.mark.parametrize(
    ("given", "gold"),
    [
        (["glad", "cannot decide"], "glad"),
        (["glad", "cannot decide", "cannot decide"], "cannot decide"),
        (["glad", "glad", "calm", "cross"], "glad"),
    ],
)
def test_cannot_decide_wins_only_outright(given, gold):
    project = Project()
    read_by(project, {f"coder {at}": pd.Series(label, project.table.index) for at, label in enumerate(given)}, 5)
    assert set(project.study.table()["mood"].dropna()) == {gold}


def test_each_tag_and_span_has_its_own_vote():
    project = Project("fields:\n  about: {type: tags, labels: [a, b, c]}\n  parts: {type: spans, labels: [x]}\n")
    project.label({name: pd.Series([[]] * 400, project.table.index) for name in ("about", "parts")})
    project.study.sample(10, seed=1)
    sheet = project.study.queue()
    for at, (about, parts) in enumerate([("a", "This: x"), ("a; b", "This: x; post: x"), ("b; c", "post: x")]):
        project.study.import_labels(sheet.assign(about=about, parts=parts), reviewer=f"coder {at}")
        found = [project.estimates(target)["mean"] for target in ("about_a", "about_b", "about_c", "parts_x")]
        assert found == pytest.approx([[1, 0, 0, 1], [1, 0.5, 0, 1.5], [1, 1, 0, 2]][at])


def alpha(project):
    return project.study.agreement(among="people").rows[0]["estimate"]


@pytest.fixture
def disputed():
    project = Project()
    project.said = coders(project.table, ("ann", "bob"))
    project.ids = read_by(project, project.said)
    codes = [labels[project.ids].map(MOODS.index) for labels in project.said.values()]
    project.alpha = pytest.approx(krippendorff.alpha(codes, level_of_measurement="nominal"))
    project.differ = [key for key in project.ids if project.said["ann"][key] != project.said["bob"][key]]
    return project


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("who", [[], ["--reviewer", "ann"]])
def test_settling_by_spreadsheet_makes_the_gold_and_leaves_agreement_alone(disputed, cli, suffix, who):
    file = f"disputes{suffix}"
    assert f"import study {file} --settle" in cli("export", "study", file, "--disagreements").err
    sheet = gl.read_table(file)
    assert set(sheet["id"]) == set(disputed.differ) and sheet["mood"].isna().all()
    assert sheet["mood: bob"].tolist() == disputed.said["bob"][sheet["id"]].tolist()
    gl.write_table(disputed.filled(sheet).assign(note="agreed at the meeting"), file)
    assert "pass --settle" in cli("import", "study", file).err
    assert cli("import", "study", file, "--settle", *who).code == 0
    disputed.read({"mood": disputed.said["bob"]}, reviewer="cy", everything=True)
    gold = disputed.study.table().set_index("id")["mood"]
    assert gold[disputed.differ].tolist() == disputed.table["truth"][disputed.differ].tolist()
    pairs = disputed.study.agreement(among="people").tidy().set_index("term")["estimate"]
    assert pairs["kappa[ann, bob]"] == pytest.approx(
        cohen_kappa_score(*(labels[disputed.ids] for labels in disputed.said.values()))
    )
    assert disputed.study.disagreements().empty and len(disputed.study.disagreements(everything=True)) == len(sheet)
    assert cli("export", "study", file, "--disagreements").code == 0


@pytest.mark.parametrize("names", [["ann"], ["bob", "ann"], ["referee"]])
@pytest.mark.parametrize("whole", [False, True])
def test_settlements_that_come_as_a_reviewers_labels_do_not_raise_agreement(disputed, names, whole):
    assert alpha(disputed) == disputed.alpha
    for name in names:
        agreed = disputed.said.get(name, disputed.table["truth"]).mask(
            disputed.table["id"].isin(disputed.differ), disputed.table["truth"]
        )
        rows = disputed.ids if whole and name in disputed.said else disputed.differ
        disputed.study.import_labels(pd.DataFrame({"id": rows, "mood": agreed[rows].to_numpy()}), reviewer=name)
    assert alpha(disputed) == disputed.alpha


def test_a_reviewers_blind_corrections_do_count_in_agreement(disputed):
    again = coders(disputed.table, ("x", "y", "bob"))["bob"]
    disputed.read({"mood": again}, reviewer="bob", everything=True)
    codes = [labels[disputed.ids].map(MOODS.index) for labels in (disputed.said["ann"], again)]
    assert alpha(disputed) == pytest.approx(krippendorff.alpha(codes, level_of_measurement="nominal"))


def test_the_answers_are_each_reviewers_own_with_their_notes(disputed, cli):
    first = disputed.differ[0]
    disputed.study.import_labels(
        pd.DataFrame({"id": [first], "mood": disputed.said["bob"][first], "Notes": "=sarcasm?"}), reviewer="bob"
    )
    disputed.study.import_labels(disputed.filled(disputed.study.disagreements()), settle=True, reviewer="ann")
    assert cli("export", "study", "answers.xlsx", "--answers").code == 0
    table = gl.read_table("answers.xlsx")
    assert (
        list(table)[:6] == ["id", "field", "reviewer", "value", "note", "time"]
        and pd.to_datetime(table["time"]).notna().all()
    )
    wide = table.pivot(index="id", columns="reviewer", values="value").loc[disputed.ids]
    assert all(wide[name].tolist() == labels[disputed.ids].tolist() for name, labels in disputed.said.items())
    assert table.dropna(subset="note")[["id", "reviewer", "note"]].to_numpy().tolist() == [[first, "bob", "=sarcasm?"]]
    assert gl.agreement(table, item="id", rater="reviewer", label="value").rows[0]["estimate"] == disputed.alpha
    statuses = disputed.study.answers(everything=True)["status"].value_counts().to_dict()
    assert statuses == {"current": 300, "settlement": len(disputed.differ), "replaced": 1}


def test_one_file_under_two_names_can_be_made_one_coder_again(cli):
    project = Project()
    project.study.sample(60, seed=1)
    project.filled(project.study.queue()).to_csv("ann.csv", index=False)
    cli("import", "study", "ann.csv")
    cli("import", "study", "ann.csv", "--reviewer", "ann")
    assert project.study.answers()["reviewer"].tolist() == ["ann"] * 60
    assert "count twice" in cli("import", "study", "ann.csv", "--reviewer", "anne").err
    assert "Withdrew 60 labels" in cli("import", "study", "ann.csv", "--reviewer", "anne", "--withdraw").out
    assert project.study.answers()["reviewer"].tolist() == ["ann"] * 60
    cli("import", "study", "ann.csv", "--reviewer", "anne")
    assert len(project.study.answers()) == 120


def test_a_settlement_that_all_reviewers_come_to_contradict_is_pointed_out_and_can_be_withdrawn():
    project = Project()
    project.begin(60)
    row = project.filled(project.study.queue(everything=True)[:1])
    other = row.assign(mood="calm" if row["mood"].item() != "calm" else "glad")
    project.study.import_labels(other, reviewer="bob")
    project.study.import_labels(other, settle=True)
    project.study.import_labels(row, reviewer="bob")
    assert "On 1 settled row" in project.study.status().notes[0]
    settled = project.study.disagreements(everything=True)
    assert settled["mood"].tolist() == other["mood"].tolist()
    project.study.import_labels(settled, settle=True, withdraw=True)
    assert project.study.table().set_index("id")["mood"][row["id"].item()] == row["mood"].item()
