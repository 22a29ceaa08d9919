"""The steps that read and write a study."""

import shutil
from functools import partial

import numpy as np

import goldleaf as gl
from timed import SEED, Case
from timed.served import instant_server, texts


def restored():
    shutil.rmtree("study", ignore_errors=True)
    shutil.copytree("kept", "study")


def keep():
    shutil.rmtree("kept", ignore_errors=True)
    shutil.copytree("study", "kept")


def steps(rows, url):
    texts(rows).to_csv("texts.csv", index=False)
    gone, init = (
        partial(shutil.rmtree, "study", True),
        partial(gl.Study.init, "study", "texts.csv", template="sentiment"),
    )
    command = "init study texts.csv --template sentiment"
    yield Case("init, split", rows, partial(init, split="sentences"), f"{command} --split sentences", before=gone)
    yield Case("init", rows, init, command, before=gone)
    (study := gl.Study("study")).label("openai/x", base_url=url, progress=False)
    keep()
    yield Case("sample", rows, partial(study.sample, 300), "sample study -n 300", before=restored)
    labels = np.random.default_rng(SEED).choice(["positive", "neutral", "negative"], 300)
    study.queue().assign(sentiment=labels).to_csv("coded.csv", index=False)
    keep()
    yield Case("import", rows, partial(study.import_labels, "coded.csv"), "import study coded.csv", before=restored)
    yield Case("status", rows, study.status, "status study")
    yield Case("audit a study", rows, study.audit, "audit study")
    yield Case("estimate in a study", rows, partial(study.estimate, "sentiment"), "estimate study sentiment")
    yield Case("export", rows, partial(study.export, "out.csv", force=True), "export study out.csv --force")
    yield Case("report", rows, study.report, "report study")
    yield from loops(study, rows, url)


def loops(study, rows, url):
    second = study.queue(everything=True)
    study.import_labels(second.assign(sentiment="neutral"), reviewer="second")
    study.disagreements().assign(sentiment="neutral").to_csv("settled.csv", index=False)
    study.sample(pilot=40)
    study.import_labels(study.queue().assign(sentiment=["positive", "negative"] * 20))
    study.label("openai/y", base_url=url, pilot=True, progress=False)
    keep()
    calls = {
        "runs": (study.runs, "runs study"),
        "compare --pilot": (partial(study.compare, pilot=True), "compare study --pilot"),
        "export --answers": (
            partial(study.export, "a.csv", answers=True, force=True),
            "export study a.csv --answers --force",
        ),
        "import --settle": (
            partial(study.import_labels, "settled.csv", settle=True),
            "import study settled.csv --settle",
        ),
        "sample, a second round": (
            partial(study.sample, 400, strata="sentiment"),
            "sample study -n 400 --strata sentiment",
        ),
        "rename": (
            partial(study.rename, "neutral", "mixed", field="sentiment"),
            "rename study neutral mixed --field sentiment",
        ),
    }
    for work, (call, command) in calls.items():
        yield Case(work, rows, call, command, before=restored)


def cases():
    with instant_server() as url:
        for rows in (1000, 100_000):
            yield from steps(rows, url)
