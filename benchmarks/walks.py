"""Random walks through a study's loops, against a simple model of what it should hold; and their intervals' coverage.

python benchmarks/walks.py [WALKS]

Each model-written text has one of eight hidden kinds, and the codebook's labels are groups of kinds. So the truth is
known under every codebook that the walk comes to.
"""

import json
import os
import re
import sqlite3
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pandas as pd
from common import in_parallel, show
from ruamel.yaml import YAML

import goldleaf as gl

KINDS, ROWS = 8, 400
STEPS = 16
"""Random ones, after the first three and before the last."""
STANCES = ["pro", "anti"]
DESIGNS = [{}, {}, {"by": "equal"}, {"by": "uncertainty"}, {"strata": "region"}]


class Walk:
    """The field `topic` is asked of every text, and `stance` only under the label that has kind 0."""

    def __init__(self, folder, seed):
        self.rng = np.random.default_rng(seed)
        self.names = {"topic": "topic", "stance": "stance"}
        self.label_of = ["a", "a", "a", "b", "b", "b", "c", "c"]
        self.parent = {"b": 0, "c": 0}
        """For a label: a kind whose label takes its texts if it is removed."""
        self.rows = self.texts(0, ROWS)
        self.prompts = Counter()
        self.given = set()
        """Each (id, field, reviewer) that has been answered."""
        self.wrong = {}
        """The kind that the careless reviewer took a text for, until that is settled."""
        self.late = None
        self.fresh_names = (f"n{number}" for number in range(1000))
        self.target, self.steps, self.intervals = 0, [], []
        follow_up = {"labels": STANCES, "when": 'topic == "a"'}
        self.file = Path(folder) / "codebook.yaml"
        self.file.write_text(json.dumps({"fields": {"topic": {"labels": [*"abc"]}, "stance": follow_up}}), "utf-8")
        self.study = gl.Study.init(folder, self.rows[["id", "text", "region"]], codebook=self.file)

    def texts(self, start, count):
        rng = self.rng
        kind = rng.choice(KINDS, count, p=np.array([4, 2, 2, 3, 2, 2, 3, 2]) / 20)
        stance = (rng.random(count) < 0.3).astype(int)
        ids = [f"r{number}" for number in range(start, start + count)]
        slips = rng.random(count).round(3)
        text = [
            f"post {key} kind {k} stance {s} slip {u}" for key, k, s, u in zip(ids, kind, stance, slips, strict=True)
        ]
        region = rng.choice(["north", "south"], count, p=[0.8, 0.2])
        return pd.DataFrame({"id": ids, "text": text, "region": region, "kind": kind, "stance": stance}, index=ids)

    def pick(self, options):
        return list(options)[self.rng.integers(len(options))]

    @property
    def labels(self):
        return sorted(set(self.label_of))

    def truth(self):
        topic = self.rows["kind"].map(self.label_of.__getitem__)
        stance = self.rows["stance"].map(STANCES.__getitem__).where(topic == self.label_of[0], "not applicable")
        return pd.DataFrame({"topic": topic, "stance": stance})

    def edit(self, change):
        """By hand, as a user would."""
        book = YAML(typ="safe").load(self.file.read_text("utf-8"))
        change(book["fields"], book["fields"][self.names["topic"]])
        self.file.write_text(json.dumps(book), "utf-8")

    # The steps

    def label(self, name=None, limit=None):
        name = name or self.pick(["llm", "llm", "other"])
        errs = self.pick([0.1, 0.1, 0.3])

        def model(prompt):
            self.prompts[name, errs, prompt] += 1
            kind, stance, slip = map(float, re.search(r"kind (\d) stance (\d) slip ([\d.]+)", prompt).groups())
            topic = self.label_of[3 if slip < errs else int(kind)]
            return {self.names["topic"]: topic, self.names["stance"]: STANCES[int(stance) * (slip < 1 - errs)]}

        model.identity = f"{name} {errs}"
        self.study.label(model, name=name, limit=limit, progress=False)

    def trial(self):
        self.label(limit=30)

    def drop(self):
        if listed := self.study.runs().rows:
            self.study.runs(drop=self.pick(listed)["run"])

    def add(self):
        new = self.texts(len(self.rows), 80)
        self.rows = pd.concat([self.rows, new])
        self.study.add(new[["id", "text", "region"]])

    def sample(self):
        with suppress(gl.GoldleafError):  # weights need a finished run
            wanted = self.target + int(self.rng.integers(30, 60)) + 40 * (not self.target)
            self.study.sample(wanted, seed=int(self.rng.integers(10**6)), **self.pick(DESIGNS))
            self.target = wanted

    def filled(self, sheet):
        truth = self.truth().loc[sheet["id"]].replace("not applicable", self.pick([None, "not applicable"]))
        return sheet.assign(**{name: truth[field].to_numpy() for field, name in self.names.items()}), dict(self.names)

    def give(self, sheet, names, reviewer):
        if len(sheet):
            self.study.import_labels(sheet, reviewer=reviewer)
        for field, name in names.items():
            answered = sheet[name].notna() & (sheet[name] != "not applicable")
            self.given |= {(key, field, reviewer) for key in sheet["id"][answered]}

    def read(self, share=None):
        if self.target:
            sheet = self.study.queue()
            self.give(*self.filled(sheet[: round(len(sheet) * (share or self.pick([1, 1, 0.6])))]), "ann")

    def send_a_sheet_that_comes_back_late(self):
        if self.late is not None:
            self.give(*self.late, "cy")
        self.late = self.filled(self.study.queue()) if self.target and self.late is None else None

    def read_carelessly(self):
        """A second reader, of rows that have gold, who takes every fourth for another kind."""
        if not self.target or self.wrong or len(self.study.queue()):
            return
        sheet, names = self.filled(self.study.queue(everything=True)[:20])
        for at, key in list(sheet["id"].items())[::4]:
            self.wrong[key] = (self.rows["kind"][key] + 3) % KINDS
            stance = STANCES[self.rows["stance"][key]]
            sheet.loc[at, names["topic"]] = self.label_of[self.wrong[key]]
            sheet.loc[at, names["stance"]] = stance if self.label_of[self.wrong[key]] == self.label_of[0] else None
        self.give(sheet, names, "bob")

    def settle(self):
        if self.wrong:
            sheet = self.study.queue(everything=True)
            sheet, _ = self.filled(sheet[sheet["id"].isin(list(self.wrong))])
            self.study.import_labels(sheet, settle=True)
            self.wrong = {}

    def reword(self):
        self.edit(lambda _, topic: topic.update(question=f"What is it about, {next(self.fresh_names)}?"))
        if self.rng.random() < 0.3 and not self.wrong:
            with suppress(gl.GoldleafError):  # nothing has been answered
                self.study.reread(self.names["topic"], label=self.pick(self.labels))

    def reorder(self):
        self.edit(lambda _, topic: topic["labels"].reverse())

    def split(self):
        kinds = [kind for kind in range(1, KINDS) if self.label_of.index(self.label_of[kind]) < kind]
        if not kinds:
            return
        kind, new, declared = self.pick(kinds), next(self.fresh_names), self.rng.random() < 0.6
        old, calm = self.label_of[kind], self.is_calm()
        affected = set(self.gold_ids()) & set(self.rows.index[self.truth()["topic"] == old]) if calm else None

        def change(_, topic):
            topic["labels"].append(new)
            if declared:
                topic.setdefault("split_from", {})[new] = old

        self.edit(change)
        self.parent[new], self.label_of[kind] = self.label_of.index(old), new
        if calm and declared and not any(reviewer == "bob" for *_, reviewer in self.given):
            queued = set(self.study.queue()["id"])
            # An answer that came back when a label was removed is asked for again at any later edit.
            assert queued >= affected if "remove" in self.steps else queued == affected

    def removable(self):
        """A label whose texts can go back to where they came from, and take none with them."""
        leaves = [label for label in self.labels if label not in [self.label_of[kind] for kind in self.parent.values()]]
        return self.pick(leaves) if len(self.labels) > 2 and leaves else None

    def absorb(self, label):
        heir = self.label_of[self.parent.pop(label)]
        self.label_of = [heir if own == label else own for own in self.label_of]
        return heir

    def remove(self):
        if label := self.removable():
            self.absorb(label)
            self.edit(lambda _, topic: topic["labels"].remove(label))

    def merge(self):
        if label := self.removable():
            self.rename_keeping_all(label, self.absorb(label), self.names["topic"])

    def rename_label(self):
        old, new = self.pick(self.labels), next(self.fresh_names)
        self.label_of = [new if own == old else own for own in self.label_of]
        self.parent = {new if own == old else own: kind for own, kind in self.parent.items()}
        self.rename_keeping_all(old, new, self.names["topic"])

    def rename_field(self):
        field = self.pick(self.names)
        old = self.names[field]
        new = self.pick([old.swapcase(), f"{field}_{next(self.fresh_names)}"])
        if field == "stance" and self.rng.random() < 0.5 and any(own == field for _, own, _ in self.given):
            self.edit(lambda fields, _: fields.update({new: fields.pop(old)}))
            assert f'"{old}"' in " ".join(self.study.status().notes)
        self.rename_keeping_all(old, new, None)
        self.names[field] = new

    def rename_keeping_all(self, old, new, field):
        before = {run["run"]: run["labelled"] for run in self.study.runs().rows}
        self.study.rename(old, new, field=field)
        after = {run["run"]: run["labelled"] for run in self.study.runs().rows}
        widens_the_filter = new == self.label_of[0]
        assert after == before or (widens_the_filter and after.keys() == before.keys())

    # What must hold

    def is_calm(self):
        return bool(self.target) and self.late is None and self.study.queue().empty

    def gold_ids(self):
        return self.study.queue(everything=True)["id"]

    def check(self):
        assert max(self.prompts.values(), default=1) == 1, "a reply was bought twice"
        with closing(sqlite3.connect(self.study.folder / "study.sqlite")) as db:
            stored = db.execute("SELECT count(*) FROM replies").fetchone()[0] if self.prompts else 0
        assert stored == len(self.prompts), "a reply was lost"
        fields = {name: field for field, name in self.names.items()}
        answers = self.study.answers()
        assert set(zip(answers["id"], answers["field"].map(fields), answers["reviewer"], strict=True)) == self.given
        table, truth = self.study.table().set_index("id"), self.truth()
        for field, name in self.names.items():
            gold = table[name].dropna().drop(list(self.wrong), errors="ignore").astype(str)
            assert gold.equals(truth[field][gold.index].astype(str)), f"gold counts for {field} that is not the truth"
            if self.target and self.study.queue().empty:
                assert table[name][self.gold_ids()].notna().all(), "a row that was read does not count"
        if not self.wrong:
            self.estimate(table, truth)

    def estimate(self, table, truth):
        topic, stance = self.names["topic"], self.names["stance"]
        applies, anti = truth["stance"] != "not applicable", truth["stance"] == "anti"
        questions = {
            "shares": (topic, topic, truth["topic"].value_counts(normalize=True).to_dict(), None),
            "follow-up": (stance, stance, {"anti": anti[applies].mean()}, applies),
            "follow-up, all rows": (f'{stance} == "anti"', stance, {"mean": anti.mean()}, None),
        }
        for question, (target, name, expected, among) in questions.items():
            try:
                found = self.study.estimate(target, method=["auto", "gold"], population="finite").tidy()
            except gl.GoldleafError:
                continue
            # Gold alone is a weighted mean, which can be worked out here. A run with another pilot has its own `prob`.
            counts = table[name].notna() if among is None else table[name].notna() & among
            weights = [(counts / table[column]).fillna(0) for column in table if column.endswith("prob")]
            for row in found[found["term"].isin(list(expected))].itertuples():
                hits = truth["topic"] == row.term if question == "shares" else anti
                if row.method == "gold":
                    assert any(np.isclose(row.estimate, np.average(hits, weights=own)) for own in weights if own.any())
                else:
                    covers = row.ci_low - 1e-9 <= expected[row.term] <= row.ci_high + 1e-9
                    self.intervals.append({"question": question, "step": len(self.steps), "covers": covers})

    def walk(self, checked_every=1):
        usual = [self.label, self.label, self.sample, self.sample, self.read, self.read, self.read, self.split]
        usual += [self.trial, self.drop, self.add, self.send_a_sheet_that_comes_back_late, self.read_carelessly]
        usual += [self.settle, self.reword, self.reorder, self.remove, self.merge, self.rename_label, self.rename_field]
        for step in [self.label, self.sample, self.read, *(self.pick(usual) for _ in range(STEPS)), self.finish]:
            self.steps.append(step.__name__)
            step()
            if len(self.steps) % checked_every == 0:
                self.check()
        assert {own["question"] for own in self.intervals if own["step"] == len(self.steps)} >= {"shares"}
        return self

    def finish(self):
        """What `status` asks for, after which nothing may be refused."""
        self.label("llm")
        self.target += 30
        self.study.sample(self.target)
        self.read(1)
        self.settle()
        self.read(1)


def intervals_of(seed):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GOLDLEAF_CACHE"] = folder
        walk = Walk(folder, seed)
        try:
            walk.walk(checked_every=5)
        except Exception:
            print(f"Walk {seed} failed after {walk.steps}\n{traceback.format_exc()}", flush=True)
            return []
    return [own | {"walk": seed, "last": own["step"] == len(walk.steps)} for own in walk.intervals]


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    table = pd.DataFrame([row for rows in in_parallel(intervals_of, range(100, 100 + count)) for row in rows])
    print(f"{table['walk'].nunique()} of {count} walks passed every check")
    for name, part in {"every estimate on the way": table, "the last of each walk": table[table["last"]]}.items():
        print(name)
        show(part.groupby("question")["covers"].agg(intervals="size", covers="mean"))
