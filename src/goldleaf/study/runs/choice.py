"""Which runs an analysis uses. A trial that reached fewer rows than the main run plays no part in any."""

from collections.abc import Sequence

from goldleaf.errors import StudyError, choices
from goldleaf.study.runs import outputs
from goldleaf.study.runs.run import DEFAULT_NAME, Run, first_command, runs, versions
from goldleaf.study.store import Store

NEARLY_AS_FULL = 0.95
"""A few more failed rows do not cost a run its place as the main one."""


def field_of(store: Store, name: str) -> str:
    """The field that a name is, or is a variable of."""
    return name if name in store.codebook.fields else store.codebook.variables[name]


def named(among: Sequence[Run], name: str) -> Run:
    found = next((run for run in among if name in (run.name, run.version_name)), None)
    if found is None:
        raise StudyError(f'There is no run "{name}"; {choices(name, [run.name for run in among])}')
    return found


def candidates(store: Store, variable: str) -> list[Run]:
    """The runs that labelled a field or variable: those that had its present choices, if any did."""
    field = field_of(store, variable)
    found = [run for run in runs(store) if field in run.fields]
    fitting = [run for run in found if run.fits(field, variable)]
    return fitting or [run for run in found if variable == field or variable in run.codebook.variables]


def in_use(store: Store, variable: str, name: str | None = None) -> list[Run]:
    """The run that is named; or else the main run for a field or variable, and those that are as full."""
    field, found = field_of(store, variable), candidates(store, variable)
    if not found:
        raise StudyError(f'No model has labelled "{variable}" yet; run `{first_command(store)}`.')
    if name is not None:
        return [named([run for run in versions(store) if field in run.fields], name)]
    if len(found) == 1:
        return found
    least = outputs.reached(store, main_run(store, found))
    return [run for run in found if outputs.reached(store, run) >= least]


def all_in_use(store: Store) -> list[Run]:
    """The runs that are in use for any field."""
    used = {run.id for field in store.codebook.fields if candidates(store, field) for run in in_use(store, field)}
    return [run for run in runs(store) if run.id in used]


def main_run(store: Store, among: Sequence[Run]) -> Run:
    """The one that the user chose; or else the fullest, under the present codebook if there is such a one."""
    chosen = store.value("SELECT main_run FROM study")
    for run in among:
        if run.name == chosen or len(among) == 1:
            return run
    labelling = [run for run in among if outputs.status_counts(store, run)["ok"]] or among
    furthest = max(outputs.reached(store, run) for run in labelling)
    full = [run for run in labelling if outputs.reached(store, run) == furthest]
    full = [run for run in full if not run.outdated] or full
    most = max(outputs.status_counts(store, run)["ok"] for run in full)
    full = [run for run in full if outputs.status_counts(store, run)["ok"] >= NEARLY_AS_FULL * most]
    return next((run for run in full if run.name == DEFAULT_NAME), full[0])


def require_fit(store: Store, used: Sequence[Run], variable: str) -> None:
    """A label never counts for a set of choices that it was not given for."""
    for run in used:
        if not run.fits(field_of(store, variable), variable):
            raise StudyError(
                f"Run {run.name} chose among other labels than {field_of(store, variable)} has now, so its own say "
                f"nothing of these; run `{run.command(store)}`."
            )


def outdated_notes(store: Store, used: Sequence[Run]) -> list[str]:
    return [
        f"Run {run.name} was made under an earlier codebook; `{run.command(store)}` redoes it."
        for run in used
        if run.outdated
    ]
