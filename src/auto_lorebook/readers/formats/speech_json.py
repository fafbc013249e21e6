"""Any JSON that holds speeches or timed words: a transcriber's result, or a chat's log."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.chat_words import chat_words
from auto_lorebook.readers.formats import discord, whisper
from auto_lorebook.readers.json_speeches import Speech, Time, find_speeches
from auto_lorebook.readers.json_text import looks_like_json, root, values
from auto_lorebook.readers.loops import flag_loops
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import with_ends

_WHISPERS_OWN = frozenset(("avg_logprob", "no_speech_prob", "compression_ratio"))
_SENTENCE_ENDS = tuple(".!?…。！？")
_CLOSING = ".,;:!?…)。、，！？"
_LONGEST_PAUSE, _MOST_WORDS = 2, 60  # seconds and words, in a turn made of timed words
# A transcriber repeats its words as a whole, by paragraph and by sentence, and may add a summary.
_MOST_COPIES = 8
_SAMPLE = 50


def recognises(file: SourceFile) -> bool:
    if not looks_like_json(file) or _is_discords(file):
        return False
    if whisper.recognises(file):
        return _is_misread_as_whisper(file)
    found = find_speeches(values(file))
    if not (speeches := _chosen(found.speeches)):
        return False
    # A few comments inside a file of data must not push the data out.
    return found.other_prose <= _size(speeches) * (_MOST_COPIES if _is_timed(speeches) else 1)


def read(file: SourceFile) -> list[Turn]:
    speeches = _chosen(find_speeches(values(file)).speeches)
    if not _is_timed(speeches):
        turns = [_worded(file, _turn(speech, None)) for speech in speeches]
        return [replace(turn, place=("message", n)) for n, turn in enumerate(turns, 1) if turn.text]
    unit = _unit(speeches)
    turns = list(_placed([_turn(speech, unit) for speech in speeches]))
    if _are_words(speeches):
        turns = list(_sentences(turns))
    if "channels" in speeches[0].path:
        turns.sort(key=lambda turn: turn.start or 0)
    turns = [turn for turn in (_worded(file, turn) for turn in turns) if turn.text]
    return flag_loops(turns if any(speech.end for speech in speeches) else with_ends(turns))


def _is_discords(file: SourceFile) -> bool:
    messages = root(file).children("messages")
    signed = any(message.child("author") and "content" in message for message in messages)
    return discord.recognises(file) and (signed or not messages)


def _is_misread_as_whisper(file: SourceFile) -> bool:
    """Others write `start` and `text` too, in another unit or with more to say."""
    segments = whisper.segments(file)
    keys = set[str]().union(*segments)
    if not keys.isdisjoint(_WHISPERS_OWN):
        return False
    is_plain = keys <= {"id", "start", "end", "text", "speaker", "words"}
    speeches = _chosen(find_speeches([segments[:_SAMPLE] if is_plain else segments]).speeches)
    if not speeches:
        return False
    if _unit(speeches) > 1 or any(speech.secret or "</" in speech.text for speech in speeches):
        return True
    if _are_words(speeches) and len(speeches) > 8 and not root(file):
        return True
    known = any(isinstance(segment.get("speaker"), str | int) for segment in segments)
    return _is_named(speeches) and not is_plain and not known


def _chosen(speeches: list[Speech]) -> list[Speech]:
    """Of a recording, the best of its several copies. Of a chat, every list of messages."""
    lists: dict[tuple[str, ...], list[Speech]] = defaultdict(list)
    for speech in speeches:
        lists[speech.path].append(speech)
    spoken = [each for each in lists.values() if _is_spoken(each)]
    if not spoken:
        return []
    fullest = max(map(_size, spoken))
    best = max(
        (each for each in spoken if _size(each) * 2 >= fullest),
        key=lambda each: (_is_timed(each), _is_named(each), not _are_words(each), _size(each)),
    )
    if _is_timed(best):
        # Google gives every word twice, the second time with its speaker.
        named = {(speech.start, speech.text) for speech in best if speech.speaker}
        return [each for each in best if each.speaker or (each.start, each.text) not in named]
    paths = {each[0].path for each in spoken if not _is_timed(each)}
    return [speech for speech in speeches if speech.path in paths]


def _is_spoken(speeches: Sequence[Speech]) -> bool:
    if sum(speech.is_record for speech in speeches) * 2 > len(speeches):
        return False
    names = [speech.speaker for speech in speeches if speech.speaker]
    if not _is_named(speeches):
        # A timeline of years has a start and a text too, so it takes an end or a clock.
        clocked = any(each.end or (each.start and each.start.per_second) for each in speeches)
        return _is_timed(speeches) and clocked
    if any(speech.surely_spoken or speech.end for speech in speeches):
        return True
    return 1 < len(set(names)) <= len(names) * 2 / 3


def _size(speeches: Sequence[Speech]) -> int:
    return sum(len(speech.text) for speech in speeches)


def _is_timed(speeches: Sequence[Speech]) -> bool:
    return sum(speech.start is not None for speech in speeches) * 2 > len(speeches)


def _is_named(speeches: Sequence[Speech]) -> bool:
    return sum(speech.speaker is not None for speech in speeches) * 3 > len(speeches)


def _are_words(speeches: Sequence[Speech]) -> bool:
    # A sentence in a script without spaces is no word, and it is longer or ends in a stop.
    texts = [speech.text.strip() for speech in speeches]
    single = sum(" " not in text and len(text) < 16 for text in texts)
    ended = sum(len(text) > 1 and text.endswith(_SENTENCE_ENDS) for text in texts)
    return single * 10 > len(texts) * 9 and ended * 2 <= len(texts)


def _unit(speeches: Sequence[Speech]) -> int:
    """How many of the file's units make a second, judged by how fast people talk."""
    timed = [(each.start, each.end, len(each.text)) for each in speeches if each.start]
    if not timed or timed[0][0].per_second:
        return (timed[0][0].per_second or 1) if timed else 1
    spans = [(end.amount - start.amount, size) for start, end, size in timed if end]
    if not spans:
        spans = [(b[0].amount - a[0].amount, a[2]) for a, b in itertools.pairwise(timed)]
    slow = spans and median(length / size for length, size in spans) > 5
    return 1000 if slow and median(length for length, _ in spans) > 90 else 1


