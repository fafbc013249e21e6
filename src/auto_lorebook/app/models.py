"""Chooses the engine, and stands between a person and anything that costs money."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from auto_lorebook.app.user import User
from auto_lorebook.config.credentials import key_for, key_variables
from auto_lorebook.config.program_line import program_words
from auto_lorebook.config.settings import OPENROUTER_URL, Home, Models
from auto_lorebook.engines.protocol import Engine
from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.lore.wording import counted
from auto_lorebook.providers.meter import Price, Usage
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.store.layout import CACHE
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.engines.story_protocol import StoryEngine
    from auto_lorebook.providers.model import Model
    from auto_lorebook.providers.transport import Transport

T = TypeVar("T")

NO_MODEL = (
    "No model is set up. `auto-lorebook config setup` helps you choose a program (models.command), "
    "a server (models.base_url) or an OpenRouter key (`auto-lorebook config key`). With none of "
    "them, --by-hand DIR reads a game through any chat page, and an MCP client can read one too."
)


@dataclass(frozen=True)
class ModelOptions:
    """What the user has said about models and money."""

    engine: str | None = None
    estimate: bool = False
    max_cost: float | None = None
    by_hand: Path | None = None  # the folder for prompts and replies
    transport: "Transport | None" = None  # in place of the one that the options name


def configured_server(
    home: Home, models: Models | None = None, key: str | None = None
) -> Server | None:
    settings = home.settings()
    models = models or settings.models
    key = key or key_for(home, models.base_url or OPENROUTER_URL)
    if not (key or models.base_url):
        return None
    return Server(
        url=models.base_url or OPENROUTER_URL,
        model=models.primary,
        key=key,
        context_window=models.primary_context_window,
        budget_fraction=settings.preamble.budget_fraction,
        concurrency=models.concurrency,
        price=_stated_price(models),
        timeout=models.timeout,
    )


def _stated_price(models: Models) -> Price | None:
    prices = (models.input_price, models.output_price)
    return None if prices == (None, None) else Price(*((p or 0) / 1e6 for p in prices))


def configured_transport(
    home: Home, models: Models | None = None, key: str | None = None
) -> "Transport | None":
    """The way to a model that the user's options name, or that `models` and `key` would.

    A program comes first: a key may be in the environment for another tool's sake.
    """
    settings = home.settings()
    models = models or settings.models
    if models.command:
        from auto_lorebook.providers.program.transport import Program, ProgramTransport

        program = Program(
            words=tuple(program_words(models.command)),
            timeout=models.timeout,
            context_window=models.primary_context_window,
            budget_fraction=settings.preamble.budget_fraction,
            concurrency=models.concurrency,
            price=_stated_price(models),
            withheld=tuple(key_variables(home).values()),
        )
        return ProgramTransport(program)
    if (server := configured_server(home, models, key)) is None:
        return None
    from auto_lorebook.providers.server.transport import ServerTransport

    return ServerTransport(server)


def introduce_offline(user: User, home: Home) -> None:
    """Says what to expect with no model, the first time only."""
    told = home.folder / ".told-of-models"
    if told.exists():
        return
    user.say("With no model, the offline engine finds names and a few plain statements.")
    user.say("For more, add --by-hand DIR and paste its prompts into any chat page.")
    user.say("Or set up a program, a server or a key: auto-lorebook config")
    with suppress(OSError):
        told.touch()


class CostGuard:
    """Use it in a `with` block, which ends by saying what was really used."""

    def __init__(
        self, wiki: Wiki, user: User, options: ModelOptions, *, keeps_replies: bool = True
    ) -> None:
        """A chat's replies stay out of the cache, where `memory forget` could not find them."""
        self._wiki, self._user, self.options = wiki, user, options
        self._keeps_replies = keeps_replies
        self.agreed = user.yes or not user.is_present or options.by_hand is not None

    def __enter__(self) -> "CostGuard":
        return self

    def __exit__(self, *_: object) -> None:
        if model := self.__dict__.get("model"):
            for note in list(model.transport.notes)[:1]:
                self._user.warn(note)
            usage = model.meter.usage
            if (usage.calls or usage.cached) and not model.transport.is_by_hand:
                replies = counted(usage.cached, "reply")
                saved = f" {replies} came from the cache." if usage.cached else ""
                caveat = model.transport.usage_caveat if usage.calls else ""
                self._user.say(f"Used {self._described(usage)}.{caveat}{saved}", "aside")

    @cached_property
    def model(self) -> "Model | None":
        """None means that the work is done offline."""
        transport = self._transport()
        if transport is None:
            if self.options.engine == "llm":
                raise LoreError(NO_MODEL)
            return None
        from auto_lorebook.providers.cache import ReplyCache
        from auto_lorebook.providers.model import Model

        folder = self._wiki.folder.inside(f"{CACHE}/replies") if self._keeps_replies else None
        return Model(transport, ReplyCache(folder), self.options.max_cost)

    def _transport(self) -> "Transport | None":
        if self.options.transport:
            return self.options.transport
        if self.options.by_hand is None:
            return None if self.options.engine == "offline" else configured_transport(Home())
        if self.options.engine == "offline":
            raise LoreError("--by-hand is for a model, so it cannot go with --engine offline.")
        from auto_lorebook.app.by_hand import by_hand

        return by_hand(self.options.by_hand, self._user)

    @cached_property
    def engine(self) -> Engine:
        if self.model:
            from auto_lorebook.engines.llm.engine import LlmEngine

            return LlmEngine(self.model)
        from auto_lorebook.engines.offline.engine import OfflineEngine

        return OfflineEngine()

    @cached_property
    def story_engine(self) -> "StoryEngine":
        if self.model:
            from auto_lorebook.engines.llm.story_engine import LlmStoryEngine

            return LlmStoryEngine(self.model)
        from auto_lorebook.engines.offline.story_engine import OfflineStoryEngine

        return OfflineStoryEngine()

    def spend(self, label: str, work: Callable[[], T], *, then_plans: bool = False) -> T | None:
        """Does `work`, which must save nothing, once its cost is accepted. None if estimating."""
        if self.model is None:
            if self.options.estimate:
                self._user.show(f"{label}: no calls and no cost, with the offline engine.")
                return None
            with self._user.progress(label):
                return work()
        if self.options.estimate or not self.agreed:
            with self.model.rehearsing() as usage:
                work()
            estimate = self._estimate(label, usage, then_plans)
            if self.options.estimate:
                self._user.show(estimate)
                return None
            if usage.calls:
                self._confirm(estimate)
        if self.model.transport.is_by_hand:
            return work()
        with self._user.progress(label) as self.model.progress:
            return work()

    def _confirm(self, estimate: str) -> None:
        self._user.say(estimate)
        if not self._user.agrees("Go ahead?", default=True):
            self._user.say("Nothing was sent. --engine offline costs nothing.")
            raise StoppedError
        self.agreed = True

    def _estimate(self, label: str, usage: Usage, then_plans: bool) -> str:
        assert self.model
        if self.model.transport.is_by_hand:
            more = " Planning it usually takes one more." if then_plans else ""
            size = f"about {usage.prompt_tokens:,} tokens in all"
            return f"{label} by hand: {counted(usage.calls, 'prompt')}, {size}.{more}"
        if then_plans:
            # What planning takes depends on the claims, which are not known yet.
            label += " and planning it"
            usage.calls += 2 + usage.calls // 4
            usage.prompt_tokens += 600 + usage.prompt_tokens // 5
            usage.completion_tokens += usage.completion_tokens // 10
        transport = self.model.transport
        if price := transport.price:
            usage.cost = price.of(usage.prompt_tokens, usage.completion_tokens)
        about = f"about {self._described(usage)}.{transport.usage_caveat}"
        return f"{label} with {transport.description}: {about}"

    def _described(self, usage: Usage) -> str:
        assert self.model
        unknown = "no charge listed" if self.model.transport.is_free else "price unknown"
        cost = unknown if usage.cost is None else f"${usage.cost:.{2 if usage.cost >= 0.1 else 4}f}"
        tokens = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} reply tokens"
        return f"{counted(usage.calls, 'call')}, {tokens}, {cost}"
