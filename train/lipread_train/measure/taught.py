"""Measure taught words: `python -m lipread_train.measure.taught DATA [SECTION]...`."""

import functools
import random
import tempfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import click
import numpy as np

from lipread import LipReader, LipreadError, Reading
from lipread.profiles.folders import find_takes
from lipread.profiles.learning import Learner
from lipread.profiles.store import Profile
from lipread.segment.clip import Timing, clip_frames
from lipread.segment.utterance import Utterance
from lipread_train.measure.another_day import on_another_day
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.measure.joining import JoinedTakes, events_by_span
from lipread_train.measure.options import FOLDER
from lipread_train.measure.streams import delays
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, ms, print_table
from lipread_train.measure.timer import median_s
from lipread_train.statistics import Proportion

SECTIONS = ("miracl", "avletters", "unknown", "faces", "streams", "speed")
_FACES = "miracl-faces"
_UNTAUGHT = 3


class Measurements:
    """A take in which no utterance is found counts as wrong, and teaches nothing."""

    def __init__(self, data: Path, model: Path | None, development: bool, scratch: Path) -> None:
        self._data, self._model, self._development = data, model, development
        self._scratch = scratch
        self._utterance = functools.cache(self._crop)
        self._cropper = LipReader(model)

    def miracl(self) -> Rows:
        for takes in (1, 3, 5):
            yield f"MIRACL, 10 words, taught {takes}x", self._accuracy("miracl", takes)
        yield "The same, another day", self._accuracy("miracl", 5, another_day=True)

    def avletters(self) -> Rows:
        yield "AVLetters, 26 letters, taught 2x", self._accuracy("avletters", 2)
        yield "AVLetters, 5 vowels, taught 2x", self._accuracy("avletters", 2, only="aeiou")

    def unknown(self) -> Rows:
        """Each word of each speaker has a turn at being untaught."""
        for size, takes in ((7, 5), (7, 1), (1, 5), (1, 1)):
            right, accepted = [], []
            for speaker in self._speakers("miracl"):
                words = sorted(path.name for path in speaker.iterdir())
                for turn in range(0, len(words), _UNTAUGHT):
                    turned = words[turn:] + words[:turn]
                    untaught, taught = turned[:_UNTAUGHT], turned[_UNTAUGHT:][:size]
                    reader = self._taught(_takes(speaker, slice(takes), taught))
                    for take in _takes(speaker, slice(takes, None), taught):
                        right.append(self._read(reader, take).word == take.parent.name)
                    for take in _takes(speaker, slice(None), untaught):
                        accepted.append(self._read(reader, take).word is not None)
            label = f"MIRACL, {size} of the words taught {takes}x"
            yield f"{label}: right and accepted", Proportion.from_outcomes(right)
            yield f"{label}: untaught words accepted", Proportion.from_outcomes(accepted)

    def faces(self) -> Rows:
        yield "Whole faces, taught 5x", self._accuracy(_FACES, 5)
        for speaker in self._speakers(_FACES):
            mouths = self._data / "miracl" / speaker.name
            for label, taught, read in (
                ("Taught from mouths, read from whole faces", mouths, speaker),
                ("Taught from whole faces, read from mouths", speaker, mouths),
            ):
                reader = self._taught(_takes(taught, slice(5)))
                takes = _takes(read, slice(5, None))
                yield label, _summary([(take, self._read(reader, take)) for take in takes])

    def streams(self) -> Rows:
        for folder, name in (("miracl", "MIRACL's mouths"), (_FACES, "Whole faces")):
            right, delays_s, strays = [], [], 0
            for speaker in self._speakers(folder):
                reader = self._taught(_takes(speaker, slice(5)))
                takes = _takes(speaker, slice(5, None))
                stream = JoinedTakes(random.Random(0).sample(takes, len(takes)))
                moments = reader.pipeline(folder != _FACES).watch(stream)
                said = [(h, m.frame.time_s) for m in moments for h in m.heard if h.reading.word]
                matches = events_by_span(stream.spans, [(h.start_s, h.end_s) for h, _ in said])
                for span, indices in zip(stream.spans, matches, strict=True):
                    words = [said[index][0].reading.word for index in indices]
                    right.append(words == [span.take.parent.name])
                    delays_s += [said[index][1] - span.end_s for index in indices]
                strays += len(said) - len(set().union(*matches))
            result = f"{Proportion.from_outcomes(right)}; {strays} words in rest"
            yield f"{name} as one stream, taught 5x: reported once and rightly", result
            yield "From a take's end to its word", delays(delays_s)
        for speaker in self._speakers(_FACES):
            reader = self._taught(_takes(speaker, slice(5)))
            heard = [r for video in self._data.glob("no-speech/*") for r in reader.listen(video)]
            words_heard = sum(reading.word is not None for reading in heard)
            yield "No speech: words reported", f"{words_heard} ({len(heard)} utterances)"

    def speed(self) -> Rows:
        """A large profile takes each speaker's words as words of their own."""
        speakers = sorted((self._data / "miracl").iterdir())[:10]
        small = self._profile(_takes(speakers[0], slice(5)))
        large = self._profile([take for one in speakers for take in _takes(one, slice(None))], True)
        for profile in (small, large):
            size = f"{len(profile.words)} words, {len(profile.takes())} takes"
            reader = functools.partial(LipReader, self._model, profile.folder)
            yield f"{size}: learning and checking", _time(functools.partial(_learn, profile), 1)
            Learner(profile).current()
            yield f"{size}: opening a reader", _time(reader, 5)
            take = _takes(speakers[0], slice(5, None))[0]
            read = functools.partial(reader().read, take, mouth=True)
            yield f"{size}: reading a file of the mouth", _time(read, 100)
            match = functools.partial(self._read, reader(), take)
            yield f"{size}: of which matching", _time(match, 100)

    def _accuracy(self, folder: str, takes: int, only: str = "", another_day: bool = False) -> str:
        readings = []
        for speaker in self._speakers(folder):
            words = [path.name for path in speaker.iterdir() if path.name.lower() in only]
            reader = self._taught(_takes(speaker, slice(takes), words))
            for take in _takes(speaker, slice(takes, None), words):
                readings.append((take, self._read(reader, take, another_day)))
        return _summary(readings)

    def _speakers(self, folder: str) -> list[Path]:
        speakers = sorted(path for path in (self._data / folder).glob("*") if path.is_dir())
        return [one for one in speakers if (one.name in DEVELOPMENT_SPEAKERS) == self._development]

    def _profile(self, takes: Sequence[Path], by_speaker: bool = False) -> Profile:
        profile = Profile(Path(tempfile.mkdtemp(dir=self._scratch)), create=True)
        for take in takes:
            if utterance := self._utterance(take, False):
                profile.add(" ".join(take.parts[-3 if by_speaker else -2 : -1]), utterance)
        return profile

    def _taught(self, takes: Sequence[Path]) -> LipReader:
        return LipReader(self._model, self._profile(takes).folder, create=True)

    def _read(self, reader: LipReader, take: Path, another_day: bool = False) -> Reading:
        utterance = self._utterance(take, another_day)
        return reader.read_utterance(utterance) if utterance else Reading()

    def _crop(self, take: Path, another_day: bool) -> Utterance | None:
        frames = list(clip_frames(take, Timing()))
        if another_day:
            seed = zlib.crc32("/".join(take.parts[-3:]).encode())
            frames = on_another_day(frames, np.random.default_rng(seed))
        pipeline = self._cropper.watcher(take.parts[-4] != _FACES)
        try:
            return pipeline.read_clip(frames, Timing()).utterance
        except LipreadError:
            return None


