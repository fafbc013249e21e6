"""Has a person carry prompts to a chat page, and its replies back."""

import os
from pathlib import Path

from auto_lorebook.app.user import User
from auto_lorebook.config.settings import Home
from auto_lorebook.files.prompt_files import REPLY
from auto_lorebook.lore.errors import LoreError, PausedError, StoppedError
from auto_lorebook.lore.wording import counted, tokens
from auto_lorebook.providers.by_hand.transport import ByHand, Due

_SECRETS = "A prompt may hold your wiki's secrets, so use a chat that you trust with them."


class Carrier:
    def __init__(self, user: User) -> None:
        self._user = user
        self._has_begun = False

    def __call__(self, hand: ByHand) -> None:
        """Returns once the first prompt that is due has a new reply."""
        for path in hand.outdated:
            self._user.warn(
                f"{path} is not used, because its prompt has changed with the wiki or its size."
            )
        if not self._user.is_present:
            self._leave_instructions(hand)
        if not self._has_begun:
            self._has_begun = True
            self._user.say(f"The prompts go in the folder {hand.folder.path}, which git ignores.")
            self._user.say(_SECRETS)
        due = hand.due[0]
        self._user.say(f"\n{_news(due) or _next(hand)}")
        is_continued = due.kept is not None and not due.fault
        reply = self._user.carry(
            hand.folder.prompt_path(due.name),
            hand.folder.reply_path(due.name),
            is_copied=not is_continued,
        )
        if reply is None:
            self._user.say("Your replies are saved. The same command carries on from here.")
            # A full screen that asked for something to be redone shows this instead.
            raise PausedError("Save the reply, then press the same key and give the same hint.")
        if reply:
            hand.folder.save_reply(due.name, reply)

    def _leave_instructions(self, hand: ByHand) -> None:
        user = self._user
        for due in hand.due:
            if due.fault:
                user.fail(LoreError(_refusal(hand, due)))
            elif due.kept is not None:
                user.warn(
                    f"A reply was cut off, and its {counted(due.kept, 'whole item')} are kept. "
                    f"{hand.folder.prompt_path(due.name).name} asks for the rest. What the same "
                    'chat gives after "continue" will do as its reply. To do without, reply {}.'
                )
        user.say(f"Waiting for the reply to {counted(len(hand.due), 'prompt')}:")
        for due in hand.due:
            user.say(f"  {hand.folder.prompt_path(due.name)}")
        which, reply = "it", hand.folder.reply_path(hand.due[0].name).name
        if hand.due[1:]:
            which, reply = "each", f"NAME{REPLY} (the first is {reply})"
        user.say(
            f"Paste {which} into a new chat, save its reply beside it as {reply}, "
            "then run the same command again."
        )
        user.say(f"{_SECRETS} Git ignores these files.", "aside")
        raise StoppedError if any(due.fault for due in hand.due) else PausedError


def _refusal(hand: ByHand, due: Due) -> str:
    return (
        f"{hand.folder.reply_path(due.name)} cannot be used, because {due.fault}. "
        f"Replace its text with a reply to {hand.folder.prompt_path(due.name).name}."
    )


def _news(due: Due) -> str:
    if due.fault:
        return f"That reply cannot be used, because {due.fault}. Ask again."
    if due.kept is not None:
        return (
            f"That reply was cut off, and its {counted(due.kept, 'whole item')} are kept. "
            'Type "continue" in the same chat, or give a new chat the prompt for the rest.'
        )
    return ""


def _next(hand: ByHand) -> str:
    size = f"about {round(tokens(hand.due[0].text), -2):,} tokens"
    if len(hand.due) == 1:
        return f"One prompt is due, of {size}. Paste it into a new chat."
    return f"{len(hand.due)} prompts are due. Paste the first, of {size}, into a new chat."


def by_hand(folder: Path, user: User) -> ByHand:
    if os.path.lexists(folder) and not folder.is_dir():
        raise LoreError(f"{folder} is not a folder. Give --by-hand a folder for the prompts.")
    return ByHand(folder, Home().settings().models.by_hand_tokens, Carrier(user))
