"""Trials, versions and the main run."""

import re

import pandas as pd
import pytest
from project import BOOK, Project, posts

import goldleaf as gl


def weak(project):
    return {"mood": pd.Series("calm", project.table.index)}


def results(project):
    study = project.study
    found = [study.audit(), study.agreement(), study.estimate("mood", method="all")]
    methods = re.search("Beginning on.*?The analysis used", project.report())[0]
    return [result.tidy().to_csv() for result in found], study.table()["mood_best"].tolist(), methods


@pytest.mark.parametrize(("trial", "full"), [("llm", "full"), ("trial", "llm"), ("llm", "llm")])
@pytest.mark.parametrize("first", [True, False], ids=["before", "after"])
def test_an_abandoned_trial_changes_no_result(trial, full, first):
    found = []
    for tried in (False, True):
        project = Project(folder=f"study{tried}")
        steps = [{"name": full}, *[{"answers": weak(project), "identity": "weak", "name": trial, "limit": 40}] * tried]
        for options in steps[:: -1 if first else 1]:
            project.label(**options)
        project.study.sample(100, seed=1, strata="mood")
        project.read()
        assert " estimate " in project.study.status().next
        found.append(results(project))
    assert found[0] == found[1]


def test_the_main_run_can_be_chosen_and_a_dropped_one_comes_back_for_nothing(cli):
    project = Project()
    project.begin()
    alone = results(project)
    project.label(weak(project), "weak", name="weak")
    assert cli("runs", "study", "--json").rows.set_index("run")["main"].to_dict() == {"llm": True, "weak": False}
    assert cli("runs", "study", "--main", "weak").code == 0
    assert "run weak" in project.study.audit().title and project.estimates("mood", "llm")["calm"] == 1
    assert set(project.study.table()["mood_source"]) == {"weak", "human"}
    assert cli("runs", "study", "--drop", "weak").code == 0
    assert results(project) == alone and "mood_weak" not in project.study.table()
    assert 'no run "weak"' in cli("runs", "study", "--drop", "weak").err
    assert project.label(weak(project), "weak", name="weak") == 0 and project.study.table()["mood_weak"].count() == 400


def test_a_replaced_version_is_kept_and_can_have_its_name_back():
    project = Project()
    project.label()
    project.label(weak(project), "weak")
    assert [row["run"] for row in project.study.runs().rows] == ["llm@1", "llm"] and "llm@1" in project.done.notes[0]
    for change, labels in [({"main": "llm@1"}, 3), ({"main": "llm@2"}, 1), ({"drop": "llm"}, 3)]:
        project.study.runs(**change)
        assert project.study.table()["mood_llm"].nunique() == labels


def test_the_default_is_the_fullest_run_under_the_present_codebook():
    project = Project()
    project.label()
    project.edit("fields:", "instructions: Be careful.\nfields:")
    project.label(name="second", limit=300)
    assert [row["run"] for row in project.study.runs().rows if row["main"]] == ["llm"]
    project.label(name="second")
    assert [row["run"] for row in project.study.runs().rows if row["main"]] == ["second"]


@pytest.mark.parametrize(("rows", "most"), [(400, 100), (8, 40)])
def test_a_model_that_answers_in_prose_displaces_nothing(rows, most):
    project, asked = Project(table=posts(rows)), []
    project.label()
    before = project.study.table()
    with pytest.raises(gl.GoldleafError, match="Sure!"):
        project.study.label(lambda prompt: asked.append(prompt) or "Sure! I can help.", progress=False)
    assert len(asked) == most and " sample " in project.study.status().next
    pd.testing.assert_frame_equal(project.study.table(), before)


def test_an_interrupted_relabelling_leaves_the_old_labels_until_it_is_done():
    project, asked = Project(), []
    project.label()

    def failing(prompt):
        asked.append(prompt)
        if 100 < len(asked) <= 120:
            raise OSError("no network")
        return "calm"

    failing.identity = "flaky"
    with pytest.raises(gl.GoldleafError, match="no network"):
        project.study.label(failing, progress=False)
    assert project.study.table()["mood_llm"].nunique() == 3 and "--model python/failing" in project.study.status().next
    project.study.label(failing, progress=False)
    assert project.study.table()["mood_llm"].tolist() == ["calm"] * 400 and len(asked) == 420


