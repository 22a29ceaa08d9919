"""Where a study stands, and what to do next."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from goldleaf.errors import counted, listing
from goldleaf.labeling import PENDING
from goldleaf.sampling import NO_ROUND, Stratum, asked_of, read_twice, rounds_of
from goldleaf.study.corpus import columns, documents
from goldleaf.study.gold import gold_of
from goldleaf.study.gold.adjudication import disagreements, overruled_notes
from goldleaf.study.gold.recall import rewording_notes
from goldleaf.study.runs import listing as run_listing
from goldleaf.study.runs import outputs
from goldleaf.study.runs.run import Run, first_command, runs, versions
from goldleaf.study.sample import progress, queues
from goldleaf.study.store import DATABASE, Store
from goldleaf.study.unclaimed import rename_command, unclaimed, unclaimed_notes, unlabelled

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
    gold, drawn = gold_of(store), queues.strata(store, to_target=True)
    target = len(asked_of(drawn))
    lines = [describe(store), *run_listing.lines(store, [*runs(store), *_later_versions(store)])]
    rows: list[dict[str, Any]] = [{"step": "rows", "name": str(store.folder), "done": store.size, "total": store.size}]
    for run in runs(store):
        counts = outputs.status_counts(store, run)
        rows.append({"step": "label", "name": run.name, "done": counts["ok"], "total": store.size, "statuses": counts})
    lines.append(f"Sample: {counted(target, 'row')} ({describe_design(drawn)})." if drawn else "Sample: not drawn.")
    notes = unclaimed_notes(store) + progress.owed_notes(store, gold, store.codebook.fields)
    for field in store.codebook.fields:
        found, owed = progress.tally(store, field), len(progress.owed_in_sample(store, gold, [field]))
        done = int(found.counts.sum())
        state = f"waiting for {counted(owed, 'row')} in the queue" if owed else counted(done, "row")
        lines.append(f"Gold for {field}: {state}.")
        rows.append({"step": "gold", "name": field, "done": done, "total": target})
        notes += progress.waiting_notes(store, field, found) + rewording_notes(store, gold, field)
    if differing := disagreements(gold):
        lines.append(f"Reviewers disagree on {counted(len(differing), 'row')}, not yet settled.")
    notes += overruled_notes(store, gold)
    return Status(lines, rows, notes, next_command(store))


def describe(store: Store) -> str:
    ids, cluster, layout = columns.id_column(store), columns.cluster_name(store), documents.layout(store)
    roles = [f'texts in "{columns.text_column(store).name}"']
    roles.append(f'{"ids" if ids.is_id == columns.OWN_IDS else "row numbers as ids"} in "{ids.name}"')
    roles += [f'{layout.unit or "row"}s of the documents in "{layout.document}"'] if layout else []
    roles += [f'clusters in "{cluster}"'] if cluster else []
    fields = f"field{'s' * (len(store.codebook.fields) > 1)} {listing(store.codebook.fields)}"
    return f"Study {store.folder}: {counted(store.size, 'row')}; {', '.join(roles)}; {fields}."


def describe_design(drawn: Sequence[Stratum]) -> str:
    words = {"pilot": "in the pilot", "flagged": "flagged", "certain": "read before"}
    counts = {word: len(asked_of(own for own in drawn if own.role == role)) for role, word in words.items()}
    parts = [f"{count:,} {word}" for word, count in counts.items() if count]
    rounds = [own for number, own in rounds_of(drawn).items() if number != NO_ROUND and len(asked_of(own))]
    if len(rounds) == 1:
        parts += _how_drawn(rounds[0][0].design)
    for at, own in enumerate(rounds if len(rounds) > 1 else []):
        earlier = [stratum for queues_before in rounds[:at] for stratum in queues_before]
        added = len(asked_of([*earlier, *own])) - len(asked_of(earlier))
        parts.append(f"{added:,} {' and '.join(_how_drawn(own[0].design)) or 'at equal chances'}")
    parts += [f"{len(twice):,} read twice"] if (twice := read_twice(drawn)) else []
    seeds = dict.fromkeys(own[0].design["seed"] for own in rounds or [list(drawn)])
    return ", ".join([*parts, f"seed {' and '.join(map(str, seeds))}"])


def _how_drawn(design: dict[str, Any]) -> list[str]:
    weights = {"uncertainty": ["weighted by uncertainty"], "given": ["with given probabilities"]}
    parts = weights.get(design["weights"], [])
    parts += [f"aimed at {design['aim']}"] if "aim" in design else []
    parts += [f"stratified by {' and '.join(design['strata'])}"] if "strata" in design else []
    return parts + ["in whole clusters"] * ("clusters" in design)


def _later_versions(store: Store) -> list[Run]:
    """The newest version of each name, where an earlier one is fuller and still has the name."""
    return [run for run in {run.stem: run for run in versions(store)}.values() if not run.current and not run.outdated]


def next_command(store: Store) -> str:
    if unlabelled(store):
        return rename_command(store, next(iter(unclaimed(store))))
    drawn = queues.strata(store, to_target=True)
    unread = bool(drawn and progress.unread(store))
    if not runs(store):
        if store.folder.name not in _EDITS or not (store.folder.parent / "seeds" / DATABASE).exists():
            return first_command(store) + " --pilot" * _only_a_pilot(drawn)
        step, *more = _EDITS[store.folder.name]
        following = shlex.join(["goldleaf", "edits", step, str(store.folder.parent), *more])
        return store.command("review") if unread else following
    labelling = _labelling_command(store, piloting=_only_a_pilot(drawn), unread=unread)
    return labelling or _reading_command(store, drawn, unread) or _analysis_command(store)


def _only_a_pilot(drawn: Sequence[Stratum]) -> bool:
    return bool(drawn) and all(stratum.role == "pilot" for stratum in drawn)


def _labelling_command(store: Store, *, piloting: bool, unread: bool) -> str | None:
    """A trial is taken up again only while there is nothing better."""

    def is_finished(run: Run) -> bool:
        return not {PENDING, "error"} & set(outputs.status_counts(store, run))

    made = [*_later_versions(store), *runs(store)]
    made = [run for run in made if outputs.status_counts(store, run)["ok"]] or made
    present = [run for run in made if not run.outdated]
    served = any(map(is_finished, present))
    for run in present:
        if not run.trial and not is_finished(run):
            return run.command(store) + f"   # or {store.command('runs', '--drop', run.name)}" * served
    if served:
        return None
    latest = max(present or made, key=lambda run: (outputs.reached(store, run) if present else 0, run.origin))
    if piloting and latest.trial:
        if latest.outdated:
            return f"{latest.command(store)} --pilot"
        scores = store.command("audit" if len(versions(store)) == 1 else "compare", "--pilot")
        return None if unread else f"{scores}   # and once the codebook is right: {latest.command(store)}"
    return latest.command(store)


def _reading_command(store: Store, drawn: Sequence[Stratum], unread: bool) -> str | None:
    in_use = (NO_ROUND, queues.open_round(store))
    queued = sum(stratum.design["rows"] for stratum in drawn if stratum.round in in_use)
    target, at_random = len(asked_of(drawn)), any(stratum.role == "random" for stratum in drawn)
    if unread and (queued == store.size or not at_random):
        export, back = store.command("export", "queue.csv", "--queue"), store.command("import", "queue.csv")
        return f"{store.command('review')}   # or {export}, fill it in, then: {back}"
    if queued < store.size:
        wanted = -(-target * store.size // queued) if at_random else target + 200
        return store.command("sample", "-n", str(min(wanted, store.size)))
    if read_twice(drawn) and progress.unread(store, second=True):
        return f"{store.command('review')}   # for a second reader"
    return None


def _analysis_command(store: Store) -> str:
    if not store.codebook.variables:
        return store.command("export", "labelled.csv")
    if not store.value("SELECT count(*) FROM estimates"):
        estimate = store.command("estimate", next(iter(store.codebook.variables)))
        return f"{estimate}   # and for the model's accuracy: {store.command('audit')}"
    return store.command("report")
