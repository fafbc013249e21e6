"""`config.yaml`: its shape, its options, and edits that keep a person's comments."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from auto_lorebook.config.program_line import program_words
from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.files.yaml_read import decode, explain, load, validate
from auto_lorebook.lore.entity import Filled
from auto_lorebook.lore.errors import FileError, LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.record import Record, new_list

OPENROUTER_URL = "https://openrouter.ai/api/v1"


def _web_address(url: str) -> str:
    from urllib.parse import urlsplit

    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f'"{url}" is not a web address such as http://localhost:11434/v1.')
    if parts.username or parts.query:
        raise ValueError("the address must not hold a key. Use `auto-lorebook config key`.")
    return url.rstrip("/")


def _variable_name(name: str) -> str:
    if not name.isidentifier():
        raise ValueError("give the name of an environment variable here, never the key itself.")
    return name


def _runnable(command: object) -> str | list[str]:
    if isinstance(command, list) and all(type(word) in (str, int, float) for word in command):
        command = [str(word) for word in command]
    elif not isinstance(command, str):
        raise ValueError("`command` must be a line, or a list of words. Put quotes round each.")
    program_words(command)
    return command


def _whole_if_it_is(number: float) -> float:
    return int(number) if number.is_integer() else number


Command = Annotated[str | list[str], BeforeValidator(_runnable)]
Seconds = Annotated[float, Field(gt=0, le=86_400), AfterValidator(_whole_if_it_is)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
VariableName = Annotated[str, AfterValidator(_variable_name)]


class Registered(Record):
    nickname: Filled
    path: Filled


class OpenRouter(Record):
    api_key_env: VariableName = Field(
        default="OPENROUTER_API_KEY", description="The variable that holds the OpenRouter key"
    )


class Models(Record):
    primary: Filled = Field(default="~anthropic/claude-sonnet-latest", description="The model")
    primary_context_window: int = Field(
        default=200_000, ge=1024, description="The model's context, in tokens"
    )
    base_url: WebAddress | None = Field(
        default=None, description="An OpenAI-compatible server to use instead of OpenRouter"
    )
    command: Command | None = Field(
        default=None, description="A program to ask instead of any server, such as: llm -m MODEL"
    )
    timeout: Seconds = Field(default=600, description="Seconds to wait for a server or a program")
    concurrency: int | None = Field(
        default=None, ge=1, le=64, description="Calls at once: if unset, 8 hosted and otherwise 1"
    )
    by_hand_tokens: int = Field(
        default=30_000, ge=5_000, description="The longest prompt for --by-hand, in tokens"
    )
    input_price: float | None = Field(
        default=None, ge=0, description="Dollars a million prompt tokens, if the server lists none"
    )
    output_price: float | None = Field(default=None, ge=0, description="The same, for replies")


class Speech(Record):
    model: Filled | None = Field(
        default=None,
        description="A Whisper model or its folder: if unset, small, or on a server whisper-1",
    )
    base_url: WebAddress | None = Field(
        default=None, description="An OpenAI-compatible server to send recordings to"
    )
    price: float | None = Field(default=None, ge=0, description="That server's dollars a minute")
    upload_limit: float = Field(default=25, ge=1, description="The most MB that it takes at once")


class Preamble(Record):
    budget_fraction: float = Field(
        default=0.8, gt=0, le=1, description="The share of the context that a prompt may fill"
    )


class Search(Record):
    embeddings: str = Field(
        default="off", description="Vectors: off, local, a model's folder, or a model on the server"
    )

    @property
    def embedding_model(self) -> str | None:
        return None if self.embeddings.lower() in ("off", "false", "none", "") else self.embeddings


class Context(Record):
    budget: int | None = Field(
        default=None, ge=0, description="The most lore to give a turn, in tokens: if unset, 2000"
    )
    depth: int | None = Field(
        default=None, ge=0, description="How many messages back to look: if unset, 6"
    )
    director: bool = Field(default=False, description="Let a model add lore, in one call a turn")


class Wikis(Record):
    """The part that every command needs. It is quicker to read than the whole."""

    schema_version: ClassVar[int] = 2

    active_wiki: str | None = None
    wikis: list[Registered] = Field(default_factory=new_list)


class Settings(Wikis):
    openrouter: OpenRouter = OpenRouter.model_construct()
    models: Models = Models.model_construct()
    speech: Speech = Speech.model_construct()
    preamble: Preamble = Preamble.model_construct()
    search: Search = Search.model_construct()
    context: Context = Context.model_construct()

    def options(self) -> dict[str, tuple[Any, str]]:
        """Each option's value and meaning, by its dotted name."""
        return {
            f"{section}.{name}": (getattr(group, name), field.description or "")
            for section, group in self
            if isinstance(group, Record)
            for name, field in type(group).model_fields.items()
        }

    def option(self, key: str) -> Any:
        options = self.options()
        if key not in options:
            hint = did_you_mean(key, options)
            raise NotFoundError(f'No option is called "{key}".{hint} See `auto-lorebook config`.')
        return options[key][0]


def parse_option(key: str, text: str) -> Any:
    section, name = key.split(".")
    try:
        return Settings.model_validate({section: {name: text}}).option(key)
    except ValidationError as error:
        raise LoreError(f"{key} was not set: {explain(error)}") from None


Part = TypeVar("Part", bound=Wikis)


class Home:
    """The folder of per-user state."""

    def __init__(self, folder: Path | None = None) -> None:
        named = os.environ.get("AUTO_LOREBOOK_HOME") or "~/.auto-lorebook"
        self.folder = folder or Path(named).expanduser()
        self.config_path = self.folder / "config.yaml"

    def is_set_up(self) -> bool:
        return self.config_path.exists()

    def settings(self) -> Settings:
        return self._read(Settings)[2]

    def wikis(self) -> Wikis:
        return self._read(Wikis)[2]

    def _read(self, part: type[Part]) -> tuple[str, dict[str, Any], Part]:
        path = str(self.config_path)
        text = decode(read_if_there(self.config_path) or b"", path)[0]
        data = load(text, path)
        if str(data.get("schema_version")) == "1" or "wiki_repo_path" in data:
            raise FileError(
                path,
                "this is a version 1 config, which has no registry of wikis. Delete it and run "
                f"set-up again: `auto-lorebook wiki use {data.get('wiki_repo_path') or 'PATH'}`. "
                "The wiki itself is not affected.",
            )
        return text, data, validate(part, data, path, text)

    @contextmanager
    def editing(self) -> Iterator[tuple[dict[str, Any], Settings]]:
        """Yields the file's data to change in place, and the settings as they stood."""
        from filelock import FileLock

        from auto_lorebook.files.yaml_edit import rewrite

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock", timeout=10):
            text, data, settings = self._read(Settings)
            data.setdefault("schema_version", Settings.schema_version)
            yield data, settings
            replace_private(self.config_path, rewrite(text, data, str(self.config_path)).encode())

    def set_option(self, key: str, value: str | None) -> None:
        """Sets an option from its text, or with None puts it back to its default."""
        with self.editing() as (data, settings):
            settings.option(key)
            section, name = key.split(".")
            data[section] = dict(data.get(section) or {})
            if value is None:
                data[section].pop(name, None)
                if not data[section]:
                    del data[section]
                return
            data[section][name] = parse_option(key, value)
