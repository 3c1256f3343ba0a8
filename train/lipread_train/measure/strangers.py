"""The built-in digits on strangers, and on talk: `python -m lipread_train.measure.strangers DATA`.

Each row is given for the word network alone, and with the chain network's say.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from lipread.face.mouths import Mouth, MouthOnly
from lipread.pipeline import Heard, Pipeline
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import ModelRecogniser
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.utterance import Utterance
from lipread_train.chain.folds import CHAIN_FOLDS, UNSEEN_TALKERS
from lipread_train.chain.splicing import digits_both_ways
from lipread_train.data.footage import mouths_of
from lipread_train.data.sentences import GridSentence, grid_sentences
from lipread_train.evaluation import Score
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.measure.options import FOLDER
from lipread_train.measure.tables import print_table
from lipread_train.statistics import Proportion

Row = tuple[str, object, object]


def _both(folder: Path | None, words: Sequence[str] | None = None) -> list[ModelRecogniser]:
    """Alone, a fold's word network takes the shipped one's thresholds."""
    bundle = Bundle.from_folder(folder)
    alone = dataclasses.replace(bundle, chain=None, thresholds=Bundle.from_folder().thresholds)
    return [ModelRecogniser(WordNetwork(each), words) for each in (alone, bundle)]


def _scores(
    label: str, said: Sequence[str], readings: Iterable[Sequence[Reading]]
) -> Iterator[Row]:
    """`readings` has a pair for each utterance."""
    alone, together = (Score.from_readings(own, said) for own in zip(*readings, strict=True))
    yield label, alone.accuracy, together.accuracy
    yield "… answered", alone.answered, together.answered
    yield "… right when answered", alone.right_when_answered, together.right_when_answered


def _read(
    recognisers: Sequence[ModelRecogniser], utterances: Iterable[Utterance | None]
) -> list[list[Reading]]:
    return [[one.read(each) if each else Reading() for one in recognisers] for each in utterances]


def _digits(
    label: str, trials: Iterable[tuple[Path | None, Sequence[GridSentence]]]
) -> Iterator[Row]:
    said, cut, in_rest = [], [], []
    for folder, sentences in trials:
        words, at_bounds, alone = digits_both_ways(sentences)
        said += words
        cut += _read(_both(folder), at_bounds)
        in_rest += _read(_both(folder), alone)
    yield from _scores(label, said, cut)
    yield from _scores("The same, slowed and spliced into rest", said, in_rest)


def _utterances(videos: Iterable[Sequence[Mouth]]) -> list[Utterance]:
    results = (each for mouths in videos for _, each in Pipeline(MouthOnly).watch_mouths(mouths))
    return [result.utterance for result in results if isinstance(result, Heard)]


def _talk(data: Path, held_out: Sequence[GridSentence], model: Path | None) -> Iterator[Row]:
    """The utterances are those that `listen` finds."""

    def videos(name: str, wanted: Iterable[str], *, mouth: bool = False) -> list[list[Mouth]]:
        files = [video for one in wanted for video in sorted((data / name / one).glob("*/*.mp4"))]
        return mouths_of(files, mouth=mouth)

    reported = sorted({one.name for one in (data / "miracl").iterdir()} - DEVELOPMENT_SPEAKERS)
    talk = {
        "Javanese sentences": videos("javanese", UNSEEN_TALKERS),
        "Whole GRID sentences": [sentence.mouths for sentence in held_out],
        "MIRACL's words, as whole faces": videos("miracl-faces", ["f01"]),
        "MIRACL's words, as mouths": videos("miracl", reported, mouth=True),
    }
    for name, clips in talk.items():
        utterances = _utterances(clips)
        alone, together = (
            Proportion.from_outcomes(recogniser.read(each).word for each in utterances)
            for recogniser in _both(model)
        )
        yield f"{name}, taken for a digit", alone, together


def _from_rest(data: Path, model: Path | None) -> Iterator[Row]:
    """No data set here has digits said alone, so the model's letters stand in for them."""
    letters = [word for word in Bundle.from_folder(model).words if len(word) == 1]
    files = [
        video
        for video in sorted(data.glob("avletters/*/*/*.mp4"))
        if video.parts[-3] not in DEVELOPMENT_SPEAKERS and video.parent.name.lower() in letters
    ]
    found = [find_utterance(mouths, Timing()) for mouths in mouths_of(files, mouth=True)]
    said = [video.parent.name.lower() for video in files]
    readings = _read(_both(model, letters), found)
    yield from _scores("25 letters said from rest, on AVLetters", said, readings)


def measure(data: Path, model: Path | None, work: Path | None) -> Iterator[Row]:
    grid = grid_sentences(data / "grid")
    held_out = [sentence for sentence in grid if sentence.side == "test"]
    yield from _digits("Digits, seen speakers", [(model, held_out)])
    if work:
        folds = [
            (work / n, [s for s in grid if s.speaker in who]) for n, who in CHAIN_FOLDS.items()
        ]
        yield from _digits("Digits, unseen speakers", folds)
    yield from _talk(data, held_out, model)
    yield from _from_rest(data, model)


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--model", type=FOLDER, help="A model bundle. Default: the shipped one.")
@click.option("--work", type=FOLDER, help="The fold bundles of `make chain`.")
def main(data: Path, model: Path | None, work: Path | None) -> None:
    print_table(("Measure", "The word network alone", "Both networks"), measure(data, model, work))


if __name__ == "__main__":
    main()
