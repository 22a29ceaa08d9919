"""What is asked of each text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from goldleaf.codebook.condition import Condition, Parser, filters_of, holds
from goldleaf.codebook.field import Field
from goldleaf.tables import NOT_APPLICABLE, UNDECIDED

AROUND = ("text before", "text after")


@dataclass(frozen=True)
class Example:
    text: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Codebook:
    fields: dict[str, Field]
    instructions: str = ""
    persona: str = ""
    prompt: str = ""
    """The user's own template."""
    context: tuple[str, ...] = ()
    """Other columns that the model sees."""
    examples: tuple[Example, ...] = ()
    evidence: bool = False
    stated_confidence: bool = False
    neighbours: int = 0
    """How many units of the same document are shown on each side."""

    @property
    def beside(self) -> tuple[str, ...]:
        """The names of all that is shown beside a text: its neighbours, and then the context."""
        return (*AROUND[: 2 * self.neighbours], *self.context)

    def as_dict(self) -> dict[str, Any]:
        """The codebook's meaning, without its comments and layout."""
        fields = {name: field.model_dump(exclude_defaults=True) for name, field in self.fields.items()}
        others = {key: getattr(self, key) for key in self.__dataclass_fields__}
        others["examples"] = [vars(example) for example in self.examples]
        return {"instructions": "", **{key: value for key, value in others.items() if value}, "fields": fields}

    def as_document(self) -> dict[str, Any]:
        return document_of(self.as_dict())

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each name that an analysis can use, with its field."""
        return {variable: name for name, field in self.fields.items() for variable in field.variables(name, [])}

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """Each follow-up question's `when`."""
        found: dict[str, Condition] = {}
        earlier: dict[str, Field] = {}
        for name, field in self.fields.items():
            if field.when:
                found[name] = Parser(field.when, earlier).condition
            earlier[name] = field
        return found

    def with_filters(self, names: Iterable[str]) -> list[str]:
        """These fields and all that decide whether they are asked, in the codebook's order."""
        wanted = set(names)
        for name, condition in reversed(self.conditions.items()):
            if name in wanted:
                wanted.update(filters_of(condition))
        return [name for name in self.fields if name in wanted]

    def applies(self, name: str, values: Mapping[str, Any]) -> bool | None:
        """Whether a field is asked, given the earlier ones' values; None if they leave that open."""
        return holds(self.conditions[name], self.fields, values) if name in self.conditions else True

    def with_skips(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """One row's values, with each follow-up among them as its filter has it.

        A skipped one is NOT_APPLICABLE. It is undecided if its filter is, and None if its filter has no answer.
        """
        found = dict(values)
        for name, condition in self.conditions.items():
            if name not in found:
                continue
            applies = self.applies(name, found)
            if applies is None:
                unanswered = any(found.get(earlier) is None for earlier in filters_of(condition))
                found[name] = None if unanswered else UNDECIDED
            elif not applies:
                found[name] = NOT_APPLICABLE
            elif self.fields[name].is_skipped(found[name]):
                found[name] = None
        return found

    def reply(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """One row's values as a model should write them."""
        return {
            name: values[name] if field.is_skipped(values[name]) else field.answer(values[name])
            for name, field in self.fields.items()
        }


def document_of(meaning: Mapping[str, Any]) -> dict[str, Any]:
    """A codebook's `as_dict()` in the shape of its file, which `load_codebook` takes."""
    examples = [{"text": example["text"], **example["values"]} for example in meaning.get("examples", [])]
    return {**meaning, "examples": examples}
