"""From `PROVIDER/NAME` to a model. Keys and addresses come from the call or the environment, never from a study."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from goldleaf.errors import ModelError, listing
from goldleaf.models.kinds import Embedded, Function, Model, Provider, Served

DEFAULT_MODEL = "local/google/flan-t5-base"
DEFAULT_NLI = "local/MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_ENCODER = "local/sentence-transformers/all-MiniLM-L6-v2"

ModelSpec: TypeAlias = str | Callable[[str], Any]

PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",), prices="openai", batches=True),
    "anthropic": Provider(
        "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), wire="anthropic", prices="anthropic", batches=True
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), prices="google"
    ),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), prices="openrouter"),
    "ollama": Provider("http://localhost:11434/v1", ("OLLAMA_API_KEY",), wire="ollama", concurrency=4),
    "vllm": Provider("http://localhost:8000/v1", ("VLLM_API_KEY",)),
    "llamacpp": Provider("http://localhost:8080/v1", ("LLAMA_API_KEY",)),
    "purdue": Provider(
        "https://genai.rcac.purdue.edu/api",
        ("GENAI_STUDIO_API_KEY", "GENAI_API_KEY"),
        wire="purdue",
        rpm=20,
        concurrency=10,
    ),
}


def resolve(spec: ModelSpec, base_url: str | None = None) -> Model:
    if callable(spec):
        return Function(spec)
    name, _, model = str(spec).strip().partition("/")
    name = name.lower().replace(".", "").replace("-", "")
    if name == "python":
        raise ModelError(f"{spec} is a function, which only Python can give: call study.label({model}) there.")
    if name not in ("local", *PROVIDERS) or not model:
        known = listing(["local", *PROVIDERS])
        raise ModelError(f'"{spec}" is not a model; write PROVIDER/NAME, as in {DEFAULT_MODEL}, with one of {known}.')
    if name == "local":
        if base_url:
            raise ModelError(f"{spec} runs on this machine and takes no --base-url; name a server's as openai/NAME.")
        return Embedded(f"local/{model}")
    provider = PROVIDERS[name]
    address = _address(base_url or os.environ.get(f"{name.upper()}_BASE_URL") or provider.address)
    key = next(filter(None, (os.environ.get(variable, "").strip() for variable in provider.keys)), "")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{provider.keys[0]} holds characters that no key has; copy it again.")
    if provider.wire == "anthropic":  # whose paths begin with the version
        address = address.removesuffix("/messages").removesuffix("/v1")
    return Served(f"{name}/{model}", provider, address, key)


def _address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.username is not None or parts.query or parts.fragment:
        raise ModelError("The base URL must look like http://localhost:8000/v1, with no password, key or query in it.")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")
