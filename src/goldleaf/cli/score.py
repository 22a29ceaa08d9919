"""The commands that score labels, from a study or from a plain table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import goldleaf as gl
from goldleaf.cli.app import Encoding, Json, Sheet
from goldleaf.cli.check import BaseUrl, Detector, Model
from goldleaf.cli.output import present, say
from goldleaf.cli.sources import Cluster, Format, Plot, Prob, Run, Source, Strata, is_study, read
from goldleaf.errors import AnalysisError

if TYPE_CHECKING:
    from goldleaf.results import Result

Field = Annotated[str | None, Option(metavar="NAME", help="Study: the field, if there are several.")]
Gold = Annotated[str | None, Option(metavar="COL", help="Table: people's labels.")]
Level = Annotated[
    str | None, Option(metavar="NAME", help="Table: nominal (the default), ordinal, interval, ratio, tags or spans.")
]
Order = Annotated[list[str] | None, Option(metavar="A,B,C", help="Table: a scale's labels, from low to high.")]
LeaveOut = Annotated[str | None, Option(metavar="COL", help="Table: true on pilot rows, which are left out.")]
Interval = Annotated[Literal["dirichlet", "bootstrap"], Option(help="How the intervals are made.")]


def audit(
    source: Source,
    field: Field = None,
    run: Run = None,
    by: Annotated[list[str] | None, Option(metavar="COL", help="Test whether errors differ among its groups.")] = None,
    pilot: Annotated[bool, Option("--pilot", help="Study: score the pilot rows, while writing the prompt.")] = False,
    gold: Gold = None,
    predicted: Annotated[str | None, Option(metavar="COL", help="Table: the model's labels.")] = None,
    level: Level = None,
    order: Order = None,
    confidence: Annotated[str | None, Option(metavar="COL", help="Table: the model's confidence.")] = None,
    text: Annotated[str | None, Option(metavar="COL", help="Table: the texts, to show examples of errors.")] = None,
    prob: Prob = None,
    strata: Strata = None,
    cluster: Cluster = None,
    pilot_column: LeaveOut = None,
    interval: Interval = "dirichlet",
    sheet: Sheet = None,
    encoding: Encoding = None,
    style: Format = "text",
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Score the model against people's labels."""
    options = _scoring(level, order, prob, strata, cluster, pilot_column)
    options |= {"gold": gold, "predicted": predicted, "confidence": confidence, "text": text}
    if is_study(source, options, {"field": field, "run": run, "pilot": pilot or None}):
        result = gl.Study(source).audit(field, run=run, by=by, pilot=pilot, interval=interval)
    elif gold is None or predicted is None:
        raise AnalysisError("To audit a table, name its columns with --gold COL and --predicted COL.")
    else:
        result = gl.audit(read(source, [gold, predicted], sheet, encoding), by=by, interval=interval, **options)
    present(result, style, plot, as_json)


