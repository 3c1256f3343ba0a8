"""Words in a row: `python -m lipread_train.measure.chains DATA [SECTION]... --work DIR`."""

import random
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from lipread import LipReader, Reading
from lipread.face.mouths import Mouth
from lipread.profiles.store import Profile
from lipread.segment.clip import Timing
from lipread_train.chain.folds import CHAIN_FOLDS
from lipread_train.chain.splicing import digits_in_rest
from lipread_train.data.footage import mouths_of
from lipread_train.data.sentences import GridSentence, grid_sentences
from lipread_train.matching.trials import takes_of
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.measure.joining import JoinedTakes
from lipread_train.measure.options import FOLDER
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, ms, print_table
from lipread_train.statistics import Proportion

_TAKES, _IN_A_ROW, _LONG_ROW = 5, 4, 25
_LONGEST_GAP_S, _REST_S = 0.2, 1.0
_SHUFFLES = 3

_T = TypeVar("_T")
Trial = tuple[Sequence[str], Sequence[Reading]]
"""What was said, and what was read."""


def word_errors(said: Sequence[str], read: Sequence[str]) -> int:
    """The fewest substitutions, insertions and deletions."""
    costs = list(range(len(read) + 1))
    for word in said:
        before, costs = costs, [costs[0] + 1]
        for place, other in enumerate(read):
            costs.append(min(before[place] + (word != other), before[place + 1] + 1, costs[-1] + 1))
    return costs[-1]


def _scores(label: str, trials: Iterable[Trial]) -> Rows:
    """An unknown is a word left out, unless its first candidate is taken."""
    words = errors = first_errors = wrong = 0
    for said, readings in trials:
        given = [reading.word for reading in readings if reading.word is not None]
        firsts = [reading.candidates[0].word for reading in readings if reading.candidates]
        words += len(said)
        errors += (these := word_errors(said, given))
        wrong += these - max(0, len(said) - len(given))
        first_errors += word_errors(said, firsts)
    yield f"{label}: word error", Proportion(errors, words)
    yield "… of which a wrong or extra word", Proportion(wrong, words)
    yield "… by first candidates", Proportion(first_errors, words)


def taught_rows(data: Path, development: bool, scratch: Path) -> Rows:
    trials: dict[int, list[Trial]] = {_IN_A_ROW: [], _LONG_ROW: []}
    slowest_s, chance = 0.0, random.Random(0)
    for speaker in sorted((data / "miracl").iterdir()):
        if (speaker.name in DEVELOPMENT_SPEAKERS) != development:
            continue
        profile = Profile(scratch / speaker.name, create=True)
        for take in takes_of(speaker, mouth=True):
            if len(profile.takes_of(take.word) if take.word in profile.words else ()) < _TAKES:
                profile.add(take.word, take.utterance)
        reader = LipReader(profile=profile.folder)
        later = [
            take for word in sorted(speaker.iterdir()) for take in sorted(word.iterdir())[_TAKES:]
        ]
        chance.shuffle(later)
        for row in [*_rows_of(later), later[:_LONG_ROW]]:
            gaps_s = [chance.uniform(0, _LONGEST_GAP_S) for _ in row[1:]]
            stream = JoinedTakes(row, rests_s=[_REST_S, *gaps_s, _REST_S])
            pipeline, readings = reader.pipeline(mouth=True, chain=True), []
            for frame in stream:
                started_s = time.thread_time()
                readings += [heard.reading for heard in pipeline.step(frame).heard]
                slowest_s = max(slowest_s, time.thread_time() - started_s)
            readings += (
                [heard.reading for heard in last.heard] if (last := pipeline.finish()) else []
            )
            trials[len(row)].append(([take.parent.name for take in row], readings))
    for length, each in trials.items():
        yield from _scores(f"MIRACL, taught {_TAKES}x, {length} words 0 to 0.2 s apart", each)
    yield "The slowest frame in those runs", f"{ms(slowest_s)} of CPU"


def sentences(data: Path, model: Path | None, work: Path | None) -> Rows:
    def trials(bundle: Path | None, these: Iterable[GridSentence]) -> Iterator[Trial]:
        reader = LipReader(bundle, words=LipReader(bundle).network.bundle.words)
        for sentence in these:
            yield [word for word, _, _ in sentence.words], _read(reader, sentence.mouths)

    grid = grid_sentences(data / "grid")
    held_out = [s for s in grid if s.side == "test" and s.speaker == "s1"]
    yield from _scores("GRID s1's held-out sentences, all 51 words", trials(model, held_out))
    if work:
        unseen = (
            trial
            for name, speakers in CHAIN_FOLDS.items()
            for trial in trials(work / name, (s for s in grid if s.speaker in speakers))
        )
        yield from _scores("The same for unseen speakers", unseen)


def digit_rows(data: Path, model: Path | None, work: Path | None) -> Rows:
    grid = grid_sentences(data / "grid")
    held_out = [sentence for sentence in grid if sentence.side == "test"]
    yield from _scores("Four digits spliced, seen speakers", _digits(LipReader(model), held_out))
    yield from _scores("The same at half speed", _digits(LipReader(model), held_out, 2.0))
    if work:
        unseen = (
            trial
            for name, speakers in CHAIN_FOLDS.items()
            for trial in _digits(LipReader(work / name), [s for s in grid if s.speaker in speakers])
        )
        yield from _scores("The same for unseen speakers", unseen)
    reader, talk = LipReader(model), mouths_of(sorted(data.glob("miracl-faces/*/*/*.mp4")))
    gave = (any(reading.word for reading in _read(reader, mouths)) for mouths in talk)
    yield "MIRACL's words, as whole faces, that give a digit", Proportion.from_outcomes(gave)


def _digits(
    reader: LipReader, grid: Sequence[GridSentence], slowness: float = 1.0
) -> Iterator[Trial]:
    chance = random.Random(0)
    for speaker in sorted({sentence.speaker for sentence in grid}) * _SHUFFLES:
        own = [sentence for sentence in grid if sentence.speaker == speaker]
        for chosen in _rows_of(chance.sample(own, len(own))):
            gaps_s = [chance.uniform(0, _LONGEST_GAP_S) for _ in chosen[1:]]
            said, mouths = digits_in_rest(chosen, gaps_s, slowness)
            yield said, _read(reader, mouths)


def _rows_of(items: Sequence[_T]) -> list[Sequence[_T]]:
    return [items[stop - _IN_A_ROW : stop] for stop in range(_IN_A_ROW, len(items) + 1, _IN_A_ROW)]


def _read(reader: LipReader, mouths: Sequence[Mouth]) -> list[Reading]:
    return reader.pipeline(mouth=True, chain=True).read_row(mouths, Timing())


_SECTIONS = ("taught", "sentences", "digits")


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("sections", nargs=-1, type=click.Choice(_SECTIONS))
@click.option("--model", type=FOLDER, help="A model bundle. Default: the shipped one.")
@click.option("--work", type=FOLDER, help="The fold bundles of `make chain`.")
@click.option("--development", is_flag=True, help="The speakers to tune on, not those to report.")
def main(
    data: Path, sections: Sequence[str], model: Path | None, work: Path | None, development: bool
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = {
            "taught": taught_rows(data, development, Path(scratch)),
            "sentences": sentences(data, model, work),
            "digits": digit_rows(data, model, work),
        }
        print_table(MEASURE_AND_RESULT, (row for name in sections or rows for row in rows[name]))


if __name__ == "__main__":
    main()
