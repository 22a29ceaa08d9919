"""Labels that no field of the codebook claims, as after a field was renamed by hand. They are kept, and named."""

from goldleaf.errors import counted, listing
from goldleaf.study.gold import gold_of
from goldleaf.study.runs.run import runs
from goldleaf.study.store import Store


def unclaimed(store: Store) -> dict[str, list[str]]:
    """For each such field, words for whose labels it has."""
    found = {field: [f"people's on {counted(count, 'row')}"] for field, count in gold_of(store).unclaimed().items()}
    for run in runs(store):
        for field in run.unclaimed:
            if field not in store.codebook.fields:
                found.setdefault(field, []).append(f"those of run {run.name}")
    return found


def unlabelled(store: Store) -> list[str]:
    """The codebook's fields that lack gold or runs while there are unclaimed ones: the likely new names."""
    gold, lost = gold_of(store), unclaimed(store)
    lost_gold = any(field in lost for field in gold.unclaimed())
    return [
        field
        for field in (store.codebook.fields if lost else ())
        if (
            next(gold.of_field(field), None) is None if lost_gold else all(field not in run.made for run in runs(store))
        )
    ]


def rename_command(store: Store, old: str) -> str:
    return store.command("rename", old, next(iter(unlabelled(store)), "NEW"))


def unclaimed_notes(store: Store) -> list[str]:
    return [
        f'No field of the codebook claims the labels for "{field}" ({listing(whose)}). They are kept; if the field was '
        f"renamed, `{rename_command(store, field)}` carries them along."
        for field, whose in unclaimed(store).items()
    ]
