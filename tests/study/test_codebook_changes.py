"""Gold belongs to the choices that it was given under."""

import numpy as np
import pandas as pd
import pytest
from project import BOOK, Project

import goldleaf as gl

SPLIT = "cross, angry]\n    split_from: {angry: cross}"


@pytest.fixture
def project():
    project = Project()
    table = project.table
    table["finer"] = table["truth"].mask((table["truth"] == "cross") & (table["number"] % 2 == 1), "angry")
    return project


def shares(labels):
    return pytest.approx(labels.value_counts(normalize=True).to_dict())


def test_an_added_label_is_refused_until_every_row_is_read_again(project):
    ids, finer = project.begin(), {"mood": project.table["finer"]}
    project.edit("cross]", "cross, angry]")
    project.label(finer)
    assert project.study.queue()["id"].tolist() == ids and "review" in project.study.status().next
    project.read(finer, rows=100)
    for result in (lambda: project.study.estimate("mood"), project.study.audit, project.study.agreement):
        with pytest.raises(gl.GoldleafError, match='20 rows must be read again for mood: "angry" could not be chosen'):
            result()
    table = project.study.table()
    assert (table["mood"].count(), table["mood_extra"].count()) == (0, 120)
    project.read(finer)
    # The first 30 were the pilot of the new codebook, and stand for themselves alone.
    weights = pd.Series([1] * 30 + [370 / 90] * 90, ids)
    assert project.estimates("mood") == pytest.approx((weights.groupby(project.table["finer"]).sum() / 400).to_dict())
    assert project.study.audit().rows[0]["estimate"] == 1


def test_a_declared_split_asks_again_only_for_its_rows_and_the_undecided(project):
    first = project.table["truth"].mask(project.table["number"] % 25 == 0, "cannot decide")
    ids = project.begin(truth={"mood": first})
    project.edit("cross]", SPLIT)
    assert project.queued() == set(first[ids].loc[lambda labels: labels.isin(["cross", "cannot decide"])].index)
    with pytest.raises(gl.GoldleafError, match="must be read again"):
        project.study.estimate("mood == 'glad'")
    project.read({"mood": project.table["finer"]}, reviewer="bob")
    assert project.estimates("mood") == shares(project.table["finer"][ids])
    project.label({"mood": project.table["finer"]})
    assert "were given under version 1 of the codebook" in project.report()
    project.edit("{angry: cross}", "{angry: [cross]}")
    assert project.label() == 0


def test_a_split_of_a_split_reaches_back(project):
    ids = project.begin()
    project.edit("cross]", "cross, angry, livid]\n    split_from: {angry: cross, livid: angry}")
    assert project.queued() == set(project.table.loc[ids].query("truth == 'cross'")["id"])
    project.edit("livid: angry", "livid: angyr")
    assert project.queued() == set(ids)


def test_a_removed_label_asks_again_only_for_its_rows(project):
    ids, coarser = project.begin(), project.table["truth"].replace("calm", "glad")
    project.edit("calm, ", "")
    assert project.queued() == set(project.table.loc[ids].query("truth == 'calm'")["id"])
    project.read({"mood": coarser})
    assert project.estimates("mood") == shares(coarser[ids])


def test_a_run_under_other_choices_predicts_but_is_never_scored_or_taken_as_a_label(project):
    project.begin()
    project.edit("cross]", SPLIT)
    project.read({"mood": project.table["finer"]})
    found = project.study.estimate("mood == 'angry'", method="all", population="finite")
    assert "llm" not in set(found.tidy()["method"])
    assert found.rows[0]["ci_low"] < (project.table["finer"] == "angry").mean() < found.rows[0]["ci_high"]
    for result in (project.study.audit, lambda: project.study.estimate("mood", method="llm")):
        with pytest.raises(gl.GoldleafError, match="chose among other labels"):
            result()
    table = project.study.table()
    assert (table["mood_best"].count(), table["mood_llm"].count()) == (120, 400)


@pytest.mark.parametrize(("old", "new"), [("glad, calm, cross", "cross, glad, calm"), ("glad", "Glad")])
def test_labels_in_another_order_or_case_keep_everything(project, old, new):
    project.begin()
    before = project.estimates("mood", "auto"), project.study.audit().rows[0]["estimate"]
    project.edit(old, new)
    assert {term.lower(): value for term, value in project.estimates("mood", "auto").items()} == pytest.approx(
        before[0]
    )
    assert project.study.audit().rows[0]["estimate"] == before[1] and not project.queued()
    assert "edited after" not in str(project.study.status())


def test_undoing_an_edit_brings_the_earlier_gold_back_but_no_answer_that_was_corrected(project):
    ids = project.begin(truth={"mood": pd.Series("glad", project.table.index)})
    project.read(everything=True)
    before = project.estimates("mood")
    project.edit("cross]", SPLIT)
    assert len(project.queued()) == (project.table["truth"][ids] == "cross").sum()
    project.read({"mood": project.table["finer"]})
    project.file.write_text(BOOK, encoding="utf-8")
    assert project.estimates("mood") == before and not project.queued()


