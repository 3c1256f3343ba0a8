"""How many of a clean stream's words survive a real room and a real camera?

python -m lipread_train.measure.rooms DATA [--kind REGEX] [--speaker REGEX] [--work DIR]
"""

import contextlib
import itertools
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click
import numpy as np

from lipread import LipReader, LipreadError
from lipread.face.window import Window
from lipread.segment.clip import Timing, clip_frames
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from lipread.video.thinning import Thinning
from lipread_train.measure.folds import models_without
from lipread_train.measure.joining import JoinedTakes, Span
from lipread_train.measure.room_kinds import RECIPES, Footage, Picture, Setting, banded
from lipread_train.measure.tables import print_table
from lipread_train.measure.variants import held_out_digits

_TAUGHT_AND_STREAMS = {"miracl-faces": (5, 3), "javanese": (3, 1)}
"""How many takes of each word are taught, and among how many streams the rest are shared."""


@dataclass
class Tally:
    right: int = 0
    wrong: int = 0
    from_other_face: int = 0
    waits_s: list[float] = field(default_factory=list)
    """From each of the user's appearances until they are followed."""

    def add(self, other: "Tally") -> None:
        self.right += other.right
        self.wrong += other.wrong
        self.from_other_face += other.from_other_face
        self.waits_s += other.waits_s


def listen(
    reader: LipReader, stream: Iterable[Picture], takes: Sequence[Path], width_px: int
) -> tuple[Tally, dict[float, Window | None]]:
    """And the mouth at each time. Any other face is to the right of `width_px`."""
    tally, thinning = Tally(), Thinning()
    spans: dict[int, Span] = {}
    mouths: dict[float, Window | None] = {}
    said: list[tuple[str, float, float]] = []
    came_s: float | None = None

    def frames() -> Iterator[Frame]:
        nonlocal came_s
        was_away = True
        for time_s, image, take, mouth in stream:
            if was_away and mouth:
                came_s = time_s
                tally.waits_s.append(math.inf)
            was_away = not mouth
            if take is not None:
                start_s = spans[take].start_s if take in spans else time_s
                spans[take] = Span(takes[take], start_s, time_s)
            if thinning.keeps(frame := Frame(time_s, image)):
                yield frame

    for moment in reader.pipeline(mouth=False).watch(frames()):
        window = mouths[moment.frame.time_s] = moment.mouth.window
        is_other = window is not None and window.centre.real > width_px
        if window and not is_other and came_s is not None:
            tally.waits_s[-1], came_s = moment.frame.time_s - came_s, None
        for heard in (heard for heard in moment.heard if heard.reading.word is not None):
            if is_other:
                tally.from_other_face += 1
            else:
                said.append((str(heard.reading.word), heard.start_s, heard.end_s))
    for span in spans.values():
        on_it = [each for each in said if span.overlaps(*each[1:])]
        tally.right += [word for word, *_ in on_it] == [span.take.parent.name]
    for word, *bounds in said:
        meant = [span.take.parent.name for span in spans.values() if span.overlaps(*bounds)]
        tally.wrong += word not in meant
    return tally, mouths


def pictures(
    takes: Sequence[Path], seed: int, mouths: dict[float, Window | None]
) -> Iterator[Picture]:
    joined, mouth = JoinedTakes(takes, seed), None
    for frame in joined:
        mouth = mouths.get(frame.time_s) or mouth
        is_said = bool(joined.spans) and frame.time_s <= joined.spans[-1].end_s + 1e-6
        yield Picture(frame.time_s, frame.image, len(joined.spans) - 1 if is_said else None, mouth)


def footage(reader: LipReader, paths: Sequence[Path], *, cuts: bool) -> Footage:
    """With `cuts`, the videos follow one another as on television, and otherwise with rest."""
    frames = itertools.chain(*map(read_frames, paths)) if cuts else JoinedTakes(paths)
    lit = [frame for frame in frames if frame.image.std() > 10]
    windows = (reader.mouth_finder(False).find(frame).window for frame in lit[::25])
    mouth_px = float(np.median([abs(window.across) for window in windows if window]))
    return Footage([frame.image for frame in lit], 1 / (lit[1].time_s - lit[0].time_s), mouth_px)


