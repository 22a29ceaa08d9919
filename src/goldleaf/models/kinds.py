"""The three kinds of model: behind HTTP, in this process, or a Python function.

Each has an `identity`: what must be the same for a stored reply to be used again.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from urllib.parse import urlsplit

from goldleaf.errors import ModelError
from goldleaf.models.behaviour import identity_of
from goldleaf.models.chat import Chat

if TYPE_CHECKING:
    from goldleaf.models.local import Classifier, Encoder, Entailment, LocalModel
    from goldleaf.models.wire import Wire

CARD = "goldleaf.json"


@dataclass(frozen=True)
class Provider:
    address: str
    keys: tuple[str, ...]
    """The environment variables that may hold its key."""
    wire: str = "openai"
    prices: str | None = None
    """Its name in genai-prices."""
    batches: bool = False
    rpm: float | None = None
    concurrency: int = 128


@dataclass(frozen=True)
class Served:
    spec: str
    provider: Provider
    base_url: str
    key: str = field(repr=False)

    @property
    def name(self) -> str:
        return self.spec.partition("/")[2]

    @property
    def custom(self) -> bool:
        """Whether the address is the user's and not the provider's own."""
        return self.base_url != self.provider.address

    @property
    def identity(self) -> str:
        """Two servers may give one name to different models."""
        url = urlsplit(self.base_url)
        return f"{self.spec} {'localhost' if url.hostname == '127.0.0.1' else url.hostname}:{url.port or ''}{url.path}"

    def connect(self) -> "Wire":
        from goldleaf.models.anthropic import AnthropicWire
        from goldleaf.models.openai import OllamaWire, OpenAIWire, PurdueWire

        if not self.key and not self.custom and self.base_url.startswith("https"):
            raise ModelError(f"{self.spec} needs a key; set {self.provider.keys[0]}, or give your own --base-url.")
        wires: dict[str, type[Wire]] = {
            "openai": OpenAIWire,
            "ollama": OllamaWire,
            "purdue": PurdueWire,
            "anthropic": AnthropicWire,
        }
        return wires[self.provider.wire](self)


@dataclass(frozen=True)
class Function:
    """Takes the prompt, and returns the reply as a string or a dict. It may be async."""

    call: Callable[[str], Any]

    @property
    def spec(self) -> str:
        return f"python/{getattr(self.call, '__name__', type(self.call).__name__)}"

    @cached_property
    def identity(self) -> str:
        """Nothing tells whether a function in another process does the same, unless its `identity` says so."""
        if (given := getattr(self.call, "identity", None)) is not None:
            return f"python {given}"
        return identity_of(self.call)

    def connect(self) -> Chat:
        from goldleaf.models.function import FunctionChat

        return FunctionChat(self.call, self.identity)


@dataclass(frozen=True)
class Embedded:
    """From the Hugging Face Hub, or from a folder."""

    spec: str

    @property
    def source(self) -> str:
        return str(Path(name).expanduser()) if (name := self.spec.partition("/")[2]).startswith("~") else name

    @property
    def identity(self) -> str:
        """A folder's weights may have been trained again."""
        files = sorted(Path(self.source).glob("*.*"))
        return " ".join(
            [self.spec, *(f"{file.name}:{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files)]
        )

    @property
    def trained(self) -> bool:
        """Whether it is a classifier that `train` saved."""
        return (Path(self.source) / CARD).is_file()

    def check_installed(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ModelError(
                f"{self.spec} runs on this machine and needs the extra `local`; install goldleaf[local] "
                '(in its folder: pip install ".[local]"), or name a served model with --model. To check claims '
                "without it, use --detector facts or judge."
            )

    def load(self) -> "LocalModel":
        return cast("LocalModel", _loaded(self, self.identity, "load"))

    def load_entailment(self) -> "Entailment":
        return cast("Entailment", _loaded(self, self.identity, "load_entailment"))

    def load_encoder(self) -> "Encoder":
        return cast("Encoder", _loaded(self, self.identity, "load_encoder"))

    def load_classifier(self) -> "Classifier":
        return cast("Classifier", _loaded(self, self.identity, "load_classifier"))


@lru_cache(maxsize=2)
def _loaded(model: Embedded, identity: str, loader: str) -> object:
    """The last two stay in memory, since a check asks a writer and a checker in turns."""
    model.check_installed()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    return getattr(import_module("goldleaf.models.local"), loader)(model.source)


Model: TypeAlias = Served | Embedded | Function
