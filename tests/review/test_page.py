"""The review page, in a real browser."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import goldleaf as gl

pytestmark = pytest.mark.xdist_group("browser")

EVERY_FIELD = Path(__file__).parents[1] / "every_field.yaml"


def history(folder="study"):
    with closing(sqlite3.connect(f"{folder}/study.sqlite")) as db:
        return pd.read_sql(
            "SELECT key, field, reviewer, kind, value, settles, note FROM gold JOIN units ON unit = units.id "
            "ORDER BY gold.id",
            db,
        )


def of_one_text(text, codebook=EVERY_FIELD):
    study = gl.Study.init("study", pd.DataFrame({"text": [text]}), text="text", codebook=codebook)
    study.sample(1)
    return study


def test_every_field_type_by_keyboard_alone(serve, reader):
    study = of_one_text("🙂 We ate in New York,\r\nnot Rome.")
    ann = reader(serve("study").url, "ann")
    ann.press("2", "4", "1", "2", "1", "Enter", "Escape", "x")
    ann.page.keyboard.type("a nun's menu")
    ann.press(
        "Enter",
        *["ArrowRight"] * 4,
        "1",
        "Backspace",
        "ArrowRight",
        "Shift+ArrowRight",
        "1",
        *["ArrowRight"] * 3,
        "1",
        "n",
    )
    ann.page.keyboard.type("two cities")
    ann.press("Enter")
    ann.send("Enter")
    row = study.table().iloc[0]
    assert row[["sentiment", "stars", "topics", "diners", "gist"]].tolist() == [
        "neutral",
        4,
        ["service"],
        "cannot decide",
        "a nun's menu",
    ]
    assert [(span["start"], span["end"], span["text"]) for span in row["names"]] == [
        (12, 20, "New York"),
        (27, 31, "Rome"),
    ]
    assert set(history()["note"]) == {"two cities"} and ann.page.is_visible("#finished")
    ann.send("u")
    assert ann.page.locator("mark").all_text_contents() == ["New York", "Rome"] and study.table()["names"].isna().all()


def test_a_wrong_number_is_refused_and_nothing_typed_is_lost(serve, reader):
    Path("book.yaml").write_text("fields: {diners: {type: number, max: 20}}", encoding="utf-8")
    study, ann = of_one_text("We were five.", "book.yaml"), reader(serve("study").url, "ann")
    ann.send("5", "5", "Enter")
    assert "at most 20" in ann.page.inner_text("#error") and history().empty
    ann.send("Backspace", "Enter")
    assert study.table()["diners"].tolist() == [5]


@pytest.mark.parametrize(
    ("text", "keys", "marked"),
    [
        ("אכלנו בתל אביב אתמול", ["ArrowLeft", "ArrowLeft", "Shift+ArrowLeft"], "בתל אביב"),
        ("我们在北京吃饭", ["Alt+ArrowRight"] * 4 + ["Alt+Shift+ArrowRight"], "北京"),
        ("word " * 20_000 + "Rome", None, "Rome"),
    ],
    ids=["right to left", "chinese", "long, by mouse"],
)
def test_spans_in_any_text(serve, reader, text, keys, marked):
    study = of_one_text(text, Path(gl.__file__).parent / "codebook/templates/entities.yaml")
    ann = reader(serve("study").url, "ann")
    if keys is None:
        ann.page.evaluate("document.getElementById('text').scrollTop = 1e9")
        box = ann.page.evaluate(
            "() => { const r = new Range(), n = document.querySelector('#text span').firstChild;"
            "r.setStart(n, n.length - 2); r.setEnd(n, n.length); return r.getBoundingClientRect().toJSON() }"
        )
        ann.page.mouse.dblclick(box["x"], box["y"] + 5)
    ann.press(*keys or (), "1")
    ann.send("Enter")
    (span,) = study.table().filter(like="_best").iloc[0, 0]
    assert span["text"] == marked == text[span["start"] : span["end"]]


def test_undo_reload_and_a_killed_server_lose_no_acknowledged_answer(study, serve, reader):
    study.sample(8, seed=1)
    texts, server = study.queue()["text"].tolist(), serve("study")
    ann = reader(server.url, "ann")
    for key in "1123":
        ann.send(key)
    ann.send("u")
    ann.send("u")
    assert ann.text == texts[2] and ann.page.get_by_role("radio", name="neutral").is_checked()
    ann.send("x")
    ann.until_answered(ann.page.reload)
    assert ann.text == texts[3] and "3 of 8 read" in ann.page.inner_text("#count")
    ann.send("2")
    server.kill()
    server.wait()
    ann.press("1")
    ann.page.get_by_role("alert").get_by_text("not saved").wait_for()
    assert ann.text == texts[4]
    expected = dict(zip(texts, ["positive", "positive", "cannot decide", "neutral"], strict=False))
    assert study.table().set_index("text")["sentiment"].dropna().to_dict() == expected
    assert history()["kind"].tolist() == [*["label"] * 4, "withdrawn", "withdrawn", "undecided", "label"]
    assert reader(serve("study").url, "Ann").text == texts[4]


def test_two_reviewers_share_the_queue_read_some_rows_twice_and_settle(study, serve, reader):
    study.sample(6, seed=1, double=0.5)
    texts, url = study.queue()["text"].tolist(), serve("study").url
    people, seen = {"1": reader(url, "ann"), "3": reader(url, "bo")}, []
    while waiting := [(key, person) for key, person in people.items() if person.page.is_visible("#desk")]:
        for key, person in reversed(waiting):  # bo answers first, but ann was given the first row first
            seen.append(person.text)
            person.send(key)
    assert sorted(seen) == sorted(texts + texts[::2])
    assert study.table().set_index("text")["sentiment"][texts[0]] == "positive"
    ann = people["1"]
    ann.until_answered(ann.page.get_by_role("button", name="Disagreements").click)
    assert "bo: negative" in ann.page.inner_text(".opinions")
    ann.page.get_by_text("Agreement is nil").wait_for()
    for key in "22u2":
        ann.send(key)
    assert "1 to settle" in ann.page.inner_text("#row-title")
    assert (study.table()["sentiment"] == "neutral").sum() == 2 and "disagree on 1 row" in study.status().text()


def test_no_response_depends_on_the_models_labels_or_on_why_a_row_was_drawn(reviews, server, serve, reader):
    bodies = []
    for label in ("positive", "negative"):
        study = gl.Study.init(f"{label}/study", reviews, text="text", template="sentiment")
        server.answer = lambda _, label=label: json.dumps({"sentiment": label})
        study.label("openai/secret-model", base_url=server.url, progress=False)
        study.sample(40, seed=1, flag="price < 10")
        ann = reader(serve(f"{label}/study").url, "ann")
        for key in "22u2":
            ann.send(key)
        bodies.append(ann.bodies)
    assert bodies[0] == bodies[1] and not any(word in "".join(bodies[0]) for word in ("secret", "flag", "llm", "price"))


def test_markup_in_a_text_label_name_or_note_is_text_on_the_page_and_in_the_report(server, serve, reader):
    markup = {part: f"<script>alert('{part}')</script><img src=x>" for part in ("text", "label", "name", "note")}
    Path("book.yaml").write_text(json.dumps({"fields": {"kind": {"labels": [markup["label"], "b"]}}}), encoding="utf-8")
    table = pd.DataFrame({"text": [f"{markup['text']} {number}" for number in range(12)]})
    study = gl.Study.init("study", table, text="text", codebook="book.yaml")
    server.answer = lambda _: '{"kind": "b"}'
    study.label("openai/fake", base_url=server.url, progress=False)
    study.sample(12, double=0.1)
    url = serve("study").url
    ann = reader(url, markup["name"])
    ann.press("n")
    ann.page.keyboard.type(markup["note"])
    ann.press("Enter")
    for key in "12" * 6:
        ann.send(key)
    bo = reader(url, "bo")
    bo.send("2")
    bo.until_answered(bo.page.get_by_role("button", name="Disagreements").click)
    for _ in ("the page", "the report"):
        shown = bo.page.inner_text("body")
        assert all(each in shown for each in markup.values()) and not bo.page.locator("body script, img").count()
        bo.page.goto(study.report().resolve().as_uri())


def test_every_control_has_a_name_for_a_screen_reader(serve, reader):
    of_one_text("Rome")
    page = reader(serve("study").url, "ann").page
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = ("button", "radio", "checkbox", "textbox", "progressbar", "application", "region")
    controls = [
        (node["role"]["value"], node["name"]["value"]) for node in tree if node.get("role", {}).get("value") in roles
    ]
    assert len(controls) > 20 and all(name.strip() for _, name in controls) and ("radio", "5 superb") in controls
    assert page.get_by_role("group", name="How many stars?").count() == 1 and "Rome" in page.inner_text("#spoken")


def test_a_double_click_labels_one_row(study, serve, reader):
    study.sample(5, seed=1)
    ann = reader(serve("study").url, "ann")
    ann.page.wait_for_timeout(400)
    box = ann.page.get_by_text("neutral").bounding_box()
    ann.until_answered(lambda: ann.page.mouse.click(box["x"] + 5, box["y"] + 5))
    ann.page.mouse.down(click_count=2)
    ann.page.mouse.up(click_count=2)
    ann.send("1")
    assert history()["value"].tolist() == ['"neutral"', '"positive"']


def test_a_source_stands_beside_its_claim_with_the_edit_marked(serve, reader):
    seeds = pd.DataFrame({"doc": ["The mill has 40 weavers. " * 20], "summary": "It has 40 weavers."})
    bench = gl.Edits.init("bench", seeds, source="doc", claim="summary")
    ann = reader(serve("bench/seeds").url, "ann")
    source, claim = (ann.page.locator(part).bounding_box() for part in ("#context", "#text"))
    assert source["x"] + source["width"] <= claim["x"] and claim["y"] < source["y"] + 60
    ann.send("2")
    ann.send("u")
    assert ann.page.get_by_role("radio", name="no", exact=True).is_checked()
    ann.send("1")
    bench.make(lambda _: {"edited": "It has 90 weavers."}, n=1)
    page = reader(serve("bench/edits").url, "ann").page
    assert (page.inner_text("del").strip(), page.inner_text("ins").strip()) == ("40", "90")


def test_a_sentence_is_corrected_in_place_between_its_neighbours(serve, reader):
    Path("book.yaml").write_text("neighbours: 1\nfields: {fixed: {type: correction}}", encoding="utf-8")
    study = gl.Study.init(
        "study", pd.DataFrame({"text": ["We eat <b>fish. It are good"]}), split="sentences", codebook="book.yaml"
    )
    study.sample(2, seed=0)
    ann, around = reader(serve("study").url, "ann"), set()
    for _ in range(2):
        around.add((ann.page.text_content("#before"), ann.page.text_content("#after")))
        if ann.text == "It are good":
            ann.press("End", ".")
        ann.send("Enter")
    assert around == {("", "It are good"), ("We eat <b>fish.", "")}
    assert study.table()["fixed_errors"].tolist() == [0, 1]
    ann.send("u")
    assert ann.page.input_value("textarea") in ("We eat <b>fish.", "It are good.")


def test_a_follow_up_is_shown_only_while_its_filter_asks_for_it(serve, reader):
    Path("book.yaml").write_text(
        "fields:\n  topic: {labels: [tax, other]}\n  stance: {labels: [pro, anti], when: topic == tax}\n"
        "  rude: {type: boolean, when: stance == anti}\n",
        encoding="utf-8",
    )
    study = gl.Study.init("study", pd.DataFrame({"text": list("abcd")}), codebook="book.yaml")
    study.sample(4, seed=1)
    order = study.queue()["id"].astype(int) - 1
    ann = reader(serve("study").url, "ann")
    assert ann.page.locator("fieldset:visible").count() == 1
    ann.send("2")
    ann.send("u")
    ann.press("1")
    assert ann.page.locator("fieldset:visible").count() == 2
    ann.send("1")
    ann.press("1", "2")
    ann.send("1")
    ann.send("x")
    ann.send("2")
    skipped = "not applicable"
    assert study.table().loc[order, ["topic", "stance", "rude"]].to_numpy().tolist() == [
        ["tax", "pro", skipped],
        ["tax", "anti", "True"],
        ["cannot decide"] * 3,
        ["other", skipped, skipped],
    ]
    assert ann.page.is_visible("#finished")


def test_rows_to_be_read_again_come_back_on_the_open_page(serve, reader):
    Path("book.yaml").write_text("fields:\n  mood: {labels: [glad, cross]}\n", encoding="utf-8")
    study = gl.Study.init("study", pd.DataFrame({"text": list("abc")}), codebook="book.yaml")
    study.sample(3, seed=1)
    texts = study.queue()["text"].tolist()
    ann = reader(serve("study").url, "ann")
    for key in "121":
        ann.send(key)
    split = "fields:\n  mood: {labels: [glad, cross, angry], split_from: {angry: cross}}\n"
    Path("study/codebook.yaml").write_text(split, encoding="utf-8")
    ann.until_answered(lambda: ann.page.click("#again"))
    assert ann.text == texts[1]
    ann.send("3")
    assert study.table().set_index("text")["mood"][texts].tolist() == ["glad", "angry", "glad"]
