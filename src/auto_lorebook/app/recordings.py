"""Takes an evening's recordings in as a source: a timed transcript, and where the audio is."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from auto_lorebook.app.intake import say_known, take_in
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.speech import Speech
from auto_lorebook.app.user import Advance
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.audio import need_extra
from auto_lorebook.audio.media import Media
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.source import Recording, SourceInfo
from auto_lorebook.lore.transcript import Turn, clock
from auto_lorebook.pipeline.inputs.evening import Evening, Part, Tape
from auto_lorebook.pipeline.inputs.timed import as_upload, laid_out
from auto_lorebook.pipeline.inputs.tracks import placed
from auto_lorebook.pipeline.inputs.upload import Upload
from auto_lorebook.pipeline.vocabulary import vocabulary
from auto_lorebook.store.layout import CACHE, SourcePaths


def take_in_all(
    work: Workspace,
    found: Sequence[Upload | Evening],
    given: SourceInfo,
    options: ModelOptions,
    *,
    interview: bool,
) -> tuple[list[SourceInfo], ModelOptions]:
    """The sources, and the options with what is left to spend. An estimate transcribes none."""
    speech, infos = None, []
    for each in found:
        if isinstance(each, Upload):
            infos.append(take_in(work, each, given, interview=interview, options=options))
            continue
        speech = speech or Speech(work.user, options)
        if info := _Intake(work, each, given, speech, options).run(interview):
            infos.append(info)
    return infos, speech.settled() if speech else options


class _Intake:
    def __init__(
        self,
        work: Workspace,
        evening: Evening,
        given: SourceInfo,
        speech: Speech,
        options: ModelOptions,
    ) -> None:
        self._work, self._wiki, self._user = work, work.wiki, work.user
        self._evening, self._given, self._speech, self._options = evening, given, speech, options
        self._scratch: list[Path] = []  # kept only until the source is stored

    def run(self, interview: bool) -> SourceInfo | None:
        if link := self._evening.link:
            if known := self._known_link(link.url):
                return known
            need_extra()
            if self._options.estimate:
                self._user.show(f"{link.url} has to be downloaded and transcribed first.")
                return None
            with self._user.progress(f"Downloading the sound of {link.url}"):
                part = Part([Tape(Media(link.download(self._folder(link.url))))])
            self._evening = replace(self._evening, parts=[part])
        evening = self._evening
        with self._user.progress(f"Looking through {evening.name}"):
            parts = laid_out(evening)
        recordings = [recording for _, _, tapes in parts for _, recording in tapes]
        if known := self._known(recordings):
            return known
        due = [pair for part, _, tapes in parts if not part.transcript for pair in tapes]
        if due and self._options.estimate:
            self._user.show(self._speech.estimate(evening.name, sum(r.length for _, r in due)))
            return None
        if len(due) < len(recordings):
            self._user.say(
                f"Using Craig's own transcript of {evening.name}. --transcribe makes a new one."
            )
        upload = as_upload(evening, parts, self._transcribed(due) if due else [])
        given = self._given.model_copy(
            update={"session_date": self._given.session_date or evening.date}
        )
        info = take_in(self._work, upload, given, interview=interview, options=self._options)
        self._forget()
        return info

    def _forget(self) -> None:
        for folder in self._scratch:
            shutil.rmtree(folder, ignore_errors=True)

    def _folder(self, *key: str) -> Path:
        folder = self._wiki.folder.inside(f"{CACHE}/speech/{digest(*key, length=20)}")
        folder.mkdir(parents=True, exist_ok=True)
        self._scratch.append(folder)
        return folder

    def _known_link(self, url: str) -> SourceInfo | None:
        own_id = self._evening.link and self._evening.link.own_id
        for info in self._wiki.sources.all()[0]:
            if info.source_id == own_id or any(r.place == url for r in info.recordings):
                say_known(self._work, url, info)
                return info
        return None

    def _known(self, recordings: Sequence[Recording]) -> SourceInfo | None:
        """The source that was made from these, which learns where they are now."""
        wiki, by_hash = self._wiki, {recording.sha256: recording for recording in recordings}
        same = (
            i for i in wiki.sources.all()[0] if {r.sha256 for r in i.recordings} == by_hash.keys()
        )
        if not by_hash or not (info := next(same, None)):
            return None
        say_known(self._work, self._evening.name, info)
        remove = self._work.command("sources", "remove", info.source_id)
        self._user.say(f"To transcribe it afresh, first run: {remove}", "aside")
        if not (self._evening.link or all(Path(r.place).is_file() for r in info.recordings)):
            with wiki.changing(f"Note where the recording of {info.title} is") as draft:
                for stored in draft.edit(SourcePaths(info.source_id).info)["recordings"]:
                    now = by_hash[stored["sha256"]]
                    stored.update(name=now.name, place=now.place)
            self._user.say("Noted where the recording is now.", "done")
        return info

    def _transcribed(self, due: Sequence[tuple[Media, Recording]]) -> list[Turn]:
        need_extra()
        from auto_lorebook.audio.names import Names
        from auto_lorebook.audio.transcribing import Hearing, transcribe

        speech, user, name = self._speech, self._user, self._evening.name
        how = speech.model, self._evening.language or ""
        hearings = [Hearing.load(self._folder(r.sha256, *how) / "heard.jsonl") for _, r in due]
        lengths = [0 if h.is_done else r.length for h, (_, r) in zip(hearings, due, strict=True)]
        heard = sum(hearing.seconds for hearing in hearings if not hearing.is_done)
        if any(hearing.reached or hearing.is_done for hearing in hearings):
            user.say(
                f"Carrying on with {name}, of which {clock(max(sum(lengths) - heard, 0))} is left."
            )
        if not all(hearing.is_done for hearing in hearings):
            listener = speech.listener(name, sum(lengths) - heard, self._evening.language)
            known = vocabulary(
                self._wiki, self._given.context.speakers, for_a_server=bool(speech.server)
            )
            names = Names(known)
            user.say(f"Transcribing {name}. If you stop it, the same command carries on.", "aside")
            with user.progress(f"Transcribing {name}") as advance:
                total, before = round(sum(lengths)), 0.0
                for (media, _), hearing, length in zip(due, hearings, lengths, strict=True):
                    if not hearing.is_done:
                        tell = partial(_tell, advance, before, total)
                        transcribe(media, hearing, listener, names, tell)
                    before += length
        turns = []
        for (media, recording), hearing in zip(due, hearings, strict=True):
            if hearing.damaged_at is not None:
                user.warn(
                    f"{media} is damaged at {clock(hearing.damaged_at)}, so words may be missing."
                )
            if not hearing.turns and any(other.turns for other in hearings):
                user.warn(f"Nothing is said in {media}.")
            turns += [placed(turn, recording.offset, recording.speaker) for turn in hearing.turns]
        if not turns:
            self._forget()
            by = f" by {speech.server.host}" if speech.server else ""
            raise FileError(
                name, f"no speech was heard in it{by}. Check that it plays, and is the right file."
            )
        if not any(turn.speaker for turn in turns):
            user.say(
                "One mixed recording does not tell who is speaking, so its facts name no speaker."
            )
        return turns


def _tell(advance: Advance, before: float, total: int, seconds: float) -> None:
    advance(min(round(before + seconds), total), total)
