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
from goldleaf.api.steps import done, ran
from goldleaf.api.training import TrainOptions, recipe_of
from goldleaf.errors import CodebookError, ModelError, StudyError, counted
from goldleaf.labeling import Preview
from goldleaf.labeling.job import check_name
from goldleaf.models import DEFAULT_MODEL, ModelSpec
from goldleaf.sampling import asked_of
from goldleaf.study import status
from goldleaf.study.analysis.view import View
from goldleaf.study.corpus import add, columns, create, documents
from goldleaf.study.export import answers as answer_tables
from goldleaf.study.export import queue as queue_sheet
from goldleaf.study.export.table import Export
from goldleaf.study.gold import gold_of, handouts, recall
from goldleaf.study.runs import choice, label, listing, outputs
from goldleaf.study.runs.run import holder_of, versions
from goldleaf.study.sample import progress as reading_progress
from goldleaf.study.sample import queues
from goldleaf.study.status import Status
from goldleaf.study.store import open_store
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
        roles = create.Roles(text, id, cluster, document, split)
        create.create(Path(folder).expanduser(), parts, source_name(table), written, roles, untyped=untyped(table))
        return cls(folder)

    def add(self, table: Table, **reading: Unpack[Reading]) -> Status:
        """Bring more rows or more columns, matched on the id column."""
        with open_store(self.folder) as store:
            ids = columns.id_column(store)
            expect = ids if ids.is_id == columns.OWN_IDS else columns.text_column(store)
            layout = documents.layout(store)
            frame = to_frame(table, expect=[layout.document if layout and layout.unit else expect.name], **reading)
            return done(store, *add.add(store, frame, source_name(table), untyped(table)))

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
        pilot: bool = False,
        dry_run: bool = False,
        progress: bool = True,
        **options: Unpack[LabelOptions],
    ) -> Status | Preview:
        """Label the rows that this run has not reached, or only the `pilot`'s, with the options of `gl.label`.

        Another model, codebook or setting starts a new version of the run. `codebook` is another wording of the study's
        own fields, for this run alone.
        """
        with open_store(self.folder) as store:
            own = None
            if codebook is not None:
                source = codebooks.read_source(Path(codebook))
                own = codebooks.parse_codebook(source, Path(codebook).name), source
            job = job_of(store.codebook if own is None else own[0], model, base_url, options)
            earlier, only = holder_of(store, job.name), queues.require_pilot(store) if pilot else None
            if model is None and earlier is not None and earlier.model != DEFAULT_MODEL and not earlier.checks:
                command = earlier.command(store) + " --pilot" * pilot
                raise ModelError(
                    f"Texts go only to a model that you name; to continue run {job.name}, use `{command}`."
                )
            if dry_run:
                return label.preview_of(store, job, own, only)
            with progress_bar(progress) as update:
                run, notes = label.label(store, job, own, only, update)
            return ran(store, run, earlier, notes, outputs.first_labels(store, run) if job.limit else [], only)

    def runs(self, *, main: str | None = None, drop: str | None = None) -> Status:
        """List the runs with their earlier versions, after making one the `main` run or dropping one.

        The main run is the one that audits, the method `llm` and the best labels use. A dropped run is in no result,
        but its replies are kept.
        """
        with open_store(self.folder) as store:
            if main is not None and main == drop:
                raise StudyError(f"Run {main} cannot be both dropped and the main run.")
            if main is not None:
                choice.named(versions(store, dropped_too=True), main)
            notes = [] if drop is None else [listing.drop(store, drop)]
            notes += [] if main is None else [listing.make_main(store, main)]
            lines = listing.lines(store, versions(store), costs=True) or ["The study has no run."]
            lines += listing.dropped_lines(store)
            return Status(lines, listing.rows(store), notes, status.next_command(store))

    def rename(self, old: str, new: str, *, field: str | None = None) -> Status:
        """Rename a field or, with `field`, one of its labels, in the codebook, the gold and the runs.

        Onto a label that exists, the two merge. It also serves after the codebook was edited by hand.
        """
        from goldleaf.study.rename import rename

        with open_store(self.folder) as store:
            line = rename(store, str(old), str(new), field)
        with open_store(self.folder) as store:
            return done(store, line, reading_progress.owed_notes(store, gold_of(store), store.codebook.fields))

    def reread(
        self, field: str | None = None, *, label: str | Sequence[str] | None = None, cancel: bool = False
    ) -> Status:
        """Put back in the queue the rows that were answered under an earlier wording, or those with a `label`.

        Results wait until they are read. `cancel` lets the earlier answers count again.
        """
        with open_store(self.folder) as store:
            line = recall.cancel(store, field) if cancel else recall.recall(store, field, names("label", label))
            return done(store, line)

    def check(
        self, *, claim: str | None = None, fit: bool = False, progress: bool = True, **options: Unpack[CheckOptions]
    ) -> Status:
        """Check the texts as `gl.check` does, as a run of the field `faithful`. `fit` fits it to the study's gold."""
        from goldleaf.study.runs.check import check

        request = request_of(options)
        with open_store(self.folder) as store, progress_bar(progress, "Checking") as update:
            if claim is not None and not find_column([text := columns.text_column(store).name], claim):
                raise StudyError(f'The claims of a study are its texts, in "{text}"; leave out --claim.')
            earlier = holder_of(store, request.name)
            if earlier is not None and earlier.fields != ["faithful"]:
                raise StudyError(f"Run {earlier.name} has other labels, which this would replace; choose a --name.")
            return ran(store, check(store, request, update, fit=fit), earlier)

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
        from goldleaf.study.runs import train

        recipe = recipe_of(options)
        check_name(name := name or recipe.method)
        folder = self.folder / "models" / name if output is None else Path(output).expanduser()
        with open_store(self.folder) as store, progress_bar(progress, "Training", "steps") as update:
            run = train.train(store, recipe, names("field", field), on, name, folder, update)
            lines = [f"The model trained on all the labels is local/{folder.resolve()}; it is for other texts."]
            return ran(store, run, None, lines=lines)

    def export_training(self, path: FilePath, *, on: str = "gold", share: float = 0.7, force: bool = False) -> Status:
        """Write JSON Lines for OpenAI's fine-tuning. That `share` of the gold is marked, and scores no later run."""
        from goldleaf.study.runs import train

        with open_store(self.folder) as store:
            return done(store, *train.export_chats(store, Path(path).expanduser(), on, share, force=force))

    def revise(self, **options: Any) -> pd.DataFrame:
        """The study's own columns with its texts repaired, as by `gl.revise`. The study itself is not changed."""
        from goldleaf.api.revising import revise

        with open_store(self.folder) as store:
            table, claim = View(store).frame(), columns.text_column(store).name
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

        Another design starts a new round for the further rows, and those already read keep their worth.

        by         "equal" (the default), or "uncertainty" to favour rows that the models doubt
        aim        an estimate, with its `family`, whose most telling rows to favour
        strata     columns to sample within; a field's name means the model's label
        clusters   sample the study's clusters whole
        flag       a test of the exported table's columns; every row that passes is read
        pilot      this many rows come first, for writing the prompt, and never score it
        double     the share of the sample that two people read
        """
        from goldleaf.study.sample import rounds
        from goldleaf.study.sample.spec import SampleSpec

        spec = SampleSpec(by or "equal", tuple(names("strata", strata)), clusters, flag, aim, family)
        with open_store(self.folder) as store:
            drawn, notes = rounds.sample(store, n, seed, spec if by or spec != SampleSpec() else None, pilot, double)
            notes += [f"The study has only {counted(store.size, 'row')}."] if (n or 0) > store.size else []
            size = f"{len(asked_of(drawn)):,} of {counted(store.size, 'row')}"
            left = len(reading_progress.unread(store))
            return done(store, f"The sample is {size} ({status.describe_design(drawn)}); {left:,} to read.", notes)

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
            units = reading_progress.unread(store, everything=everything, second=second)
            return handouts.as_frame(store, queue_sheet.sheet(store, units), units)

    def answers(self, *, everything: bool = False) -> pd.DataFrame:
        """A row for each reviewer's latest answer to each row and field: id, field, reviewer, value, note and time.

        `codebook` is the version that it was given under, and `status` says whether it is current. `everything` adds
        settlements, and answers that were replaced or withdrawn.
        """
        with open_store(self.folder) as store:
            return answer_tables.answers(store, everything=everything)

    def disagreements(self, *, everything: bool = False) -> pd.DataFrame:
        """The rows on which reviewers differ, with their answers and an empty column for each field to settle.

        Fill those in, and pass the table to `import_labels` with `settle=True`. `everything` adds the settled rows.
        """
        with open_store(self.folder) as store:
            return handouts.as_frame(store, *answer_tables.disagreements_sheet(store, settled_too=everything))

    def table(self, *, probabilities: bool = False) -> pd.DataFrame:
        """The input's columns, each run's labels, the gold and the design."""
        with open_store(self.folder, whole=True) as store:
            return Export(store, as_written=False, probabilities=probabilities).frame()

    def export(
        self,
        path: FilePath,
        *,
        queue: bool = False,
        answers: bool = False,
        disagreements: bool = False,
        everything: bool = False,
        second: bool = False,
        probabilities: bool = False,
        verbatim: bool = False,
        force: bool = False,
    ) -> Status:
        """Write `table()`, `queue()`, `answers()` or `disagreements()` in the format that the extension names.

        A .json queue is Label Studio's.
        """
        from goldleaf.api import export

        file, queue, options = Path(path).expanduser(), queue or second, {"verbatim": verbatim, "force": force}
        if queue + answers + disagreements > 1:
            raise StudyError("A file holds one of --queue, --answers and --disagreements; export each to its own.")
        with open_store(self.folder, whole=not (queue or answers or disagreements)) as store:
            if queue:
                return export.export_queue(store, file, everything=everything, second=second, **options)
            if answers:
                return export.export_answers(store, file, everything=everything, **options)
            if disagreements:
                return export.export_disagreements(store, file, everything=everything, **options)
            return export.export_whole(store, file, probabilities=probabilities, **options)

    def import_labels(
        self,
        table: Table,
        *,
        reviewer: str | None = None,
        settle: bool = False,
        reread: bool = False,
        withdraw: bool = False,
        sampled: str | None = None,
        strata: str | Sequence[str] | None = None,
        prob: str | None = None,
        **reading: Unpack[Reading],
    ) -> Status:
        """Store people's labels, matched on the id column: all of them, or none if any is refused.

        For labels that did not come from the queue, say how they were `sampled`: at "random", perhaps within `strata`
        or with the chances in the study's column `prob`; as whole "clusters"; "chosen" in some other way; or as a
        "pilot" that shaped the prompt. A .json file is Label Studio's export.

        With `settle` they are an adjudicator's: they count before any reviewer's, and play no part in agreement.
        `reread` says that a sheet from before an edit of the codebook has been gone through under the present one.
        `withdraw` takes back the reviewer's labels, or the settlements, for the cells that the table has filled in.
        """
        from goldleaf.study.export.files import read_labels
        from goldleaf.study.gold.imports import Importing, Sampled

        way = sampled or ("random" if strata or prob else None)
        design = None if way is None else Sampled(way, names("strata", strata), prob)
        how = Importing(design, settles=settle, reread=reread, withdraws=withdraw)
        with open_store(self.folder) as store:
            return done(store, *read_labels(store, table, reviewer, how, reading))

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
        from goldleaf.study.analysis.audit import audit

        with open_store(self.folder) as store:
            return audit(store, field, run, by=names("by", by), interval=interval, pilot=pilot)

    def compare(
        self,
        field: str | None = None,
        *,
        run: str | Sequence[str] | None = None,
        by: str | None = None,
        against: "Study | Sequence[Study]" = (),
        pilot: bool = False,
        interval: str = "dirichlet",
    ) -> "Comparison":
        """The runs on the same gold, with costs; or one run across the groups of `by`, or `against` other studies.

        With `pilot`, every version that labelled the pilot is scored on it, and the result's `.changes` has the rows
        that each won and lost against the one before.
        """
        from goldleaf.study.analysis.audit import compare
        from goldleaf.study.analysis.pilot import compare_on_pilot

        folders = [each.folder for each in (self, *([against] if isinstance(against, Study) else against))]
        if len(folders) > 1 and (by is not None or len({each.resolve() for each in folders}) < len(folders)):
            raise StudyError("Compare either different studies, or the groups of one.")
        if pilot and (by is not None or len(folders) > 1):
            raise StudyError("--pilot compares the versions of one study's runs; leave out --by and other studies.")
        if pilot:
            with open_store(self.folder) as store:
                return compare_on_pilot(store, field, names("run", run), interval)
        with ExitStack() as stack:
            stores = {str(folder): stack.enter_context(open_store(folder)) for folder in folders}
            return compare(stores, field, names("run", run), by, interval)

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
        from goldleaf.study.analysis.agreement import agreement

        with open_store(self.folder) as store:
            return agreement(store, field, among, run, epsilon, interval)

    def estimate(
        self,
        target: str,
        *,
        method: str | Sequence[str] = "auto",
        run: str | None = None,
        **options: Unpack[StudyOptions],
    ) -> "Estimate":
        """As `gl.estimate`, with every full run as a stand-in, its confidence as a signal, and the study's design."""
        from goldleaf.study.analysis import saved
        from goldleaf.study.analysis.estimate import estimate

        question = question_of(target, None, options)
        with open_store(self.folder) as store:
            result = estimate(store, question, method, run)
            saved.record(store, question, run, result)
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
        from goldleaf.study.analysis import rates

        asked = rates.Asked(field, run, names("predicted", predicted), per, score, by, words)
        with open_store(self.folder) as store:
            result = learners.rates(rates.counts(store, asked))
            rates.record(store, asked)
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
