"""Follow-up questions, which a filter skips on some rows."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from project import Project, posts

import goldleaf as gl

BOOK = """fields:
  topic: {labels: [tax, jobs, other]}
  stance: {labels: [pro, anti], when: topic == "tax"}
  heat: {type: scale, min: 1, max: 3, when: topic == "tax"}
  rude: {type: boolean, when: stance == "anti"}
"""
FIELDS = ["topic", "stance", "heat", "rude"]


def answers(table, skipped, prefix=""):
    tax = table[f"{prefix}topic"] == "tax"
    applies = {"topic": True, "stance": tax, "heat": tax, "rude": tax & (table[f"{prefix}stance"] == "anti")}
    found = {name: table[prefix + name if prefix + name in table else name].astype(object) for name in FIELDS}
    return {name: values.where(pd.Series(applies[name], table.index), skipped) for name, values in found.items()}


@pytest.fixture
def project():
    rng, table = np.random.default_rng(0), posts(1200)
    table["topic"] = rng.choice(["tax", "jobs", "other"], 1200, p=[0.35, 0.25, 0.4])
    table["stance"] = rng.choice(["pro", "anti"], 1200, p=[0.6, 0.4])
    table = table.assign(heat=rng.integers(1, 4, 1200), rude=rng.random(1200) < 0.3)
    table["llm_topic"] = table["topic"].mask(rng.random(1200) < 0.1, "other")
    table["llm_stance"] = table["stance"].mask(rng.random(1200) < 0.15, "pro")
    return Project(BOOK, table)


@pytest.fixture
def read(project):
    ids = project.begin(300, answers(project.table, "not applicable", "llm_"), answers(project.table, None))
    return project.table.loc[ids]


def truths(table):
    tax = table["topic"] == "tax"
    anti = tax & (table["stance"] == "anti")
    return {
        "stance": ("anti", anti[tax].mean()),
        'stance == "anti"': ("mean", anti.mean()),
        'stance != "anti"': ("mean", 1 - anti.mean()),
        'stance == "not applicable"': ("mean", 1 - tax.mean()),
        'topic == "tax" and stance == "anti"': ("mean", anti.mean()),
        "heat": ("mean", table["heat"][tax].mean()),
        "heat < 3": ("mean", (tax & (table["heat"] < 3)).mean()),
        "rude": ("mean", table["rude"][anti].mean()),
        "not rude": ("mean", 1 - table["rude"][anti].mean()),
        "rude == 0": ("mean", (anti & ~table["rude"]).mean()),
        "rude and age > 0": ("mean", (anti & table["rude"]).mean()),
        "heat ~ age": ("age", smf.ols("heat ~ age", table[tax]).fit().params["age"]),
        "age ~ C(stance)": ("C(stance)[T.anti]", table["age"][anti].mean() - table["age"][tax & ~anti].mean()),
    }


def test_a_follow_up_describes_the_rows_where_it_applies_and_a_test_of_it_all_rows(project, read):
    whole, said = (
        truths(project.table),
        truths(project.table.assign(topic=lambda t: t["llm_topic"], stance=lambda t: t["llm_stance"])),
    )
    for target, (term, value) in truths(read).items():
        found = project.study.estimate(target, method="all", population="finite").tidy()
        found = found[found["term"] == term].set_index("method")
        assert len(found) == 6, target
        assert found["estimate"][["gold", "llm"]].tolist() == pytest.approx([value, said[target][1]]), target
        errors = (found["estimate"] - whole[target][1]).abs() / found["std_error"]
        assert errors.drop("llm").max() < 3, target
    by_stance = project.estimates("age", by="stance")
    assert (
        by_stance["mean[anti] - mean[pro]"] == pytest.approx(truths(read)["age ~ C(stance)"][1]) and len(by_stance) == 3
    )
    assert "where stance applies" in project.study.estimate("stance").title and "Not shown" not in project.report()


@pytest.mark.parametrize("skipped", ["not applicable", "Not Applicable", "NA", "cannot decide"])
def test_a_skipped_question_is_neither_unread_nor_undecided(project, skipped):
    ids = project.begin(100, answers(project.table, None, "llm_"), answers(project.table, skipped))
    table = project.study.table().set_index("id")
    assert (
        not project.queued()
        and table["stance"][ids].tolist() == answers(project.table, "not applicable")["stance"][ids].tolist()
    )
    assert project.estimates('stance == "anti"')["mean"] == pytest.approx(
        truths(project.table.loc[ids])['stance == "anti"'][1]
    )


def test_an_audit_and_agreement_are_of_the_rows_where_it_applies(project, read):
    tax = read[read["topic"] == "tax"]
    audit = project.study.audit("stance")
    right = (tax["llm_topic"] == "tax") & (tax["llm_stance"] == tax["stance"])
    assert (audit.gold_rows, audit.rows[0]["estimate"]) == (len(tax), pytest.approx(right.mean()))
    assert "cannot decide" not in str(audit)
    project.read(answers(project.table, None, "llm_"), reviewer="bob", everything=True)
    both = tax[tax["llm_topic"] == "tax"]
    agreement = project.study.agreement("stance", among="people")
    assert agreement.items == len(both)
    assert agreement.tidy().set_index("term")["estimate"]["agreement"] == pytest.approx(
        (both["llm_stance"] == both["stance"]).mean()
    )
    # Where the two are tied on the filter, half of the row is skipped.
    halves = [
        truths(table)['stance == "anti"'][1]
        for table in (read, read.assign(topic=read["llm_topic"], stance=read["llm_stance"]))
    ]
    assert project.estimates('stance == "anti"')["mean"] == pytest.approx(np.mean(halves))


def test_a_wider_filter_or_a_blank_follow_up_is_owed_and_not_dropped(project, read):
    project.edit('anti], when: topic == "tax"}', "anti], when: 'topic in [tax, jobs]'}")
    assert project.queued() == set(read.query("topic == 'jobs'")["id"])
    with pytest.raises(gl.GoldleafError, match=r"stance applies to \d+ rows with no answer"):
        project.study.estimate("stance")
    assert project.estimates("topic")["tax"] == pytest.approx((read["topic"] == "tax").mean())
    project.read({"stance": project.table["stance"]})
    assert project.estimates("stance")["anti"] == pytest.approx(
        (read.query("topic != 'other'")["stance"] == "anti").mean()
    )


def test_a_filter_that_is_added_later_mends_cannot_decide(project):
    project.edit('anti], when: topic == "tax"}', "anti]}")
    said = answers(project.table, "pro", "llm_") | {"heat": project.table["heat"], "rude": project.table["rude"]}
    read = project.table.loc[project.begin(200, said, answers(project.table, "cannot decide"))]
    project.edit("anti]}", 'anti], when: topic == "tax"}')
    target = 'topic == "tax" and stance == "anti"'
    assert project.estimates(target)["mean"] == pytest.approx(truths(read)[target][1])


def test_a_sheet_says_when_to_answer_and_a_contradiction_is_named(project):
    project.study.sample(30, seed=1)
    project.study.export("queue.xlsx", queue=True)
    guide = [cell for row in openpyxl.load_workbook("queue.xlsx")["codebook"].values for cell in row if cell]
    assert "not applicable" in guide and any('only where topic == "tax"' in cell for cell in guide)
    sheet = project.study.queue()
    with pytest.raises(gl.GoldleafError, match="marks stance as not applicable, but it applies"):
        project.study.import_labels(sheet.assign(topic="tax", stance="not applicable"))
    assert (
        "30 answers to stance on rows that its filter skips"
        in project.study.import_labels(sheet.assign(topic="jobs", stance="pro")).notes[0]
    )
    assert set(project.study.table()["stance"].dropna()) == {"not applicable"}


@pytest.mark.parametrize("votes", [1, 3])
def test_the_model_is_told_and_its_own_filter_decides(server, votes):
    replies = {
        "a": {"topic": "other"},
        "b": {"topic": "jobs", "stance": "anti", "heat": None, "rude": "yes"},
        "c": {"topic": "tax", "stance": "pro", "heat": 2, "rude": "not applicable"},
        "d": {"topic": "tax", "stance": "not applicable", "heat": 2},
    }
    server.answer = lambda body: json.dumps(replies[body["messages"][-1]["content"].split("\n")[1]])
    project = Project(BOOK)
    table = gl.label(
        pd.DataFrame({"text": list(replies)}),
        project.file,
        model="openai/fake",
        base_url=server.url,
        votes=votes,
        progress=False,
    )
    assert table["llm_status"].tolist() == ["ok", "ok", "ok", "invalid"]
    assert table["stance_llm"][:3].tolist() == ["not applicable", "not applicable", "pro"]
    assert set(table["rude_llm"][:3]) == {"not applicable"}
    schema = server.bodies[0]["response_format"]["json_schema"]["schema"]["properties"]
    assert schema["stance"]["enum"] == ["pro", "anti", "not applicable"] and len(schema["heat"]["anyOf"]) == 2
    assert '`topic == "tax"`; else write "not applicable"' in server.bodies[0]["messages"][0]["content"]


def test_without_a_filter_those_words_are_a_label_like_any_other():
    project = Project("fields:\n  mood: {labels: [glad, not applicable]}\n")
    mood = {"mood": project.table["truth"].where(lambda truth: truth == "glad", "not applicable")}
    ids = project.begin(50, mood, mood)
    assert project.estimates("mood") == pytest.approx(mood["mood"][ids].value_counts(normalize=True).to_dict())


@pytest.mark.parametrize("skips", [["jobs", "other"], ["other"]])
def test_a_follow_up_marked_cannot_decide_where_it_has_no_bearing_keeps_its_row(project, skips):
    table = project.table.assign(read=np.arange(1200) % 3 == 0)
    read = table[table["read"]]
    tax, anti = read["topic"] == "tax", read["stance"] == "anti"
    table["stance"] = table["stance"].mask(table["topic"].isin(skips), "cannot decide").where(table["read"])
    table["topic"] = table["topic"].where(table["read"])
    predicted = {"topic": "llm_topic", "stance": "llm_stance"}
    targets = {"topic == 'tax' and stance == 'anti'": tax & anti, "topic != 'tax' or stance == 'pro'": ~tax | ~anti}
    for target, hits in targets.items():
        found = gl.estimate(table, target, predicted=predicted, method=["gold", "auto"]).tidy().set_index("method")
        assert found.loc["gold", "estimate"] == pytest.approx(hits.mean())
        assert found.loc["auto", "estimate"] == pytest.approx(hits.mean(), abs=0.03)


def test_a_field_that_is_undecided_at_random_leaves_out_all_its_rows(project):
    table = project.table
    decided = table[table["number"] % 4 > 0]
    table = table.assign(stance=table["stance"].mask(table["number"] % 4 == 0, "cannot decide"))
    predicted = {"topic": "llm_topic", "stance": "llm_stance"}
    found = gl.estimate(table, "topic == 'tax' and stance == 'anti'", predicted=predicted, method="gold")
    assert found.rows[0]["estimate"] == pytest.approx(decided.eval("topic == 'tax' and stance == 'anti'").mean())


def test_a_merge_that_widens_a_filter_has_the_model_asked_on_those_rows_alone(project):
    table = project.table
    project.label(answers(table, "not applicable"))
    project.study.rename("jobs", "tax", field="topic")
    merged = table.assign(topic=table["topic"].replace("jobs", "tax"))
    assert "goldleaf label" in project.study.status().next
    assert project.label(answers(merged, "not applicable")) == (table["topic"] == "jobs").sum()
    assert project.study.table()["stance_llm"].tolist() == answers(merged, "not applicable")["stance"].tolist()


def test_the_queue_says_which_follow_ups_a_settlement_has_opened(project, read):
    row = read.query("topic == 'jobs'")[["id"]][:1]
    project.study.import_labels(row.assign(topic="tax"), settle=True)
    queue = project.study.queue()
    assert queue[["id", "answer in any case"]].to_numpy().tolist() == [[row["id"].item(), "stance, heat"]]
    done = project.study.import_labels(queue.assign(topic="jobs", stance="pro", heat=2), reviewer="ann")
    assert not project.queued() and "not counted" not in " ".join(done.notes)


def test_the_reports_verdict_says_which_rows_an_estimate_is_about(project, read):
    project.study.estimate("stance")
    project.study.estimate("topic", where="age > 40")
    verdict = project.report().partition("How well the model agrees")[0]
    assert "Shares of stance; where stance applies" in verdict and "Shares of topic; where age &gt; 40" in verdict