@pytest.mark.parametrize(
    ("old", "new", "asked_again"),
    [
        ("{type: scale, min: 1, max: 5}", "{type: scale, min: 1, max: 7}", range(1, 6)),
        ("{type: scale, min: 1, max: 5}", "{type: scale, min: 0, max: 5}", range(1, 6)),
        ("{type: scale, min: 1, max: 5}", "{type: scale, min: 1, max: 4}", range(1, 6)),
        ("{type: scale, min: 1, max: 5}", "{type: scale, min: 1, max: 6, split_from: {6: 5}}", [5]),
        ("{type: scale, min: 1, max: 5}", "{type: scale, labels: [1, 2, 3, 4, 5]}", []),
        ("{type: scale, min: 1, max: 5}", "{type: number}", range(1, 6)),
        ("{type: number, max: 10}", "{type: number, max: 100}", range(1, 6)),
        ("{type: number}", "{type: number, max: 4}", [5]),
    ],
)
def test_another_range_is_another_question(old, new, asked_again):
    project = Project(f"fields:\n  stars: {old}\n")
    stars = {"stars": project.table["number"] % 5 + 1}
    ids = project.begin(60, stars, stars)
    project.edit(old, new)
    assert project.queued() == {key for key in ids if stars["stars"][key] in asked_again}


def test_tags_that_are_added_split_or_removed():
    project = Project("fields:\n  about: {type: tags, labels: [food, staff]}\n")
    number = project.table["number"]
    about = {"about": number.map(lambda n: ["food"] * (n % 2) + ["staff"] * (n % 3 == 0))}
    ids = project.begin(90, about, about)
    food, staff = (number[ids] % 2).mean(), (number[ids] % 3 == 0).mean()
    project.edit("staff]", "staff, price]")
    assert project.queued() == set(ids) and project.estimates("about_food") == {"mean": pytest.approx(food)}
    project.edit("price]", "price], split_from: {price: food}")
    assert project.queued() == {key for key in ids if number[key] % 2}
    assert project.estimates("about_staff") == {"mean": pytest.approx(staff)}
    with pytest.raises(gl.GoldleafError, match="must be read again"):
        project.study.estimate("about_food")
    project.edit("[food, staff, price], split_from: {price: food}", "[staff]")
    assert not project.queued() and project.estimates("about_staff") == {"mean": pytest.approx(staff)}
    assert project.study.audit().tidy().set_index("term")["estimate"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("labels", "asked_again"),
    [("[thing, act, sum]", {0, 1, 2}), ("[thing, act, sum], split_from: {sum: act}", {2}), ("[act]", {1})],
)
def test_span_types_that_are_added_split_or_removed(labels, asked_again):
    project = Project("fields:\n  parts: {type: spans, labels: [thing, act]}\n")
    marked = [[], [{"text": "post", "type": "thing"}], [{"text": "is", "type": "act"}]]
    parts = {"parts": project.table["number"].map(lambda n: marked[n % 3])}
    ids = project.begin(30, parts, parts)
    project.edit("[thing, act]", labels)
    assert project.queued() == {key for key in ids if project.table["number"][key] % 3 in asked_again}


def test_a_reworded_definition_keeps_its_gold_until_it_is_asked_for_again(project, cli):
    ids = project.begin()
    before = project.estimates("mood")
    with pytest.raises(gl.GoldleafError, match="edit the codebook first"):
        project.study.reread()
    project.edit("[glad, calm, cross]", "{glad: pleased, calm: '', cross: annoyed or worse}")
    assert project.estimates("mood") == before and not project.queued()
    report = project.report()
    assert "120 were given under version 1 of the codebook" in report and "annoyed or worse" in report

    assert cli("reread", "study", "--label", "Cross").code == 0
    assert project.queued() == set(project.table.loc[ids].query("truth == 'cross'")["id"])
    with pytest.raises(gl.GoldleafError, match="you asked for that"):
        project.study.estimate("mood")
    project.study.reread(cancel=True)
    assert project.estimates("mood") == before

    project.study.reread("mood")
    milder = project.table["truth"].mask(project.table["number"] % 4 == 0, "calm")
    project.read({"mood": milder}, reviewer="bob")
    assert project.estimates("mood") == shares(milder[ids]) and "edited after" not in str(project.study.status())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_sheet_that_went_out_before_the_edit_is_no_answer_to_the_new_choices(project, suffix):
    project.label()
    project.study.sample(60, seed=1)
    project.study.export(f"bob{suffix}", queue=True)
    project.edit("cross]", SPLIT)
    project.study.export(f"new{suffix}", queue=True)
    for name in ("bob", "new"):
        gl.write_table(project.filled(gl.read_table(f"{name}{suffix}")), f"{name}{suffix}")
    assert "went out under version 1" in project.study.import_labels(f"bob{suffix}", reviewer="bob").notes[0]
    queue = project.study.queue(everything=True)["id"]
    assert project.queued() == set(queue[queue.map(project.table["truth"]) == "cross"])
    project.study.import_labels(f"new{suffix}", reviewer="ann")
    assert not project.queued()


