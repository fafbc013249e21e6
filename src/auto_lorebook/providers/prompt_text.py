"""A call as one text that stands alone, for a program or a chat page that takes no roles."""

import json

from auto_lorebook.providers.transport import Call

_ROLES = {"user": "User", "assistant": "You"}


def prompt_text(call: Call) -> str:
    parts = [call.system.strip()]
    if len(call.messages) == 1:
        parts.append(str(call.messages[0]["content"]).strip())
    else:
        parts += [f"{_ROLES[m['role']]}:\n{str(m['content']).strip()}" for m in call.messages]
    if call.shape:
        schema = json.dumps(call.shape.schema, separators=(",", ":"))
        parts.append(f"Reply with one JSON object that fits this schema.\n\n{schema}")
    elif len(call.messages) > 1:
        parts.append("Write your next reply, and nothing else.")
    return "\n\n".join(parts) + "\n"