def compare(
    sources: Annotated[list[Path], Argument(metavar="STUDY|TABLE...", help="One; or several, as separate sets.")],
    field: Field = None,
    run: Annotated[list[str] | None, Option(metavar="NAME", help="Study: a run to compare.  [default: all]")] = None,
    by: Annotated[str | None, Option(metavar="COL", help="Compare this column's groups, as separate sets.")] = None,
    pilot: Annotated[bool, Option("--pilot", help="Study: each version on the pilot, with rows won and lost.")] = False,
    gold: Annotated[list[str] | None, Option(metavar="COL", help="Table: people's labels.")] = None,
    before: Annotated[
        str | None, Option(metavar="COL", help="Table: texts before a repair, to compare with --after.")
    ] = None,
    after: Annotated[str, Option(metavar="COL", help="Score both by --gold twice, or by a --detector.")] = "revised",
    source: Annotated[str | None, Option(metavar="COL", help="With --before: as for check.")] = None,
    documents: Annotated[Path | None, Option(metavar="PATH", help="With --before: as for check.")] = None,
    detector: Detector = None,
    model: Model = None,
    base_url: BaseUrl = None,
    predicted: Annotated[list[str] | None, Option(metavar="COL", help="Table: a model's labels; repeat it.")] = None,
    cost: Annotated[list[str] | None, Option(metavar="COL=DOLLARS", help="Table: what a model's labels cost.")] = None,
    level: Level = None,
    order: Order = None,
    prob: Prob = None,
    strata: Strata = None,
    cluster: Cluster = None,
    pilot_column: LeaveOut = None,
    interval: Interval = "dirichlet",
    sheet: Sheet = None,
    encoding: Encoding = None,
    style: Format = "text",
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Say which of several models, prompts or sets of texts does best."""
    checking: dict[str, Any] = {"source": source, "documents": documents, "model": model, "base_url": base_url}
    checking["detector"] = detector and ",".join(detector)
    options = _scoring(level, order, prob, strata, cluster, pilot_column)
    if before is not None:
        ignored = options | {"by": by, "predicted": predicted, "cost": cost, "field": field, "run": run}
        if any(ignored.values()) or pilot or interval != "dirichlet" or len(sources) > 1 or sources[0].is_dir():
            raise AnalysisError(
                "--before takes one table, as `revise` writes it, with gold on a simple random sample or a detector; "
                "leave out the options for audits and designs."
            )
        frame = read(sources[0], [before, after], sheet, encoding)
        present(gl.compare(frame, before=before, after=after, gold=_listed(gold), **checking), style, plot, as_json)
        return
    if any(checking.values()) or len(gold or ()) > 1:
        raise AnalysisError("A detector, or two columns of gold, score a repair; name its first texts with --before.")
    for_tables = options | {"gold": gold, "predicted": predicted, "cost": cost}
    kinds = {is_study(each, for_tables, {"field": field, "run": run, "pilot": pilot or None}) for each in sources}
    result: Result
    if kinds == {True}:
        first, *others = map(gl.Study, sources)
        result = first.compare(field, run=run, by=by, against=others, pilot=pilot, interval=interval)
    elif gold is None or not predicted or len(kinds) > 1:
        raise AnalysisError("Give studies; or tables, with --gold COL and a --predicted COL for each model.")
    else:
        names = _listed(predicted) or []
        tables = {str(each): read(each, [*gold, *names], sheet, encoding) for each in sources}
        table = tables if len(tables) > 1 else tables[str(sources[0])]
        result = gl.compare(
            table, gold=gold[0], predicted=names, by=by, cost=_costs(cost), interval=interval, **options
        )
    present(result, style, plot, as_json)


def agreement(
    source: Source,
    field: Field = None,
    among: Annotated[
        str | None, Option(metavar="WHO", help="Study: people, runs, votes, or all (the default).")
    ] = None,
    run: Run = None,
    raters: Annotated[list[str] | None, Option(metavar="A,B,C", help="Table: a column for each rater.")] = None,
    item: Annotated[str | None, Option(metavar="COL", help="Long table: what was labelled.")] = None,
    rater: Annotated[str | None, Option(metavar="COL", help="Long table: who labelled it.")] = None,
    label: Annotated[str | None, Option(metavar="COL", help="Long table: the label.")] = None,
    model: Annotated[
        list[str] | None, Option(metavar="RATER", help="Table: test whether this rater can stand in for the others.")
    ] = None,
    epsilon: Annotated[float, Option(metavar="E", help="That test's allowance: 0.1 for crowds, 0.2 experts.")] = 0.1,
    consensus: Annotated[Path | None, Option(metavar="FILE", help="Write each item's most likely label.")] = None,
    level: Level = None,
    order: Order = None,
    prob: Prob = None,
    strata: Strata = None,
    cluster: Cluster = None,
    interval: Interval = "dirichlet",
    sheet: Sheet = None,
    encoding: Encoding = None,
    style: Format = "text",
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Measure how well people and models agree with each other."""
    options = _scoring(level, order, prob, strata, cluster, None)
    options |= {"raters": raters, "item": item, "rater": rater, "label": label, "model": model}
    if is_study(source, options, {"field": field, "among": among, "run": run}):
        result = gl.Study(source).agreement(field, among=among or "all", run=run, epsilon=epsilon, interval=interval)
    else:
        roles = [name for name in (item, rater, label) if name]
        names = _listed(raters)
        frame = read(source, roles or names or [], sheet, encoding)
        options["raters"] = names
        result = gl.agreement(frame, epsilon=epsilon, interval=interval, **options)
    present(result, style, plot, as_json)
    if consensus is not None:
        from goldleaf.tables.replaceable import export_table

        found = result.consensus()
        export_table(found.table(), consensus)
        say(f"Wrote the consensus to {consensus}. {found.text()}", aside=True)


def _scoring(
    level: str | None,
    order: list[str] | None,
    prob: str | None,
    strata: str | None,
    cluster: str | None,
    pilot: str | None,
) -> dict[str, Any]:
    return {"level": level, "order": _listed(order), "prob": prob, "strata": strata, "cluster": cluster, "pilot": pilot}


def _listed(given: list[str] | None) -> list[str] | None:
    """An option given once may list its values with commas. Given several times, each value may hold commas."""
    return [part.strip() for part in given[0].split(",")] if given and len(given) == 1 else given


def _costs(pairs: list[str] | None) -> dict[str, float]:
    try:
        return {name: float(cost.lstrip("$")) for name, _, cost in (pair.rpartition("=") for pair in pairs or [])}
    except ValueError:
        raise AnalysisError("--cost takes a column and dollars, as in --cost gpt=1.25.") from None
