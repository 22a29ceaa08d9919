"""What the page asks of the study."""

import asyncio
import sqlite3
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

from aiohttp import web
from pydantic import BaseModel, Field, JsonValue, ValidationError

from goldleaf.errors import AnalysisError, GoldleafError, StudyError
from goldleaf.study.gold import adjudication, reviewer_named
from goldleaf.study.gold.assignments import Desk, Submission
from goldleaf.study.store import open_store

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class Request(BaseModel):
    reviewer: str
    settling: bool = False
    codebook: str = ""
    """The version that the page has."""
    unit: int | None = Field(None, ge=0, lt=2**62)
    values: dict[str, JsonValue] = {}
    note: str = ""
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    passed: int = Field(0, ge=0)
    """How many disagreements the reviewer has left for later."""


def routes(desk: Desk, token: str) -> list[web.RouteDef]:
    page = {each.name: each.read_bytes() for each in (files(__package__) / "page").iterdir()}

    async def file(request: web.Request) -> web.Response:
        if (name := request.match_info["name"] or "index.html") not in page:
            return web.Response(status=404)
        return web.Response(body=page[name], content_type=_TYPES[Path(name).suffix], charset="utf-8")

    async def folder(_: web.Request) -> web.Response:
        return web.Response(status=308, headers={"Location": f"/{token}/"})

    async def act(request: web.Request) -> web.Response:
        if (action := _ACTIONS.get(request.match_info["name"])) is None:
            return web.Response(status=404)
        try:
            asked = Request.model_validate_json(await request.read())
            desk.refresh()
            return web.json_response(action(desk, reviewer_named(desk.store, asked.reviewer), asked))
        except ValidationError:
            return web.json_response({"error": "The request cannot be read, so nothing was saved."}, status=400)
        except GoldleafError as error:
            return web.json_response({"error": str(error)}, status=400)
        except (sqlite3.OperationalError, OSError) as error:
            return web.json_response({"error": f"The study cannot be used ({error}); try again."}, status=503)

    async def agreement(_: web.Request) -> web.Response:
        return web.json_response({"agreement": await asyncio.to_thread(_agreement, desk.store.folder)})

    return [
        web.get(f"/{token}", folder),
        web.get(f"/{token}/{{name:[^/]*}}", file),
        web.post(f"/{token}/agreement", agreement),
        web.post(f"/{token}/{{name}}", act),
    ]


def _state(desk: Desk, reviewer: str, asked: Request, row: dict[str, Any] | None = None) -> dict[str, Any]:
    """The row to show, by default the next; and the codebook, if the page lacks it."""
    state: dict[str, Any] = {"reviewer": reviewer, "version": desk.version}
    if asked.settling:
        desk.hold(reviewer, None)
        open_ones = list(adjudication.disagreements(desk.gold).items())
        row = row or (desk.row(*open_ones[asked.passed % len(open_ones)], None) if open_ones else None)
        row = row and row | {"opinions": adjudication.opinions(desk.gold, row["unit"], row["fields"])}
        state["disagreements"] = len(open_ones)
    else:
        row = row or desk.next_row(reviewer)
    if asked.codebook != desk.version:
        book = desk.store.codebook
        examples = [
            {
                "text": each.text,
                "answers": [[name, book.fields[name].typed(value)] for name, value in each.values.items()],
            }
            for each in book.examples
        ]
        fields = [
            {"name": name, "widget": field.widget, "question": field.question or name, "form": field.form()}
            | {"labels": list(field.definitions().items()), "cases": field.edge_cases}
            for name, field in book.fields.items()
        ]
        study = desk.store.folder.resolve().name
        state["codebook"] = {"study": study, "instructions": book.instructions, "fields": fields, "examples": examples}
    return state | {"row": row, "progress": desk.progress()}


def _answer(desk: Desk, reviewer: str, asked: Request) -> dict[str, Any]:
    if asked.unit is None:
        raise StudyError("The answer names no row; reload the page.")
    desk.record(
        reviewer,
        Submission(asked.unit, asked.values, asked.codebook, asked.note, asked.seconds),
        settles=asked.settling,
    )
    return _state(desk, reviewer, asked)


def _undo(desk: Desk, reviewer: str, asked: Request) -> dict[str, Any]:
    return _state(desk, reviewer, asked, desk.undo(reviewer, settles=asked.settling))


def _hold(desk: Desk, reviewer: str, asked: Request) -> dict[str, Any]:
    desk.hold(reviewer, asked.unit)
    return {}


def _agreement(folder: Path) -> list[list[str]]:
    """A verdict for each variable that two people have labelled."""
    from goldleaf.study.analysis.agreement import agreement

    found = []
    with open_store(folder) as store:
        for name in store.codebook.variables:
            try:
                result = agreement(store, name, "people")
            except (StudyError, AnalysisError):
                continue
            found.append([result.title, result.verdict])
    return found


_ACTIONS: dict[str, Callable[[Desk, str, Request], dict[str, Any]]] = {
    "next": _state,
    "answer": _answer,
    "undo": _undo,
    "hold": _hold,
}
