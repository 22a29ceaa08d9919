"""Examples in the JSON Lines that OpenAI's fine-tuning takes, with the very prompt that `label` sends."""

import json
from collections.abc import Mapping
from typing import Any

from goldleaf.codebook import Codebook
from goldleaf.labeling import Item, prompts


def chat_line(codebook: Codebook, item: Item, values: Mapping[str, Any]) -> str:
    reply = codebook.reply(values)
    turns = {
        "system": prompts.system_message(codebook),
        "user": prompts.user_message(codebook, item),
        "assistant": json.dumps(reply, ensure_ascii=False),
    }
    return json.dumps({"messages": [{"role": role, "content": text} for role, text in turns.items() if text]}) + "\n"
