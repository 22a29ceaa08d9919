"""The commands that put texts and labels into a study."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import goldleaf as gl
from goldleaf.cli.app import Encoding, Json, Sheet, StudyFolder
from goldleaf.cli.output import say, show, show_step

File = Annotated[Path, Argument(metavar="FILE", help="CSV, xlsx, JSON Lines, Parquet, or another kind of table.")]
Annotator = Annotated[int | None, Option(metavar="N", help="In an M2 file, whose edits.  [default: 0]")]
Flatten = Annotated[bool, Option("--flatten", help="In JSON, make a column such as meta.version of each inner key.")]
Strata = Annotated[
    list[str] | None, Option(metavar="COL", help="Sampled within its groups; a field means the model's label.")
]


def init(
    study: StudyFolder,
    data: File,
    text: Annotated[str, Option(metavar="COL", help="The column with the texts.")] = "text",
    id: Annotated[str | None, Option(metavar="COL", help="The column with each row's id.")] = None,
    cluster: Annotated[
        str | None, Option(metavar="COL", help="Rows that share this, say an author, are alike.")
    ] = None,
    source: Annotated[str | None, Option(metavar="COL", help="For check: what each text must be true to.")] = None,
    codebook: Annotated[Path | None, Option(metavar="FILE", help="Your codebook, in YAML.")] = None,
    template: Annotated[str | None, Option(metavar="NAME", help="A ready codebook, such as sentiment.")] = None,
    split: Annotated[str | None, Option(metavar="UNIT", help="Label each text's sentences, or its paragraphs.")] = None,
    document: Annotated[str | None, Option(metavar="COL", help="The rows are parts of these, in order.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    annotator: Annotator = None,
    flatten: Flatten = False,
) -> None:
    """Make a study from a table of texts and a codebook."""
    made = gl.Study.init(
        study,
        data,
        text=text,
        id=id,
        cluster=cluster,
        source=source,
        codebook=codebook,
        template=template,
        split=split,
        document=document,
        annotator=annotator,
        flatten=flatten,
        sheet=sheet,
        encoding=encoding,
    ).status()
    show_step(replace(made, lines=made.lines[:1]))


def add(
    study: StudyFolder, file: File, sheet: Sheet = None, encoding: Encoding = None, flatten: Flatten = False
) -> None:
    """Bring more rows or columns, matched on the id column."""
    show_step(gl.Study(study).add(file, sheet=sheet, encoding=encoding, flatten=flatten))


def sample(
    study: StudyFolder,
    n: Annotated[int | None, Option("-n", metavar="N", help="How many rows people will read in all.")] = None,
    seed: Annotated[int | None, Option(metavar="S", help="For the same order every time.")] = None,
    by: Annotated[str | None, Option(metavar="WEIGHTS", help="equal (the default), or uncertainty.")] = None,
    aim: Annotated[str | None, Option(metavar="TARGET", help='Favour the rows that tell most about "y ~ x".')] = None,
    family: Annotated[str | None, Option(metavar="NAME", help="With --aim: as for estimate.")] = None,
    strata: Strata = None,
    clusters: Annotated[bool, Option("--clusters", help="Sample the study's clusters whole.")] = False,
    flag: Annotated[
        str | None, Option(metavar="TEST", help='Read every such row, as in "sentiment_llm_confidence < 0.6".')
    ] = None,
    pilot: Annotated[int | None, Option(metavar="N", help="Rows to read first, for writing the prompt.")] = None,
    double: Annotated[float | None, Option(metavar="SHARE", help="The share that two people read, as in 0.2.")] = None,
) -> None:
    """Draw the rows for people to read."""
    design: dict[str, Any] = {"by": by, "aim": aim, "family": family, "strata": strata, "clusters": clusters}
    show_step(gl.Study(study).sample(n, seed=seed, flag=flag, pilot=pilot, double=double, **design))


def review(
    study: StudyFolder,
    port: Annotated[int, Option(metavar="P", help="[default: any free one]", show_default=False)] = 0,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="To serve colleagues: this machine's name, or 0.0.0.0.")
    ] = "127.0.0.1",
) -> None:
    """Read the sample on a local web page."""
    page = gl.Study(study).review(port=port, host=host)
    say(page.url)
    say("Open that address in a browser. Each answer is saved at once; Ctrl-C stops the page.", aside=True)
    if page.shared:
        say("Note: anyone who has the address can read and label the sample, and it is not encrypted.", aside=True)
    page.wait()


def export(
    study: StudyFolder,
    out: File,
    queue: Annotated[bool, Option("--queue", help="Only the rows to read, with no model's label.")] = False,
    answers: Annotated[bool, Option("--answers", help="A row for each reviewer's answer, with its note.")] = False,
    disagreements: Annotated[bool, Option("--disagreements", help="The rows to settle, with the answers.")] = False,
    everything: Annotated[
        bool, Option("--all", "--everything", help="Also the rows already read or settled; or earlier answers.")
    ] = False,
    second: Annotated[bool, Option("--second", help="With --queue: the rows that need a second reader.")] = False,
    probabilities: Annotated[bool, Option("--probabilities", help="Add each label's probability.")] = False,
    verbatim: Annotated[bool, Option("--verbatim", help="In CSV, do not guard texts that look like formulas.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the file even if that loses something in it.")] = False,
) -> None:
    """Write the labelled table, the queue for reviewers, or their answers."""
    table = {"queue": queue, "second": second, "answers": answers, "disagreements": disagreements}
    options = {"everything": everything, "probabilities": probabilities, "verbatim": verbatim, "force": force}
    show_step(gl.Study(study).export(out, **table, **options))


def import_(
    study: StudyFolder,
    file: File,
    reviewer: Annotated[str | None, Option(metavar="NAME", help="Whose labels these are.")] = None,
    settle: Annotated[bool, Option("--settle", help="They settle disagreements, and are no reviewer's own.")] = False,
    reread: Annotated[
        bool, Option("--reread", help="This old sheet was gone through under the present codebook.")
    ] = False,
    withdraw: Annotated[bool, Option("--withdraw", help="Take back the labels that this file brought.")] = False,
    sampled: Annotated[
        str | None, Option(metavar="HOW", help="For labels not from the queue: random, clusters, chosen or pilot.")
    ] = None,
    strata: Strata = None,
    prob: Annotated[str | None, Option(metavar="COL", help="The study's column of chances of being sampled.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    annotator: Annotator = None,
) -> None:
    """Store people's labels, matched on the id column."""
    design: dict[str, Any] = {"sampled": sampled, "strata": strata, "prob": prob}
    reading: dict[str, Any] = {"sheet": sheet, "encoding": encoding, "annotator": annotator}
    how: dict[str, Any] = {"settle": settle, "reread": reread, "withdraw": withdraw}
    show_step(gl.Study(study).import_labels(file, reviewer=reviewer, **how, **design, **reading))


def status(study: StudyFolder, as_json: Json = False) -> None:
    """Say where the study stands, and give the next command."""
    found = gl.Study(study).status()
    advice = f"Next: {found.next}"
    show(
        replace(found, notes=[*found.notes, advice]) if as_json else replace(found, lines=[*found.lines, advice]),
        as_json,
    )