def _turn(speech: Speech, unit: int | None) -> Turn:
    def seconds(time: Time | None) -> float | None:
        return time.amount / (time.per_second or unit) if time and unit else None

    times, lines = (seconds(speech.start), seconds(speech.end)), (speech.line, speech.last_line)
    return Turn(speech.text, speech.speaker, *times, *lines, secret=speech.secret)


def _worded(file: SourceFile, turn: Turn) -> Turn:
    text, hidden = chat_words(turn.text, file.name)
    return replace(turn, text=text, secret=turn.secret or hidden)


def _placed(turns: Sequence[Turn]) -> Iterator[Turn]:
    """What has no time, as punctuation often has not, stands where the one above ended."""
    reached = 0.0
    for turn in turns:
        yield replace(turn, start=reached) if turn.start is None else turn
        reached = turn.end or turn.start or reached


def _sentences(words: Sequence[Turn]) -> Iterator[Turn]:
    held: list[Turn] = []
    for word in words:
        if held and word.text.strip(_CLOSING) and _breaks(held, word):
            yield _joined(held)
            held = []
        held.append(word)
    if held:
        yield _joined(held)


def _breaks(held: Sequence[Turn], word: Turn) -> bool:
    first, last = held[0], held[-1]
    pause = (word.start or 0) - (last.end or last.start or 0)
    changes = word.speaker not in (None, first.speaker) or word.secret != first.secret
    ended = last.text.rstrip().endswith(_SENTENCE_ENDS)
    return changes or ended or abs(pause) > _LONGEST_PAUSE or len(held) >= _MOST_WORDS


def _joined(words: Sequence[Turn]) -> Turn:
    text = ""
    for word in words:
        piece = word.text.strip()
        unspaced = "\u3000" <= piece[0] <= "\u9fff" and "\u3000" <= text[-1:] <= "\u9fff"
        text += piece if unspaced or not piece.strip(_CLOSING) else f" {piece}"
    last = words[-1]
    return replace(words[0], text=text, end=last.end or last.start, last_line=last.last_line)
