"""A Python function as a chat model."""

import asyncio
import inspect
import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from goldleaf.models.behaviour import excuse_own_changes
from goldleaf.models.chat import Rejected, Reply, Request


class FunctionChat:
    limits: Mapping[str, float] = {}

    def __init__(self, call: Callable[[str], Any], identity: str) -> None:
        self._call = call
        self._identity = identity

    async def complete(self, request: Request) -> Reply:
        try:
            answer = await asyncio.to_thread(self._call, f"{request.system}\n\n{request.user}".strip())
            answer = await answer if inspect.isawaitable(answer) else answer
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            for name, secret in os.environ.items():
                reason = (
                    reason.replace(secret, "[key]") if name.endswith(("KEY", "TOKEN")) and len(secret) >= 8 else reason
                )
            raise Rejected(reason) from None
        text = (
            json.dumps(answer, default=str)
            if isinstance(answer, dict | list)
            else ""
            if answer is None
            else str(answer)
        )
        return Reply(text.encode(errors="replace").decode(), "stop")

    async def close(self) -> None:
        excuse_own_changes(self._identity)