def test_importing_the_old_file_again_is_no_new_reading(project):
    project.label()
    gl.write_table(project.table[["id"]].assign(mood=project.table["truth"]).sample(80, random_state=0), "old.csv")
    project.study.import_labels("old.csv", sampled="random")
    project.edit("cross]", "cross, angry]")
    assert "no new reading" in project.study.import_labels("old.csv", sampled="random").notes[0]
    assert len(project.queued()) == 80


def test_a_lower_target_spares_the_rest_of_a_rereading(project):
    ids = project.begin()
    project.edit("cross]", SPLIT)
    project.study.sample(50)
    project.read({"mood": project.table["finer"]})
    assert project.estimates("mood") == shares(project.table["finer"][ids[:50]])


def test_those_who_did_not_choose_the_split_label_do_not_decide_a_row_by_default(project):
    everyone = {name: pd.Series(label, project.table.index) for name, label in [("ann", "cross"), ("bob", "glad")]}
    project.begin(20, truth={"mood": everyone["ann"]})
    project.read({"mood": everyone["bob"]}, reviewer="bob", everything=True)
    project.edit("cross]", SPLIT)
    assert len(project.queued()) == 20
    project.read({"mood": pd.Series("angry", project.table.index)})
    assert np.allclose([project.estimates("mood")[label] for label in ("angry", "glad")], 0.5)


@pytest.mark.parametrize("kind", ["carried on with", "one cell changed", "pasted under a new one"])
def test_a_new_label_in_an_old_sheet_does_not_make_its_other_answers_new(project, kind):
    project.label()
    project.study.sample(120, seed=1)
    project.study.export("ann.csv", queue=True)
    old = project.filled(gl.read_table("ann.csv"))
    old[:90].to_csv("ann.csv", index=False)
    project.study.import_labels("ann.csv", reviewer="ann")
    project.edit("cross]", SPLIT)
    finer = project.filled(old, {"mood": project.table["finer"]})
    if kind == "one cell changed":
        sheet = old[:90].copy()
        sheet.loc[(finer["mood"] == "angry").idxmax(), "mood"] = "angry"
    else:
        sheet = pd.concat([old[:90], finer[90:]])
    if kind == "pasted under a new one":
        project.study.export("new.csv", queue=True)
        sheet["codebook version"] = [None] * 90 + [gl.read_table("new.csv")["codebook version"].iloc[0]] * 30
    sheet.to_csv("ann.csv", index=False)
    assert "--reread" in " ".join(project.study.import_labels("ann.csv", reviewer="ann").notes)
    with pytest.raises(gl.GoldleafError, match="must be read again"):
        project.study.estimate("mood")
    assert project.queued() >= set(sheet["id"][sheet["mood"] == "cross"])
    assert project.queued().isdisjoint(sheet["id"][sheet["mood"] != "cross"])

    finer.to_csv("ann.csv", index=False)
    project.study.import_labels("ann.csv", reviewer="ann", reread=True)
    assert project.estimates("mood") == shares(finer["mood"])


def test_a_table_of_ones_own_that_only_grew_is_no_new_reading_of_its_earlier_rows(project):
    project.label()
    project.study.sample(120, seed=1)
    old = project.filled(project.study.queue())[["id", "mood"]]
    old.attrs.clear()
    project.study.import_labels(old[:90])
    project.edit("cross]", SPLIT)
    project.study.import_labels(pd.concat([old[:90], project.filled(old[90:], {"mood": project.table["finer"]})]))
    assert project.queued() == set(old[:90].query("mood == 'cross'")["id"])


def test_a_split_outlives_the_renaming_of_its_source_and_a_misspelt_one_is_named(project):
    ids = project.begin()
    project.edit("cross]", "cross, angry]\n    split_from: {angry: crosss}")
    with pytest.raises(gl.GoldleafError, match="must name some of the earlier labels: glad, calm, cross"):
        project.study.estimate("mood")
    project.edit("cross, angry]\n    split_from: {angry: crosss}", "vexed, angry]\n    split_from: {angry: cross}")
    project.study.rename("cross", "vexed", field="mood")
    assert project.queued() == {key for key in ids if project.table["truth"][key] == "cross"}


def test_a_second_split_does_not_ask_again_for_what_another_coder_read_after_the_first(project):
    ids = project.begin()
    project.edit("cross]", SPLIT)
    project.read({"mood": project.table["finer"]}, reviewer="bob")
    project.edit("angry]\n    split_from: {", "angry, merry]\n    split_from: {merry: glad, ")
    assert project.queued() == {key for key in ids if project.table["truth"][key] == "glad"}


def test_the_second_readers_queue_has_the_rows_that_agreement_waits_for(project):
    project.begin()
    project.read(reviewer="bob", everything=True)
    project.edit("cross]", SPLIT)
    project.read({"mood": project.table["finer"]})
    with pytest.raises(gl.GoldleafError, match="--second"):
        project.study.agreement(among="people")
    project.read({"mood": project.table["finer"]}, reviewer="bob", second=True)
    assert project.study.agreement(among="people").rows[0]["estimate"] == 1
