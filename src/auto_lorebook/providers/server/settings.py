"""Which model to call, where, and within what limits."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from auto_lorebook.providers.meter import Price


@dataclass(frozen=True)
class Advice:
    """What an error tells a person to change."""

    url: str = "models.base_url"
    model: str = "models.primary"
    size: str = "models.primary_context_window"
    key: str = "`auto-lorebook config key`"
    way_out: str = "use --engine offline"


SPEECH_ADVICE = Advice(
    "speech.base_url",
    "speech.model",
    "speech.upload_limit",
    "`auto-lorebook config key --speech`",
    "unset speech.base_url to transcribe on this machine",
)


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    key: str | None = field(default=None, repr=False)
    context_window: int = 200_000
    budget_fraction: float = 0.8
    concurrency: int | None = None
    price: Price | None = None  # overrides what the server lists
    timeout: float = 600
    advice: Advice = Advice()

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_openrouter(self) -> bool:
        return self.host == "openrouter.ai"

    @property
    def is_openai(self) -> bool:
        return self.host == "api.openai.com"

    @property
    def is_local(self) -> bool:
        """On this machine or its own network."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith((".local", ".internal", ".localhost"))

    @property
    def calls_at_once(self) -> int:
        return self.concurrency or (1 if self.is_local else 8)
