"""The manual's examples, run as written. A test server is the model, and a rule is the reviewer."""

import json
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import ppi_py
import pytest
from fake_server import right_label, text_of

import goldleaf as gl

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def follow(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)

    def run(page, reviewer=None, names=None, skip=()):
        """What each command printed, by its first two words. Python blocks share `names`."""
        printed, text = {}, (DOCS / page).read_text(encoding="utf-8")
        for before, kind, block in re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", text, re.S):
            if kind == "yaml":
                Path(re.search(r"`([\w/]+\.yaml)`", before)[1]).write_text(block, encoding="utf-8")
            if kind == "python" and names is not None and not any(word in block for word in skip):
                exec(block, names)
            lines = (shlex.split(line, comments=True) for line in block.splitlines() if kind == "sh")
            for _, *words in (line for line in lines if line[:1] == ["goldleaf"] and not set(line) & set(skip)):
                if words[0] == "review":
                    queue = gl.Study(words[1]).queue()
                    answers = reviewer(queue.iloc[:, 1])
                    gl.Study(words[1]).import_labels(queue.assign(**{x: answers[x] for x in answers if x in queue}))
                    continue
                embedded = words[0] == "label" and "--model" not in words
                ran = cli(*words, *["--model", "openai/NAME"] * embedded)
                assert ran.code == 0, (words, ran.err)
                printed[" ".join(words[:2])] = ran.out
        return printed

    return run


def test_counting_learners_errors(follow, server):
    rng, essays = np.random.default_rng(0), []
    for learner in range(80):
        slips = rng.random((8, 2)) < (0.1 + learner / 120)
        text = " ".join(
            f"She {'go' if a else 'goes'} to {'' if b else 'the '}shop {learner}-{n}." for n, (a, b) in enumerate(slips)
        )
        essays.append((learner, text, ["Thai", "Greek"][learner % 2], 100 - learner, slips[:4].sum(), slips.sum()))
    table = pd.DataFrame(essays, columns=["id", "essay", "first_language", "score", "checker", "truth"])
    table.to_csv("essays.csv", index=False)
    marks = ["A 1 2|||R:VERB|||goes", "A 3 3|||M:DET|||the"]
    line = "S She go to shop {} .\n" + "".join(f"{mark}|||REQUIRED|||-NONE-|||0\n" for mark in marks) + "\n"
    Path("learners.m2").write_text("".join(map(line.format, range(30))), encoding="utf-8")
    server.answer = lambda body: json.dumps({"corrected": {"text": text_of(body).replace("go ", "goes "), "errors": 1}})

    printed = follow(
        "learners.md",
        lambda texts: {"corrected": texts.str.replace("go ", "goes ").str.replace("to shop", "to the shop")},
    )
    words = table["essay"].str.split().str.len().sum()
    found = gl.Study("study").rates(predicted="checker").tidy().set_index("term")
    assert found.loc["rate", "ci_low"] < 100 * table["truth"].sum() / words < found.loc["rate", "ci_high"]
    assert found.loc["checker_rate", "estimate"] == pytest.approx(100 * table["checker"].sum() / words)
    assert len(gl.read_table("learners.csv")) == 80 and "too low" in printed["audit study"]
    page = gl.Study("study").report().read_text(encoding="utf-8")
    assert "errors per 100 words; llm alone" in page and "Thai - Greek" in page and "corrected_spelling" not in page
    assert "There are 40.0" in printed["rates corpus"] and "llm alone finds 20.00" in printed["rates corpus"]


@pytest.mark.model
@pytest.mark.xdist_group("training")
def test_coding_rhetorical_moves(follow, server):
    steps = {"centrality": "is a vital topic", "gap": "remains poorly understood", "purpose": "is what we study here"}
    for article in range(45):
        folder = Path("introductions", ["biology", "history"][article % 2])
        folder.mkdir(parents=True, exist_ok=True)
        text = " ".join(f"Subject {article} {words}." for words in steps.values())
        (folder / f"{article}.txt").write_text(text, encoding="utf-8")
    server.answer = lambda body: json.dumps({"step": "purpose" if "study" in text_of(body) else "background"})

    printed = follow(
        "moves.md", lambda texts: {"step": [step for text in texts for step in steps if steps[step] in text]}
    )
    assert "highest kappa is that of head" in printed["compare study"] and "move_accuracy" in printed["audit study"]
    assert gl.read_table("coded.csv")["move"].value_counts().tolist() == [45] * 3


def test_the_readme(follow, reviews):
    reviews.rename(columns={"text": "post"}).to_csv("posts.csv", index=False)
    Path("codebook.yaml").write_text("fields: {sentiment: {labels: [positive, neutral, negative]}}", encoding="utf-8")
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(18, 80, 400), "party": rng.choice(["red", "blue"], 400)})
    truth = rng.random(400) < 0.4
    for name in ("llm", "short_prompt", "long_prompt", "first", "second"):
        table[name] = truth ^ (rng.random(400) < 0.1)
    table["human"] = pd.Series(truth).where(rng.random(400) < 0.5)
    printed = follow("../README.md", lambda texts: {"sentiment": texts.map(right_label)}, {"table": table}, ["demo"])
    assert "0.333" in printed["estimate study"] and Path("study/report.html").exists()


