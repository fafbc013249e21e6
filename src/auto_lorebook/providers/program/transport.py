"""Hands each call to a program, and judges whether its failure is one call's or every call's."""

import json
import os
import re
import threading
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError, StopError, TooLongError
from auto_lorebook.providers.meter import Price
from auto_lorebook.providers.program.output import ReportedError, last_words, reply_in
from auto_lorebook.providers.program.process import (
    MAX_OUTPUT,
    Ending,
    end_programs_on_hangup,
    find_program,
    run_program,
)
from auto_lorebook.providers.prompt_text import prompt_text
from auto_lorebook.providers.transport import Call, Transport

SCHEMA_VARIABLE = "AUTO_LOREBOOK_SCHEMA"
FAILURES_IN_A_ROW = 3

_OVERFLOW = re.compile(r"context[ _](length|size|window)|(prompt|input) is too long", re.I)
_CHECK = "Run models.command yourself to see what it needs, then `auto-lorebook config test`."


@dataclass(frozen=True)
class Program:
    words: tuple[str, ...]
    timeout: float
    context_window: int
    budget_fraction: float
    concurrency: int | None = None
    price: Price | None = None
    withheld: tuple[str, ...] = ()  # the variables that it must not be given


class ProgramTransport(Transport):
    def __init__(self, program: Program) -> None:
        # Only the name is ever shown, since an argument may be a key.
        name, address = Path(program.words[0]).name, f"program:{json.dumps(program.words)}"
        super().__init__(address, name, program.context_window, program.budget_fraction)
        self.place, self.is_free = name, False
        self.calls_at_once = program.concurrency or 1
        self.usage_caveat = " The counts are estimates, and the program may add to them."
        self._program = program
        self._failures, self._has_replied, self._lock = 0, False, threading.Lock()
        end_programs_on_hangup()

    @property
    def description(self) -> str:
        return f"the program {self.model}"

    @property
    def price(self) -> Price | None:
        return self._program.price

    def send(self, call: Call) -> str:
        if call.meter.has_limit and not self.price:
            raise StopError(
                "--max-cost cannot be kept, since a program names no price. Nothing was sent. Set "
                "models.input_price and models.output_price (0 for a subscription), or drop it."
            )
        prompt = prompt_text(call)
        # Nothing caps a program's reply, so this is a generous guess and no bound.
        likely_most = self._cost(tokens(prompt) * 3 // 2, 2 * call.reply_tokens)
        with call.meter.allowance(likely_most):
            if call.halt.is_set():
                raise CallError("Stopped.")
            ending = self._run(call, prompt)
            written = 0 if ending.is_flood else tokens(ending.output.decode(errors="replace"))
            call.meter.count(tokens(prompt), written, self._cost(tokens(prompt), written))
        reply = self._reply(ending, prompt)
        if not call.shape or "{" in reply:
            with self._lock:
                self._failures, self._has_replied = 0, True
        elif len(call.messages) > 1:  # it has been asked to repair this once
            said = last_words(reply.encode(errors="replace"))
            raise self._failure(f'printed no JSON, but "{said}". {_CHECK}')
        return reply

    def _cost(self, prompt_tokens: int, reply_tokens: int) -> float | None:
        return self.price.of(prompt_tokens, reply_tokens) if self.price else None

    def _run(self, call: Call, prompt: str) -> Ending:
        name, *arguments = self._program.words
        if (path := find_program(name)) is None:
            raise StopError(
                f'models.command names "{name}", which is not installed or cannot be run. Give its '
                "full path, or choose another way to a model with `auto-lorebook config setup`."
            )
        dropped = {*self._program.withheld, SCHEMA_VARIABLE, "OLDPWD"}
        environment = {key: value for key, value in os.environ.items() if key not in dropped}
        with TemporaryDirectory(prefix="auto-lorebook-", ignore_cleanup_errors=True) as scratch:
            folder, schema = Path(scratch, "empty"), Path(scratch, "schema.json")
            folder.mkdir()
            environment |= {"PWD": str(folder), "NO_COLOR": "1", "PYTHONIOENCODING": "utf-8"}
            if call.shape:
                schema.write_text(json.dumps(call.shape.schema), "utf-8")
                environment[SCHEMA_VARIABLE] = str(schema)
            given, seconds = prompt.encode(errors="replace"), self._program.timeout
            try:
                return run_program([path, *arguments], given, folder, environment, seconds)
            except OSError as error:
                raise StopError(
                    f"{path} could not be started: {error.strerror}. If it is a script, its first "
                    f"line must name an interpreter, such as #!/bin/sh. {_CHECK}"
                ) from None

    def _reply(self, ending: Ending, prompt: str) -> str:
        if ending.is_flood:
            raise self._failure(f"printed over {MAX_OUTPUT // 10**6} MB, and was stopped. {_CHECK}")
        complaint = last_words(ending.errors)
        if ending.code is None:
            raise self._failure(
                f"did not finish in {self._program.timeout:g} seconds, and was stopped."
                f"{_quoted(complaint)} If it is only slow, raise models.timeout. If it waits for a "
                "sign-in, run it once yourself.",
                is_dear=True,
            )
        if ending.code:
            said = f"{last_words(ending.output)} {complaint}".strip()
            raise self._refusal(f"ended with exit code {ending.code}.", said)
        try:
            reply = reply_in(ending.output, prompt)
        except UnicodeDecodeError:
            advice = "Set its output to UTF-8, or convert it in a script."
            raise self._failure(f"printed text that is not UTF-8. {advice}") from None
        except ReportedError as error:
            said = last_words(str(error).encode(errors="replace"))
            raise self._refusal("reported a failure.", said) from None
        if not reply:
            raise self._refusal("printed no reply.", complaint)
        return reply

    def _refusal(self, what: str, said: str) -> CallError | StopError:
        if _OVERFLOW.search(said):
            advice = "Lower models.primary_context_window to its model's own."
            return TooLongError(f"The program {self.model} {what}{_quoted(said)} {advice}")
        wanted = [name for name in self._program.withheld if name in said and name in os.environ]
        hint = f" It is never given {wanted[0]}, so store a key in it." if wanted else ""
        return self._failure(f"{what}{_quoted(said)}{hint} {_CHECK}")

    def _failure(self, what: str, *, is_dear: bool = False) -> CallError | StopError:
        """A failure that is dear to repeat is not repeated for a program that has never replied."""
        with self._lock:
            self._failures += 1
            stops = self._failures >= FAILURES_IN_A_ROW or (is_dear and not self._has_replied)
        return (StopError if stops else CallError)(f"The program {self.model} {what}")


def _quoted(said: str) -> str:
    return f' It said: "{said}"' if said else ""