def measure_speaker(speaker: Path, kinds: Sequence[str], seed: int) -> dict[str, Tally]:
    data, (taught, stream_count) = speaker.parents[1], _TAUGHT_AND_STREAMS[speaker.parent.name]
    random = np.random.default_rng([seed, *speaker.name.encode()])
    by_word = [sorted(word.glob("*.mp4")) for word in sorted(speaker.iterdir())]
    tested = [path for paths in by_word for path in paths[taught:]]
    tested = [tested[index] for index in random.permutation(len(tested))]
    tallies: dict[str, Tally] = defaultdict(Tally)
    with tempfile.TemporaryDirectory() as folder:
        reader = LipReader(profile=Path(folder, "profile"), create=True)
        for path in (path for paths in by_word for path in paths[:taught]):
            with contextlib.suppress(LipreadError):
                reader.teach(path.parent.name, path)
        reader.recogniser()
        for takes in (tested[first::stream_count] for first in range(stream_count)):
            stream_seed = int(random.integers(2**31))
            first, second = itertools.islice(JoinedTakes(takes, stream_seed), 2)
            width_px = first.image.shape[1]
            clean, mouths = listen(reader, pictures(takes, stream_seed, {}), takes, width_px)
            tallies["clean"].add(clean)
            mouth_px = float(np.median([abs(each.across) for each in mouths.values() if each]))
            others = _other_faces(reader, data, speaker, random)
            for kind in kinds:
                own = np.random.default_rng([stream_seed, *kind.encode()])
                setting = Setting(own, second.time_s, mouth_px, len(takes), *others)
                spoilt = RECIPES[kind](pictures(takes, stream_seed, mouths), setting)
                tallies[kind].add(listen(reader, spoilt, takes, width_px)[0])
    return tallies


def _other_faces(
    reader: LipReader, data: Path, speaker: Path, random: np.random.Generator
) -> tuple[Footage, Footage]:
    """GRID's speakers on television, and a visitor who says the Javanese sentences."""
    hosts = random.permutation(np.array(sorted((data / "grid").iterdir())))[:3]
    programme = [path for host in hosts for path in sorted(host.glob("*.mp4"))[:2]]
    visitor = random.choice(np.array(sorted(set((data / "javanese").iterdir()) - {speaker})))
    visit = sorted(visitor.glob("*/2-*.mp4"))
    return footage(reader, programme, cuts=True), footage(reader, visit, cuts=False)


def digits_under_bands(grid: Path, seed: int) -> tuple[int, int, int]:
    """How many are right and reported when clean and under bands of 10%, and of how many."""
    pipeline, random = LipReader().pipeline(mouth=False), np.random.default_rng(seed)
    clips, right = held_out_digits(grid), [0, 0]
    for clip in clips:
        timing = Timing(clip.start_s, clip.end_s)
        clean = list(clip_frames(clip.path, timing))
        bands, hertz = random.uniform((2, 4), (5, 12))
        spoilt = [Frame(f.time_s, banded(f.image, f.time_s, 0.1, bands, hertz)) for f in clean]
        for index, frames in enumerate((clean, spoilt)):
            with contextlib.suppress(LipreadError):
                right[index] += pipeline.read_clip(frames, timing).reading.word == clip.word
    return right[0], right[1], len(clips)


def _row(kind: str, tallies: Sequence[dict[str, Tally]]) -> list[object]:
    total, cells = Tally(), []
    for each in tallies:
        total.add(each[kind])
        right, clean = each[kind].right, each["clean"].right
        cells.append(right if kind == "clean" else f"{right} ({right / max(clean, 1):.0%})")
    wait = f"{max(total.waits_s):.1f} s" if total.waits_s else ""
    return [kind.capitalize(), *cells, total.wrong, total.from_other_face, wait]


@click.command(help="Listen to taught words in simulated rooms, beside the clean stream.")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--kind", default="", metavar="REGEX", help="Only the situations that match.")
@click.option("--speaker", default="", metavar="REGEX", help="Only the speakers that match.")
@click.option("--seed", default=0, help="Draws other numbers for every recipe.")
@click.option("--work", type=click.Path(path_type=Path), help="The folds of `make matching`.")
def main(data: Path, kind: str, speaker: str, seed: int, work: Path | None) -> None:
    kinds = [name for name in RECIPES if re.search(kind, name)]
    sets: dict[str, dict[str, Tally]] = {}
    for name in _TAUGHT_AND_STREAMS:
        for folder in sorted((data / name).iterdir()):
            if re.search(speaker, folder.name):
                with models_without(folder.name, work):
                    tallies = measure_speaker(folder, kinds, seed)
                for each, tally in tallies.items():
                    sets.setdefault(name, defaultdict(Tally))[each].add(tally)
    head = ["Situation", *sets, "Wrong words", "From the other face", "Longest wait"]
    print_table(head, (_row(each, list(sets.values())) for each in ["clean", *kinds]))
    if any("Bands" in each for each in kinds):
        clean, spoilt, count = digits_under_bands(data / "grid", seed)
        click.echo(f"\nGRID digits: {clean} of {count} when clean, and {spoilt} under bands")


if __name__ == "__main__":
    main()
