"""What the labels cost, and how much reading they saved."""

from statistics import median

from goldleaf.errors import counted
from goldleaf.inference import Estimate
from goldleaf.labeling.preview import SECONDS_A_FIELD, WORDS_A_MINUTE
from goldleaf.results.text import Grid, dollars, duration
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.runs import outputs
from goldleaf.study.runs.run import versions
from goldleaf.study.store import Store


def spending(store: Store) -> Grid:
    grid = [["run", "model", "texts labelled", "not labelled", "tokens in", "tokens out", "cost"]]
    for run in versions(store):
        done = outputs.status_counts(store, run)["ok"]
        tokens = [f"{count:,.0f}" if count else "" for count in run.tokens]
        cost = "unknown" if run.dollars is None else dollars(run.dollars)
        grid.append([run.name, run.model, f"{done:,}", f"{store.size - done:,}", *tokens, cost])
    return grid


def reading(store: Store, estimates: list[Estimate]) -> list[str]:
    read = sorted(gold_of(store).labelled(store.codebook.fields))
    if not read:
        return []
    timed = [seconds for (seconds,) in store.db.execute("SELECT DISTINCT seconds FROM gold WHERE seconds > 0")]
    if len(timed) >= 10:
        pace, basis = median(timed), "the median on the review page"
    else:
        words = sum(len((text or "").split()) for _, text in columns.keys_and_texts(store, read)) / len(read)
        pace = 60 * words / WORDS_A_MINUTE + SECONDS_A_FIELD * len(store.codebook.fields)
        basis = f"a guess: {WORDS_A_MINUTE} words a minute and {SECONDS_A_FIELD} s a question"
    lines = [
        f"Reviewers read {counted(len(read), 'text')}. At {pace:.0f} s a text ({basis}), that is about "
        f"{duration(pace * len(read))}; reading all {store.size:,} would take {duration(pace * store.size)}."
    ]
    for each in estimates:
        if (saved := each.labels_saved()) > 0:
            lines.append(
                f"{each.subject}: the same precision from gold alone would take {saved:,} more "
                f"labels, or about {duration(pace * saved)}."
            )
    return lines
