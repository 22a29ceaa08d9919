"""Every design of the queue on real model labels, with reviewers who stop anywhere; what doubt gains; and rounds.

python benchmarks/designs.py [coverage | doubt | rounds] [SAMPLES]
"""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from common import in_parallel, show
from efficiency import FULL, GOLD, SIX, Task, estimates

import goldleaf as gl
from goldleaf import inference, sampling
from goldleaf.sampling import Plan, Reading, counted_sample, draw_strata, in_full, review_order, with_targets

LEVELS = {"cebab_stars_llm.csv": "ordinal", "summeval.csv": "ordinal", "bea_dev_llm.csv": "interval"}
# Each with the column of its clusters, or how many neighbouring rows to take as one, and its level in an audit.
POPULATIONS = {
    "politeness": (Task("politeness.csv", "gold", ["llm_gpt4o"], {"signals": ["conf_gpt4o"]}), 4, "nominal"),
    "aspects": (Task("cebab_aspects.csv", "gold", SIX), "item", "nominal"),
    "stars": (Task("cebab_stars_llm.csv", "gold", SIX), "original_id", "ordinal"),
    "summeval": (Task("summeval.csv", "gold ~ question", SIX), "item", "interval"),
    "learners": (Task("bea_dev_llm.csv", "gold", ["llm_diff_edits"], {"signals": ["n_tokens"]}), 5, "interval"),
}
DESIGNS = ["equal", "uncertainty", "strata", "clusters", "flagged", "pilot", "edited", "chosen", "brought"]
AUDITED = ["accuracy", "kappa", "macro_f1", "weighted_kappa", "icc", "mae", "bias"]


def doubt(table, task):
    sure = table["conf_gpt4o"].to_numpy() if "conf_gpt4o" in table else None
    readings = [Reading(table[name], sure) for name in task.stand_ins]
    return sampling.doubt_weights(readings, LEVELS.get(task.file, "nominal"))


def read_to(drawn, size, target, stop, aside=0):
    order = review_order(drawn := with_targets(drawn, target))
    return counted_sample(drawn, size, order[:stop].tolist(), order[:aside].tolist())


def reviewed(design, table, said, weights, rng):
    """The sample of a reviewer who was asked for 300 rows and stopped somewhere past 100."""
    size, seed, stop = len(table), int(rng.integers(2**31)), int(rng.integers(100, 301))
    units, equal, fixed = np.arange(size), np.ones(size), []
    plan = {
        "uncertainty": Plan(weights),
        "strata": Plan(equal, said, [str(code) for code in range(said.max() + 1)]),
        "clusters": Plan(equal, clusters=table["cluster"].to_numpy()),
        "flagged": Plan(equal, flagged=np.argsort(np.argsort(-weights, kind="stable")) < 80),
        "brought": Plan(weights * 80 / weights.sum(), first=rng.random(size) < weights * 80 / weights.sum()),
    }.get(design, Plan(weights if design in ("edited", "chosen") else equal))
    if design in ("pilot", "chosen"):
        first = rng.choice(size, 30, replace=False)
        fixed, units = (
            in_full("first", "pilot" if design == "pilot" else "certain", first, [seed]),
            np.setdiff1d(units, first),
        )
    drawn = fixed + draw_strata(plan, units, seed, 1)
    if design == "chosen":
        drawn = with_targets(drawn, 300)
        return counted_sample(drawn, size, [*first, *review_order(drawn[1:])[: stop - 30]])
    return read_to(drawn, size, 300, stop, 30 * (design == "edited"))


def coverage(samples, cell):
    (task, cluster, level), design, rng = POPULATIONS[cell[0]], cell[1], np.random.default_rng(0)
    table = task.table().drop(columns=["text", "source", "llama2_13b_ft"], errors="ignore")
    table["cluster"] = pd.factorize(table[cluster])[0] if isinstance(cluster, str) else table.index // cluster
    said = table[task.stand_ins[0]]
    said, weights = pd.factorize(said.clip(upper=5) if level == "interval" else said)[0], doubt(table, task)
    options = {"cluster": "cluster" if design == "clusters" else None}

    def results(frame, pilot=None, **design):
        audit = gl.audit(frame, gold="gold", predicted=task.stand_ins[0], level=level, pilot=pilot, **design, **options)
        given = {"predicted": {"gold": task.stand_ins}, "population": "finite", **task.options, **design, **options}
        estimate = gl.estimate(frame, task.target, method="auto" if design else "gold", **given)
        audited = [row | {"of": "audit"} for row in audit.rows if row["term"] in AUDITED]
        return audited + [row | {"of": "estimate"} for row in estimate.rows]

    truth, rows, done = {row["term"]: row["estimate"] for row in results(table)}, [], 0
    for _ in range(samples):
        found = reviewed(design, table, said, weights, rng)
        frame = table.assign(
            gold=table["gold"].where(found.counts), prob=found.prob, stratum=found.stratum, pilot=found.pilot
        )
        with suppress(gl.GoldleafError):
            rows += results(frame, "pilot", prob="prob", strata="stratum")
            done += 1
    rows = pd.DataFrame(rows).assign(truth=lambda rows: rows["term"].map(truth))
    rows = rows.assign(
        covers=rows["truth"].between(rows["ci_low"], rows["ci_high"]), off=rows["estimate"] - rows["truth"]
    )
    found = {"population": cell[0], "design": design, "refused": 1 - done / samples}
    for kind, part in rows.groupby("of"):
        terms = part.groupby("term")
        found |= {kind: terms["covers"].mean().mean(), f"{kind}, worst": terms["covers"].mean().min()}
        found[f"{kind}, bias/sd"] = (terms["off"].mean() / terms["off"].std()).abs().max()
    return found


