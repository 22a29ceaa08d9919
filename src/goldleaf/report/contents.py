"""Every result that a study has to show."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from goldleaf import learners
from goldleaf.errors import AnalysisError, GoldleafError, StudyError
from goldleaf.inference import Estimate, Question
from goldleaf.reliability import Agreement, Audit, Comparison
from goldleaf.study.analysis import rates, saved
from goldleaf.study.analysis.agreement import agreement
from goldleaf.study.analysis.audit import audit, compare
from goldleaf.study.analysis.estimate import estimate
from goldleaf.study.runs import choice
from goldleaf.study.store import Store


@dataclass
class Contents:
    audits: dict[tuple[str, str], Audit] = field(default_factory=dict)
    """For each field and its main run."""
    other_audits: list[Audit] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    agreements: dict[str, Agreement] = field(default_factory=dict)
    """Among people."""
    stability: list[Agreement] = field(default_factory=list)
    """Among votes, and between the runs and the people."""
    estimates: list[Estimate] = field(default_factory=list)
    rates: list[learners.Rates] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except GoldleafError as error:
            self.missing = list(dict.fromkeys([*self.missing, str(error)]))


def gather(store: Store, *, texts: bool) -> Contents:
    found, book = Contents(), store.codebook
    for name in (each for own, kind in book.fields.items() for each in kind.audited(own)):
        with found.trying():
            _score(store, name, found, texts)
    for asked in rates.recorded(store):
        with found.trying():
            found.rates.append(learners.rates(rates.counts(store, asked)))
    reported = [each for own, kind in book.fields.items() for each in kind.reported(own)]
    for name in reported:
        with found.trying():
            found.estimates.append(estimate(store, Question(target=name, predicted={}), "all", None))
        with suppress(StudyError, AnalysisError):  # most studies have one reader
            found.agreements[name] = agreement(store, name, "people")
            if len((both := agreement(store, name)).coders):
                found.stability.append(both)
    if not found.audits and not found.estimates:
        raise StudyError(next(iter(found.missing), "A free text has no audit and no estimate; export the table."))
    for record in saved.recorded(store):
        if record.options == {} and record.target in reported:
            continue
        with found.trying():
            found.estimates.append(saved.again(store, record))
    return found


def _score(store: Store, name: str, found: Contents, texts: bool) -> None:
    made = choice.in_use(store, name)
    for run in made:
        with found.trying():
            scores = audit(store, name, run.name, texts=texts)
            if run is choice.main_run(store, made):
                found.audits[name, run.name] = scores
            else:
                found.other_audits.append(scores)
        if run.settings.get("votes", 1) > 1:
            with found.trying():
                found.stability.append(agreement(store, name, "votes", run.name))
    if len(made) > 1:
        found.comparisons.append(compare({"": store}, name, [], None))
