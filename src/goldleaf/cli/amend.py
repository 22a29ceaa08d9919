"""The commands that go back over a study: its runs, its names, and answers to an earlier codebook."""

from typing import Annotated

from typer import Argument, Option

import goldleaf as gl
from goldleaf.cli.app import Json, StudyFolder
from goldleaf.cli.output import show_step


def runs(
    study: StudyFolder,
    main: Annotated[str | None, Option(metavar="RUN", help="Make this the run that results use first.")] = None,
    drop: Annotated[str | None, Option(metavar="RUN", help="Take this out of all results; its replies stay.")] = None,
    as_json: Json = False,
) -> None:
    """List the runs, choose the main one, or drop one."""
    show_step(gl.Study(study).runs(main=main, drop=drop), as_json)


def rename(
    study: StudyFolder,
    old: Annotated[str, Argument(metavar="OLD", help="A field; or, with --field, one of its labels.")],
    new: Annotated[str, Argument(metavar="NEW", help="Its new name. Onto a label that exists, the two merge.")],
    field: Annotated[str | None, Option(metavar="NAME", help="The field whose label this is.")] = None,
) -> None:
    """Rename a field or a label, with its gold and runs."""
    show_step(gl.Study(study).rename(old, new, field=field))


def reread(
    study: StudyFolder,
    field: Annotated[str | None, Option(metavar="NAME", help="[default: those that were reworded]")] = None,
    label: Annotated[list[str] | None, Option(metavar="NAME", help="Only the rows that were given it.")] = None,
    cancel: Annotated[bool, Option("--cancel", help="Let the earlier answers count again.")] = False,
) -> None:
    """Have rows read again after a definition was reworded."""
    show_step(gl.Study(study).reread(field, label=label, cancel=cancel))
