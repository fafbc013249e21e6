"""Chooses the engine, and stands between a person and anything that costs money."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import typer

from auto_lorebook.cli.asking import agrees, has_terminal
from auto_lorebook.cli.output import progress_bar, say, show, warn
from auto_lorebook.config.credentials import key_for
from auto_lorebook.config.settings import OPENROUTER_URL, Home
from auto_lorebook.engines.protocol import Engine
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.providers.meter import Price, Usage
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.store.layout import CACHE
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.engines.story_protocol import StoryEngine
    from auto_lorebook.providers.model import Model

T = TypeVar("T")


@dataclass(frozen=True)
class ModelOptions:
    """What the flags say about models and money."""

    engine: str | None = None
    estimate: bool = False
    max_cost: float | None = None
    yes: bool = False


def configured_server(home: Home) -> Server | None:
    settings = home.settings()
    models = settings.models
    key = key_for(home, models.base_url or OPENROUTER_URL)
    if not (key or models.base_url):
        return None
    prices = (models.input_price, models.output_price)
    return Server(
        url=models.base_url or OPENROUTER_URL,
        model=models.primary,
        key=key,
        context_window=models.primary_context_window,
        budget_fraction=settings.preamble.budget_fraction,
        concurrency=models.concurrency,
        price=None if prices == (None, None) else Price(*((p or 0) / 1e6 for p in prices)),
    )


class CostGuard:
    """Use it in a `with` block, which ends by saying what was really used."""

    def __init__(self, wiki: Wiki, terms: ModelOptions) -> None:
        self._wiki, self.terms = wiki, terms
        self.agreed = terms.yes or not has_terminal()

    def __enter__(self) -> "CostGuard":
        return self

    def __exit__(self, *_: object) -> None:
        if model := self.__dict__.get("model"):
            for note in list(model.transport.notes)[:1]:
                warn(note)
            usage = model.meter.usage
            if usage.calls or usage.cached:
                saved = f" {counted(usage.cached, 'reply')} came from the cache." * bool(
                    usage.cached
                )
                say((f"Used {self._described(usage)}.{saved}", "dim"))

    @cached_property
    def model(self) -> "Model | None":
        """None means that the work is done offline."""
        server = None if self.terms.engine == "offline" else configured_server(Home())
        if server is None:
            if self.terms.engine == "llm":
                raise LoreError(
                    "No model is set up. Store an OpenRouter key with `auto-lorebook config key`, "
                    "or name a server with `auto-lorebook config set models.base_url URL`."
                )
            return None
        from auto_lorebook.providers.cache import ReplyCache
        from auto_lorebook.providers.model import Model
        from auto_lorebook.providers.server.transport import ServerTransport

        cache = ReplyCache(self._wiki.folder.inside(f"{CACHE}/replies"))
        return Model(ServerTransport(server), cache, self.terms.max_cost)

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
            if self.terms.estimate:
                show(f"{label}: no calls and no cost, with the offline engine.")
            return None if self.terms.estimate else work()
        if self.terms.estimate or not self.agreed:
            with self.model.rehearsing() as usage:
                work()
            estimate = self._estimate(label, usage, then_plans)
            if self.terms.estimate:
                show(estimate)
                return None
            if usage.calls:
                self._confirm(estimate)
        with progress_bar(label) as self.model.progress:
            return work()

    def _confirm(self, estimate: str) -> None:
        say(estimate)
        if not agrees("Go ahead?", default=True):
            say("Nothing was sent. --engine offline costs nothing.")
            raise typer.Exit(1)
        self.agreed = True

    def _estimate(self, label: str, usage: Usage, then_plans: bool) -> str:
        assert self.model
        if then_plans:
            # What planning takes depends on the claims, which are not known yet.
            label += " and planning it"
            usage.calls += 2 + usage.calls // 4
            usage.prompt_tokens += 600 + usage.prompt_tokens // 5
            usage.completion_tokens += usage.completion_tokens // 10
        transport = self.model.transport
        if price := transport.price:
            usage.cost = price.of(usage.prompt_tokens, usage.completion_tokens)
        return (
            f"{label} with {transport.model} at {transport.place}: about {self._described(usage)}."
        )

    def _described(self, usage: Usage) -> str:
        assert self.model
        unknown = "no charge listed" if self.model.transport.is_free else "price unknown"
        cost = unknown if usage.cost is None else f"${usage.cost:.{2 if usage.cost >= 0.1 else 4}f}"
        tokens = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} reply tokens"
        return f"{counted(usage.calls, 'call')}, {tokens}, {cost}"
