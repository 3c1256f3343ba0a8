"""Measure the conversation: `python -m lipread_train.measure.conversing DATA`.

Real video goes through `listen`'s pipeline and dialogue. The user is simulated: they answer a right
guess with a video of their yes word, and a wrong one with silence.
"""

import itertools
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from lipread import LipReader, Reading
from lipread.conversation.dialogue import Dialogue
from lipread.face.mouths import Mouth
from lipread.outputs.actions import Action, Actions
from lipread.outputs.observer import Observer
from lipread.profiles.meanings import Role
from lipread.recognise.phrases import Heard
from lipread.recognise.reading import Candidate
from lipread_train.data.footage import mouths_of
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS, models_without
from lipread_train.measure.joining import JoinedTakes, events_by_span
from lipread_train.measure.options import FOLDER, matching_folds_option
from lipread_train.measure.phrases import Outcomes, Videos, javanese_videos, taught
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, print_table
from lipread_train.statistics import Proportion

_UNTAUGHT_WORDS = 3
_TALK_SENTENCES = 60

Said = Sequence[Heard]
"""What the pipeline made of one take."""
Takes = Mapping[str, Sequence[Said]]


class Device(Observer):
    """A dialogue, and all that it has done."""

    def __init__(self, reader: LipReader, roles: Mapping[str, Role], learns: bool = False) -> None:
        actions = Actions({word: Action(role=role) for word, role in roles.items()})
        learn = reader.taught.keep_confirmed if learns else None
        words = reader.words
        self.dialogue = Dialogue(actions, lambda: words, self, learn)
        self.acted: list[str] = []
        self.asked: list[str] = []
        self.now_s = 0.0

    def on_word(self, word: str, reading: Reading) -> None:
        self.acted.append(word)

    def on_question(self, word: str, confirming_word: str | None) -> None:
        self.asked.append(word)

    def hear(self, said: Said, for_s: float = 0.0) -> "Device":
        for heard in said:
            start_s, end_s = self.now_s, self.now_s + heard.end_s - heard.start_s
            self.dialogue.hear(heard.reading, heard.utterance, start_s, end_s)
        self.now_s += for_s
        return self

    def try_for(self, word: str, said: Said, yeses: Sequence[Said]) -> bool:
        """Whether it gets through, and nothing else, with one question at most."""
        self.hear(said)
        for yes in yeses:
            if self.asked == [word] and not self.acted:
                self.hear(yes)
        return self.acted == [word] and len(self.asked) <= 1


def getting_through(name: str, reader: LipReader, takes: Takes) -> Outcomes:
    """Each take counts once. The other words serve as its yes in turn."""
    for word, own in takes.items():
        others = [other for other in takes if other != word]
        for number, said in enumerate(own):
            yeses = takes[yes := others[number % len(others)]]
            tries = [yeses[number], yeses[(number + 1) % len(yeses)]]
            for count, label in enumerate(("unasked", "with one yes", "with two tries at yes")):
                device = Device(reader, {yes: "yes"})
                yield f"{name}: through {label}", device.try_for(word, said, tries[:count])
            yield f"{name}: another word acted on", bool({*device.acted} - {word})


def asked_of(label: str, reader: LipReader, untaught: Sequence[Said]) -> Outcomes:
    for said in untaught:
        yield label, bool(Device(reader, {reader.words[0]: "yes"}).hear(said).asked)


def streamed(reader: LipReader, videos: Mapping[str, Sequence[Path]]) -> Takes:
    paths = [path for own in videos.values() for path in own]
    stream = JoinedTakes(random.Random(0).sample(paths, len(paths)))
    heard = [one for moment in reader.pipeline(mouth=True).watch(stream) for one in moment.heard]
    matches = events_by_span(stream.spans, [(one.start_s, one.end_s) for one in heard])
    said = {
        span.take: [heard[i] for i in own] for span, own in zip(stream.spans, matches, strict=True)
    }
    return {word: [said[path] for path in own] for word, own in videos.items()}


def miracl_trials(speaker: Path, scratch: Path) -> Iterator[tuple[LipReader, Takes]]:
    """With all words taught, and then with the last few left out."""
    videos = {word.name: sorted(word.glob("*.mp4")) for word in sorted(speaker.iterdir())}
    words = list(videos)
    for known, read in ((words, words), (words[:-_UNTAUGHT_WORDS], words[-_UNTAUGHT_WORDS:])):
        reader = LipReader(profile=tempfile.mkdtemp(dir=scratch), create=True)
        for word in known:
            reader.teach(word, videos[word][0], mouth=True)
        yield reader, streamed(reader, {word: videos[word][1:] for word in read})


def _miracl(speaker: Path, scratch: Path) -> Outcomes:
    whole, (reader, untaught) = miracl_trials(speaker, scratch)
    yield from getting_through("MIRACL, 1 take", *whole)
    said = [one for takes in untaught.values() for one in takes]
    yield from asked_of("MIRACL, 1 take: an untaught word is asked about", reader, said)


