"""A Python function as the model: when its replies are reused, and when a run of useless ones stops."""

import sys
from functools import partial
from types import SimpleNamespace

import pandas as pd
import pytest

import goldleaf as gl

CODEBOOK = {"fields": {"sentiment": {"labels": ["positive", "negative"]}}}
ANSWER = "positive"


def label(model, rows=5):
    table = pd.DataFrame({"text": [f"meal {number}." for number in range(rows)]})
    return gl.label(table, CODEBOOK, model=model, progress=False)


class Wrapper:
    def __init__(self, asked):
        self.asked, self.options = asked, {"answer": "positive"}

    def __call__(self, prompt):
        self.asked.append(prompt)
        return self.options["answer"]


def helper():
    return ANSWER


def through_a_global(asked, monkeypatch):
    return lambda prompt: asked.append(prompt) or helper(), partial(
        monkeypatch.setattr, sys.modules[__name__], "ANSWER"
    )


def through_a_closure(asked, _):
    answer = "positive"

    def change(to):
        nonlocal answer
        answer = to

    return lambda prompt: asked.append(prompt) or answer, change


def through_an_object(asked, _):
    wrapper = Wrapper(asked)
    return wrapper, lambda to: wrapper.options.update(answer=to)


def through_a_partial(asked, _):
    settings = SimpleNamespace(answer="positive")
    return partial(lambda own, prompt: asked.append(prompt) or own.answer, settings), partial(
        setattr, settings, "answer"
    )


@pytest.mark.parametrize("make", [through_a_global, through_a_closure, through_an_object, through_a_partial])
def test_replies_are_reused_exactly_while_the_function_behaves_the_same(make, monkeypatch):
    asked, seen = [], []
    model, change = make(asked, monkeypatch)
    for answer in ("positive", "positive", "negative", "negative", "positive"):
        change(answer)
        asked.clear()
        assert set(label(model)["sentiment_llm"]) == {answer}
        seen.append(len(asked))
    assert seen == [5, 0, 5, 0, 0]


@pytest.mark.parametrize("usable", [0, 25], ids=["never", "one row in 25"])
def test_a_model_that_answers_in_prose_is_stopped_early(usable):
    asked = []

    def chatty(prompt):
        asked.append(prompt)
        number = int(prompt.split("meal ")[1].split(".")[0])
        return "positive" if usable and number % usable == 0 else "Sure! I can help with that."

    with pytest.raises(gl.GoldleafError, match=r"no usable reply for 20 of 2\d rows.*Sure!"):
        label(chatty, 500)
    assert len(asked) <= 101


def test_a_stretch_of_hard_rows_does_not_stop_a_good_model_for_long():
    def failing_on(rows):
        return lambda prompt: "Hm." if int(prompt.split("meal ")[1].split(".")[0]) in rows else "positive"

    assert label(failing_on(range(30, 90)), 120)["llm_status"].value_counts().to_dict() == {"ok": 60, "invalid": 60}
    at_the_start = failing_on(range(30))
    with pytest.raises(gl.GoldleafError, match="run this again"):
        label(at_the_start, 120)
    assert label(at_the_start, 120)["llm_status"].value_counts().to_dict() == {"ok": 90, "invalid": 30}
