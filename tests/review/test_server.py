import time
from urllib.parse import urlsplit

import pytest
import requests

import goldleaf as gl
from goldleaf.study.gold import assignments


@pytest.fixture
def page(study):
    study.sample(5, seed=1)
    with study.review() as running:
        yield running


def post(url, action, headers=None, **body):
    with requests.Session() as session:
        session.trust_env = False
        return session.post(f"{url}{action}", json={"reviewer": "ann", **body}, headers=headers, timeout=10)


def test_only_the_printed_address_from_the_page_itself_gets_anything(page):
    parts = urlsplit(page.url)
    root = f"http://{parts.netloc}"
    assert parts.hostname == "127.0.0.1" and not page.shared and "meal" in post(page.url, "next", {"Origin": root}).text
    strangers = [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}]
    strangers += [{"Host": f"other.example:{parts.port}"}, {"Sec-Fetch-Site": "cross-site"}]
    replies = [post(page.url, "next", headers) for headers in strangers]
    replies += [
        post(url, name) for url in (f"{root}/", f"{page.url[:-2]}/", f"{root}/é/") for name in ("", "next", "main.js")
    ]
    assert {(reply.status_code, reply.text) for reply in replies} == {
        (403, "Open the whole address that goldleaf printed.")
    }


def test_an_answer_is_checked_like_an_import(page, study):
    state = post(page.url, "next").json()
    good = {"unit": state["row"]["unit"], "codebook": state["version"], "values": {"sentiment": "neutral"}}
    outside = int(study.table().query("id not in @study.queue().id").index[0])
    wrongs = [{"values": {"sentiment": "mixed"}}, {"values": {"sentiment": None}}, {"values": {"mood": "x"}}]
    for wrong in [
        *wrongs,
        {"unit": outside},
        {"unit": "x"},
        {"codebook": "older"},
        {"reviewer": " "},
        {"note": "x" * 10**5},
    ]:
        assert post(page.url, "answer", **good | wrong).status_code == 400
    assert len(study.queue()) == 5 and post(page.url, "answer", **good).ok and len(study.queue()) == 4


def test_a_row_left_open_goes_to_someone_else(page, monkeypatch):
    monkeypatch.setattr(assignments, "HOLD_SECONDS", 0.0)
    abandoned = post(page.url, "next").json()["row"]
    time.sleep(0.02)
    monkeypatch.setattr(assignments, "HOLD_SECONDS", 100)
    assert post(page.url, "next", reviewer="bo").json()["row"] == abandoned != post(page.url, "next").json()["row"]


def test_the_page_follows_the_study_and_its_margin_depends_on_the_target_alone(page, study, review):
    study.sample(100)
    before = post(page.url, "next").json()["progress"]
    review(study, 30)
    after = post(page.url, "next").json()["progress"]
    assert (before["read"], after["read"]) == (0, 30) and before["margin"] == after["margin"] == pytest.approx(0.098)


def test_mistakes_in_starting_it_are_named(page, study, reviews):
    with pytest.raises(gl.GoldleafError, match="cannot be served"):
        study.review(port=urlsplit(page.url).port)
    with pytest.raises(gl.GoldleafError, match="No sample has been drawn"):
        gl.Study.init("other", reviews, text="text", template="sentiment").review()


def test_a_row_is_settled_once_and_stays_so(page, study):
    sheet = study.queue()[:1]
    for reviewer, label in [("ann", "positive"), ("bo", "negative")]:
        study.import_labels(sheet.assign(sentiment=label), reviewer=reviewer)
    state = post(page.url, "next", settling=True).json()
    answer = {"unit": state["row"]["unit"], "codebook": state["version"], "settling": True}
    replies = [post(page.url, "answer", **answer, values={"sentiment": each}).ok for each in ("neutral", "negative")]
    assert replies == [True, False] and study.table()["sentiment"].dropna().tolist() == ["neutral"]
    study.import_labels(sheet.assign(sentiment="positive"), reviewer="bo")
    assert study.table()["sentiment"].dropna().tolist() == ["neutral"]