def _said(reader: LipReader, mouths: Sequence[Mouth]) -> Said:
    results = reader.pipeline(mouth=False).watch_mouths(mouths)
    return [result for _, result in results if isinstance(result, Heard)]


def _following(videos: Videos, scratch: Path) -> Outcomes:
    for yes in videos:
        reader, others = taught(videos, [0], scratch), sorted(videos.keys() - {yes})
        for label, used in (("at once", []), ("after three were used", [1, 2, 3])):
            for mood, word in itertools.product(used, others):
                device = Device(reader, {yes: "yes"}, learns=True)
                if device.hear(_said(reader, videos[word][mood])).asked == [word]:
                    device.hear(_said(reader, videos[yes][mood])).dialogue.interrupt()
            for word, mood in itertools.product(others, [4, 5]):
                said = _said(reader, videos[word][mood])
                through = Device(reader, {yes: "yes"}).try_for(word, said, [])
                yield f"Javanese, neutral taught: the last two moods unasked, {label}", through


class _Javanese:
    def __init__(self, grid: Sequence[Sequence[Mouth]], scratch: Path) -> None:
        self._grid, self._scratch = grid, scratch
        self.talk: dict[str, list[Device]] = defaultdict(list)

    def measure(self, videos: Videos, strangers: Sequence[Videos]) -> Outcomes:
        reader = taught(videos, [0, 1, 2], self._scratch)
        takes = {word: [_said(reader, one) for one in own[3:]] for word, own in videos.items()}
        yield from getting_through("Javanese, 3 takes", reader, takes)
        talk = self._overhear("GRID sentences", reader, self._grid)
        for wake in takes:
            yield from self._asleep(reader, wake, [*talk, *_all_but(takes, wake)])
        for word, own in videos.items():
            reader = taught(videos, [0, 1, 2], self._scratch, without=word)
            untaught = [_said(reader, one) for one in own[3:]]
            label = "Javanese, 3 takes: an untaught sentence is asked about"
            yield from asked_of(label, reader, untaught)
            theirs = [stranger[word][0] for stranger in strangers]
            self._overhear("other Javanese speakers' untaught sentences", reader, theirs)
        yield from _following(videos, self._scratch)

    def _overhear(
        self, name: str, reader: LipReader, clips: Sequence[Sequence[Mouth]]
    ) -> list[Said]:
        device, talk = (
            Device(reader, {reader.words[0]: "yes"}),
            [_said(reader, one) for one in clips],
        )
        for said, mouths in zip(talk, clips, strict=True):
            device.hear(said, mouths[-1].time_s)
        self.talk[name].append(device)
        return talk

    def _asleep(self, reader: LipReader, wake: str, talk: Sequence[Said]) -> Outcomes:
        sleep, yes, *_ = (word for word in reader.words if word != wake)
        for said in talk:
            device = Device(reader, {wake: "wake", sleep: "sleep", yes: "yes"})
            device.dialogue.hear(Reading(sleep, 1, candidates=(Candidate(sleep, 1),)), None, 0, 0)
            device.hear(said)
            yield "Asleep: other speech acts, asks or wakes", bool(device.acted[1:] or device.asked)


def _all_but(takes: Takes, left_out: str) -> list[Said]:
    return [said for word, own in takes.items() if word != left_out for said in own]


def measure(data: Path, work: Path | None, scratch: Path) -> Rows:
    outcomes = defaultdict(list)
    for folder in sorted((data / "miracl").iterdir()):
        if folder.name not in DEVELOPMENT_SPEAKERS:
            for label, outcome in _miracl(folder, scratch):
                outcomes[label].append(outcome)
    speakers = javanese_videos(data)
    grid = [video for video in sorted(data.glob("grid/*/*.mp4")) if video.parent.name != "s1"]
    javanese = _Javanese(mouths_of(grid[:: len(grid) // _TALK_SENTENCES + 1]), scratch)
    for speaker, videos in speakers.items():
        strangers = [theirs for other, theirs in speakers.items() if other != speaker]
        with models_without(speaker, work):
            for label, outcome in javanese.measure(videos, strangers):
                outcomes[label].append(outcome)
    yield from ((label, Proportion.from_outcomes(each)) for label, each in outcomes.items())
    for name, devices in javanese.talk.items():
        asked, minutes = sum(len(d.asked) for d in devices), sum(d.now_s for d in devices) / 60
        yield f"Questions asked of {name}", f"{asked} in {minutes:.0f} minutes"


@click.command()
@click.argument("data", type=FOLDER)
@matching_folds_option
def main(data: Path, work: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(MEASURE_AND_RESULT, measure(data, work, Path(scratch)))


if __name__ == "__main__":
    main()
