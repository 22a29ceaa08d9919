import math
from pathlib import Path

import pandas as pd
import pytest
from fake_server import completion
from project import Project, posts

import goldleaf as gl
from goldleaf.codebook import Rename, parse_codebook
from goldleaf.codebook.renaming import renamed_source


@pytest.fixture
def project():
    project = Project()
    project.ids = project.begin()
    return project


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("new", ["Mood", "tone of voice"])
def test_a_renamed_field_keeps_its_gold_its_runs_and_its_results(project, cli, new, by_hand):
    before = project.study.estimate("mood == 'glad'", method="all").tidy(), project.study.audit().tidy()
    if by_hand:
        project.edit("mood:", f"{new}:")
    assert cli("rename", "study", "mood", new).code == 0
    pd.testing.assert_frame_equal(project.study.estimate(f"{new} == 'glad'", method="all").tidy(), before[0])
    pd.testing.assert_frame_equal(project.study.audit().tidy(), before[1])
    status = project.study.status()
    assert not status.notes and "earlier codebook" not in status.text() and "Not shown" not in project.report()

    more = posts(5, start=400)
    project.study.add(more[["id", "text"]])
    assert project.label({new: pd.concat([project.table, more.set_index("id")])["said"]}) == 5
    assert project.study.table()[f"{new}_llm"].count() == 405


def test_a_merge_passes_over_a_run_that_it_would_leave_with_one_label(project):
    project.study.rename("calm", "glad", field="mood")
    project.edit("cross]", "cross, angry]\n    split_from: {angry: cross}")
    project.study.reread("mood", label="glad")
    project.study.rename("glad", "cross", field="mood")
    project.read({"mood": project.table["truth"].map({"cross": "angry"}).fillna("cross")})
    angry = (project.table["truth"][project.ids] == "cross").mean()
    assert project.estimates("mood") == pytest.approx({"angry": angry, "cross": 1 - angry})
    assert project.study.table()["mood_llm"].count() == 400


def test_a_design_goes_on_under_the_new_name():
    project = Project()
    project.label()
    project.study.sample(60, strata="mood")
    project.study.rename("mood", "tone")
    more = posts(50, start=400)
    project.study.add(more[["id", "text"]])
    project.label({"tone": pd.concat([project.table, more.set_index("id")])["said"]})
    assert "stratified by tone" in project.study.sample(80).text()


def test_labels_that_no_field_claims_are_named_and_never_exported_away(project):
    project.study.export("all.csv")
    good = Path("all.csv").read_bytes()
    project.edit("mood:", "Mood:")
    status = project.study.status()
    assert (
        '"mood" (people\'s on 120 rows, those of run llm)' in status.notes[0]
        and "rename study mood Mood" in status.next
    )
    with pytest.raises(gl.GoldleafError, match="goldleaf rename"):
        project.study.export("all.csv")
    assert Path("all.csv").read_bytes() == good
    table = project.study.table()
    assert (table["mood_unclaimed"].count(), table["mood_llm"].count(), len(project.study.answers())) == (120, 400, 120)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(("new", "labels"), [("serene", "glad, serene,"), ("glad", "glad,")], ids=["renamed", "merged"])
def test_a_renamed_or_merged_label_takes_its_gold_and_runs_along(project, new, labels, by_hand):
    if by_hand:
        project.edit("glad, calm,", labels)
        assert "goldleaf rename study calm" in project.study.status().notes[0]
    project.study.rename("calm", new, field="mood")
    assert f"[{labels} cross]" in project.file.read_text(encoding="utf-8") and not project.queued()
    expected = project.table[["truth", "said"]].replace("calm", new)
    assert project.estimates("mood") == pytest.approx(
        expected["truth"][project.ids].value_counts(normalize=True).to_dict()
    )
    audit = project.study.audit()
    assert audit.gold_rows == 120
    assert audit.rows[0]["estimate"] == pytest.approx((expected["truth"] == expected["said"])[project.ids].mean())
    assert project.label() == 0 and project.study.table()["mood_llm"].tolist() == expected["said"].tolist()


def test_a_merge_is_undone_by_putting_the_codebook_back(project):
    before, book = project.study.table(), project.file.read_text(encoding="utf-8")
    project.study.rename("calm", "glad", field="mood")
    project.file.write_text(book, encoding="utf-8")
    assert project.label() == 0
    pd.testing.assert_frame_equal(project.study.table(), before)


