"""Measure live listening: `python -m lipread_train.measure.streams DATA [SECTION]...`."""

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from lipread import LipReader, LipreadError
from lipread.face.mouths import MouthOnly
from lipread.pipeline import Pipeline
from lipread.segment.utterance import Utterance
from lipread_train.data.provenance import Provenance
from lipread_train.data.recordings import content_digest
from lipread_train.measure.endurance import memory_mb
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.measure.joining import JoinedTakes, Span, events_by_span
from lipread_train.measure.options import FOLDER
from lipread_train.measure.sentences import Sentence, listen_to_sentence
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, print_table
from lipread_train.statistics import Proportion

SETS = {"avletters": "AVLetters", "miracl": "MIRACL"}
SECTIONS = ("found", "accuracy", "no-speech", "pauses", "delay", "memory")


@dataclass(frozen=True)
class Heard:
    """One take of a stream, and the utterances that fell on it."""

    span: Span
    utterances: list[Utterance]
    delays_s: list[float]


def hear_stream(takes: Sequence[Path]) -> tuple[list[Heard], int]:
    """Join one speaker's takes in a shuffled order. Also counts the utterances found in rest."""
    stream = JoinedTakes(random.Random(0).sample(takes, len(takes)))
    moments = Pipeline(MouthOnly).watch(stream)
    events = [(heard.utterance, m.frame.time_s) for m in moments for heard in m.heard]
    matches = events_by_span(stream.spans, [(u.start_s, u.end_s) for u, _ in events])
    heard = [
        Heard(span, [events[i][0] for i in indices], [events[i][1] - span.end_s for i in indices])
        for span, indices in zip(stream.spans, matches, strict=True)
    ]
    return heard, len(events) - len(set().union(*matches))


@dataclass
class Measurements:
    data: Path
    model: Path | None
    fitted: Sequence[Path]
    take_names: Sequence[str]
    every: int
    minutes: float

    def found(self) -> Rows:
        for folder, name in SETS.items():
            for group, development in (("development", True), ("other", False)):
                counts: list[int] = []
                delays_s: list[float] = []
                strays = 0
                for speaker in self._speakers(folder):
                    if (speaker.name in DEVELOPMENT_SPEAKERS) == development:
                        heard, stray = hear_stream(sorted(speaker.glob("*/*.mp4"))[:: self.every])
                        counts += [len(take.utterances) for take in heard]
                        delays_s += [take.delays_s[-1] for take in heard if take.delays_s]
                        strays += stray
                once = Proportion.from_outcomes(count == 1 for count in counts)
                missed = counts.count(0)
                faults = f"{missed} missed, {once.count - once.hits - missed} split"
                label = f"{name}, {group} speakers"
                yield f"{label}: found exactly once", f"{once}; {faults}, {strays} in rest"
                yield f"{label}: from a take's end to its event", delays(delays_s)

    def accuracy(self) -> Rows:
        for bundle in self.fitted:
            reader = LipReader(bundle)
            seen = _seen_recordings(reader)
            for folder, name in SETS.items():
                outcomes = [
                    _right_as_file_and_in_stream(reader, take)
                    for speaker in self._speakers(folder)
                    for take in hear_stream(self._unseen_takes(speaker, reader, seen))[0]
                ]
                if outcomes:
                    files, streams = map(Proportion.from_outcomes, zip(*outcomes, strict=True))
                    yield f"{name}, {bundle.name}: right as files", files
                    yield f"{name}, {bundle.name}: right in a stream", streams

    def no_speech(self) -> Rows:
        videos = sorted((self.data / "no-speech").iterdir())
        readings = [reading for video in videos for reading in self._reader.listen(video)]
        words = sum(reading.word is not None for reading in readings)
        yield f"No speech, {len(videos)} videos: words", f"{words} ({len(readings)} utterances)"

    def pauses(self) -> Rows:
        pauses = [pause for sentence in self._sentences for pause in sentence.pauses]
        hours = sum(pause.duration_s for pause in pauses) / 3600
        for kind, counts in (
            ("an utterance", [len(pause.readings) for pause in pauses]),
            ("a word", [sum(r.word is not None for r in pause.readings) for pause in pauses]),
        ):
            rate = f"{sum(counts) / hours:.0f} an hour, from {hours * 3600:.0f} s" if hours else ""
            yield f"GRID's pauses reported as {kind}", f"{Proportion.from_outcomes(counts)}; {rate}"

    def delay(self) -> Rows:
        delays_s = [s.delay_s for s in self._sentences if s.delay_s is not None]
        yield "GRID: from the last word's end to its event", delays(delays_s)

    def memory(self) -> Rows:
        video = min((self.data / "grid").glob("*/*.mp4"))
        sizes_mb = memory_mb(video, self.minutes, self.model)
        yield (
            f"Listening to {self.minutes:g} minutes of video: memory growth",
            f"{max(sizes_mb) - sizes_mb[0]:.1f} MB, from {sizes_mb[0]:.0f} MB",
        )

    @functools.cached_property
    def _reader(self) -> LipReader:
        return LipReader(self.model)

    @functools.cached_property
    def _sentences(self) -> list[Sentence]:
        """Those that the model has not trained on, since it learns "no word" from their pauses."""
        trained = _digests(Provenance.from_bundle(self._reader.network.bundle).trained)
        videos = sorted((self.data / "grid").glob("*/*.mp4"))[:: self.every]
        unseen = (video for video in videos if content_digest(video) not in trained)
        return [listen_to_sentence(self._reader, video) for video in unseen]

    def _speakers(self, folder: str) -> list[Path]:
        return sorted(path for path in (self.data / folder).glob("*") if path.is_dir())

    def _unseen_takes(self, speaker: Path, reader: LipReader, seen: set[str]) -> list[Path]:
        return [
            take
            for take in sorted(speaker.glob("*/*.mp4"))
            if take.parent.name in reader.words
            and (not self.take_names or take.stem in self.take_names)
            and content_digest(take) not in seen
        ][:: self.every]


