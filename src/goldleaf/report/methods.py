"""The methods paragraph, with its references and the prompts that it cites."""

import json
import platform
from importlib.metadata import version

from goldleaf.errors import counted, listing
from goldleaf.reliability.verdict import shown
from goldleaf.report.contents import Contents
from goldleaf.report.gold import gold_sentences
from goldleaf.study.corpus import columns
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run
from goldleaf.study.store import Store

REFERENCES = {
    "Angelopoulos et al. 2023": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., and Zrnic, T. (2023). "
    "Prediction-powered inference. Science 382(6671), 669–674.",
    "Duffield et al. 2007": "Duffield, N., Lund, C., and Thorup, M. (2007). Priority sampling for estimation of "
    "arbitrary subset sums. Journal of the ACM 54(6).",
    "Egami et al. 2023": "Egami, N., Hinck, M., Stewart, B. M., and Wei, H. (2023). Using imperfect surrogates for "
    "downstream inference. Advances in Neural Information Processing Systems 36.",
    "Krippendorff 2011": "Krippendorff, K. (2011). Computing Krippendorff's alpha-reliability. "
    "University of Pennsylvania.",
    "Rubin 1981": "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics 9(1), 130–134.",
}
_FAILURES = {
    "pending": "not yet labelled",
    "empty": "empty",
    "no_source": "with no source",
    "tie": "with tied votes",
    "too_long": "too long",
    "unreadable": "in a script that the model cannot read",
    "invalid": "with an invalid reply",
    "cut_off": "with a reply that was cut off",
    "refused": "refused",
    "error": "with a server error",
}
_STATISTICS = {"kappa": "Cohen's kappa", "weighted_kappa": "quadratically weighted kappa", "icc": "ICC(A,1)"}


def paragraph(store: Store, found: Contents) -> tuple[str, list[str]]:
    """The text, and the references that it cites."""
    made = choice.all_in_use(store)
    sentences = [sentence for run in made for sentence in _labelling(store, run)]
    sentences += _renaming(store) + _filtering(store)
    sentences += gold_sentences(store, found)
    for (name, run), audit in found.audits.items():
        row = next(row for row in audit.rows if row["term"] == audit.headline)
        statistic = _STATISTICS.get(audit.headline, audit.headline.replace("_f1", " F1"))
        sentences.append(f"On {audit.gold_rows:,} gold texts, {statistic} for {name} by run {run} was {shown(row)}.")
    if found.audits:
        sentences.append(
            "These figures are weighted by the design, and their 95% intervals come from a Bayesian bootstrap "
            "(Rubin 1981) with one pseudo-observation."
        )
    if found.estimates:
        sentences.append(
            "Estimates use the model's labels on all texts and correct them with the gold labels, weighted by their "
            "inverse sampling probabilities, as in prediction-powered inference (Angelopoulos et al. 2023) and "
            "design-based supervised learning (Egami et al. 2023); the model's labels were first calibrated on "
            "held-out gold (goldleaf's method auto)."
        )
    if cluster := columns.cluster_name(store):
        sentences.append(f"Intervals are clustered by {cluster}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas"))
    sentences.append(
        f"The analysis used goldleaf {version('goldleaf')} (Python {platform.python_version()}, {libraries})."
    )
    text = " ".join(sentences)
    return text, [reference for key, reference in REFERENCES.items() if key in text]


def _labelling(store: Store, run: Run) -> list[str]:
    counts, settings = outputs.status_counts(store, run), run.settings
    votes, detector = settings.get("votes", 1), settings.get("detector")
    used = (
        [f"temperature {settings.get('temperature', float(votes > 1)):g} requested"]
        if not (detector or run.model.startswith(("local/", "python/")))
        else []
    )
    used += [f"{'up to ' * settings.get('stop_early', False)}{votes} votes a text"] * (votes > 1)
    used += [f"{name} {json.dumps(value)}" for name, value in settings.get("parameters", {}).items()]
    used += [f"at most {settings.get('max_tokens')} tokens a reply"] * ("max_tokens" in settings)
    if run.trained:
        teacher = "the gold labels" if settings["on"] == "gold" else f"the labels of run {settings['on']}"
        how = "fine-tuned" if settings["method"] == "finetune" else "with a linear layer trained"
        used.append(
            f"{how} on {teacher}, each text labelled by the one of {settings['folds']} models that left out its fold"
        )
    elif shots := len(run.codebook.examples[: settings.get("shots")]):
        used.append(f"{counted(shots, 'example')} in the prompt")
    if detector:
        fitted = "fitted to gold and cross-fitted" if settings["fit"] else f"{settings.get('threshold', 0.5):g}"
        used += [f"detector {detector}", f"threshold {fitted}"]
    served = [f"served as {listing(run.served_as, 3)}"] if run.served_as else []
    details = "; ".join(filter(None, [f"run {run.name}", *served, ", ".join(used)]))
    failed = [f"{count:,} {_FAILURES.get(status, status)}" for status, count in counts.items() if status != "ok"]
    fate = (
        f"{store.size - counts['ok']:,} got no label ({', '.join(failed)}); they stay in the analysis as failures."
        if failed
        else "Every text got a label."
    )
    cut = store.value("SELECT count(detail) FROM outcomes WHERE run = ? AND status = 'ok'", run.id)
    return [
        f"Beginning on {run.started[:10]}, we labelled {counted(store.size, 'text')} for {listing(run.fields)} with "
        f"{run.model} ({details}), using the {'method' if detector or run.trained else 'prompt'} in the appendix.",
        fate if not failed else f"Of these, {fate}",
        *[f"The model saw only the start of {counted(cut, 'long text')}."] * bool(cut),
    ]


def _renaming(store: Store) -> list[str]:
    changes = [
        f'the label "{rename.old}" of {rename.field} was recoded as "{rename.new}"'
        if rename.field
        else f"the field {rename.old} was renamed {rename.new}"
        for rename in store.renames()
    ]
    return [f"In the course of the study {', and '.join(changes)}."] if changes else []


def _filtering(store: Store) -> list[str]:
    follow_ups = {name: field.when for name, field in store.codebook.fields.items() if field.when}
    return [f"The question on {name} applied only where {when}." for name, when in follow_ups.items()]


def prompt(store: Store, run: Run, *, texts: bool) -> str:
    """The run's prompt; without `texts`, with its examples' texts taken out."""
    examples = [] if texts else [example.text.strip() for example in run.codebook.examples]
    if examples and any(field.widget in ("text", "spans", "correction") for field in store.codebook.fields.values()):
        return "[The prompt is left out, because its examples' answers quote their texts.]"
    written = run.prompt
    for text in sorted(examples, key=len, reverse=True):
        written = written.replace(text, "[an example, left out]")
    return written
