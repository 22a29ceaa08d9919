"""Writing one of a study's tables to a file."""

from pathlib import Path

from goldleaf.api.steps import done
from goldleaf.errors import StudyError, counted
from goldleaf.study.export import answers, files
from goldleaf.study.sample import progress
from goldleaf.study.status import Status, next_command
from goldleaf.study.store import Store
from goldleaf.tables.replaceable import export_table


def export_whole(store: Store, file: Path, *, probabilities: bool, verbatim: bool, force: bool) -> Status:
    notes = files.write_whole(store, file, probabilities=probabilities, verbatim=verbatim, force=force)
    return done(store, f"Wrote {counted(store.size, 'row')} to {file}.", notes)


def export_queue(store: Store, file: Path, *, everything: bool, second: bool, verbatim: bool, force: bool) -> Status:
    units = progress.unread(store, everything=everything, second=second)
    notes = files.write_queue(store, units, file, verbatim=verbatim, force=force)
    back = store.command("import", str(file), *["--reviewer", "NAME"] * second)
    return Status([f"Wrote {counted(len(units), 'row')} to {file}."], [], notes, back if units else next_command(store))


def export_answers(store: Store, file: Path, *, everything: bool, verbatim: bool, force: bool) -> Status:
    table = answers.answers(store, everything=everything)
    export_table(table, file, force=force, verbatim=verbatim)
    return done(store, f"Wrote {counted(len(table), 'answer')} to {file}.")


def export_disagreements(store: Store, file: Path, *, everything: bool, verbatim: bool, force: bool) -> Status:
    if file.suffix.lower() == ".json":
        raise StudyError("Disagreements are settled in a spreadsheet or on the review page; write .xlsx or .csv.")
    sheet, units = answers.disagreements_sheet(store, settled_too=everything)
    files.write_form(store, sheet, units, file, verbatim=verbatim, force=force)
    line = f"Wrote {counted(len(units), 'row')} to {file}."
    if not units:
        return done(store, line, ["No disagreement is left to settle."])
    note = "Write the label that is to count under the field's own name. An empty cell leaves the disagreement open."
    return Status([line], [], [note], store.command("import", str(file), "--settle"))
