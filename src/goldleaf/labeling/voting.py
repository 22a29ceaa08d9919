"""One outcome from several draws."""

import json
from collections import Counter
from collections.abc import Sequence

from goldleaf.codebook import Codebook
from goldleaf.labeling.outcome import Answer, Outcome
from goldleaf.tables import NOT_APPLICABLE


def settled(draws: Sequence[Outcome], votes: int) -> bool:
    """Whether every field has one value in more than half of all the votes, so that no further draw can change it."""
    valid = [draw.answers for draw in draws if draw.status == "ok"]
    leads = (
        (max(Counter(json.dumps(each[name].value) for each in valid).values()) for name in valid[0]) if valid else [0]
    )
    return 2 * min(leads) > votes


def combine(codebook: Codebook, draws: Sequence[Outcome]) -> Outcome:
    """The agreement is the confidence. A failed draw agrees with nothing, and a row fails if most of its draws did."""
    valid = [draw for draw in draws if draw.status == "ok"]
    if 2 * len(valid) <= len(draws):
        return next(draw for draw in draws if draw.status != "ok")
    answers: dict[str, Answer] = {}
    for name, field in codebook.fields.items():
        each = [draw.answers[name] for draw in valid if not field.is_skipped(draw.answers[name].value)]
        applies = codebook.applies(name, {earlier: answer.value for earlier, answer in answers.items()})
        if not (applies and each):
            answers[name] = Answer(NOT_APPLICABLE if applies is False else None)
            continue
        vote = field.vote([answer.value for answer in each])
        spokesman = next((answer for answer in each if answer.value == vote.value), each[0])
        extra = {**spokesman.extra, "votes": [answer.value for answer in each]}
        answers[name] = Answer(vote.value, vote.agreement * len(valid) / len(draws), vote.shares, extra)
    tied = [name for name, answer in answers.items() if answer.value is None]
    return Outcome("tie", answers, f"the votes on {' and '.join(tied)} were tied") if tied else Outcome("ok", answers)
