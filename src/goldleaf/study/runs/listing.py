"""Listing a study's runs, choosing the main one, and dropping one."""

from typing import Any

from goldleaf.errors import StudyError, counted, listing
from goldleaf.results.text import dollars
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run, State, runs, versions
from goldleaf.study.store import Store


def make_main(store: Store, name: str) -> str:
    """An earlier or a dropped version takes its name back."""
    run = choice.named(versions(store, dropped_too=True), name)
    if not outputs.status_counts(store, run)["ok"]:
        raise StudyError(f"Run {run.name} has no labels, so it cannot be the main run.")
    with store.change():
        make_current(store, run.id)
        store.db.execute("UPDATE study SET main_run = ?", (run.stem,))
    return f"Run {run.stem} ({run.model}) is now the main run."


def make_current(store: Store, run: int) -> None:
    """Let the run's name mean this version."""
    store.db.execute(
        "UPDATE runs SET current = (id = ?1), state = iif(id = ?1, 'kept', state) "
        "WHERE name = (SELECT name FROM runs WHERE id = ?1) AND current != (id = ?1)",
        (run,),
    )


def drop(store: Store, name: str) -> str:
    """Take one version out of every result and export. If it held the name, the fullest other version gets that."""
    run = choice.named(versions(store), name)
    others = [other for other in reversed(versions(store)) if other.stem == run.stem and other is not run]
    heir = max(others, key=lambda other: outputs.status_counts(store, other)["ok"], default=None)
    with store.change():
        store.db.execute("UPDATE runs SET current = 0, state = ? WHERE id = ?", (State.DROPPED, run.id))
        if run.current:
            store.db.execute("UPDATE study SET main_run = NULL WHERE main_run = ?", (run.stem,))
        if run.current and heir is not None:
            make_current(store, heir.id)
    line = f"Dropped run {run.name}. Its replies are kept, so labelling in the same way again costs nothing."
    return line + (f" The name now means {heir.version_name} ({heir.model})." if run.current and heir else "")


def main_for(store: Store) -> dict[int, list[str]]:
    """For each run that is a main one, by its id, the fields."""
    found: dict[int, list[str]] = {}
    for field in store.codebook.fields:
        if able := choice.candidates(store, field):
            found.setdefault(choice.main_run(store, able).id, []).append(field)
    return found


def rows(store: Store) -> list[dict[str, Any]]:
    """Every version that has not been dropped."""
    main = main_for(store)
    used = {run.id for run in choice.all_in_use(store)}
    return [
        {
            "run": run.name,
            "model": run.model,
            "labelled": outputs.status_counts(store, run)["ok"],
            "rows": store.size,
            "main": run.id in main,
            "used": run.id in used,
            "outdated": run.outdated,
            "cost": run.dollars,
            "started": run.started,
        }
        for run in versions(store)
    ]


def lines(store: Store, among: list[Run], *, costs: bool = False) -> list[str]:
    """A line for each run, with its part in the results if there are several."""
    main, found = main_for(store), []
    used = {run.id for run in choice.all_in_use(store)}
    for run in among:
        line = describe(run, outputs.status_counts(store, run))
        if costs and run.dollars:
            line += f" It cost {dollars(run.dollars)}."
        if run.id not in used:
            line += " No result uses it."
        elif run.id in main and len(runs(store)) > 1:
            line += f" The main run{f' for {listing(main[run.id])}' if len(main) > 1 else ''}."
        found.append(line)
    return found


def dropped_lines(store: Store) -> list[str]:
    dropped = [run.name for run in versions(store, dropped_too=True) if run.state == State.DROPPED]
    return [f"Dropped: {listing(dropped)}. --main brings one back."] if dropped else []


def describe(run: Run, counts: dict[str, int]) -> str:
    others = ", ".join(f"{count:,} {status}" for status, count in counts.items() if status != "ok")
    done = f"{counts['ok']:,} of {counted(sum(counts.values()), 'row')} labelled" + (f" ({others})" if others else "")
    return f"Run {run.name} ({run.model}): {done}{', under an earlier codebook' if run.outdated else ''}."