def _digests(clip_keys: frozenset[str]) -> set[str]:
    return {key.partition("@")[0] for key in clip_keys}


def _seen_recordings(reader: LipReader) -> set[str]:
    provenance = Provenance.from_bundle(reader.network.bundle)
    return _digests(provenance.trained | provenance.validation | provenance.calibration)


def _right_as_file_and_in_stream(reader: LipReader, take: Heard) -> tuple[bool, bool]:
    """A take that is missed or split in the stream counts as wrong there."""
    path = take.span.take
    in_stream = reader.read_utterance(take.utterances[0]) if len(take.utterances) == 1 else None
    in_file, streamed = (
        bool(reading and reading.candidates and reading.candidates[0].word == path.parent.name)
        for reading in (reader.read(path, mouth=True), in_stream)
    )
    return in_file, streamed


def delays(delays_s: Sequence[float]) -> str:
    if not delays_s:
        return "no events"
    median, ninetieth = 1000 * np.percentile(delays_s, [50, 90])
    return f"median {median:.0f} ms; 90% within {ninetieth:.0f} ms ({len(delays_s)} events)"


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--model", type=FOLDER, help="The bundle for no-speech, pauses and memory.")
@click.option(
    "--fitted",
    type=FOLDER,
    multiple=True,
    help="For accuracy: a bundle fitted on some AVLetters or MIRACL takes. May be repeated.",
)
@click.option("--takes", help="For accuracy: take names, as 09,10. Default: all it has not seen.")
@click.option("--every", type=click.IntRange(1), default=1, help="Use every Nth recording.")
@click.option("--minutes", type=click.FloatRange(1), default=60.0, help="For memory.")
def main(
    data: Path,
    sections: Sequence[str],
    model: Path | None,
    fitted: Sequence[Path],
    takes: str | None,
    every: int,
    minutes: float,
) -> None:
    """Print a Markdown table of the named sections, or of all."""
    if "accuracy" in sections and not fitted:
        raise click.UsageError("accuracy needs --fitted")
    names = takes.split(",") if takes else []
    measurements = Measurements(data, model, fitted, names, every, minutes)
    names = [section.replace("-", "_") for section in sections or SECTIONS]
    try:
        rows = (row for name in names for row in getattr(measurements, name)())
        print_table(MEASURE_AND_RESULT, rows)
    except LipreadError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
