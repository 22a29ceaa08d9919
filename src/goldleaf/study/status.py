"""Where a study stands, and what to do next."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from goldleaf.errors import counted, listing
from goldleaf.labeling import PENDING
from goldleaf.sampling import Stratum, read_twice
from goldleaf.study.corpus import columns
from goldleaf.study.corpus import documents as places
from goldleaf.study.export import queue as sheets
from goldleaf.study.gold import adjudication as settling
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import queues
from goldleaf.study.store import DATABASE, Store

_EDITS = {"seeds": ["make", "--model", "SPEC"], "edits": ["export", "benchmark.json"]}
"""What follows the reading of each study of a benchmark of edits."""


@dataclass(frozen=True, repr=False)
class Status:
    """What a step did or found, and the command that comes next."""

    lines: list[str]
    rows: list[dict[str, Any]]
    notes: list[str]
    next: str

    def text(self) -> str:
        return "\n".join(self.lines)

    def __repr__(self) -> str:
        return "\n".join([*self.lines, *self.notes, f"Next: {self.next}"])


def status(store: Store) -> Status:
    lines = [describe(store)]
    rows: list[dict[str, Any]] = [{"step": "rows", "name": str(store.folder), "done": store.size, "total": store.size}]
    notes = []
    for run in runs.runs(store):
        counts = outputs.status_counts(store, run)
        lines.append(describe_run(run, counts))
        rows.append({"step": "label", "name": run.name, "done": counts["ok"], "total": store.size, "statuses": counts})
    drawn = queues.strata(store, to_target=True)
    target = sum(each.target for each in drawn)
    lines.append(f"Sample: {counted(target, 'row')} ({describe_design(drawn)})." if drawn else "Sample: not drawn.")
    for field in store.codebook.fields:
        found = queues.counted(store, gold.standing(store, field))
        lines.append(f"Gold for {field}: {counted(int(found.counts.sum()), 'row')}.")
        rows.append({"step": "gold", "name": field, "done": int(found.counts.sum()), "total": target})
        notes += queues.waiting_note(store, field, found) + gold.redefinition(store, field)
    if differing := settling.disagreements(store):
        lines.append(f"Reviewers disagree on {counted(len(differing), 'row')}, not yet settled.")
    return Status(lines, rows, notes, next_command(store))


def describe(store: Store) -> str:
    ids, cluster = columns.id_column(store), columns.cluster_name(store)
    roles = [f'texts in "{columns.text_column(store).name}"']
    roles.append(f'{"ids" if ids.is_id == columns.OWN_IDS else "row numbers as ids"} in "{ids.name}"')
    roles += (
        [f'{layout.unit or "row"}s of the documents in "{layout.document}"'] if (layout := places.layout(store)) else []
    )
    roles += [f'clusters in "{cluster}"'] if cluster else []
    fields = f"field{'s' * (len(store.codebook.fields) > 1)} {listing(store.codebook.fields)}"
    return f"Study {store.folder}: {counted(store.size, 'row')}; {', '.join(roles)}; {fields}."


def describe_design(drawn: Sequence[Stratum]) -> str:
    design = next((each for each in drawn if each.role == "random"), drawn[0]).design
    words = {"pilot": "in the pilot", "flagged": "flagged", "certain": "read before"}
    counts = {word: sum(each.target for each in drawn if each.role == role) for role, word in words.items()}
    parts = [f"{count:,} {word}" for word, count in counts.items() if count]
    parts += {"uncertainty": ["weighted by uncertainty"], "given": ["with given probabilities"]}.get(
        design["weights"], []
    )
    parts += [f"aimed at {design['aim']}"] if "aim" in design else []
    parts += [f"stratified by {' and '.join(design['strata'])}"] if "strata" in design else []
    parts += ["in whole clusters"] * ("clusters" in design)
    parts += [f"{len(twice):,} read twice"] if (twice := read_twice(drawn)) else []
    return ", ".join([*parts, f"seed {design['seed']}"])


def describe_run(run: runs.Run, counts: dict[str, int]) -> str:
    others = ", ".join(f"{count:,} {status}" for status, count in counts.items() if status != "ok")
    done = f"{counts['ok']:,} of {counted(sum(counts.values()), 'row')} labelled" + (f" ({others})" if others else "")
    return f"Run {run.name} ({run.model}): {done}{', under an earlier codebook' if run.outdated else ''}."


def next_command(store: Store) -> str:
    made = runs.runs(store)
    if not made and store.folder.name in _EDITS and (store.folder.parent / "seeds" / DATABASE).exists():
        step, *more = _EDITS[store.folder.name]
        unread = queues.strata(store, to_target=True) and sheets.unread(store)
        return (
            store.command("review")
            if unread
            else shlex.join(["goldleaf", "edits", step, str(store.folder.parent), *more])
        )
    if not made:
        return runs.first_command(store)
    for run in [run for run in made if not run.outdated] or made:
        if run.outdated or {PENDING, "error"} & set(outputs.status_counts(store, run)):
            return run.command(store)
    drawn = queues.strata(store, to_target=True)
    queued, target = sum(each.design["rows"] for each in drawn), sum(each.target for each in drawn)
    at_random = any(each.role == "random" for each in drawn)
    if drawn and sheets.unread(store) and (queued == store.size or not at_random):
        export, back = store.command("export", "queue.csv", "--queue"), store.command("import", "queue.csv")
        return f"{store.command('review')}   # or {export}, fill it in, then: {back}"
    if queued < store.size:
        wanted = -(-target * store.size // queued) if at_random else target + 200
        return store.command("sample", "-n", str(min(wanted, store.size)))
    if read_twice(drawn) and sheets.unread(store, second=True):
        return f"{store.command('review')}   # for a second reader"
    if not store.codebook.variables:
        return store.command("export", "labelled.csv")
    if not store.value("SELECT count(*) FROM estimates"):
        estimate = store.command("estimate", next(iter(store.codebook.variables)))
        return f"{estimate}   # and for the model's accuracy: {store.command('audit')}"
    return store.command("report")
