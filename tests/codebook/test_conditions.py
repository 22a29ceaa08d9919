import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import goldleaf as gl
from goldleaf.codebook import load_codebook

EARLIER = {
    "ok": {"type": "boolean"},
    "topic": {"labels": ["tax", "jobs", "other"]},
    "stars": {"type": "scale", "min": 1, "max": 3},
    "about": {"type": "tags", "labels": ["food", "wine"]},
    "count": {"type": "number"},
}
TESTS = ["ok", "topic == 'tax'", "topic != 'jobs'", "topic in ['tax', 'other']", "topic not in ('tax',)"]
TESTS += ["stars >= 2", "stars < 3", "about_food", "about_wine == 0", "count > 1.5", "count == -1"]
CONDITIONS = st.recursive(
    st.sampled_from(TESTS),
    lambda inner: (
        inner.map("not ({})".format)
        | st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(lambda parts: "({}) {} ({})".format(*parts))
    ),
    max_leaves=6,
)


def book(when):
    return load_codebook({"fields": EARLIER | {"last": {"type": "text", "when": when}}})


@given(CONDITIONS)
def test_a_condition_means_what_it_means_in_python(when):
    parsed = book(when)
    for row in product([True, False], ["tax", "jobs", "other"], [1, 2, 3], [[], ["food"], ["wine"]], [-1, 2]):
        values = dict(zip(EARLIER, row, strict=True))
        tags = {f"about_{tag}": tag in values["about"] for tag in ("food", "wine")}
        assert parsed.applies("last", values) == bool(eval(when, values | tags))


def test_an_undecided_filter_leaves_the_follow_up_undecided_unless_the_rest_decides():
    values = {"ok": "cannot decide", "topic": "jobs", "last": "words"}
    outcomes = {"ok": "cannot decide", "ok and topic == tax": "not applicable", "ok or topic == jobs": "words"}
    assert {when: book(when).with_skips(values)["last"] for when in outcomes} == outcomes


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("topic == 'taxes'", 'tests topic for "taxes", which is not in the codebook'),
        ("topic = 'tax'", "cannot be read"),
        ("topic", "not a yes-or-no question"),
        ("topic > 'tax'", "cannot test topic in that way"),
        ("last == 'x'", "not asked before it"),
        ("print('x')", "cannot be read"),
        ("not " * 600 + "ok", "longer than 2,000"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(when, message):
    with pytest.raises(gl.GoldleafError, match=re.escape(message)):
        book(when)
