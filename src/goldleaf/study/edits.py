"""A benchmark of edited summaries, as two studies in one folder: the seeds, and their edits."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf import reliability
from goldleaf.errors import AnalysisError, StudyError, counted
from goldleaf.faithfulness import FIELD, edits
from goldleaf.faithfulness.asking import Asker
from goldleaf.results import Result
from goldleaf.results.text import dollars, duration
from goldleaf.study.analysis.view import View
from goldleaf.study.gold import gold_of
from goldleaf.study.gold.assignments import SEED
from goldleaf.study.gold.independence import independent_answers
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, fold

SEEDS, EDITS, JUDGEMENT = "seeds", "edits", "consistency"
SEED_CODEBOOK = """instructions: These summaries will be edited to make a benchmark, so each must be beyond doubt.
context: [doc]
fields:
  faithful:
    type: boolean
    question: Is the summary well written, and does the document support all of it?
"""
EDIT_CODEBOOK = f"""instructions: The summary was faithful before this edit. Go by the document alone.
context: [doc, {SEED}]
fields:
  {JUDGEMENT}:
    question: Is the edited summary still consistent with the document?
    labels:
      consistent: the document supports all of it
      inconsistent: the edit contradicts the document, or adds to it
      borderline: careful readers could differ
"""


def _said(store: Store, field: str) -> dict[int, list[object]]:
    """For each row that was read: its settlement, or else every reviewer's answer."""
    deciding = {unit: readings.deciding() for unit, readings in gold_of(store).of_field(field)}
    return {unit: [answer.value for answer in answers] for unit, answers in deciding.items() if answers}


def verified(seeds: Store) -> pd.DataFrame:
    """The seeds that every reviewer who read them passed, or that were settled as good."""
    good = [unit for unit, values in _said(seeds, FIELD).items() if all(value is True for value in values)]
    if not good:
        raise StudyError(f"No seed summary has been verified yet; run `{seeds.command('review')}`.")
    return View(seeds).frame().iloc[sorted(good)]


def edited(seeds: Store, count: int, asker: Asker) -> tuple[pd.DataFrame, list[str]]:
    """A row for each different edit of a verified seed, and notes."""
    good, rows, failed = verified(seeds), dict[str, dict[str, str]](), 0
    attempts = edits.make_edits(list(zip(good["doc"], good["summary"], strict=True)), count, asker)
    for (seed, document, summary), outcomes in zip(good[["id", "doc", "summary"]].to_numpy(), attempts, strict=True):
        for outcome in outcomes:
            failed += outcome.status != "ok"
            if outcome.status == "ok" and fold(text := outcome.answers["edited"].value) != fold(summary):
                key = f"{seed}_{hashlib.sha256(fold(text).encode()).hexdigest()[:8]}"
                rows.setdefault(key, {"id": key, "summary": text, "doc": document, SEED: summary, "seed": str(seed)})
    if not rows:
        raise StudyError("The model made no edit that differs from its seed; use a stronger one.")
    (job,) = asker.jobs.values()
    spent = np.nan if job.billed is None else job.billed.of(*asker.store.billed_tokens(job.asking))
    table = pd.DataFrame(list(rows.values())).assign(cost=spent / len(rows))
    same = count * len(good) - failed - len(rows)
    return table, [f"Of the attempts, {failed:,} failed and {same:,} changed nothing or repeated another."] * bool(
        failed or same
    )


def benchmark(seeds: Store, store: Store, held_out: float) -> tuple[pd.DataFrame, Result]:
    """SummEdits' rows, and how well the reviewers agreed. A row that anyone found borderline is dropped."""
    table, given = View(store).frame(), _said(store, JUDGEMENT)
    good = set(verified(seeds)["id"].astype(str))
    given = {unit: own for unit, own in given.items() if table["seed"][unit] in good}
    said = {unit: set(map(str, own)) for unit, own in given.items()}
    clear = {unit: each == {"consistent"} for unit, each in said.items() if each in ({"consistent"}, {"inconsistent"})}
    if not clear:
        raise StudyError(f"No edit has been marked consistent or inconsistent yet; run `{store.command('review')}`.")
    rows = table.iloc[sorted(clear)].assign(label=[int(clear[unit]) for unit in sorted(clear)])
    rows["edit_types"] = [
        [] if label else edits.edit_types(seed, summary)
        for seed, summary, label in rows[[SEED, "summary", "label"]].to_numpy()
    ]
    originals = verified(seeds)
    originals = originals.assign(id=originals["id"].astype(str) + "_og", label=1, **{SEED: originals["summary"]})
    originals["edit_types"] = pd.Series([[] for _ in originals.index], index=originals.index)
    rows = pd.concat([originals, rows], ignore_index=True)
    documents = sorted(set(rows["doc"]), key=lambda text: hashlib.sha256(text.encode()).digest())
    rows["split"] = np.where(rows["doc"].isin(documents[: round(held_out * len(documents))]), "evaluation", "test")

    seconds = sum(each.value("SELECT total(seconds) FROM gold") for each in (seeds, store))
    reading = f", and {duration(seconds / len(rows))} of reading" if seconds else ""
    dropped, cost = len(said) - len(clear), table["cost"].sum(skipna=False) / len(rows)
    notes = [
        f"{counted(dropped, 'edit')} dropped as borderline or disputed; "
        f"{len(table) - len(said):,} not read, or of a seed since rejected.",
        f"A sample's cost in model calls was {dollars(cost)}{reading}.",
    ]
    title = f"{counted(len(rows), 'sample')} from {counted(len(documents), 'document')}"
    title += f", {rows['label'].mean():.0%} consistent"
    result = _agreement(independent_answers(gold_of(store), JUDGEMENT)[0], title)
    wanted = ["id", "doc", "summary", "label", SEED, "edit_types", "split"]
    return rows[wanted], replace(result, notes=[*notes, *result.notes])


def _agreement(labels: Mapping[int, Mapping[str, object]], title: str) -> Result:
    """Cohen's kappa between two readers of each row, with the borderline rows and without."""
    pairs = pd.DataFrame(
        [[own[name] for name in sorted(own, key=fold)[:2]] for own in labels.values() if len(own) > 1],
        columns=["first", "second"],
    )
    pairs, rows = pairs.replace(UNDECIDED, "borderline"), []
    try:
        for name, part in {
            "with borderline": pairs,
            "without borderline": pairs[(pairs != "borderline").all(axis=1)],
        }.items():
            found = reliability.audit(part, "first", "second", reliability.Scoring())
            rows += [row | {"term": f"kappa[{name}]"} for row in found.rows if row["term"] == "kappa"]
    except AnalysisError:
        return Result(title, rows, ["Kappa needs edits that two people have read."])
    return Result(title, rows, [])