def _takes(speaker: Path, which: slice, words: Sequence[str] = ()) -> list[Path]:
    videos = find_takes(speaker)
    return [take for word in words or videos for take in videos[word][which]]


def _summary(readings: Sequence[tuple[Path, Reading]]) -> str:
    top = Proportion.from_outcomes(
        reading.candidates and reading.candidates[0].word == take.parent.name
        for take, reading in readings
    )
    rejected = Proportion.from_outcomes(reading.word is None for _, reading in readings)
    return f"{top}; {rejected.share:.0%} reported as unknown"


def _learn(profile: Profile) -> None:
    Learner(profile).learn()


def _time(action: Callable[[], object], repeats: int) -> str:
    return f"{ms(median_s(action, repeats))} of CPU"


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--model", type=FOLDER, help="A model bundle. Default: the shipped one.")
@click.option("--development", is_flag=True, help="The speakers to tune on, not those to report.")
def main(data: Path, sections: Sequence[str], model: Path | None, development: bool) -> None:
    """Print a Markdown table of the named sections, or of all."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            measurements = Measurements(data, model, development, Path(scratch))
            rows = (row for name in sections or SECTIONS for row in getattr(measurements, name)())
            print_table(MEASURE_AND_RESULT, rows)
        except LipreadError as error:
            raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
