"""Measure taught phrases on whole faces: `python -m lipread_train.measure.phrases DATA`.

The face stage is run once for each video. The rest is what `teach --from` and `listen` do.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from lipread import LipReader, Reading
from lipread.face.mouths import Mouth
from lipread.profiles.store import Profile
from lipread.recognise.doubts import is_near_miss
from lipread.recognise.phrases import Heard
from lipread.segment.clip import Timing, find_utterance
from lipread_train.data.footage import mouths_of
from lipread_train.measure.folds import models_without
from lipread_train.measure.options import FOLDER, matching_folds_option
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, print_table
from lipread_train.statistics import Proportion

MOODS = range(6)
LESSONS = {
    "5 takes": [[mood for mood in MOODS if mood != read] for read in MOODS],
    "3 takes": [[0, 1, 2]],
    "1 take": [[0]],
}
"""The moods that are taught. The others are read."""
_TALK_SENTENCES = 120

Videos = Mapping[str, Sequence[list[Mouth]]]
"""One speaker's mouths: for each sentence, in each mood."""
Outcomes = Iterator[tuple[str, bool]]


def javanese_videos(data: Path) -> dict[str, Videos]:
    return {
        speaker.name: {
            sentence.name: mouths_of(sorted(sentence.glob("*.mp4")))
            for sentence in sorted(speaker.iterdir())
        }
        for speaker in sorted((data / "javanese").iterdir())
    }


def taught(videos: Videos, moods: Sequence[int], scratch: Path, without: str = "") -> LipReader:
    profile = Profile(Path(tempfile.mkdtemp(dir=scratch)), create=True)
    for sentence in sorted(videos.keys() - {without}):
        for mood in moods:
            if utterance := find_utterance(videos[sentence][mood], Timing()):
                profile.add(sentence, utterance)
    return LipReader(profile=profile.folder)


def listened(reader: LipReader, mouths: Sequence[Mouth]) -> list[Reading]:
    results = reader.pipeline(mouth=False).watch_mouths(mouths)
    return [result.reading for _, result in results if isinstance(result, Heard)]


def _words(readings: Sequence[Reading]) -> list[str]:
    return [reading.word for reading in readings if reading.word is not None]


def _other_moods(videos: Videos, scratch: Path) -> Outcomes:
    for name, lessons in LESSONS.items():
        for moods in lessons:
            reader = taught(videos, moods, scratch)
            verdicts = {checked.word: checked.verdict for checked in reader.check().words}
            for sentence, takes in videos.items():
                for mood in sorted({*MOODS} - {*moods}):
                    readings = listened(reader, takes[mood])
                    words = _words(readings)
                    yield f"{name}: right and reported", words == [sentence]
                    yield f"{name}: a wrong taught word", any(word != sentence for word in words)
                    yield f"{name}: found exactly once", len(readings) == 1
                    if len(moods) > 1:
                        called = "reliable" if verdicts[sentence] == "reliable" else "less"
                        yield (
                            f"Later right, of words that the check calls {called}",
                            words == [sentence],
                        )


def _untaught(videos: Videos, strangers: Sequence[Videos], scratch: Path) -> Outcomes:
    """A left-out sentence is read in the moods that are not taught."""
    for name, lessons in LESSONS.items():
        for sentence, takes in videos.items():
            for number, moods in enumerate(lessons):
                reader = taught(videos, moods, scratch, without=sentence)
                for mood in sorted({*MOODS} - {*moods}):
                    readings = listened(reader, takes[mood])
                    yield f"{name}: an untaught sentence reported", bool(_words(readings))
                    yield "An untaught sentence is a near miss", any(map(is_near_miss, readings))
                for stranger in strangers if len(moods) == 5 else ():
                    words = _words(listened(reader, stranger[sentence][number]))
                    yield "A stranger's untaught sentence gives a word", bool(words)


def _others(
    videos: Videos,
    strangers: Sequence[Videos],
    talk: Mapping[str, list[list[Mouth]]],
    scratch: Path,
) -> Outcomes:
    reader = taught(videos, LESSONS["5 takes"][-1], scratch)
    for name, clips in talk.items():
        for readings in (listened(reader, mouths) for mouths in clips):
            yield f"{name} gives a word", bool(_words(readings))
            yield f"{name} is a near miss", any(map(is_near_miss, readings))
    for takes in (takes for stranger in strangers for takes in stranger.values()):
        yield (
            "A stranger who says a taught sentence is read",
            bool(_words(listened(reader, takes[0]))),
        )
    digits = LipReader()
    for readings in (listened(digits, mouths) for takes in videos.values() for mouths in takes):
        yield "With no profile: found exactly once", len(readings) == 1
        yield "With no profile: gives a digit", bool(_words(readings))


def measure(data: Path, work: Path | None, scratch: Path) -> Rows:
    speakers = javanese_videos(data)
    grid = [video for video in sorted(data.glob("grid/*/*.mp4")) if video.parent.name != "s1"]
    talk = {
        "A GRID sentence": mouths_of(grid[:: len(grid) // _TALK_SENTENCES + 1]),
        "A video with no speech": mouths_of(sorted(data.glob("no-speech/*"))),
    }
    outcomes = defaultdict(list)
    for speaker, videos in speakers.items():
        strangers = [theirs for other, theirs in speakers.items() if other != speaker]
        with models_without(speaker, work):
            for label, outcome in (
                *_other_moods(videos, scratch),
                *_untaught(videos, strangers, scratch),
                *_others(videos, strangers, talk, scratch),
            ):
                outcomes[label].append(outcome)
    yield from ((label, Proportion.from_outcomes(each)) for label, each in outcomes.items())


@click.command()
@click.argument("data", type=FOLDER)
@matching_folds_option
def main(data: Path, work: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(MEASURE_AND_RESULT, measure(data, work, Path(scratch)))


if __name__ == "__main__":
    main()
