"""The part of the methods paragraph that says how gold was sampled and read. It speaks only of gold that counts."""

from collections.abc import Sequence

import numpy as np

from goldleaf.errors import counted, listing
from goldleaf.reliability.verdict import shown
from goldleaf.report.contents import Contents
from goldleaf.sampling import Sample, Stratum, counted_sample
from goldleaf.study.corpus import columns
from goldleaf.study.gold import adjudication as settling
from goldleaf.study.gold import assignments as desk
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.sample import queues
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED


def gold_sentences(store: Store, found: Contents) -> list[str]:
    drawn, made = queues.strata(store), runs.runs(store)
    samples = {field: counted_sample(drawn, store.size, gold.standing(store, field)) for field in store.codebook.fields}
    sentences = _sampling(store, drawn, list(samples.values()))
    if shaped := [run.name for run in made if head.after_edit(store, [run])]:
        sentences.append(
            f"The first {len(head.units(store))} of them could shape the prompt of run {listing(shaped)}, and were "
            "left out of its evaluation."
        )
    for run in made:
        if trained := len(head.learnt(store, [run])):
            sentences.append(f"{trained:,} of them could train run {run.name}, and were left out of its evaluation.")
    return sentences + _reviewing(store, found, samples)


def _sampling(store: Store, drawn: Sequence[Stratum], samples: list[Sample]) -> list[str]:
    sizes, found = (
        sorted({int(each.counts.sum()) for each in samples}),
        max(samples, key=lambda each: each.counts.sum()),
    )
    amount = f"{sizes[0]:,} to {sizes[-1]:,} texts, depending on the field" if sizes[1:] else counted(sizes[0], "text")
    random = [each for each in drawn if each.role == "random"]
    how = _how(store, random) if random and sizes[0] < store.size else ""
    sentences = [f"Gold labels were collected for {amount}{how}."]
    if brought := sum(each.queue.given for each in drawn):
        sentences.append(f"Of these, {brought:,} had been sampled and labelled before the study was made.")
    flag = next((each.design["flag"] for each in drawn if "flag" in each.design), "")
    roles = {
        "flagged": f"are from a stratum, to be read in full, of texts with {flag}",
        "certain": "were not drawn under this design, and stand for themselves alone",
        "pilot": "were a pilot that could shape the prompt, and were left out of the evaluation",
    }
    for role, words in roles.items():
        if count := sum(int(found.counts[each.queue.units].sum()) for each in drawn if each.role == role):
            sentences.append(f"Of the gold texts, {count:,} {words}.")
    if any(each.name.startswith("added ") for each in drawn):
        sentences.append("Texts added later were sampled separately.")
    if unsampled := int((found.prob == 0).sum()):
        sentences.append(f"No gold stands for {unsampled:,} of the texts, and the evaluation says nothing of them.")
    return sentences


def _how(store: Store, random: list[Stratum]) -> str:
    design, unequal = random[0].design, any(np.ptp(each.queue.weights) > 1e-12 for each in random)
    favoured = ["texts that the model was unsure of"] * (design["weights"] == "uncertainty")
    favoured += [f"texts with leverage on {design['aim']}"] if "aim" in design else []
    how = f", sampled at random with {'unequal' if unequal else 'equal'} probabilities"
    if unequal and favoured:
        how += f" that favoured {' and '.join(favoured)} (priority sampling, Duffield et al. 2007)"
    how += f" in whole clusters of {columns.cluster_name(store)}" * ("clusters" in design)
    if strata := design.get("strata"):
        named = [f"the model's {name}" if name in store.codebook.variables else name for name in strata]
        how += f" within strata of {' and '.join(named)}"
    return how + ("" if any(each.queue.given for each in random) else f" (seed {design['seed']})")


def _reviewing(store: Store, found: Contents, samples: dict[str, Sample]) -> list[str]:
    counting = {
        field: [own for unit, own in gold.entries(store, field).items() if sample.counts[unit]]
        for field, sample in samples.items()
    }
    names = dict.fromkeys(entry.reviewer for rows in counting.values() for own in rows for entry in own)
    imported = store.value("SELECT count(*) FROM gold WHERE source != ?", desk.SOURCE)
    blind = "" if imported else ", without sight of the model's labels"  # only the page can vouch for that
    sentences = [f"The gold labels were given by {counted(len(names), 'reviewer')} ({listing(names)}){blind}."]
    for variable, result in found.agreements.items():
        sentences.append(
            f"On {counted(result.items, 'text')} read more than once, alpha (Krippendorff 2011) for {variable} was "
            f"{shown(result.rows[0])}."
        )
    settled = {own[0].unit for rows in counting.values() for own in rows if own[0].settles}
    if (left := len(settling.disagreements(store))) or settled:
        rest = f", and on {left:,} the first reviewer's label stands" if left else ""
        sentences.append(f"Disagreements were settled on {counted(len(settled), 'text')}{rest}.")
    for field, rows in counting.items():
        if undecided := sum(own[0].value == UNDECIDED for own in rows):
            sentences.append(
                f"For {field}, {counted(undecided, 'text')} could not be decided; results describe the rest."
            )
        if not all(own[0].current for own in rows):
            sentences.append(f"The definition of {field} was edited after some of its gold had been collected.")
    return sentences