def test_the_tutorial(follow, reviews):
    stars = {"positive": "5", "neutral": "3", "negative": "1"}
    rows = [
        {"id": f"{copy}_{row.id}", "description": f"{row.text} {copy}", "review_majority": stars[row.truth]}
        | {"is_original": True, "opentable_metadata": {"price_tier": ["low", "high"][row.price // 3 % 2]}}
        for copy in range(3)
        for row in reviews.itertuples()
    ]
    with zipfile.ZipFile("CEBaB-v1.1.zip", "w") as archive:
        for at, name in enumerate(("train_inclusive", "dev", "test")):
            archive.writestr(f"CEBaB-v1.1/{name}.json", json.dumps(rows[at::3]))
    printed = follow("tutorial.md", names={})
    assert "200 gold rows" in printed["audit cebab"] and "price_tier[T.low]" in printed["estimate cebab"]


def test_the_recipes(follow, reviews, server):
    table = pd.concat([reviews.assign(text=reviews["text"] + name) for name in (" with Ada", " alone")])
    table.assign(id=range(240), domain=["law", "news"] * 120).to_csv("reviews.csv", index=False)

    def marked(text):
        return [{"text": "Ada", "type": "person"}] * ("Ada" in text)

    def answer(body):
        text, bare = text_of(body), "satisfaction" not in body["messages"][0]["content"]
        wavers = body.get("temperature") and text.endswith("7 alone") and server.texts.count(text) % 5 < 2
        label = right_label(text).replace("neutral", "positive" if bare else "neutral")
        return json.dumps({"sentiment": "neutral" if wavers else label, "entities": marked(text)})

    server.answer = answer
    printed = follow("recipes.md", lambda texts: {"sentiment": texts.map(right_label), "entities": texts.map(marked)})
    assert "detailed: 1.000" in gl.Study("study").compare().verdict and "law - news" in printed["compare study"]
    assert Path("entities.conll").read_text(encoding="utf-8").count("B-person") == 120
    final = gl.read_table("final.csv")
    assert set(final.query("sentiment_llm_confidence < 0.8")["sentiment_source"]) == {"human"}


def test_three_rounds_on_a_pilot_cost_a_request_for_each_row_and_round(follow, reviews, server):
    table = pd.concat([reviews.assign(text=reviews["text"] + ending) for ending in (" But slow.", " Again.")])
    table.assign(id=range(240)).to_csv("reviews.csv", index=False)

    def answer(body):
        prompt, text = body["messages"][0]["content"], text_of(body)
        label = right_label(text) if "factual" in prompt else right_label(text).replace("neutral", "positive")
        strict = "any complaint" in prompt and "slow" in text and label == "positive"
        return json.dumps({"sentiment": "negative" if strict else label})

    server.answer = answer
    printed = follow("changing.md", lambda texts: {"sentiment": texts.map(right_label)})
    study = gl.Study("study")
    pilot = study.table().query("pilot")
    # Three rounds on the pilot, and then each other row once.
    assert sorted(server.texts[:120]) == sorted([*pilot["text"]] * 3) and len(server.texts) == 120 + 200
    neutral = (pilot["sentiment"] == "neutral").sum()
    slow = ((pilot["sentiment"] == "positive") & pilot["text"].str.contains("slow")).sum()
    changes = study.compare(pilot=True).changes.groupby(["run", "outcome"]).size().to_dict()
    assert changes == {("llm@2", "won"): neutral, ("llm@2", "lost"): slow, ("llm@3", "won"): slow}
    assert f"Against llm@2, llm@3 won {slow} rows and lost 0." in " ".join(printed["compare study"].split())
    assert "160 gold rows" in printed["audit study"]


def test_coming_from_ppi_py(follow):
    rng = np.random.default_rng(0)
    x = np.c_[np.ones(2000), rng.normal(size=2000)]
    y = (rng.random(2000) < 1 / (1 + np.exp(-x[:, 1]))) * 1.0
    said = np.where(rng.random(2000) < 0.1, 1 - y, y)
    names = {"X": x[:300], "Y": y[:300], "Yhat": said[:300], "X_unlabeled": x[300:], "Yhat_unlabeled": said[300:]}
    pd.DataFrame({"y": np.where(np.arange(2000) < 300, y, np.nan), "llm": said, "x": x[:, 1]}).to_csv(
        "table.csv", na_rep="NA"
    )
    printed = follow("coming-from.md", names=names)
    theirs = ppi_py.ppi_mean_ci(y[:300], said[:300], said[300:], alpha=0.05)
    assert names["mean"].loc[0, ["ci_low", "ci_high"]].tolist() == pytest.approx(np.ravel(theirs), abs=1e-3)
    rows = [row for row in json.loads(printed["estimate table.csv"])["rows"] if row["method"] == "dsl"]
    assert [row["estimate"] for row in rows] == pytest.approx(names["same"].tidy()["estimate"].tolist())


def test_every_link_and_option_in_the_manual_exists(cli):
    pages = {page: page.read_text(encoding="utf-8") for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]}
    for page, text in pages.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            file = (page.parent / target).resolve() if target else page
            assert file.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", pages[file], re.M) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings], (
                anchor
            )
        for command, rest in set(re.findall(r"goldleaf ((?:edits )?[a-z]+) ([^`#\n]*--[^`#\n]*)", text)):
            known = cli(*command.split(), "--help").out
            assert all(option in known for option in re.findall(r"--[a-z-]+", rest)), (page.name, command, rest)