def second_round(samples, cell):
    """200 rows at equal chances, alone and followed by 50 under another design."""
    (task, cluster, level), design, rng = POPULATIONS[cell[0]], cell[1], np.random.default_rng(1)
    table = task.table().drop(columns=["text", "source", "llama2_13b_ft"], errors="ignore")
    table["cluster"] = pd.factorize(table[cluster])[0] if isinstance(cluster, str) else table.index // cluster
    said, size = table[task.stand_ins[0]], len(table)
    said, equal = pd.factorize(said.clip(upper=5) if level == "interval" else said)[0], np.ones(size)
    plan = {
        "uncertainty": Plan(doubt(table, task)),
        "strata": Plan(equal, said, [str(code) for code in range(said.max() + 1)]),
        "clusters": Plan(equal, clusters=table["cluster"].to_numpy()),
    }[design]
    options = {"predicted": {"gold": task.stand_ins}, "population": "finite", **task.options}
    options["cluster"] = "cluster" if design == "clusters" else None
    truth, rows = gl.estimate(table, task.target, method="gold", **options).tidy().set_index("term")["estimate"], []
    for seed in rng.integers(2**31, size=samples).tolist():
        first = with_targets(draw_strata(Plan(equal), np.arange(size), seed, 0), 200)
        second = [replace(stratum, round=2) for stratum in draw_strata(plan, np.arange(size), seed, 1)]
        for name, drawn in {"first": first, "both": with_targets(first + second, 250, 2)}.items():
            found = counted_sample(drawn, size, review_order(drawn).tolist())
            frame = table.assign(gold=table["gold"].where(found.counts), prob=found.prob)
            rows += [row | {"rounds": name} for row in gl.estimate(frame, task.target, prob="prob", **options).rows]
    rows = pd.DataFrame(rows)
    rows["covers"] = rows["term"].map(truth).between(rows["ci_low"], rows["ci_high"])
    rows["width"] = rows["ci_high"] - rows["ci_low"]
    terms = rows.groupby(["rounds", "term"])[["covers", "width"]].mean()
    covers, ratio = terms["covers"]["both"], terms["width"]["both"] / terms["width"]["first"]
    found = {"population": cell[0], "second round": design, "covers": covers.mean(), "worst term": covers.min()}
    return found | {"first alone covers": terms["covers"]["first"].mean(), "width": ratio.mean(), "widest": ratio.max()}


def gain(samples, name):
    task, rng = FULL[name], np.random.default_rng(0)
    table = task.table()
    truth, weights, errors = estimates(table, task, "gold", task.stand_ins), doubt(table, task), []
    weighted = Task(task.file, task.target, task.stand_ins, task.options | {"prob": "prob"})
    question = inference.Question(
        target=task.target, predicted={"gold": task.stand_ins}, family=task.options.get("family")
    )
    aimed = inference.leverage(table.drop(columns="gold"), question)
    for seed in rng.integers(2**31, size=samples).tolist():
        frames = []
        for own in (
            weights,
            weights * aimed,
            np.ones(len(table)),
        ):  # the same uniform draws, which makes the ratio less noisy
            found = read_to(draw_strata(Plan(own), np.arange(len(table)), seed, 0), len(table), GOLD, GOLD)
            frames.append(table.assign(gold=table["gold"].where(found.counts), prob=found.prob))
        with suppress(gl.GoldleafError):
            rivals = [("auto", task.stand_ins), ("ppi++", task.stand_ins[:1]), ("gold", task.stand_ins)]
            own = [estimates(frame, weighted, "auto", task.stand_ins) for frame in frames[:2]]
            errors.append(np.array([*own, *(estimates(frames[2], task, *rival) for rival in rivals)]) - truth)
    squared = (np.array(errors) ** 2).mean(axis=0)
    found = {}
    for prefix, own in zip(("", "aimed: "), squared[:2], strict=True):
        equal, ppi, alone = np.exp(np.log(squared[2:] / own).mean(axis=1))
        # Gold alone has a variance in proportion to 1/n − 1/N, so this many labels would match.
        needed = 1 / ((1 / GOLD - 1 / len(table)) / alone + 1 / len(table))
        found |= {f"{prefix}over equal": equal, f"{prefix}over ppi++": ppi, f"{prefix}labels saved": needed - GOLD}
    return found


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    wanted = sys.argv[1:2] or ["coverage", "doubt", "rounds"]
    if "rounds" in wanted:
        cells = list(product(POPULATIONS, ["uncertainty", "strata", "clusters"]))
        show(pd.DataFrame(in_parallel(partial(second_round, count), cells)))
    if "coverage" in wanted:
        table = pd.DataFrame(in_parallel(partial(coverage, count), list(product(POPULATIONS, DESIGNS))))
        show(table)
        show(
            table.groupby("design", sort=False).agg(
                {name: "min" if "worst" in name else "max" if "bias" in name else "mean" for name in table.columns[2:]}
            )
        )
    if "doubt" in wanted:
        table = pd.DataFrame(in_parallel(partial(gain, count), FULL), list(FULL))
        table.loc["geometric mean"] = np.exp(np.log(table.filter(like="over")).mean())
        show(table)
