"""What a step on a study tells the user when it is done."""

from collections import Counter
from collections.abc import Sequence

from goldleaf.errors import ModelError, counted
from goldleaf.labeling.waste import UNUSABLE
from goldleaf.study.runs import listing, outputs
from goldleaf.study.runs.run import Run
from goldleaf.study.status import Status, next_command
from goldleaf.study.store import Store


def done(store: Store, line: str, notes: Sequence[str] = ()) -> Status:
    return Status([line], [], list(notes), next_command(store))


def ran(
    store: Store,
    run: Run,
    earlier: Run | None,
    notes: Sequence[str] = (),
    lines: Sequence[str] = (),
    pilot: Sequence[int] | None = None,
) -> Status:
    """`earlier` had the name before. With `pilot`, the counts are of those units alone."""
    counts = outputs.status_counts(store, run)
    failures = outputs.failure_notes(store, run, counts)
    if not run.current and not counts["ok"] and counts.keys() & set(UNUSABLE):
        raise ModelError(f"No row could be labelled, so the earlier run {run.stem} is kept. {' '.join(failures)}")
    notes = [*notes, *failures]
    if not run.current:
        notes.append(
            f"Run {run.stem} has more labels and keeps its name until this one has as many; "
            f"`{store.command('runs', '--main', run.name)}` puts this one in its place."
        )
    elif earlier is not None and earlier.id != run.id and not earlier.trial:
        notes.append(
            f"This replaces the earlier run {run.name}, which had another model, server, codebook or setting. It is "
            f"kept as {earlier.version_name}, so going back costs nothing; use --name to have both."
        )
    line = listing.describe(run, counts)
    if pilot is not None:
        counts = {"ok": 0} | Counter(outputs.statuses_of(store, run, pilot))
        line = f"Run {run.name} ({run.model}): {counts['ok']:,} of {counted(len(pilot), 'pilot row')} labelled."
    rows = [{"run": run.name, "status": status, "rows": count} for status, count in counts.items()]
    return Status([*lines, line], rows, notes, next_command(store))
