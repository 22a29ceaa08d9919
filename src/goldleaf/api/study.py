"""`Study`: each step of the pipeline as a method."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import pandas as pd

from goldleaf import codebook as codebooks
from goldleaf.api.checking import CheckOptions, request_of
from goldleaf.api.labeling import LabelOptions, job_of
from goldleaf.api.options import StudyOptions, names, question_of
from goldleaf.api.progress import progress_bar
from goldleaf.api.training import TrainOptions, recipe_of
from goldleaf.errors import CodebookError, ModelError, StudyError, counted
from goldleaf.labeling import Preview
from goldleaf.labeling.job import check_name
from goldleaf.models import DEFAULT_MODEL, ModelSpec
from goldleaf.study import status
from goldleaf.study.analysis import view
from goldleaf.study.corpus import add as adding
from goldleaf.study.corpus import columns
from goldleaf.study.corpus import create as creating
from goldleaf.study.corpus import documents as places
from goldleaf.study.export import queue as sheets
from goldleaf.study.export.table import Export
from goldleaf.study.runs import label as labeling
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.status import Status
from goldleaf.study.store import Store, open_store
from goldleaf.tables import Reading, Table, column, find_column, in_parts, replacing, source_name, to_frame, untyped

if TYPE_CHECKING:
    from goldleaf.inference import Estimate
    from goldleaf.learners import Rates
    from goldleaf.reliability import Agreement, Audit, Comparison
    from goldleaf.review import Review

FilePath = str | os.PathLike[str]


class Study:
    """A folder that holds the texts, every model's labels, the sample and the gold. Methods match the commands."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).expanduser()
        with open_store(self.folder):
            pass

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @classmethod
    def init(
        cls,
        folder: FilePath,
        table: Table,
        *,
        text: str = "text",
        codebook: FilePath | None = None,
        template: str | None = None,
        id: str | None = None,
        cluster: str | None = None,
        source: str | None = None,
        split: str | None = None,
        document: str | None = None,
        **reading: Unpack[Reading],
    ) -> Self:
        """Make a study. Without `id`, a column named id is used if each row has its own, and else rows are numbered.

        `source` is a column that the texts are to be checked against. It becomes the codebook's `context`.
        `split` makes a row of each text's "sentences" or "paragraphs"; for rows that are such parts already, name their
        `document`. Either way the document is the cluster, unless another is named.
        """
        template = template or ("faithfulness" if source and codebook is None else None)
        if (codebook is None) == (template is None):
            raise CodebookError("Give either --codebook FILE or --template NAME, such as --template sentiment.")
        written = codebooks.template(str(template)) if codebook is None else codebooks.read_source(Path(codebook))
        book = codebooks.parse_codebook(written, Path(codebook or "the template").name)
        parts = partial(in_parts, table, expect=[text], **reading)
        if source is not None and not find_column(book.context, source):
            if book.context or written.lstrip().startswith("{"):
                raise CodebookError(f'Add "{source}" to the codebook\'s `context`, and leave out --source.')
            name = str(column(next(parts()), source, source_name(table)).name)
            written = f"{written.rstrip()}\ncontext: [{json.dumps(name)}]\n"
        roles = creating.Roles(text, id, cluster, document, split)
        creating.create(Path(folder).expanduser(), parts, source_name(table), written, roles, untyped=untyped(table))
        return cls(folder)

    def add(self, table: Table, **reading: Unpack[Reading]) -> Status:
        """Bring more rows or more columns, matched on the id column."""
        with open_store(self.folder) as store:
            ids = columns.id_column(store)
            expect = ids if ids.is_id == columns.OWN_IDS else columns.text_column(store)
            layout = places.layout(store)
            frame = to_frame(table, expect=[layout.document if layout and layout.unit else expect.name], **reading)
            return _done(store, adding.add(store, frame, source_name(table), untyped(table)))

    def status(self) -> Status:
        """Where the study stands, and the next command."""
        with open_store(self.folder) as store:
            return status.status(store)

    def label(
        self,
        model: ModelSpec | None = None,
        *,
        base_url: str | None = None,
        codebook: FilePath | None = None,
        dry_run: bool = False,
        progress: bool = True,
        **options: Unpack[LabelOptions],
    ) -> Status | Preview:
        """Label the rows that this run has not reached, with the options of `gl.label`.

        Another model, codebook or setting starts the run afresh. `codebook` is another wording of the study's own
        fields, for this run alone.
        """
        with open_store(self.folder) as store:
            source = None if codebook is None else codebooks.read_source(Path(codebook))
            book = store.codebook if source is None else codebooks.parse_codebook(source, Path(str(codebook)).name)
            job = job_of(book, model, base_url, options)
            earlier = next((run for run in runs.runs(store) if run.name == job.name), None)
            if (
                model is None
                and earlier is not None
                and earlier.model != DEFAULT_MODEL
                and "detector" not in earlier.settings
            ):
                command = earlier.command(store)
                raise ModelError(
                    f"Texts go only to a model that you name; to continue run {job.name}, use `{command}`."
                )
            if dry_run:
                return labeling.preview_of(store, job)
            with progress_bar(progress) as update:
                run, notes = labeling.label(store, job, source, update)
            return _ran(store, run, earlier, notes, outputs.first_labels(store, run) if job.limit else [])

    def check(
        self, *, claim: str | None = None, fit: bool = False, progress: bool = True, **options: Unpack[CheckOptions]
    ) -> Status:
        """Check the texts as `gl.check` does, as a run of the field `faithful`. `fit` fits it to the study's gold."""
        from goldleaf.study.runs import check as checking

        request = request_of(options)
        with open_store(self.folder) as store, progress_bar(progress, "Checking") as update:
            if claim is not None and not find_column([text := columns.text_column(store).name], claim):
                raise StudyError(f'The claims of a study are its texts, in "{text}"; leave out --claim.')
            earlier = next((run for run in runs.runs(store) if run.name == request.name), None)
            if earlier is not None and earlier.fields != ["faithful"]:
                raise StudyError(f"Run {earlier.name} has other labels, which this would replace; choose a --name.")
            return _ran(store, checking.check(store, request, update, fit=fit), earlier, [], [])

    def train(
        self,
        *,
        on: str = "gold",
        field: str | Sequence[str] | None = None,
        name: str | None = None,
        output: FilePath | None = None,
        progress: bool = True,
        **options: Unpack[TrainOptions],
    ) -> Status:
        """As `gl.train`, `on` the gold or on a run's labels. The labels become a run; the model goes in `output`."""
        from goldleaf.study.runs import train as training

        recipe = recipe_of(options)
        check_name(name := name or recipe.method)
        folder = self.folder / "models" / name if output is None else Path(output).expanduser()
        with open_store(self.folder) as store, progress_bar(progress, "Training", "steps") as update:
            run = training.train(store, recipe, names("field", field), on, name, folder, update)
            lines = [f"The model trained on all the labels is local/{folder.resolve()}; it is for other texts."]
            return _ran(store, run, None, [], lines)

    def export_training(self, path: FilePath, *, on: str = "gold", share: float = 0.7, force: bool = False) -> Status:
        """Write JSON Lines for OpenAI's fine-tuning. That `share` of the gold is marked, and scores no later run."""
        from goldleaf.study.runs import train as training

        with open_store(self.folder) as store:
            return _done(store, *training.export_chats(store, Path(path).expanduser(), on, share, force=force))

    def revise(self, **options: Any) -> pd.DataFrame:
        """The study's own columns with its texts repaired, as by `gl.revise`. The study itself is not changed."""
        from goldleaf.api.revising import revise

        with open_store(self.folder) as store:
            table, claim = view.View(store).frame(), columns.text_column(store).name
            if options.get("source") is None and options.get("documents") is None:
                options["source"] = columns.source_name(store, options.get("instruction"))
        return revise(table, claim=claim, **options)

    def sample(
        self,
        n: int | None = None,
        *,
        seed: int | None = None,
        by: str | None = None,
        aim: str | None = None,
        family: str | None = None,
        strata: str | Sequence[str] | None = None,
        clusters: bool = False,
        flag: str | None = None,
        pilot: int | None = None,
        double: float | None = None,
    ) -> Status:
        """Ask for `n` rows in all to be read. Called again with the same design or none, it only moves the target.

        by         "equal" (the default), or "uncertainty" to favour rows that the models doubt
        aim        an estimate, with its `family`, whose most telling rows to favour
        strata     columns to sample within; a field's name means the model's label
        clusters   sample the study's clusters whole
        flag       a test of the exported table's columns; every row that passes is read
        pilot      this many rows come first, for writing the prompt, and never score it
        double     the share of the sample that two people read
        """
        from goldleaf.study.sample import rounds as drawing
        from goldleaf.study.sample import spec as planning

        wish = planning.Wish(by or "equal", tuple(names("strata", strata)), clusters, flag, aim, family)
        with open_store(self.folder) as store:
            drawn, notes = drawing.sample(
                store, n, seed, wish if by or wish != planning.Wish() else None, pilot, double
            )
            notes += [f"The study has only {counted(store.size, 'row')}."] if (n or 0) > store.size else []
            size, left = sum(each.target for each in drawn), len(sheets.unread(store))
            how = status.describe_design(drawn)
            return _done(
                store, f"The sample is {size:,} of {counted(store.size, 'row')} ({how}); {left:,} to read.", notes
            )

    def review(self, *, port: int = 0, host: str = "127.0.0.1") -> "Review":
        """Start the review page, and return it: open its `.url`, and `.stop()` it. Another `host` serves colleagues."""
        from goldleaf.review import Review

        return Review(self.folder, host, port)

    def queue(self, *, everything: bool = False, second: bool = False) -> pd.DataFrame:
        """The sampled rows still to be read, in review order: id, text, and an empty column for each field.

        The ids are text, also if they look like numbers. `everything` adds those already read.
        `second` gives the rows that need a second reader.
        """
        with open_store(self.folder) as store:
            return sheets.sheet(store, sheets.unread(store, everything=everything, second=second))

    def table(self, *, probabilities: bool = False) -> pd.DataFrame:
        """The input's columns, each run's labels, the gold and the design."""
        with open_store(self.folder, whole=True) as store:
            return Export(store, as_written=False, probabilities=probabilities).frame()

    def export(
        self,
        path: FilePath,
        *,
        queue: bool = False,
        everything: bool = False,
        second: bool = False,
        probabilities: bool = False,
        verbatim: bool = False,
        force: bool = False,
    ) -> Status:
        """Write `table()` or `queue()` in the format that its extension names; a .json queue is Label Studio's."""
        from goldleaf.study.export import files as exchange

        file, options = Path(path).expanduser(), {"verbatim": verbatim, "force": force}
        with open_store(self.folder, whole=not (queue or second)) as store:
            if not (queue or second):
                notes = exchange.write_whole(store, file, probabilities=probabilities, **options)
                return _done(store, f"Wrote {counted(store.size, 'row')} to {file}.", notes)
            sheet = sheets.sheet(store, sheets.unread(store, everything=everything, second=second))
            notes = exchange.write_queue(store, sheet, file, **options)
            back = store.command("import", str(file), *["--reviewer", "NAME"] * second)
            following = back if len(sheet) else status.next_command(store)
            return Status([f"Wrote {counted(len(sheet), 'row')} to {file}."], [], notes, following)

    def import_labels(
        self,
        table: Table,
        *,
        reviewer: str | None = None,
        sampled: str | None = None,
        strata: str | Sequence[str] | None = None,
        prob: str | None = None,
        **reading: Unpack[Reading],
    ) -> Status:
        """Store people's labels, matched on the id column: all of them, or none if any is refused.

        For labels that did not come from the queue, say how they were `sampled`: at "random", perhaps within `strata`
        or with the chances in the study's column `prob`; as whole "clusters"; "chosen" in some other way; or as a
        "pilot" that shaped the prompt. A .json file is Label Studio's export.
        """
        from goldleaf.study.export import files as exchange
        from goldleaf.study.gold import imports as importing

        way = sampled or ("random" if strata or prob else None)
        how = None if way is None else importing.Sampled(way, names("strata", strata), prob)
        with open_store(self.folder) as store:
            return _done(store, *exchange.read_labels(store, table, reviewer, how, reading))

    def audit(
        self,
        field: str | None = None,
        *,
        run: str | None = None,
        by: str | Sequence[str] | None = None,
        pilot: bool = False,
        interval: str = "dirichlet",
    ) -> "Audit":
        """A run's agreement with the gold that counts, as `gl.audit`. `pilot` scores the pilot rows instead."""
        from goldleaf.study.analysis import audit as auditing

        with open_store(self.folder) as store:
            return auditing.audit(store, field, run, by=names("by", by), interval=interval, pilot=pilot)

    def compare(
        self,
        field: str | None = None,
        *,
        run: str | Sequence[str] | None = None,
        by: str | None = None,
        against: "Study | Sequence[Study]" = (),
        interval: str = "dirichlet",
    ) -> "Comparison":
        """The runs on the same gold, with costs; or one run across the groups of `by`, or `against` other studies."""
        from goldleaf.study.analysis import audit as auditing

        folders = [each.folder for each in (self, *([against] if isinstance(against, Study) else against))]
        if len(folders) > 1 and (by is not None or len({each.resolve() for each in folders}) < len(folders)):
            raise StudyError("Compare either different studies, or the groups of one.")
        with ExitStack() as stack:
            stores = {str(folder): stack.enter_context(open_store(folder)) for folder in folders}
            return auditing.compare(stores, field, names("run", run), by, interval)

    def agreement(
        self,
        field: str | None = None,
        *,
        among: str = "all",
        run: str | None = None,
        epsilon: float = 0.1,
        interval: str = "dirichlet",
    ) -> "Agreement":
        """As `gl.agreement`, `among` "people", "runs", one run's "votes", or "all" people and runs."""
        from goldleaf.study.analysis import agreement as agreeing

        with open_store(self.folder) as store:
            return agreeing.agreement(store, field, among, run, epsilon, interval)

    def estimate(
        self,
        target: str,
        *,
        method: str | Sequence[str] = "auto",
        run: str | None = None,
        **options: Unpack[StudyOptions],
    ) -> "Estimate":
        """As `gl.estimate`, with every run as a stand-in, its confidence as a signal, and the study's design."""
        from goldleaf.study.analysis import estimate as estimating

        question = question_of(target, None, options)
        with open_store(self.folder) as store:
            result = estimating.estimate(store, question, method, run)
            estimating.record(store, question, run, result)
            return result

    def rates(
        self,
        field: str | None = None,
        *,
        run: str | None = None,
        predicted: str | Sequence[str] = (),
        per: str | None = None,
        score: str | None = None,
        by: str | None = None,
        words: str | None = None,
    ) -> "Rates":
        """As `gl.rates`, for a correction field and its runs. `predicted` adds columns from other tools."""
        from goldleaf import learners
        from goldleaf.study.analysis import rates as rating

        asked = rating.Asked(field, run, names("predicted", predicted), per, score, by, words)
        with open_store(self.folder) as store:
            result = learners.rates(rating.counts(store, asked))
            rating.record(store, asked)
            return result

    def report(self, path: FilePath | None = None, *, texts: bool = True) -> Path:
        """Write the report, by default to report.html in the study's folder, and return its path.

        Without `texts`, it holds no text of the corpus, no example from the prompt and no reviewer's note.
        """
        from goldleaf.report import render

        file = self.folder / "report.html" if path is None else Path(path).expanduser()
        if file.suffix.lower() not in (".html", ".htm"):
            raise StudyError(f"The report is a web page, so {file.name} must end in .html.")
        with open_store(self.folder, whole=True) as store:
            page = render(store, texts=texts)
        with replacing(file) as draft:
            draft.write_text(page, encoding="utf-8")
        return file


def _ran(store: Store, run: runs.Run, earlier: runs.Run | None, notes: list[str], lines: list[str]) -> Status:
    counts = outputs.status_counts(store, run)
    notes = [*notes, *outputs.failure_notes(store, run, counts)]
    if earlier is not None and earlier.fingerprint != run.fingerprint:
        notes.append(
            f"This replaces the earlier run {run.name}, which had another model, server, codebook or setting. "
            "Its replies are kept, so going back costs nothing; use --name to have both."
        )
    rows = [{"run": run.name, "status": each, "rows": count} for each, count in counts.items()]
    return Status([*lines, status.describe_run(run, counts)], rows, notes, status.next_command(store))


def _done(store: Store, line: str, notes: Sequence[str] = ()) -> Status:
    return Status([line], [], list(notes), status.next_command(store))
