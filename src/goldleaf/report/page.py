"""Fill the page."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

from goldleaf.report import claims, contents, effort, gold, methods
from goldleaf.results import Result
from goldleaf.results.text import as_html
from goldleaf.study.runs import choice, listing, outputs
from goldleaf.study.store import Store, now

MOST_NOTES = 200


@dataclass(frozen=True)
class Section:
    result: Result
    tables: Markup
    plot: Markup


def render(store: Store, *, texts: bool = True) -> str:
    found = contents.gather(store, texts=texts)
    paragraph, references = methods.paragraph(store, found)
    notes = (
        "SELECT key, reviewer, note FROM gold JOIN units ON unit = units.id WHERE note IS NOT NULL AND gold.id IN "
        "(SELECT max(id) FROM gold GROUP BY unit, reviewer, settles) ORDER BY gold.id"
    )
    return _filled(
        "page.html",
        flagged=claims.examples(store) if texts else [],
        name=store.folder.resolve().name,
        date=now()[:10],
        size=store.size,
        found=found,
        spending=effort.spending(store),
        reading=effort.reading(store, found.estimates),
        paragraph=paragraph,
        references=references,
        prompts=[
            (run, listing.describe(run, outputs.status_counts(store, run)), methods.prompt(store, run, texts=texts))
            for run in choice.all_in_use(store)
        ],
        notes=store.db.execute(notes).fetchall() if texts else [],
        definitions=gold.definitions_read_under(store),
        most_notes=MOST_NOTES,
    )


def render_checked(name: str, summary: str, found: Sequence[claims.Claim]) -> str:
    """A page of checked claims, for a table that is in no study."""
    return _filled("checked.html", name=name, summary=summary, claims=found)


def _filled(template: str, **values: object) -> str:
    loader = jinja2.PackageLoader("goldleaf", "report")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.globals |= {"section": _section, "table": lambda grid: Markup(as_html(grid))}
    return environment.get_template(template).render(version=version("goldleaf"), **values)


def _section(result: Result) -> Section:
    figure = Figure()
    drawing = io.StringIO()
    # Words stay words in the drawing, so the reader's browser finds a font for any script.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "goldleaf"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        result.draw(figure)
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = drawing.getvalue()
    return Section(result, Markup(result.html()), Markup(svg[svg.index("<svg") :]))
