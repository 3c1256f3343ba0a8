"""Measure a reader as it will be used: on continuous video, through the listening pipeline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import chi2
from tqdm import tqdm

from lipread.common.errors import LipreadError
from lipread.common.words import printable, word_key
from lipread.pipeline import Pipeline
from lipread_train.data.clips import Clip, Skipped
from lipread_train.data.streams import Span, Stream
from lipread_train.statistics import Proportion

_SLACK_S = 0.1
_MOST_LISTED = 10


class Report(NamedTuple):
    """A word that the reader gave."""

    word: str
    start_s: float
    end_s: float
    given_s: float


@dataclass
class StreamScore:
    said: list[list[bool]] = field(default_factory=list)
    """For each time that an active word was said, whether each word given for it was right."""
    delays_s: list[float] = field(default_factory=list)
    false_words: list[tuple[str, str]] = field(default_factory=list)
    """Each word that was given where no active one was said, and its place."""
    seconds: float = 0.0
    left_out: int = 0

    def add(
        self,
        stream: Stream,
        reports: Sequence[Report],
        active: Sequence[str],
        is_learnt: Callable[[Clip], bool],
    ) -> None:
        spans, keys = stream.spans(), set(map(word_key, active))
        given: dict[int | None, list[Report]] = {}
        for report in reports:
            given.setdefault(_owner(report, spans), []).append(report)
        false = given.get(None, [])
        for index, (clip, _, end_s) in enumerate(spans):
            own, key = given.get(index, []), word_key(clip.word)
            if is_learnt(clip):
                self.left_out += 1
            elif key in keys:
                self.said.append([word_key(report.word) == key for report in own])
                right = [report for report in own if word_key(report.word) == key]
                self.delays_s += [r.given_s - end_s for r in right[:1] if math.isfinite(end_s)]
            else:
                false += own
        self.false_words += [(r.word, stream.place((r.start_s + r.end_s) / 2)) for r in false]

    @property
    def shares(self) -> dict[str, Proportion]:
        """Each word that was said is in exactly one of these."""
        return {
            "right": Proportion.from_outcomes(given == [True] for given in self.said),
            "missed": Proportion.from_outcomes(not given for given in self.said),
            "wrong": Proportion.from_outcomes(given == [False] for given in self.said),
            "doubled": Proportion.from_outcomes(len(given) > 1 for given in self.said),
        }

    @property
    def false_words_per_hour(self) -> tuple[float, float, float]:
        """With the ends of its exact 95% Poisson interval."""
        count, hours = len(self.false_words), self.seconds / 3600
        low, high = np.nan_to_num(chi2.ppf([0.025, 0.975], [2 * count, 2 * count + 2])) / 2
        return count / hours, float(low / hours), float(high / hours)

    def to_json(self) -> dict[str, Any]:
        rate, *interval = self.false_words_per_hour
        delays_s = np.percentile(self.delays_s, [50, 90]).tolist() if self.delays_s else [None] * 2
        return {
            "seconds": self.seconds,
            **{name: share.to_json() for name, share in self.shares.items()},
            "delay_s": dict(zip(("median", "ninetieth"), delays_s, strict=True)),
            "false_words_per_hour": rate,
            "false_words_interval": interval,
            "false_words": [{"word": word, "place": place} for word, place in self.false_words],
            "left_out": self.left_out,
        }

    def __str__(self) -> str:
        lines = [f"In {self.seconds / 60:.1f} minutes, {len(self.said)} active words were said."]
        if self.said:
            lines += [f"  {name}: {share}" for name, share in self.shares.items()]
        if self.delays_s:
            median, ninetieth = 1000 * np.percentile(self.delays_s, [50, 90])
            lines.append(
                f"Delay after a word's end: median {median:.0f} ms; 90% within {ninetieth:.0f} ms."
            )
        rate, low, high = self.false_words_per_hour
        count = len(self.false_words)
        lines.append(f"False words: {count}, or {rate:.0f} an hour ({low:.0f} to {high:.0f}).")
        lines += [printable(f"  {w}: {place}") for w, place in self.false_words[:_MOST_LISTED]]
        if count > _MOST_LISTED:
            lines.append("  --json lists them all.")
        if self.left_out:
            lines.append(f"Left out: {self.left_out} clips that the bundle has learnt from.")
        return "\n".join(lines)


def evaluate_streams(
    new_pipeline: Callable[[], Pipeline],
    streams: Sequence[Stream],
    active: Sequence[str],
    is_learnt: Callable[[Clip], bool],
) -> tuple[StreamScore, list[Skipped]]:
    score, skipped = StreamScore(), []
    for stream in tqdm(streams, "Listening", leave=False, unit="stream", disable=None):
        try:
            reports, seconds = _listen(new_pipeline(), stream)
        except LipreadError as error:
            skipped.append(Skipped(stream.path, str(error)))
        else:
            score.add(stream, reports, active, is_learnt)
            score.seconds += seconds
    return score, skipped


def _listen(pipeline: Pipeline, stream: Stream) -> tuple[list[Report], float]:
    reports, now_s, seen = [], 0.0, False
    for moment in pipeline.watch(stream.frames()):
        now_s, seen = moment.frame.time_s, seen or moment.mouth.crop is not None
        reports += [
            Report(heard.reading.word, heard.utterance.start_s, heard.utterance.end_s, now_s)
            for heard in moment.heard
            if heard.reading.word is not None
        ]
    # An empty room is a fair negative, but without a face no word can have been said.
    if not seen and any(clip.word for clip in stream.clips):
        raise LipreadError("no face found; if the video shows only a mouth, use --mouth")
    if late := [clip for clip, start_s, _ in stream.spans() if start_s >= now_s]:
        raise LipreadError(f"the video ends at {now_s:.1f} s, before {late[0].label!r} starts")
    return reports, now_s


def _owner(report: Report, spans: Sequence[Span]) -> int | None:
    """The span that it overlaps most."""
    overlaps_s = [min(end, report.end_s) - max(start, report.start_s) for _, start, end in spans]
    return int(np.argmax(overlaps_s)) if spans and max(overlaps_s) > -_SLACK_S else None
