"""A decision at the foot of what was printed, made with one key."""

import sys
from collections.abc import Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output


def choose(options: Sequence[str]) -> str:
    """Each option is taken by its first letter."""
    by_key, keys = {option[0]: option for option in options}, KeyBindings()

    @keys.add("<any>")
    @keys.add("enter")
    def _pressed(event: KeyPressEvent) -> None:
        if option := by_key.get(event.data.lower()):
            event.current_buffer.text = option
            event.app.exit(result=option)

    offer = "  ".join(f"[{option[0]}]{option[1:]}" for option in options)
    session: PromptSession[str] = PromptSession(
        f"{offer}: ", key_bindings=keys, output=create_output(sys.stderr)
    )
    return session.prompt()
