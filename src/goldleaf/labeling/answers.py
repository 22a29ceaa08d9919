"""From a model's reply to values that the codebook allows, or to the reason why there are none."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from goldleaf.codebook import Codebook
from goldleaf.errors import CodebookError
from goldleaf.labeling.logprobs import label_probabilities
from goldleaf.labeling.outcome import Answer, Outcome, Status
from goldleaf.labeling.prompts import EVIDENCE, STATED
from goldleaf.models import Reply
from goldleaf.tables import NOT_APPLICABLE, fold

_THINKING = re.compile(r"\A(?!\{).*</(think(ing)?|thought|reasoning|analysis)>", re.S)
_STILL_THINKING = re.compile(r"<(think(ing)?|thought|reasoning|analysis)>")
_FENCE = re.compile(r"\A```(\w*\n)?|```\Z")
_PERCENT = re.compile(r"100(\.0+)?|\d{1,2}(\.\d+)?", re.A)
_MOST_OBJECTS = 200
_FAILURES: dict[str, Status] = {"length": "cut_off", "refusal": "refused", "too_long": "too_long"}


_folded = lru_cache(maxsize=256)(fold)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given two different values has none."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else None
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def read_reply(codebook: Codebook, reply: Reply, text: str) -> Outcome:
    """`text` is what the reply is about."""
    if reply.finish != "stop":
        return Outcome(_FAILURES[reply.finish], detail=reply.text)
    try:
        found = [_answers(codebook, each, reply, text) for each in _candidates(codebook, reply.text)]
    except CodebookError as error:
        return Outcome("invalid", detail=f"{error}: {reply.text}")
    if not found or any(each[name].value != found[0][name].value for each in found[1:] for name in each):
        return Outcome(
            "invalid", detail=f"the reply holds {'several answers' if found else 'no single answer'}: {reply.text}"
        )
    return Outcome("ok", found[0])


def _candidates(codebook: Codebook, text: str) -> list[dict[str, Any]]:
    """The JSON objects in the reply that name a field, by folded key; or, for a single field, the bare reply."""
    text = _THINKING.sub("", text.strip()).strip()
    names = set(map(_folded, codebook.fields))
    found, prose, start, done = [], list[str](), text.find("{"), 0
    for _ in range(_MOST_OBJECTS):
        if start < 0:
            break
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            value, end = {}, start + 1
        value = {_folded(key): answer for key, answer in value.items()}
        if names & value.keys():
            found.append(value)
            prose, done = [*prose, text[done:start]], end
        start = text.find("{", end)
    around = " ".join([*prose, text[done:]]).strip()
    if around and (_STILL_THINKING.search(around) or (found and _names_a_rival(codebook, found[0], around))):
        return []
    (name, field), *others = codebook.fields.items()
    # Any prose would pass for a free text, a refusal too, so that must come under its key.
    if found or others or not text or field.widget in ("text", "correction"):
        return found
    bare = _FENCE.sub("", text).strip()
    key, _, rest = bare.partition(":")
    bare = (rest if fold(key.strip("*")) == fold(name) else bare).strip()
    if field.json_schema().get("items", {}).get("type") == "object" and not bare.startswith("["):
        return []
    exact = fold(bare) in map(fold, field.options())
    return [{_folded(name): bare if exact else bare.removesuffix(".").strip("\"'*` \n")}]


def _names_a_rival(codebook: Codebook, given: dict[str, Any], prose: str) -> bool:
    """Whether the words around the JSON name another label. The JSON may then be one that the model turned down."""
    return any(
        fold(option) != fold(given.get(_folded(name))) and re.search(rf"(?<!\w){re.escape(option)}(?!\w)", prose, re.I)
        for name, field in codebook.fields.items()
        for option in field.options()
    )


def is_skipped(codebook: Codebook, name: str, earlier: Mapping[str, Answer]) -> bool:
    """Whether the model's own earlier answers skip a follow-up, whatever it wrote for it."""
    if name not in codebook.conditions:
        return False
    return codebook.applies(name, {field: answer.value for field, answer in earlier.items()}) is False


def _answers(codebook: Codebook, given: dict[str, Any], reply: Reply, text: str) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    for name, field in codebook.fields.items():
        if is_skipped(codebook, name, answers):
            answers[name] = Answer(NOT_APPLICABLE)
            continue
        answer = given.get(_folded(name))
        if answer in (None, "") or (field.when and fold(answer) == NOT_APPLICABLE):
            raise CodebookError(f"the reply has no {name}")
        try:
            value, extra = field.read(answer, text)
        except CodebookError as error:
            raise CodebookError(f"the reply's {name} {error}") from None
        if codebook.evidence:
            evidence = given.get(_folded(EVIDENCE.format(name)))
            extra["evidence"] = evidence.encode(errors="replace").decode() if isinstance(evidence, str) else None
        if codebook.stated_confidence:
            stated = str(given.get(_folded(STATED.format(name))))
            extra["stated_confidence"] = float(stated) if _PERCENT.fullmatch(stated) else None
        options = field.options()
        chances = (
            label_probabilities(reply.tokens, name, field.typed(value), options) if reply.tokens and options else None
        )
        answers[name] = Answer(value, chances[field.typed(value)] if chances else None, chances, extra)
    return answers
