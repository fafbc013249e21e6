"""Chooses the transcriber, and asks before a download or before any audio is sent."""

from dataclasses import replace
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.user import User
from auto_lorebook.config.credentials import key_for
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.lore.transcript import clock
from auto_lorebook.providers.meter import Meter
from auto_lorebook.providers.server.settings import SPEECH_ADVICE, Server

if TYPE_CHECKING:
    from auto_lorebook.audio.listener import Listener

# The largest that a laptop's processor runs faster than the game was played.
LOCAL_MODEL, SERVER_MODEL = "small", "whisper-1"
_OPENAI_PRICE = 0.006  # dollars a minute, for whisper-1


class Speech:
    def __init__(self, user: User, options: ModelOptions) -> None:
        home = Home()
        settings = home.settings()
        self._user, self._options, self._settings = user, options, settings.speech
        self.server, self._price = None, settings.speech.price
        url = settings.speech.base_url
        self.model = settings.speech.model or (SERVER_MODEL if url else LOCAL_MODEL)
        if url:
            key, timeout = key_for(home, url), settings.models.timeout
            self.server = Server(url, self.model, key, timeout=timeout, advice=SPEECH_ADVICE)
            if self._price is None and self.server.is_openai and self.model == SERVER_MODEL:
                self._price = _OPENAI_PRICE
        self._meter = Meter(options.max_cost, is_free=not self.server or self.server.is_local)

    def settled(self) -> ModelOptions:
        """Says what was spent, and gives the options with that much less to spend."""
        spent, options = self._meter.usage.cost or 0, self._options
        if spent:
            self._user.say(f"Transcribing cost about ${spent:.4f}.", "aside")
        return replace(options, max_cost=options.max_cost and options.max_cost - spent)

    def estimate(self, name: str, seconds: float) -> str:
        if not self.server:
            return f"Transcribing {name} ({clock(seconds)}) on this machine: no calls and no cost."
        unknown = "no charge listed" if self.server.is_local else "price unknown"
        cost = (
            unknown if self._price is None else f"about ${self._price * seconds / 60:.2f} at most"
        )
        return (
            f"Transcribing {name} sends the speech in {clock(seconds)} of audio to {self.model} "
            f"at {self.server.host}: {cost}."
        )

    def listener(self, name: str, seconds: float, language: str | None) -> "Listener":
        language = language and language.lower().partition("-")[0]
        if not self.server:
            from auto_lorebook.audio.models import model_folder
            from auto_lorebook.audio.whisper import Whisper

            cache = user_cache_path("auto-lorebook") / "speech"
            folder = model_folder(self.model, cache, self._agree_to_download)
            return Whisper(folder, language, self._user.warn)
        if self._meter.has_limit and self._price is None and not self.server.is_local:
            raise LoreError("--max-cost cannot be kept without a price. Set speech.price.")
        self._ask(self.estimate(name, seconds), "Send it?", "Nothing was sent.")
        from auto_lorebook.audio.server import SpeechServer

        most_bytes = int(self._settings.upload_limit * 10**6)
        return SpeechServer(self.server, language, most_bytes, self._meter, self._price)

    def _agree_to_download(self, place: str, size: int | None) -> None:
        how_much = f"{size / 10**6:,.0f} MB" if size else "of unknown size"
        self._ask(
            f"The speech model {place} is {how_much}, and is downloaded once from Hugging Face.",
            "Download it?",
            "Nothing was downloaded. speech.model can name a smaller model, or a folder.",
        )

    def _ask(self, news: str, question: str, refused: str) -> None:
        user = self._user
        user.say(news)
        if user.is_present and not user.yes and not user.agrees(question, default=True):
            user.say(refused)
            raise StoppedError
