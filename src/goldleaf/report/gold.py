"""The part of the methods paragraph that says how gold was sampled and read. It speaks only of gold that counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from goldleaf.codebook import Field
from goldleaf.errors import counted, listing
from goldleaf.reliability.verdict import shown
from goldleaf.report.contents import Contents
from goldleaf.results.text import Grid
from goldleaf.sampling import Sample, Stratum, asked_of, rounds_of
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.gold.adjudication import disagreements
from goldleaf.study.gold.assignments import SOURCE
from goldleaf.study.gold.consensus import Readings
from goldleaf.study.gold.log import Question
from goldleaf.study.runs import choice
from goldleaf.study.sample import leakage, progress, queues
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, fold


def gold_sentences(store: Store, found: Contents) -> list[str]:
    made = choice.all_in_use(store)
    samples = {field: progress.counting(store, gold_of(store), [field]) for field in store.codebook.fields}
    sentences = _sampling(store, queues.strata(store), list(samples.values()))
    if shaped := [run.name for run in made if leakage.after_edit(store, [run])]:
        sentences.append(
            f"The first {len(leakage.head(store))} of them could shape the prompt of run {listing(shaped)}, and were "
            "left out of its evaluation."
        )
    for run in made:
        if trained := len(leakage.learnt(store, [run])):
            sentences.append(f"{trained:,} of them could train run {run.name}, and were left out of its evaluation.")
        if quoted := len(leakage.quoted(store, [run])):
            sentences.append(
                f"The prompt of run {run.name} quotes {quoted:,} of them, which its evaluation leaves out."
            )
    return sentences + _reviewing(store, found, samples)


def _sampling(store: Store, drawn: Sequence[Stratum], samples: list[Sample]) -> list[str]:
    sizes = sorted({int(sample.counts.sum()) for sample in samples})
    deepest = max(samples, key=lambda sample: sample.counts.sum())
    amount = f"{sizes[0]:,} to {sizes[-1]:,} texts, depending on the field" if sizes[1:] else counted(sizes[0], "text")
    rounds = {number: own for number, own in rounds_of(drawn).items() if number in deepest.rounds}
    ways = {number: _how(store, own) for number, own in rounds.items()} if sizes[0] < store.size else {}
    if len(ways) > 1:
        each = [f"{deepest.rounds[number]:,}{how or ', all flagged'}" for number, how in ways.items()]
        sentences = [
            f"Gold labels were collected for {amount}, in {len(ways)} rounds: {'; then '.join(each)}.",
            "A text's inclusion probability is that of being drawn in any round.",
        ]
    else:
        sentences = [f"Gold labels were collected for {amount}{''.join(ways.values())}."]
    if brought := sum(stratum.queue.given for stratum in drawn):
        sentences.append(f"Of these, {brought:,} had been sampled and labelled before the study was made.")
    flags = dict.fromkeys(stratum.design["flag"] for stratum in drawn if stratum.role == "flagged" and stratum.target)
    roles = {
        "flagged": f"are from a stratum, to be read in full, of texts with {' or '.join(flags)}",
        "certain": "were not drawn under this design, and stand for themselves alone",
        "pilot": "were a pilot that could shape the prompt, and were left out of the evaluation",
    }
    for role, words in roles.items():
        if count := int(deepest.counts[asked_of(stratum for stratum in drawn if stratum.role == role)].sum()):
            sentences.append(f"Of the gold texts, {count:,} {words}.")
    if any(stratum.name.startswith("added ") for own in rounds.values() for stratum in own):
        sentences.append("Texts added later were sampled separately.")
    if unsampled := int((deepest.prob == 0).sum()):
        sentences.append(f"No gold stands for {unsampled:,} of the texts, and the evaluation says nothing of them.")
    return sentences


def _how(store: Store, round_queues: Sequence[Stratum]) -> str:
    random = [stratum for stratum in round_queues if stratum.role == "random"]
    if not random:
        return ""
    design, unequal = random[0].design, any(np.ptp(stratum.queue.weights) > 1e-12 for stratum in random)
    favoured = ["texts that the model was unsure of"] * (design["weights"] == "uncertainty")
    favoured += [f"texts with leverage on {design['aim']}"] if "aim" in design else []
    how = f", sampled at random with {'unequal' if unequal else 'equal'} probabilities"
    if unequal and favoured:
        how += f" that favoured {' and '.join(favoured)} (priority sampling, Duffield et al. 2007)"
    how += f" in whole clusters of {columns.cluster_name(store)}" * ("clusters" in design)
    if strata := design.get("strata"):
        own = [column.name for column in columns.columns(store) if column.name not in store.codebook.variables]
        named = [name if fold(name) in map(fold, own) else f"the model's {name}" for name in strata]
        how += f" within strata of {' and '.join(named)}"
    return how + ("" if any(stratum.queue.given for stratum in random) else f" (seed {design['seed']})")


def _counting(store: Store, field: str) -> dict[int, Readings]:
    gold = gold_of(store)
    counts = progress.counting(store, gold, [field]).counts
    return {unit: readings for unit, readings in gold.of_field(field) if counts[unit]}


def _reviewing(store: Store, found: Contents, samples: dict[str, Sample]) -> list[str]:
    gold = gold_of(store)
    counting = {field: _counting(store, field) for field in samples}
    every = [(unit, readings) for rows in counting.values() for unit, readings in rows.items()]
    answers = [answer for _, readings in every for answer in readings.voters() or readings.deciding()]
    names = sorted({answer.reviewer for answer in answers}, key=fold)
    # Only the page can vouch for that.
    blind = ", without sight of the model's labels" if all(answer.source == SOURCE for answer in answers) else ""
    sentences = [f"The gold labels were given by {counted(len(names), 'reviewer')} ({listing(names)}){blind}."]
    for variable, result in found.agreements.items():
        sentences.append(
            f"On {counted(result.items, 'text')} read more than once, alpha (Krippendorff 2011) for {variable} was "
            f"{shown(result.rows[0])}."
        )
    counted_units = {unit for unit, _ in every}
    settled = {unit for unit, readings in every if readings.settled}
    open_ones, tied = (
        counted_units.intersection(disagreements(gold)),
        {unit for field in samples for unit in gold.ties([field])},
    )
    fates = [f"were settled on {counted(len(settled), 'text')}"] if settled else []
    fates += [f"went to the majority on {counted(len(open_ones - tied), 'text')}"] if open_ones - tied else []
    if shared := len(open_ones & tied):
        fates.append(f"were tied on {counted(shared, 'text')}, whose weight the tied labels share equally")
    sentences += [f"Disagreements {', and '.join(fates)}."] if fates else []
    for field, sample in samples.items():
        if undecided := sum(value == UNDECIDED for unit, value in gold.labels(field).items() if sample.counts[unit]):
            sentences.append(
                f"For {field}, {counted(undecided, 'text')} could not be decided; results describe the rest."
            )
        if earlier := _earlier_definitions(store, field):
            under = " and ".join(
                f"{count:,} were given under version {question.asked.codebook}" for question, count in earlier.items()
            )
            sentences.append(
                f"The definition of {field} was edited after some of its gold had been collected; of the answers that "
                f"count, {under} of the codebook (see the appendix)."
            )
    return sentences


def _earlier_definitions(store: Store, field: str) -> dict[Question, int]:
    """How many of the answers that count were given under each version that defined the field otherwise."""
    questions = (answer.question for readings in _counting(store, field).values() for answer in readings.deciding())
    counts = Counter(question for question in questions if question.change.reworded or not question.change.same_choices)
    return dict(sorted(counts.items(), key=lambda entry: entry[0].asked))


def definitions_read_under(store: Store) -> list[tuple[str, Grid]]:
    """For the appendix: each earlier definition that some of the gold was given under, beside the present one."""
    found: list[tuple[str, Grid]] = []
    for name, present in store.codebook.fields.items():
        for question in _earlier_definitions(store, name):
            earlier, version = question.change.earlier, f"version {question.asked.codebook}"
            parts = [_definition(field) for field in (earlier, present)]
            rows = [[key, *(own.get(key, "(absent)") for own in parts)] for key in {**parts[0], **parts[1]}]
            found.append((f"{name} in {version} of the codebook", [["", version, "now"], *rows]))
    return found


def _definition(field: Field) -> dict[str, str]:
    parts = {"question": field.question, "edge cases": " ".join(field.edge_cases)}
    return {key: text for key, text in parts.items() if text} | {
        f"“{label}”": meaning for label, meaning in field.definitions().items()
    }
