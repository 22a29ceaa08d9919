"""A study of model-written posts whose true answers a test knows, with a model and reviewers that go by them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

import goldleaf as gl

MOODS = ["glad", "calm", "cross"]
BOOK = "fields:\n  mood:\n    labels: [glad, calm, cross]\n"


def posts(count, seed=0, start=0):
    """`said` is right on four rows in five, and else cross."""
    rng = np.random.default_rng(seed)
    numbers, mood = np.arange(start, start + count), rng.choice(MOODS, count, p=[0.4, 0.2, 0.4])
    table = pd.DataFrame({"id": [f"p{n}" for n in numbers], "text": [f"This is post {n}." for n in numbers]})
    said = np.where(rng.random(count) < 0.8, mood, "cross")
    return table.assign(number=numbers, age=rng.integers(18, 80, count), truth=mood, said=said)


class Project:
    def __init__(self, book=BOOK, table=None, folder="study", **options):
        self.table = (posts(400) if table is None else table).set_index("id", drop=False)
        self.file = Path(folder, "codebook.yaml")
        self.prompts = []
        Path("first.yaml").write_text(book, encoding="utf-8")
        own = self.table[["id", "text", "age"]].reset_index(drop=True)
        self.study = gl.Study.init(folder, own, codebook="first.yaml", **options)

    def edit(self, old, new):
        text = self.file.read_text(encoding="utf-8")
        assert old in text
        self.file.write_text(text.replace(old, new), encoding="utf-8")

    def label(self, answers=None, identity="model", **options):
        """`answers` has a series by id for each field. Returns how many requests it took."""
        answers = {"mood": self.table["said"]} if answers is None else answers
        cells = {field: dict(zip(values.index, values.tolist(), strict=True)) for field, values in answers.items()}

        def model(prompt):
            self.prompts.append(prompt)
            key = "p" + re.findall(r"post\s+(\d+)", prompt)[-1]
            return {field: values[key] for field, values in cells.items()}

        model.identity = identity
        before = len(self.prompts)
        self.done = self.study.label(model, progress=False, **options)
        return len(self.prompts) - before

    def filled(self, sheet, answers=None):
        answers = {"mood": self.table["truth"]} if answers is None else answers
        return sheet.assign(**{field: sheet["id"].map(values) for field, values in answers.items()})

    def read(self, answers=None, reviewer="ann", rows=None, **which):
        return self.study.import_labels(self.filled(self.study.queue(**which)[:rows], answers), reviewer=reviewer)

    def begin(self, size=120, said=None, truth=None):
        """Label, sample and read. Returns the ids that were read."""
        self.label(said)
        self.study.sample(size, seed=1)
        ids = self.study.queue()["id"].tolist()
        self.read(truth)
        return ids

    def estimates(self, target, method="gold", **options):
        return self.study.estimate(target, method=method, **options).tidy().set_index("term")["estimate"].to_dict()

    def queued(self):
        return set(self.study.queue()["id"])

    def report(self):
        page = re.sub(r"(?s)<(style|svg).*?</\1>|<.*?>", " ", self.study.report().read_text(encoding="utf-8"))
        return " ".join(page.split())
