"""The names of the files that carry prompts and replies by hand. They are never a source."""

PROMPT, REPLY = ".prompt.md", ".reply.txt"
# An editor may add an ending of its own, which the system then hides.
REPLIES = (REPLY, f"{REPLY}.txt", ".reply.md")


def is_prompt_or_reply(name: str) -> bool:
    return name.endswith((PROMPT, *REPLIES))
