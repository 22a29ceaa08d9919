"""The `goldleaf` command: arguments in, results out."""

import errno
import gc
import io
import sys
from collections.abc import Callable, Sequence

from goldleaf.cli import amend, analyse, check, collect, demo, edits, label, rates, revise, score, train
from goldleaf.cli.app import app
from goldleaf.cli.output import say
from goldleaf.errors import GoldleafError

COMMANDS: list[Callable[..., None]] = [
    demo.demo,
    collect.init,
    collect.add,
    label.label,
    train.train,
    check.check,
    revise.revise,
    collect.sample,
    collect.review,
    collect.export,
    collect.import_,
    score.audit,
    score.compare,
    score.agreement,
    analyse.estimate,
    rates.rates,
    analyse.plan,
    analyse.benchmark,
    analyse.report,
    amend.runs,
    amend.rename,
    amend.reread,
    collect.status,
]
for command in COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(edits.app, name="edits")


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # a command is short, and the default spends a tenth of it collecting
    try:
        app(arguments, prog_name="goldleaf")
    except GoldleafError as error:
        say(str(error), aside=True)
        sys.exit(2)
    except MemoryError:
        say(
            "There is not enough memory for this; nothing stored is lost. Use CSV or Parquet, or fewer columns.",
            aside=True,
        )
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES):
            raise
        say(f"{error.filename or 'A file'} cannot be written ({error.strerror}); nothing stored is lost.", aside=True)
        sys.exit(2)