def test_a_name_that_is_used_again_does_not_inherit(project):
    for old, new in [("glad", "spare"), ("cross", "glad"), ("spare", "cross")]:
        project.study.rename(old, new, field="mood")
    swapped = project.table["truth"].replace({"glad": "cross", "cross": "glad"})
    project.study.sample(150)
    project.read({"mood": swapped})
    gold = project.study.table().set_index("id")["mood"].dropna()
    assert len(gold) == 150 and gold.tolist() == swapped[gold.index].tolist()


def test_a_sheet_from_before_the_rename_still_comes_back(project):
    project.study.sample(150)
    project.study.export("out.csv", queue=True)
    project.study.rename("calm", "serene", field="mood")
    project.study.rename("mood", "tone")
    gl.write_table(project.filled(gl.read_table("out.csv")), "out.csv")
    project.study.import_labels("out.csv")
    gold = project.study.table().set_index("id")["tone"].dropna()
    assert len(gold) == 150 and gold.tolist() == project.table["truth"].replace("calm", "serene")[gold.index].tolist()


def test_merged_tags_spans_and_steps():
    book = "fields:\n  about: {type: tags, labels: [food, wine]}\n  parts: {type: spans, labels: [a, b]}\n"
    project = Project(book + "  stars: {type: scale, min: 1, max: 3}\n")
    number = project.table["number"]
    answers = {
        "about": number.map(lambda n: ["food"] * (n % 2) + ["wine"] * (n % 3 == 0)),
        "parts": number.map(lambda n: [{"text": "post", "type": "a"}, {"text": "is", "type": "b"}][: n % 3]),
        "stars": number % 3 + 1,
    }
    read = number[project.begin(60, answers, answers)]
    for old, new, field in [("wine", "food", "about"), ("b", "a", "parts"), ("3", "2", "stars")]:
        project.study.rename(old, new, field=field)
    expected = {
        "about_food": (read % 2 == 1) | (read % 3 == 0),
        "parts_a": read % 3,
        "stars": (read % 3 + 1).clip(1, 2),
    }
    for target, values in expected.items():
        assert project.estimates(target) == {"mean": pytest.approx(values.mean())}
    table = project.study.table().dropna(subset="stars")
    assert all(table[field].tolist() == table[f"{field}_llm"].tolist() for field in answers)


def test_merged_labels_probabilities_add_up(study, server):
    chances = {"positive": 0.5, "neutral": 0.3, "negative": 0.2}
    tops = [{"token": label, "logprob": math.log(chance)} for label, chance in chances.items()]
    tokens = [{"token": '{"sentiment": "', "logprob": 0, "top_logprobs": []}, {**tops[0], "top_logprobs": tops}]
    reply = completion('{"sentiment": "positive"}')
    reply["choices"][0]["logprobs"] = {"content": [*tokens, {"token": '"}', "logprob": 0, "top_logprobs": []}]}
    server.answer = lambda _: reply
    study.label("openai/fake", base_url=server.url, progress=False)
    study.rename("positive", "neutral", field="sentiment")
    row = study.table(probabilities=True).iloc[0]
    assert row[["sentiment_llm_confidence", "sentiment_llm_p_neutral"]].tolist() == pytest.approx([0.8, 0.8])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("moods", "x"), 'did you mean "mood"'),
        (("calm", "x"), "pass --field mood"),
        (("mood", "text"), "id or text column"),
        (("mood", "mood"), "already"),
        (("clam", "x", "--field", "mood"), 'did you mean "calm"'),
        (("calm", "cannot decide", "--field", "mood"), "Nothing was renamed"),
    ],
)
def test_a_rename_that_cannot_be_changes_nothing(project, cli, arguments, message):
    before = project.file.read_bytes(), project.study.table()
    ran = cli("rename", "study", *arguments)
    assert ran.code == 2 and message in ran.err and project.file.read_bytes() == before[0]
    pd.testing.assert_frame_equal(project.study.table(), before[1])


SOURCE = """# Written for the tax project
fields:
  topic: # asked first
    labels:
      tax: about taxes
      jobs: about work
      no: none of these
      01: a code
  stance:
    when: topic == "tax"
    labels: [for, against]
examples:
  - text: Cut the tax.
    topic: tax
    stance: against
"""


@pytest.mark.parametrize(
    ("rename", "changes"),
    [
        (Rename("topic", "theme"), {"topic": "theme"}),
        (Rename("tax", "levy", "topic"), {"tax: ": "levy: ", '"tax"': '"levy"', ": tax\n": ": levy\n"}),
        (Rename("jobs", "tax", "topic"), {"about taxes\n      jobs: about work": "about taxes; about work"}),
    ],
)
def test_the_file_keeps_its_comments_and_its_filters_and_examples_follow(rename, changes):
    expected = SOURCE
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert renamed_source(SOURCE, parse_codebook(SOURCE, "the test"), rename) == expected
