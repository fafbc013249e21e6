"""The line that gives a cue's start and end, however a tool or a person has spelt it."""

import re

import srt

from auto_lorebook.readers.lines import Line

_TIME = r"(?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2}(?:[,.:，．。][0-9]{1,6})?"
TIMING = re.compile(rf"({_TIME}) ?(?:-[ -]?|[–—]) ?> ?({_TIME})(?: |$)")
BROKEN_TIMING = re.compile(r"\d\d:\w\w:\w\w[,.]\d|\w\w?:\S{1,15} ?-->|--> ?\d\d?:")


def is_timing(line: Line) -> bool:
    """Whether it was meant for one, even if its times cannot be read."""
    return bool(TIMING.match(line.text) or BROKEN_TIMING.match(line.text))


def cue_times(text: str) -> tuple[float, float] | None:
    if not (timing := TIMING.match(text)):
        return None
    start = _seconds(timing[1])
    return start, max(start, _seconds(timing[2]))


def _seconds(time: str) -> float:
    # Nearly every time is `00:00:01,000`, and the general way is most of a large file's cost.
    if len(time) == 12 and time[2] == time[5] == ":" and time[8] in ",.":
        whole = int(time[:2]) * 3600 + int(time[3:5]) * 60 + int(time[6:8])
        return (whole * 1000 + int(time[9:])) / 1000
    fields = re.split(r"\D", time)
    has_fraction = len(fields) == 4 or not time.replace(":", "").isdigit()
    fraction = fields.pop() if has_fraction else "0"
    elapsed = srt.srt_timestamp_to_timedelta(":".join(["0", *fields][-3:]) + ",0")
    # The package takes `,5` for five milliseconds.
    return round(float(elapsed.total_seconds()) + float(f"0.{fraction}"), 3)
