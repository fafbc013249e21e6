"""Stands between a chat program and the model: adds lore to each request, and keeps the chat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from auto_lorebook.app.context import context_for
from auto_lorebook.app.live_view import LiveView
from auto_lorebook.app.memory import choose_agent
from auto_lorebook.app.models import configured_server
from auto_lorebook.app.user import User
from auto_lorebook.app.views import open_view, open_views
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.keeping import MemoryWithTurns, keep
from auto_lorebook.chat.notes import Note
from auto_lorebook.chat.recollect import MEMORY_BUDGET, memory_text, recollect
from auto_lorebook.chat.requests import ChatRequest, Row, Said, story_text
from auto_lorebook.config.settings import Home
from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.lore.wording import counted, tokens
from auto_lorebook.providers.server.overheard import Overheard as Overheard
from auto_lorebook.providers.server.relay import Answer as Answer
from auto_lorebook.providers.server.relay import Relay
from auto_lorebook.providers.server.relay import RelayError as RelayError
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.recall.context import Context, ContextOptions
from auto_lorebook.recall.messages import Message
from auto_lorebook.recall.search import Results
from auto_lorebook.recall.topic import lore_for
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

_SCANNED = 20_000  # characters at the end of a message, which may be a whole chat merged into one
_REMEMBERED = 16  # searches, for the next turn and for a swipe
_SEND_TO = "`auto-lorebook config set models.base_url URL`, or `auto-lorebook config key`"


@dataclass(frozen=True)
class Lore:
    """What is served."""

    agent: Agent
    views: dict[str, tuple[Path, str | None, str | None]]  # by nickname: root, audience and until
    description: str


def choose_lore(
    nickname: str | None,
    also: Sequence[str],
    user: User,
    name: str | None,
    audience: str | None,
    until: str | None,
) -> Lore:
    """Unasked, the view is the players', or the agent's own if that is a character."""
    with open_view(nickname, user, audience, until or "all") as canon:
        agent = choose_agent(canon, user, name, audience, until)
    if agent.character:
        audience = PLAYERS if agent.audience == PLAYERS else agent.character
    elif audience is None:
        audience, agent = PLAYERS, replace(agent, audience=PLAYERS)
    with open_views(nickname, also, user, audience, until) as canons:
        first = next(iter(canons.values()))
        views = {
            key: (canon.wiki.root, canon.view.audience, until if canon is first else None)
            for key, canon in canons.items()
        }
        if agent.audience is None:
            what = "everything, with the game master's secrets"
        elif agent.audience == PLAYERS:
            what = "what the players know, and no secrets"
        else:
            who = first.wiki.index.name_of(agent.audience)
            what = f"what {who} knows, with the secrets that they share"
        when = f", as of {first.view.until}" if first.view.until else ""
    return Lore(agent, views, f"{what}, from {' and '.join(views)}{when}")


def model_server(home: Home) -> Server:
    if home.settings().models.command:
        raise LoreError(
            "The proxy passes requests to a model server, but your model is a program "
            "(models.command). Choose a server or a key with `auto-lorebook config setup`."
        )
    if (server := configured_server(home)) is None:
        raise LoreError(f"The proxy needs a model server to pass requests to. Run {_SEND_TO}.")
    return server


class Serving:
    """Call its methods from one thread."""

    def __init__(
        self,
        lore: Lore,
        server: Server,
        user: User,
        options: ContextOptions,
        *,
        director: bool,
        keeps: bool,
    ) -> None:
        self.user, self.relay = user, Relay(server)
        self._agent, self._options = lore.agent, replace(options, search=self._search)
        self._director, self._keeps = director, keeps
        self._views = {key: LiveView(view[0], user, *view[1:]) for key, view in lore.views.items()}
        self._warned: set[str] = set()
        self._found: dict[tuple[Canon, str], Results] = {}  # an edit makes another `Canon`

    @property
    def destination(self) -> str:
        """Without any password that the address holds."""
        return urlsplit(self.relay.server.url).netloc.rpartition("@")[2]

    def close(self) -> None:
        for view in self._views.values():
            view.close()

    def warm_up(self) -> None:
        """Does before the first turn whatever is slow only once."""
        asked = {"messages": [{"role": "user", "content": "Where are we now?"}]}
        self._gather(ChatRequest(asked), director=False)

    def look_ahead(self, request: ChatRequest, reply: Overheard) -> None:
        """Looks up a reply's lore while the user reads it, so that their next turn waits less."""
        canons = {key: view.last for key, view in self._views.items() if view.last}
        if request.purpose == "turn" and canons and (text := story_text(reply.text)):
            context_for(canons, self.user, [_message(Said("assistant", text))], self._options)

    def _search(self, canon: Canon, message: str, semantic: "Semantic | None") -> Results:
        if (canon, message) not in self._found:
            live = [view.last for view in self._views.values()]
            kept = [(key, found) for key, found in self._found.items() if key[0] in live]
            self._found = dict(kept[-_REMEMBERED:])
            self._found[canon, message] = lore_for(canon, message, semantic)
        return self._found[canon, message]

    def prepare(self, request: ChatRequest) -> Row:
        """The request as the model server is to have it."""
        body = request.body
        if request.purpose == "summary":  # or the lore would be summarised as if it had been played
            self.user.say("A call for a summary was passed on as it came.", "aside")
        else:
            context, notes, noted = self._gather(request, director=self._director)
            self._tell(request, context, notes, noted)
            steady = fenced("core_lore", context.pinned_text.splitlines())
            passing = fenced("lore", context.selected_text.splitlines()) + noted
            rules = prompt("serve-rules")
            body = request.with_lore(steady and rules + steady, passing and rules + passing)
        return body if body.get("model") else body | {"model": self.relay.server.model}

    def _gather(self, request: ChatRequest, *, director: bool) -> tuple[Context, list[Note], str]:
        canons = {nickname: view.now() for nickname, view in self._views.items()}
        memory = MemoryWithTurns(self._agent, next(iter(canons.values())))
        scene, pins, budget = memory.scene(), memory.notes("pin"), self._options.budget
        story = request.story or [Said("user", "")]
        messages = [_message(said) for said in story]
        recalled = recollect(memory, "\n".join(messages[-2:]), min(MEMORY_BUDGET, budget // 4))
        noted = memory_text(recalled, scene, pins)
        # The speaker, the scene and the pins call for lore as if they had just been said.
        speakers = filter(None, [self._agent.character and self._agent.name, request.next_speaker])
        if cues := [*speakers, *scene.values(), *(pin.text for pin in pins)]:
            messages[-1] = _message(story[-1]._replace(text="\n".join([*cues, messages[-1]])))
        # Memory is not taken from the budget: pinned lore that just fitted would come and go.
        context = context_for(canons, self.user, messages, self._options, director=director)
        for warning in context.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self.user.warn(warning)
        return context, [*recalled, *pins], noted

    def _tell(self, request: ChatRequest, context: Context, notes: list[Note], noted: str) -> None:
        said = one_line(request.story[-1].text[:300]) if request.story else ""
        said = f"{said[:59]}…" if len(said) > 60 else said
        total = context.tokens + tokens(noted) if noted else context.tokens
        self.user.say(f'Added {counted(total, "token")} for "{said}"', "done")
        entries = [*context.pinned, *context.selected]
        for reason in dict.fromkeys(entry.reason for entry in entries):
            alike = [entry for entry in entries if entry.reason == reason]
            names, size = ", ".join(e.entity for e in alike), sum(e.tokens for e in alike)
            self.user.say(one_line(f"+ {names}: {reason} ({size} tokens)"))
        if context.date:
            self.user.say(one_line(f"+ The date in the story: {context.date}"))
        if noted:
            what = counted(len(notes), "note") if notes else "the scene"
            self.user.say(f"+ Memory: {what} ({tokens(noted)} tokens)")
        if context.dropped:
            names = ", ".join(entry.entity for entry in context.dropped[:8])
            more = ", and more" if context.dropped[8:] else ""
            self.user.say(one_line(f"- Left out: {names}{more}"), "aside")

    def finish(self, request: ChatRequest, reply: Overheard) -> None:
        """A chat that cannot be kept goes on. The next request will hold this turn too."""
        if not self._keeps or reply.has_failed:
            return
        try:
            memory = MemoryWithTurns(self._agent, next(iter(self._views.values())).now())
            kept = keep(memory, request, reply.text, is_whole=reply.is_whole)
        except (LoreError, OSError) as error:
            self.user.warn(f"This turn was not kept. {error}")
            return
        if kept:
            self.user.say(f"Kept {kept.conversation}: {counted(kept.turns, 'turn')}.", "aside")
        elif reply.text:
            self.user.say("Not kept: that did not look like one turn of a chat.", "aside")


def _message(said: Said) -> Message:
    message = Message(said.text[-_SCANNED:])
    message.speaker, message.is_user = said.name or "", said.role == "user"
    return message