def test_pilot_rounds_cost_the_pilot_and_show_each_row_won_and_lost(cli):
    project = Project()
    with pytest.raises(gl.GoldleafError, match="sample study --pilot"):
        project.label(pilot=True)
    project.label()
    project.study.sample(pilot=40, seed=1)
    pilot = project.table.loc[project.study.queue()["id"]]
    project.read()
    third = project.table["truth"].mask(project.table["number"] % 7 == 0, "calm")
    rounds = [project.table["said"], project.table["truth"], third]
    for at, labels in enumerate(rounds[1:]):
        project.edit("fields:", f"# round\n{['persona', 'instructions'][at]}: Be careful.\nfields:")
        assert project.label({"mood": labels}, pilot=True) == 40 and [row["status"] for row in project.done.rows] == [
            "ok"
        ]
        assert project.study.audit(pilot=True).rows[0]["estimate"] == pytest.approx(
            (labels[pilot.index] == pilot["truth"]).mean()
        )
    changes = project.study.compare(pilot=True).changes.groupby(["run", "outcome"])["id"].agg(set).to_dict()
    wrong = [set(pilot.index[labels[pilot.index] != pilot["truth"]]) for labels in rounds]
    assert changes == {("llm@2", "won"): wrong[0], ("llm@3", "lost"): wrong[2]}
    printed = cli("compare", "study", "--pilot").out
    assert all(f"This is post {key[1:]}." in printed for key in wrong[0] | wrong[2])
    assert project.study.table()["mood_llm"].count() == 400 and project.label({"mood": third}) == 360


def test_labels_from_before_their_context_was_filled_in_are_asked_for_again():
    project = Project("context: [thread]\n" + BOOK)
    project.study.add(project.table[["id"]][:350].assign(thread="old"))
    project.label()
    assert (
        "saw 30 rows without this context"
        in project.study.add(project.table[["id"]][350:380].assign(thread="new")).notes[0]
    )
    assert " label " in project.study.status().next and project.study.table()["mood_llm"].count() == 370
    assert project.label() == 30 and " sample " in project.study.status().next


def test_a_new_neighbour_is_new_context():
    project = Project("neighbours: 1\n" + BOOK, posts(6).assign(age=[1, 1, 1, 2, 2, 2]), document="age")
    project.label()
    project.study.add(pd.DataFrame({"id": ["p6"], "text": ["This is post 6."], "age": [1]}))
    assert project.study.table().query("llm_status == 'pending'")["id"].tolist() == ["p2", "p6"]


def test_an_audit_and_an_estimate_take_the_scale_from_the_codebook():
    project = Project("fields:\n  stars: {type: scale, min: 1, max: 5}\n")
    truth = project.table["number"] % 3 + 1
    said = truth.mask(project.table["number"] % 9 == 2, 5)
    ids = project.begin(150, {"stars": said}, {"stars": truth})
    audit = project.study.audit()
    assert audit.tidy().set_index("term")["estimate"]["mae"] == pytest.approx((said - truth)[ids].abs().mean())
    assert "no label" not in str(audit)
    auto, raw = project.study.estimate("stars > 3", method=["auto", "llm"]).rows
    assert raw["estimate"] == pytest.approx((said > 3).mean()) and auto["ci_high"] > 0.005


@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: 'examples:\n  - text: "' + text.replace("\n", "\n      ") + '"\n    mood: glad\n',
        lambda text: "examples:\n  - text: " + "  ".join(text.upper().replace("’", "'").split()) + "\n    mood: glad\n",
        lambda text: "examples:\n  - text: " + text.split("\n")[0] + "\n    mood: glad\n",
        lambda text: "instructions: Take “" + " ".join(text.split()) + "” as glad.\n",
    ],
    ids=["folded", "retyped", "shortened", "in the instructions"],
)
def test_gold_that_the_prompt_quotes_never_scores_it(pasted):
    table = posts(400)
    project = Project(
        table=table.assign(text="It’s a long day, says post " + table["number"].astype(str) + ",\nand so on.")
    )
    project.study.sample(100, seed=1)
    quoted = project.study.queue().iloc[60]
    project.read()
    project.file.write_text(BOOK + pasted(quoted["text"]), encoding="utf-8")
    project.label()
    chances = project.study.table().set_index("id")["prob"]
    assert project.study.audit().gold_rows == 99
    assert chances[quoted["id"]] == 1 and set(chances.drop(quoted["id"])) == {99 / 399}
