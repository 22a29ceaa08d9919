"""The command that labels."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import goldleaf as gl
from goldleaf.cli.app import Json, Scheduler, StudyFolder
from goldleaf.cli.output import say, show, show_step


def _flag(name: str, words: str) -> Any:
    return Option(name, help=words)


def label(
    study: StudyFolder,
    model: Annotated[
        str | None, Option(metavar="SPEC", help="PROVIDER/NAME.  [default: local/google/flan-t5-base]")
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="Your own server; openai/NAME fits most.")] = None,
    name: Annotated[str, Option(metavar="RUN", help="The run's name, to keep several.")] = "llm",
    codebook: Annotated[
        Path | None, Option(metavar="FILE", help="Another wording of the fields, for this run.")
    ] = None,
    shots: Annotated[int | None, Option(metavar="N", help="Show only the first N examples.")] = None,
    votes: Annotated[int, Option(metavar="K", help="Ask K times and take the vote.")] = 1,
    stop_early: Annotated[bool, _flag("--stop-early", "Stop voting once the vote is settled.")] = False,
    temperature: Annotated[float | None, Option(metavar="T", help="[default: 0, or 1 with votes]")] = None,
    param: Annotated[
        list[str] | None, Option("--param", "--parameters", metavar="KEY=VALUE", help="Add to each request's body.")
    ] = None,
    max_tokens: Annotated[int | None, Option(metavar="N", help="The longest reply.")] = None,
    truncate: Annotated[bool, _flag("--truncate", "Cut a text that is too long for the model.")] = False,
    documents: Annotated[Path | None, Option(metavar="PATH", help="Put passages from these in each prompt.")] = None,
    context_aware: Annotated[
        float | None, Option(metavar="W", help="local/: keep a text to its source; try 0.5.")
    ] = None,
    factual_nucleus: Annotated[
        tuple[float, float, float] | None, Option(metavar="P DECAY FLOOR", help="local/: sample so; try 0.9 0.9 0.3.")
    ] = None,
    retry_failed: Annotated[bool, _flag("--retry-failed", "Ask again where the replies were unusable.")] = False,
    dry_run: Annotated[bool, _flag("--dry-run", "Show the prompt, the cost and the time; send nothing.")] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Try only the first N rows, and show them.")] = None,
    pilot: Annotated[bool, _flag("--pilot", "Label only the pilot's rows, to try a codebook.")] = False,
    budget: Annotated[float | None, Option(metavar="DOLLARS", help="The most that the run may cost in all.")] = None,
    price: Annotated[tuple[float, float] | None, Option(metavar="IN OUT", help="Dollars for a million tokens.")] = None,
    batch: Annotated[bool, _flag("--batch", "Half price, within a day; run again to collect.")] = False,
    rpm: Annotated[float | None, Option(metavar="N", help="At most this many requests a minute.")] = None,
    tpm: Annotated[float | None, Option(metavar="N", help="At most this many tokens a minute.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="This many requests at once.")] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="How long to wait for a reply.")] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Label the texts with a model. Stop at any time; it resumes."""
    options: dict[str, Any] = {"name": name, "shots": shots, "votes": votes, "stop_early": stop_early, "batch": batch}
    options |= {
        "temperature": temperature,
        "max_tokens": max_tokens,
        "truncate": truncate,
        "retry_failed": retry_failed,
    }
    options |= {"limit": limit, "budget": budget, "price": price, "rpm": rpm, "tpm": tpm, "timeout": timeout}
    options |= {"concurrency": concurrency, "scheduler": scheduler, "parameters": dict(map(_parameter, param or []))}
    options |= {"documents": documents, "context_aware": context_aware, "factual_nucleus": factual_nucleus}
    try:
        done = gl.Study(study).label(
            model, base_url=base_url, codebook=codebook, pilot=pilot, dry_run=dry_run, **options
        )
    except KeyboardInterrupt:
        say("Stopped. Every reply so far is kept; run the same command to continue.", aside=True)
        raise Exit(130) from None
    from goldleaf.labeling import Preview

    if isinstance(done, Preview):
        show(done, as_json)
        return
    show_step(done, as_json)
    if any(row["status"] != "ok" for row in done.rows):
        raise Exit(1)


def _parameter(pair: str) -> tuple[str, Any]:
    key, equals, value = pair.partition("=")
    if not equals:
        raise gl.GoldleafError("--param takes KEY=VALUE, as in reasoning_effort=low.")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
